package diff

import (
	"cmp"
	"slices"
	"strings"
)

// A Spot is a file's heading, where At is negative, or the start of a line in its diff.
type Spot struct{ File, At int }

func (s Spot) compare(other Spot) int { return cmp.Or(s.File-other.File, s.At-other.At) }

// A Reader is a View with a cursor, which stays in view, and a range of lines that ends at it.
type Reader struct {
	*View
	cursor Spot
	anchor *Spot // The range's other end, which is in the cursor's file. It is nil without a range.
	query  string
}

// NewReader returns a Reader at the first of at least one change.
func NewReader(changes []Change) *Reader {
	return &Reader{View: NewView(changes), cursor: Spot{0, heading}}
}

// Cursor returns where it is.
func (r *Reader) Cursor() Spot { return r.cursor }

// Line returns the line at the cursor.
func (r *Reader) Line() Line { return r.lineAt(r.cursor) }

func (r *Reader) lineAt(s Spot) Line {
	if s.At < 0 {
		return Line{Kind: Heading}
	}
	return r.file(s.File).LineAt(s.At)
}

// Resume goes on where another Reader was, as nearly as the changes allow.
func (r *Reader) Resume(from *Reader) {
	was := from.changes[from.cursor.File]
	file := slices.IndexFunc(r.changes, func(c Change) bool { return c.Path == was.Path && c.Diff == was.Diff })
	if file < 0 {
		file = slices.IndexFunc(r.changes, func(c Change) bool { return c.Path == was.Path })
	} else if from.anchor != nil { // A range is kept only if its file's diff is the same.
		r.anchor = &Spot{file, from.anchor.At}
	}
	r.cursor = Spot{min(from.cursor.File, len(r.changes)-1), heading}
	if file >= 0 {
		r.cursor = r.spotAt(file, from.cursor.At)
	}
	r.query, r.width, r.height, r.ambiguousWide = from.query, from.width, from.height, from.ambiguousWide
	first, _ := from.cursorRows()
	r.scrollCursorTo(max(first, 0))
}

// spotAt returns the line that holds an offset.
func (r *Reader) spotAt(file, offset int) Spot {
	f := r.file(file)
	if offset < 0 || len(f.parts) == 0 {
		return Spot{file, heading}
	}
	i := f.lineStartAt(offset)
	if !f.shows(i) {
		return Spot{file, heading}
	}
	return Spot{file, f.offset(i)}
}

// beside returns the next line or heading in a direction.
func (r *Reader) beside(s Spot, direction int) (next Spot, found bool) {
	diff := r.changes[s.File].Diff
	switch {
	case direction == up && s.At >= 0:
		return Spot{s.File, lineBefore(diff, s.At)}, true
	case direction == up && s.File > 0:
		diff = r.changes[s.File-1].Diff
		return Spot{s.File - 1, lineBefore(diff, len(diff))}, true
	case direction == up:
		return s, false
	}
	at := 0
	if s.At >= 0 {
		at = s.At + len(lineFrom(diff, s.At)) + 1
	}
	if at < len(diff) {
		return Spot{s.File, at}, true
	}
	return Spot{s.File + 1, heading}, s.File+1 < len(r.changes)
}

func lineBefore(diff string, at int) int {
	if at == 0 {
		return heading
	}
	return strings.LastIndexByte(diff[:at-1], '\n') + 1
}

func lineFrom(diff string, at int) string {
	line, _, _ := strings.Cut(diff[at:], "\n")
	return line
}

func (r *Reader) kindAt(s Spot) Kind {
	if s.At < 0 {
		return Heading
	}
	return kindOf(r.changes[s.File].Diff[s.At:])
}

// seek returns the nearest spot after another that is wanted.
func (r *Reader) seek(from Spot, direction int, wanted func(Spot) bool) (Spot, bool) {
	for s, more := r.beside(from, direction); more; s, more = r.beside(s, direction) {
		if wanted(s) {
			return s, true
		}
	}
	return from, false
}

// isStop reports whether the cursor may rest at a spot.
func (r *Reader) isStop(s Spot) bool { return r.kindAt(s) != HunkStart && r.kindAt(s) != Remark }

// leavesRange reports whether there is a range, and it cannot reach a spot.
func (r *Reader) leavesRange(to Spot) bool {
	return r.anchor != nil && (to.File != r.anchor.File || to.At < 0)
}

// Step moves a line down or, if direction is negative, up. A range keeps to the lines of its file.
func (r *Reader) Step(direction int) {
	to, found := r.seek(r.cursor, direction, r.isStop)
	switch {
	case r.leavesRange(to):
	case found:
		r.cursor = to
		r.reveal()
	default:
		r.Scroll(direction)
	}
}

// StepHunk moves to the first changed line of the next hunk, or of the one before.
func (r *Reader) StepHunk(direction int) {
	starts := func(s Spot) bool { return r.kindAt(s) == HunkStart }
	changed := func(s Spot) bool { return r.kindAt(s) == Added || r.kindAt(s) == Removed }
	for start, found := r.seek(r.cursor, direction, starts); found; start, found = r.seek(start, direction, starts) {
		to, _ := r.seek(start, down, changed)
		if to.compare(r.cursor)*direction > 0 { // Going up, the first hunk that is met may be the cursor's own.
			r.Go(to)
			return
		}
	}
}

// GoToFile puts the nearest file's heading at the top, with the cursor on it.
func (r *Reader) GoToFile(file int) {
	r.cursor, r.anchor = Spot{max(min(file, len(r.changes)-1), 0), heading}, nil
	r.ShowFile(r.cursor.File)
	r.reveal()
}

// GoToEnd moves to the last line.
func (r *Reader) GoToEnd() {
	last, _ := r.seek(r.pastEnd(), up, r.isStop)
	r.Go(last)
}

// pastEnd is the spot just after the last line, from which a search upwards starts.
func (r *Reader) pastEnd() Spot {
	file := len(r.changes) - 1
	return Spot{file, len(r.changes[file].Diff)}
}

// Go moves to a spot, and shows some of what follows it.
func (r *Reader) Go(to Spot) {
	r.cursor, r.anchor = to, nil
	if first, _ := r.cursorRows(); first < 0 || first > r.height*2/3 {
		r.scrollCursorTo(r.height / 4)
	}
}
