package composer

import (
	"unicode"
	"unicode/utf8"
)

func (m *Model) move(to int) { m.cursor, m.last = to, other }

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

// Up moves to the row above, as View last wrapped them. It is false on the first row.
func (m *Model) Up() bool { return m.climb(m.rowAt(m.cursor).start - 1) }

// Down moves to the row below. It is false on the last row.
func (m *Model) Down() bool { return m.climb(m.rowAt(m.cursor).end) }

// climb moves to the row that holds an offset, keeping to the cursor's column.
func (m *Model) climb(into int) bool {
	if into < 0 || into > len(m.text) {
		return false
	}
	if m.last != climbing {
		m.column = m.glyphAt(m.cursor).x
	}
	for g := range m.glyphs(m.rowAt(into)) {
		if g.x <= m.column {
			m.cursor = g.start
		}
	}
	m.last = climbing
	return true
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
	word := gap
	for n := 0; ; {
		r, size := next(n)
		isChip := r == utf8.RuneError && size == len(mark)
		switch class := classOf(r); {
		case isChip && word == gap:
			return n + size
		case size == 0, isChip:
			return n
		case unicode.IsMark(r), r == 'ー': // part of the word on either side
		case word == gap:
			word = class
		case class != word:
			return n
		}
		n += size
	}
}

// A class is what a word is made of. Japanese has no spaces, so there a change of script ends a word.
type class int

const (
	gap class = iota
	letters
	han
	hiragana
	katakana
)

func classOf(r rune) class {
	switch {
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r):
		return katakana
	case r == '_', unicode.IsLetter(r), unicode.IsNumber(r):
		return letters
	default:
		return gap
	}
}
