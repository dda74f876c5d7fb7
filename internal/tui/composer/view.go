package composer

import (
	"slices"
	"strings"

	"tasuki/internal/tui/theme"
)

// Layout chooses the rows in view. They grow to maxRows, and then scroll as little as they can.
// It returns how many there are.
func (m *Model) Layout(width, maxRows int) (rows int) {
	m.resize(max(width, 1))
	m.inView = m.scroll(maxRows)
	return len(m.inView)
}

// Draw returns the rows that Layout chose, and the cell among them where the terminal's
// cursor belongs. It changes nothing, so Layout has to come between an edit and it.
func (m *Model) Draw() (rows []string, cursorX, cursorY int) {
	for y, r := range m.inView {
		var line strings.Builder
		for g := range m.glyphs(r) {
			if g.start >= m.selected.from && g.start < m.selected.to {
				g.style = g.style.And(theme.Reverse)
			}
			line.WriteString(g.style.Paint(g.shown))
			if g.start <= m.cursor {
				cursorX, cursorY = g.x, y
			}
		}
		rows = append(rows, line.String())
	}
	return rows, cursorX, cursorY
}

// scroll returns the rows in view. It starts at the cursor's row and adds those above it as far
// as the last top, so that the view stays still. Any room that is left is filled below, and then above.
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
