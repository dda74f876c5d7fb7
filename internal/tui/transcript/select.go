package transcript

import (
	"cmp"
	"maps"
	"slices"
	"sort"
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
	pressed  bool
	marked   bool // It is more than a click. It shows until the next press.
	from, to point
	toggles  stop // what a click here opens or folds

	undoClick func() // takes back what the last click opened or folded
}

// Press starts a click or a selection at a cell of the view.
func (m *Model) Press(x, y int) {
	m.selection = selection{}
	if len(m.shown) > 0 && y >= 0 && y < m.height {
		at := m.pointAt(x, y)
		m.selection = selection{pressed: true, from: at, to: at, toggles: m.clickable(y)}
	}
}

// clickable returns what a click on a row opens or folds. Output and diffs take no click, so that words in them can be selected.
func (m *Model) clickable(y int) stop {
	if y < len(m.shown) {
		if l := m.shown[y]; l.place.section <= headSection || l.section.excerpt && l.Text == "" {
			return stopAt(l.place)
		}
	}
	return head(none)
}

// PressWord is Press for the second press of a double click. It selects a word, a path or an address.
func (m *Model) PressWord(x, y int) { m.pressSpan(x, y, cells.WordAt) }

// PressLine is Press for the third press. It selects a line, with all the rows that it wraps into.
func (m *Model) PressLine(x, y int) {
	// The note that the word was copied may have moved the view since the second press.
	if word := slices.IndexFunc(m.shown, func(l line) bool { return l.place == m.selection.from.place }); m.selection.marked && word >= 0 {
		y = word
	}
	m.pressSpan(x, y, func(text string, _ int) cells.Span { return cells.Span{To: len(text)} })
}

// pressSpan selects what choose picks, from the line under the pointer and the offset of the pointer in it.
func (m *Model) pressSpan(x, y int, choose func(text string, at int) cells.Span) {
	if undo := m.selection.undoClick; undo != nil {
		undo()
		m.shown = m.window()
	}
	m.selection = selection{}
	if y < 0 || y >= len(m.shown) {
		return
	}
	l := m.shown[y]
	first := l.place.row
	for first > 0 && !strings.HasPrefix(l.piece[first].Gap, "\n") {
		first--
	}
	text, starts := cells.Plain(l.piece[first].Text), []int{0}
	for _, row := range l.piece[first+1:] {
		if strings.HasPrefix(row.Gap, "\n") {
			break
		}
		starts = append(starts, len(text)+len(row.Gap))
		text += row.Gap + cells.Plain(row.Text)
	}
	pointOf := func(offset int) point {
		n := sort.SearchInts(starts, offset+1) - 1
		return point{place{l.place.pieceID, first + n}, cells.Width(l.piece[first+n].Lead + text[starts[n]:offset])}
	}
	span := choose(text, starts[l.place.row-first]+cells.Fit(cells.Plain(l.Text), x-1-cells.Width(l.Lead)))
	if span.From < span.To {
		end := pointOf(span.To)
		end.x-- // A selection takes in the cell at its end.
		m.selection = selection{pressed: true, marked: true, from: pointOf(span.From), to: end}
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
		m.selection.marked = m.selection.marked || m.selection.to != m.selection.from
	}
}

// Release ends a selection and returns its text, without wraps, indents, gutters or line numbers.
// After a plain click it returns the block instead, having opened or folded it if it can.
func (m *Model) Release() (selected string, clicked *chat.Block) {
	s := m.selection
	m.selection.pressed = false
	switch {
	case !s.pressed:
		return "", nil
	case s.marked:
		return m.selected(), nil
	}
	clicked = m.block(s.toggles.block)
	if clicked != nil {
		top, details, openRuns := m.top, maps.Clone(m.details), maps.Clone(m.openRuns)
		m.selection.undoClick = func() { m.top, m.details, m.openRuns = top, details, openRuns }
		m.toggle(s.toggles)
	}
	return "", clicked
}

// Deselect takes the mark off what was selected last.
func (m *Model) Deselect() { m.selection = selection{} }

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
		for width := 1; last.x >= lead && to < len(text); width++ { // Take the cluster under the pointer.
			if size := cells.Fit(text[to:], width); size > 0 {
				return from, to + size
			}
		}
	}
	return from, to
}

func (m *Model) markSelection(at place, row cells.Row) cells.Row {
	if m.selection.marked {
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
