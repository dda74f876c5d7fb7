package diff

import (
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

// Selecting reports whether there is a range.
func (r *Reader) Selecting() bool { return r.anchor != nil }

// ToggleRange starts a range at the cursor's line, or drops the one that there is.
func (r *Reader) ToggleRange() {
	if start := r.cursor; r.anchor == nil && start.At >= 0 {
		r.anchor = &start
	} else {
		r.anchor = nil
	}
}

// span returns the ends of the range, or the cursor twice.
func (r *Reader) span() (from, to Spot) {
	if r.anchor == nil {
		return r.cursor, r.cursor
	}
	return Spot{r.cursor.File, min(r.anchor.At, r.cursor.At)}, Spot{r.cursor.File, max(r.anchor.At, r.cursor.At)}
}

// Selected returns the code of the range, or else of the cursor's line. At a heading there is none.
func (r *Reader) Selected() (lines []Line) {
	from, to := r.span()
	for s, more := from, true; more && s.compare(to) <= 0; s, more = r.beside(s, down) {
		if s.At >= 0 && r.isStop(s) {
			lines = append(lines, r.lineAt(s))
		}
	}
	return lines
}

// SetQuery says what to mark, and what Find looks for.
func (r *Reader) SetQuery(query string) { r.query = cells.Fold(query) }

// HasQuery reports whether there is one.
func (r *Reader) HasQuery() bool { return r.query != "" }

// Find moves to the next line or name that holds the query, going round at the end. With here, the cursor's own counts first.
func (r *Reader) Find(direction int, here bool) bool {
	matches := func(s Spot) bool {
		text := r.changes[s.File].Path
		if s.At >= 0 {
			text = lineFrom(r.changes[s.File].Diff, s.At)
		}
		return r.isStop(s) && strings.Contains(cells.Fold(text), r.query)
	}
	if r.query == "" || here && matches(r.cursor) {
		return r.query != ""
	}
	to, found := r.seek(r.cursor, direction, matches)
	if last := len(r.changes) - 1; !found && direction == up {
		to, found = r.seek(Spot{last, len(r.changes[last].Diff)}, up, matches)
	} else if !found {
		to, found = Spot{0, heading}, true
		if !matches(to) {
			to, found = r.seek(to, down, matches)
		}
	}
	if found {
		r.Go(to)
	}
	return found
}

// withMatches marks the query in one row.
func (r *Reader) withMatches(styled string) string {
	if r.query == "" {
		return styled
	}
	var folded strings.Builder
	var sources []cells.Span // of each byte that is folded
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
