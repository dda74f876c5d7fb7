package diff

import (
	"slices"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

// margin is how many rows stay in view beyond the cursor, where there is room.
const margin = 3

// Click moves to the line on a row of the view.
func (r *Reader) Click(y int) {
	if y >= len(r.rows) || r.rows[y].At == aboveHeading {
		return
	}
	r.cursor = r.spotOf(r.rows[y])
	if r.leavesRange(r.cursor) {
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
		if row.At != aboveHeading {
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

// scrollCursorTo scrolls so that the cursor's line begins on a row of the view.
func (r *Reader) scrollCursorTo(y int) { r.moveTo(r.step(r.placeOf(r.cursor.File, r.cursor.At), -y)) }

// reveal scrolls as little as it takes to show the cursor with its margin.
func (r *Reader) reveal() {
	if len(r.rows) == 0 {
		return
	}
	edge := min(margin, r.height/4)
	first, last := r.cursorRows()
	switch {
	case first < 0 && r.cursor.compare(r.spotOf(r.rows[0])) > 0:
		r.scrollCursorTo(r.height - 1 - edge)
	case first < 0 || first < edge && r.cursor.At >= 0:
		r.scrollCursorTo(edge)
	case last >= r.height-edge:
		r.View.Scroll(min(last+1-r.height+edge, first))
	}
}

// Refresh draws the annotations anew.
func (r *Reader) Refresh() {
	clear(r.pieces)
	r.moveTo(r.top)
	r.reveal()
}

// Layout fits the Reader to a size, and returns the rows in view.
func (r *Reader) Layout(width, height int) []string {
	mark := theme.Focus.And(theme.Bold).Paint("❯")
	gutter := cells.Width(mark)
	resized := width-gutter != r.width || height != r.height
	if resized {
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
