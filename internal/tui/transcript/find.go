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

	// After a miss, the same search backwards need only read what was loaded since.
	missed attempt
	oldest int64
}

// An attempt is a search, and where it starts.
type attempt struct {
	query    string
	start    place
	backward bool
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
	direction, start := down, view[0].place
	if backward {
		direction, start = up, view[len(view)-1].place
	}
	ahead := func(found match) bool { return (found.row-start.row)*direction >= 0 }
	if s.found != "" && slices.ContainsFunc(view, func(l line) bool { return l.place.pieceID == s.current.piece }) {
		start.pieceID = s.current.piece
		ahead = func(found match) bool {
			return (found.n-s.current.n)*direction > 0 || found.n == s.current.n && s.found != s.query
		}
	}
	peek, this := s.opened, attempt{s.query, start, backward}
	if backward && this == s.missed {
		start = edge(s.oldest, down)
	}
	for id, found := range m.allMatches(start.pieceID, direction) {
		if id != start.pieceID || ahead(found) {
			m.showMatch(id, found)
			return true
		}
	}
	s.opened, s.missed, s.oldest = peek, this, m.order.at(0).ID
	return false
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

func (m *Model) showMatch(id pieceID, found match) {
	m.search.current, m.search.found, m.search.missed = hit{id, found.n}, m.search.query, attempt{}
	// A head shows without opening its block, unless that is in a run or is cut to a row.
	slot, _ := m.order.find(id.block)
	if id.section < headSection || id.section == headSection && !m.runAt(slot).several() && m.order.at(slot).Notice == nil {
		m.search.opened = none
	}
	at, view := place{id, found.row}, m.window()
	// The last row may be covered by the mark for what is new.
	if i := slices.IndexFunc(view, func(l line) bool { return l.place == at }); i < 0 || i == m.height-1 {
		m.scrollTo(at, -m.height/3)
	}
}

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
