package diff

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

// margin is how many rows stay in view beyond the cursor, where there is room.
const margin = 3

// A Spot is a file's heading, where At is negative, or the start of a line in its diff.
type Spot struct{ File, At int }

func (s Spot) compare(other Spot) int { return cmp.Or(s.File-other.File, s.At-other.At) }

// A Reader is a View with a cursor, which stays in view, and a range of lines that ends at it.
type Reader struct {
	*View
	cursor Spot
	anchor *Spot // the range's other end, in the same file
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
	} else if from.anchor != nil {
		r.anchor = &Spot{file, from.anchor.At}
	}
	r.cursor = Spot{min(from.cursor.File, len(r.changes)-1), heading}
	if file >= 0 {
		r.cursor = r.spotAt(file, from.cursor.At)
	}
	r.query, r.width, r.height, r.ambiguousWide = from.query, from.width, from.height, from.ambiguousWide
	first, _ := from.cursorRows()
	r.put(max(first, 0))
}

// spotAt returns the line that holds an offset.
func (r *Reader) spotAt(file, offset int) Spot {
	f := r.file(file)
	if offset < 0 || len(f.parts) == 0 {
		return Spot{file, heading}
	}
	i := f.partAt(offset)
	for f.parts[i].goesOn {
		i--
	}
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

func (r *Reader) isStop(s Spot) bool { return r.kindAt(s) != HunkStart && r.kindAt(s) != Remark }

// Step moves a line down or, if direction is negative, up. A range keeps to the lines of its file.
func (r *Reader) Step(direction int) {
	to, found := r.seek(r.cursor, direction, r.isStop)
	switch {
	case r.anchor != nil && (to.File != r.anchor.File || to.At < 0):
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
		if to, _ := r.seek(start, down, changed); to.compare(r.cursor)*direction > 0 {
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
	last := len(r.changes) - 1
	end, _ := r.seek(Spot{last, len(r.changes[last].Diff)}, up, r.isStop)
	r.Go(end)
}

// Go moves to a spot, and shows some of what follows it.
func (r *Reader) Go(to Spot) {
	r.cursor, r.anchor = to, nil
	if first, _ := r.cursorRows(); first < 0 || first > r.height*2/3 {
		r.put(r.height / 4)
	}
}

// Click moves to the line on a row of the view.
func (r *Reader) Click(y int) {
	if y >= len(r.rows) || r.rows[y].At == lead {
		return
	}
	r.cursor = r.spotOf(r.rows[y])
	if r.anchor != nil && (r.anchor.File != r.cursor.File || r.cursor.At < 0) {
		r.anchor = nil
	}
}

// Scroll moves the view by rows, and takes the cursor along if that would leave it.
func (r *Reader) Scroll(rows int) {
	r.View.Scroll(rows)
	if first, _ := r.cursorRows(); first >= 0 {
		return
	}
	rowsInView := slices.All(r.rows)
	if rows < 0 {
		rowsInView = slices.Backward(r.rows)
	}
	for y, row := range rowsInView {
		if row.At != lead {
			r.Click(y)
			return
		}
	}
}

func (r *Reader) spotOf(row Row) Spot {
	if row.At < 0 {
		return Spot{row.File, row.At}
	}
	return r.spotAt(row.File, row.At)
}

// cursorRows returns the first and the last row of the cursor's line, or -1 if it is out of view.
func (r *Reader) cursorRows() (first, last int) {
	first, last = -1, -1
	for y, row := range r.rows {
		if r.spotOf(row) != r.cursor {
			continue
		}
		last = y
		if first < 0 {
			first = y
		}
	}
	return first, last
}

// put has the cursor's line begin on a row.
func (r *Reader) put(y int) { r.moveTo(r.step(r.placeOf(r.cursor.File, r.cursor.At), -y)) }

// reveal scrolls as little as it takes to show the cursor with its margin.
func (r *Reader) reveal() {
	if len(r.rows) == 0 {
		return
	}
	edge := min(margin, r.height/4)
	first, last := r.cursorRows()
	switch {
	case first < 0 && r.cursor.compare(r.spotOf(r.rows[0])) > 0:
		r.put(r.height - 1 - edge)
	case first < 0 || first < edge && r.cursor.At >= 0:
		r.put(edge)
	case last >= r.height-edge:
		r.View.Scroll(min(last+1-r.height+edge, first))
	}
}

// Refresh draws the remarks anew.
func (r *Reader) Refresh() {
	clear(r.pieces)
	r.moveTo(r.top)
	r.reveal()
}

// Layout fits the Reader to a size, and returns the rows in view.
func (r *Reader) Layout(width, height int) []string {
	mark := theme.Focus.And(theme.Bold).Paint("❯")
	gutter := cells.Width(mark)
	if resized := width-gutter != r.width || height != r.height; resized {
		r.SetSize(width-gutter, height)
		if first, last := r.cursorRows(); first < 0 || last == height-1 && first > 0 {
			r.reveal()
		}
	}
	from, to := r.span()
	first, _ := r.cursorRows()
	rows := make([]string, len(r.rows))
	for y, row := range r.rows {
		row.Text = r.withMatches(row.Text)
		side := ""
		if s := r.spotOf(row); s.compare(from) >= 0 && s.compare(to) <= 0 {
			row.Lead = theme.Selected.Under(cells.Plain(row.Lead))
			if r.anchor != nil {
				side = theme.Focus.Paint("▌")
			}
		}
		if y == first {
			side = mark
		}
		rows[y] = cells.Pad(side, gutter) + row.Draw(r.width)
	}
	return rows
}
