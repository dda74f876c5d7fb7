package composer

import (
	"slices"
	"strings"
)

// View draws the rows in view, and gives the cell among them where the
// terminal's cursor belongs. It grows to maxRows and then scrolls as little as it can.
func (m *Model) View(width, maxRows int) (rows []string, cursorX, cursorY int) {
	m.resize(max(width, 1))
	for y, r := range m.scroll(maxRows) {
		var line strings.Builder
		for g := range m.glyphs(r) {
			line.WriteString(g.style.Paint(g.shown))
			if g.start <= m.cursor {
				cursorX, cursorY = g.x, y
			}
		}
		rows = append(rows, line.String())
	}
	return rows, cursorX, cursorY
}

// scroll returns the rows in view: from the cursor up to the last top, then down, then up to fill.
func (m *Model) scroll(maxRows int) []row {
	rows := []row{m.rowAt(m.cursor)}
	growUpTo := func(top int) {
		for len(rows) < maxRows && rows[0].start > top {
			rows = slices.Insert(rows, 0, m.rowAt(rows[0].start-1))
		}
	}
	growUpTo(m.top)
	for len(rows) < maxRows && rows[len(rows)-1].end <= len(m.text) {
		rows = append(rows, m.rowAt(rows[len(rows)-1].end))
	}
	growUpTo(0)
	m.top = rows[0].start
	return rows
}
