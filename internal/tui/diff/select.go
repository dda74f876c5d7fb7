package diff

// Selecting reports whether there is a range.
func (r *Reader) Selecting() bool { return r.anchor != nil }

// ToggleRange starts a range at the cursor's line, or drops the one that there is.
func (r *Reader) ToggleRange() {
	if r.anchor == nil && r.cursor.At >= 0 {
		r.anchor = new(r.cursor)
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
