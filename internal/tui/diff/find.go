package diff

import (
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

// SetQuery says what to mark, and what Find looks for.
func (r *Reader) SetQuery(query string) { r.query = cells.Fold(query) }

// HasQuery reports whether there is anything to look for.
func (r *Reader) HasQuery() bool { return r.query != "" }

// Find moves to the next line or name that holds the query, and goes round at the end.
// With here, it stays where it is if the cursor's own line holds the query.
func (r *Reader) Find(direction int, here bool) (found bool) {
	switch {
	case r.query == "":
		return false
	case here && r.holdsQuery(r.cursor):
		return true
	}
	to, found := r.seek(r.cursor, direction, r.holdsQuery)
	if !found {
		to, found = r.findFromEdge(direction)
	}
	if found {
		r.Go(to)
	}
	return found
}

// findFromEdge returns the first match from the start or, going up, from the end.
func (r *Reader) findFromEdge(direction int) (to Spot, found bool) {
	first := Spot{0, heading}
	switch {
	case direction == up:
		return r.seek(r.pastEnd(), up, r.holdsQuery)
	case r.holdsQuery(first):
		return first, true
	default:
		return r.seek(first, down, r.holdsQuery)
	}
}

func (r *Reader) holdsQuery(s Spot) bool {
	text := r.changes[s.File].Path
	if s.At >= 0 {
		text = lineFrom(r.changes[s.File].Diff, s.At)
	}
	return r.isStop(s) && strings.Contains(cells.Fold(text), r.query)
}

// withMatches marks the query in one row.
func (r *Reader) withMatches(styled string) string {
	if r.query == "" {
		return styled
	}
	var folded strings.Builder
	var sources []cells.Span // For each byte of the folded text, the span of the row that it came from.
	for span, part := range cells.FoldParts(cells.Plain(styled)) {
		folded.WriteString(part)
		for range len(part) {
			sources = append(sources, span)
		}
	}
	for at := 0; ; at += len(r.query) {
		next := strings.Index(folded.String()[at:], r.query)
		if next < 0 {
			return styled
		}
		at += next
		styled = cells.Mark(styled, sources[at].From, sources[at+len(r.query)-1].To, string(theme.CurrentMatch))
	}
}
