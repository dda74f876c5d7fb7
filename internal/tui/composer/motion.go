package composer

import (
	"unicode/utf8"

	"tasuki/internal/cells"
)

func (m *Model) move(to int) { m.cursor, m.lastStep = to, other }

// Left moves back over one character or chip.
func (m *Model) Left() { m.move(m.before(m.cursor)) }

// Right moves over one character or chip.
func (m *Model) Right() { m.move(m.after(m.cursor)) }

// WordLeft moves back to the start of a word.
func (m *Model) WordLeft() { m.move(m.wordStart()) }

// WordRight moves to the end of a word.
func (m *Model) WordRight() { m.move(m.wordEnd()) }

// Home moves to the start of the line.
func (m *Model) Home() { m.move(m.lineStart(m.cursor)) }

// End moves to the end of the line.
func (m *Model) End() { m.move(m.lineEnd(m.cursor)) }

// Top moves to the start of the content.
func (m *Model) Top() { m.move(0) }

// Bottom moves to the end of the content.
func (m *Model) Bottom() { m.move(len(m.text)) }

// Up moves to the row above, as Layout last wrapped them. It is false on the first row.
func (m *Model) Up() bool { return m.moveToRow(m.rowAt(m.cursor).start - 1) }

// Down moves to the row below. It is false on the last row.
func (m *Model) Down() bool { return m.moveToRow(m.rowAt(m.cursor).end) }

// moveToRow moves to the row that holds an offset, keeping to the cursor's column.
func (m *Model) moveToRow(offset int) bool {
	if offset < 0 || offset > len(m.text) {
		return false
	}
	if m.lastStep != movingByRow {
		m.column = m.glyphAt(m.cursor).x
	}
	m.cursor, m.lastStep = m.offsetAt(m.rowAt(offset), m.column), movingByRow
	return true
}

// Click moves to a cell of the rows that were last laid out, or to the nearest place.
func (m *Model) Click(x, y int) {
	rows := m.scroll(len(m.inView)) // The text may have changed since.
	m.move(m.offsetAt(rows[max(min(y, len(rows)-1), 0)], x))
}

// offsetAt returns the start of the glyph that covers a cell of a row.
func (m *Model) offsetAt(r row, x int) int {
	at := r.start
	for g := range m.glyphs(r) {
		if g.x <= x {
			at = g.start
		}
	}
	return at
}

// before and after are the neighbouring places for the cursor.
func (m *Model) before(at int) int { return m.glyphAt(max(at-1, 0)).start }
func (m *Model) after(at int) int  { return min(m.glyphAt(at).end, len(m.text)) }

func (m *Model) wordStart() int {
	n := wordLength(func(skip int) (rune, int) { return utf8.DecodeLastRuneInString(m.text[:m.cursor-skip]) })
	return m.glyphAt(m.cursor - n).start
}

func (m *Model) wordEnd() int {
	n := wordLength(func(skip int) (rune, int) { return utf8.DecodeRuneInString(m.text[m.cursor+skip:]) })
	if n == 0 {
		return m.cursor
	}
	return m.after(m.cursor + n - 1)
}

// wordLength counts the bytes of a gap and the word after it, in whichever
// direction next reads. A chip is a word of its own.
func wordLength(next func(skip int) (r rune, size int)) int {
	word := cells.Gap
	for n := 0; ; {
		r, size := next(n)
		isChip := r == utf8.RuneError && size == len(chipMark)
		switch class := cells.ClassOf(r); {
		case isChip && word == cells.Gap:
			return n + size
		case size == 0, isChip:
			return n
		case class == cells.Joining: // It belongs to whatever word it is in.
		case word == cells.Gap:
			word = class
		case class != word:
			return n
		}
		n += size
	}
}
