package transcript

import (
	"cmp"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/theme"
)

// A point is a cell of the conversation. It stays on its text when the view moves.
type point struct {
	place place
	x     int
}

type selection struct {
	pressed, dragged bool
	onRow            bool // the press was not in the space below a short conversation
	from, to         point
}

// Press starts a click or a selection at a cell of the view.
func (m *Model) Press(x, y int) {
	m.selection = selection{}
	if len(m.shown) > 0 && y >= 0 && y < m.height {
		at := m.pointAt(x, y)
		m.selection = selection{pressed: true, onRow: y < len(m.shown), from: at, to: at}
	}
}

// Drag extends the selection. Above or below the view, it scrolls by a row.
func (m *Model) Drag(x, y int) {
	if !m.selection.pressed {
		return
	}
	if y < 0 || y >= m.height {
		m.Scroll(cmp.Compare(y, 0))
		m.shown = m.window()
	}
	if len(m.shown) > 0 {
		m.selection.to = m.pointAt(x, y)
		m.selection.dragged = m.selection.dragged || m.selection.to != m.selection.from
	}
}

// Release ends a drag and returns its text, without wraps, indents or gutters.
// After a plain click it returns the block instead, having opened or folded it.
func (m *Model) Release() (selected string, clicked *chat.Block) {
	s := m.selection
	defer func() { m.selection = selection{} }()
	if s.dragged {
		return m.selected(), nil
	}
	if !s.onRow || s.from.place.section < headSection {
		return "", nil
	}
	if clicked = m.block(s.from.place.block); clicked != nil {
		m.toggle(clicked)
	}
	return "", clicked
}

func (m *Model) pointAt(x, y int) point {
	switch {
	case y < 0:
		x, y = 0, 0
	case y >= len(m.shown):
		x, y = m.width, len(m.shown)-1
	}
	return point{m.shown[y].place, x - 1}
}

func (m *Model) selectionEnds() (first, last point) {
	first, last = m.selection.from, m.selection.to
	if cmp.Or(m.compare(first.place, last.place), first.x-last.x) > 0 {
		return last, first
	}
	return first, last
}

// selectedPart returns which bytes of a row's plain text are selected, the cells at both ends included.
func (m *Model) selectedPart(at place, row cells.Row) (from, to int) {
	first, last := m.selectionEnds()
	if m.compare(at, first.place) < 0 || m.compare(at, last.place) > 0 {
		return 0, 0
	}
	text, lead := cells.Plain(row.Text), cells.Width(row.Lead)
	to = len(text)
	if at == first.place {
		from = cells.Fit(text, first.x-lead)
	}
	if at == last.place {
		to = cells.Fit(text, last.x-lead)
		for width := 1; last.x >= lead && to < len(text); width++ { // take the cluster under the pointer
			if size := cells.Fit(text[to:], width); size > 0 {
				return from, to + size
			}
		}
	}
	return from, to
}

func (m *Model) markSelection(at place, row cells.Row) cells.Row {
	if m.selection.dragged {
		from, to := m.selectedPart(at, row)
		row.Text = cells.Mark(row.Text, from, to, string(theme.Reverse))
	}
	return row
}

func (m *Model) selected() string {
	first, last := m.selectionEnds()
	var text strings.Builder
	for l := range m.lines(first.place, down) {
		if m.compare(l.place, last.place) > 0 {
			break
		}
		if l.place != first.place {
			text.WriteString(l.Gap)
		} else if marker, startsLine := strings.CutPrefix(l.Gap, "\n"); startsLine && first.x < cells.Width(l.Lead) {
			text.WriteString(marker)
		}
		from, to := m.selectedPart(l.place, l.Row)
		text.WriteString(cells.Plain(l.Text)[from:to])
	}
	return text.String()
}
