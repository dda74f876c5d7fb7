package transcript

import (
	"slices"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// A screenRow is all that one row of the screen is made from.
type screenRow struct {
	cells.Row
	tint    theme.Style
	focused bool
	width   int
}

// Draw returns the rows of the last Layout: exactly its height, and none wider than its width. It changes nothing.
func (m *Model) Draw() []string { return slices.Clone(m.view) }

// Layout works the rows in view out. Call it after every change, and before Draw.
func (m *Model) Layout(now time.Time) {
	m.now = now
	m.shown, m.view = m.window(), make([]string, m.height)
	focus := m.focused()
	var found []match
	for y, l := range m.shown {
		if m.search.query != "" && (y == 0 || l.place.row == 0) {
			found = m.matchesIn(l.piece)
		}
		row := screenRow{m.markSelection(l.place, m.markMatches(l, found)), l.section.tint, focus.block != none && stopAt(l.place) == focus, m.width}
		text, ok := m.screenRows.get(row)
		if !ok {
			text = row.draw()
			m.screenRows.put(row, text, 1)
		}
		m.view[y] = text
	}
	if m.top != nil && m.height > 0 && m.lastSeenEnd != m.ending() {
		mark := " " + theme.Focus.And(theme.Reverse).Paint(" "+i18n.TranscriptNewBelow.String()+" ")
		m.view[m.height-1] = cells.Cut(cells.Pad(m.view[m.height-1], m.width-1-cells.Width(mark))+mark, m.width)
	}
}

func (r screenRow) draw() string {
	text := r.Lead + r.Text + r.Tail
	switch {
	case r.focused && cells.AmbiguousWide(): // The usual bar would take two cells.
		text = theme.Focus.Paint("▐") + text
	case r.focused:
		text = theme.Focus.Paint("▌") + text
	case text != "":
		text = " " + text
	}
	if r.tint != "" {
		return r.tint.Fill(text, r.width)
	}
	return cells.Cut(text, r.width)
}
