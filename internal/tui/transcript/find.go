package transcript

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/theme"
)

type search struct {
	query   string // folded
	letters string // its letters and digits
	opened  int64  // the block that is open only to show the match

	current hit
	found   string // the query that current is a match of
}

// A hit names the nth match in a piece, at any width.
type hit struct {
	piece pieceID
	n     int
}

// A match is the part of a hit that is on one row.
type match struct{ n, row, from, to int }

// Find shows the next match of query, or the previous one, among the loaded
// blocks. It ignores case and width forms, and opens a folded block until the
// next match is shown. It does not wrap round: with no further match it reports
// false and stays where it is. An empty query ends the search.
func (m *Model) Find(query string, backward bool) bool {
	s := &m.search
	s.query, s.letters = cells.Fold(query), letters(query)
	if s.query == "" {
		*s = search{opened: s.opened}
		return false
	}
	view := m.window()
	if len(view) == 0 {
		return false
	}
	direction, start := directionOf(backward), view[0].place
	if backward {
		start = view[len(view)-1].place
	}
	ahead := func(found match) bool { return (found.row-start.row)*direction >= 0 }
	if s.found != "" && slices.ContainsFunc(view, func(l line) bool { return l.place.pieceID == s.current.piece }) {
		start.pieceID = s.current.piece
		ahead = func(found match) bool {
			return (found.n-s.current.n)*direction > 0 || found.n == s.current.n && s.found != s.query
		}
	}
	at, found := m.selectFirstMatch(start.pieceID, direction, ahead)
	if found && !m.inPlainView(at) {
		m.scrollToMatch(at)
	}
	return found
}

// FindFrom is Find from one end of a block on, wherever the view is.
func (m *Model) FindFrom(block int64, query string, backward bool) bool {
	m.search.query, m.search.letters = cells.Fold(query), letters(query)
	direction := directionOf(backward)
	at, found := m.selectFirstMatch(edge(block, direction).pieceID, direction, func(match) bool { return true })
	if found {
		m.scrollToMatch(at)
	}
	return found
}

// Matcher returns a test of whether Find would find a query in some blocks. Another goroutine may call it.
func (m *Model) Matcher(query string) func([]*chat.Block) bool {
	accents, dir, width := m.accents, m.dir, m.width
	return func(blocks []*chat.Block) bool {
		own := New(accents, dir)
		own.SetSize(width, 1)
		own.SetBlocks(blocks)
		own.search.query, own.search.letters = cells.Fold(query), letters(query)
		for range own.allMatches(edge(none, down).pieceID, down) {
			return true
		}
		return false
	}
}

func directionOf(backward bool) int {
	if backward {
		return up
	}
	return down
}

// selectFirstMatch searches from a piece on. Within that piece it takes only a match that is ahead.
func (m *Model) selectFirstMatch(from pieceID, direction int, ahead func(match) bool) (at place, ok bool) {
	opened := m.search.opened
	for id, found := range m.allMatches(from, direction) {
		if id != from || ahead(found) {
			m.selectMatch(id, found)
			return place{id, found.row}, true
		}
	}
	m.search.opened = opened
	return at, false
}

// allMatches walks the matches from a piece on, opening each block in turn.
func (m *Model) allMatches(from pieceID, direction int) iter.Seq2[pieceID, match] {
	return func(yield func(pieceID, match) bool) {
		for slot, r := range m.slots(from.block, direction) {
			b := m.order.at(slot)
			if b.Kind == chat.BlockReply && !m.mayMatch(b.Text) {
				continue
			}
			m.search.opened, r.open = b.ID, true
			e := m.entry(slot, r)
			for id, ok := e.firstPiece(from, direction); ok; id, ok = e.nextPiece(id, direction) {
				if source := e.sections[id.section].Source(id.piece); source != "" && !m.mayMatch(source) {
					continue
				}
				found := m.matchesIn(m.rows(e, id))
				found = slices.CompactFunc(found, func(a, b match) bool { return a.n == b.n })
				for i := range indexes(edge(id.block, direction).row, len(found), direction) {
					if !yield(id, found[i]) {
						return
					}
				}
			}
		}
	}
}

// mayMatch rules a source out without drawing it.
func (m *Model) mayMatch(source string) bool {
	return strings.Contains(letters(cells.Clean(source)), m.search.letters)
}

func (m *Model) selectMatch(id pieceID, found match) {
	m.search.current, m.search.found = hit{id, found.n}, m.search.query
	// A head shows without opening its block, unless that is in a run or is cut to a row.
	slot, _ := m.order.find(id.block)
	headShows := !m.runAt(slot).several() && m.order.at(slot).Notice == nil
	if id.section < headSection || id.section == headSection && headShows {
		m.search.opened = none
	}
}

// inPlainView does not count the last row, which the mark for what is new may cover.
func (m *Model) inPlainView(at place) bool {
	i := slices.IndexFunc(m.window(), func(l line) bool { return l.place == at })
	return i >= 0 && i < m.height-1
}

func (m *Model) scrollToMatch(at place) { m.scrollTo(at, -m.height/3) }

// matchesIn looks for the query in the text of rows, across their wraps.
func (m *Model) matchesIn(rows []cells.Row) (found []match) {
	var folded []byte
	var origins []match // of each byte of folded
	for y, row := range rows {
		for span, part := range cells.FoldParts(row.Gap + cells.Plain(row.Text)) {
			folded = append(folded, part...)
			for len(origins) < len(folded) {
				origins = append(origins, match{row: y, from: max(span.From-len(row.Gap), 0), to: max(span.To-len(row.Gap), 0)})
			}
		}
	}
	text := string(folded)
	for at, n := 0, 0; ; {
		i := strings.Index(text[at:], m.search.query)
		if i < 0 {
			return found
		}
		start := at + i
		at = start + len(m.search.query)
		for _, o := range origins[start:at] {
			if last := len(found) - 1; last >= 0 && found[last].n == n && found[last].row == o.row {
				found[last].to = o.to
			} else {
				found = append(found, match{n, o.row, o.from, o.to})
			}
		}
		n++
	}
}

func (m *Model) markMatches(l line, found []match) cells.Row {
	for _, f := range found {
		if f.row == l.place.row {
			style := theme.Match
			if m.search.found == m.search.query && m.search.current == (hit{l.place.pieceID, f.n}) {
				style = theme.CurrentMatch
			}
			l.Text = cells.Mark(l.Text, f.from, f.to, string(style))
		}
	}
	return l.Row
}

// letters is text folded, and without the spaces and punctuation that Markdown adds and drops.
func letters(text string) string {
	return string(slices.DeleteFunc([]byte(cells.Fold(text)), func(c byte) bool {
		return c < utf8.RuneSelf && (c < 'a' || c > 'z') && (c < '0' || c > '9')
	}))
}
