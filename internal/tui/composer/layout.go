package composer

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

const (
	defaultWidth = 80 // until the first Layout
	tabWidth     = 4
	// lookahead is how many rows past its own a row's break can depend on.
	lookahead = 3
	// nearby is how many bytes are wrapped to reach a row, rather than starting afresh at its line.
	nearby = 16 << 10
)

// A layout wraps the content into rows as they are needed.
type layout struct {
	fragment
	width         int
	ambiguousWide bool // The width rule that the rows in starts were wrapped under.
	// starts holds the offsets of consecutive rows, the first at the start of a line.
	starts []int
}

// A row is a range of the text. The end of the text counts as one more byte, so
// every place for the cursor is inside exactly one row.
type row struct{ start, end int }

// A glyph is what the cursor crosses in one step: a grapheme cluster, a chip or the end of a line.
type glyph struct {
	start, end int
	x, width   int
	shown      string
	style      theme.Style
	blank      bool // A blank may take a row's last cell, which is otherwise kept for the cursor.
	endsLine   bool
}

func (l *layout) resize(width int) {
	if wide := cells.AmbiguousWide(); width != l.width || wide != l.ambiguousWide {
		l.width, l.ambiguousWide, l.starts = width, wide, nil
	}
}

// splice changes the content, and forgets the rows that the change may affect.
func (l *layout) splice(from, to int, with fragment) {
	l.fragment = l.with(from, to, with)
	l.starts = l.starts[:max(sort.SearchInts(l.starts, from)-lookahead, 0)]
}

// canWrapOnTo reports whether the rows so far lead to an offset, more cheaply than a fresh start at its line would.
func (l *layout) canWrapOnTo(at int) bool {
	if len(l.starts) == 0 || at < l.starts[0] {
		return false
	}
	last := l.starts[len(l.starts)-1]
	return at <= last+nearby || l.lineStart(at) <= last
}

// rowAt returns the row that holds an offset.
func (l *layout) rowAt(at int) row {
	if !l.canWrapOnTo(at) {
		l.starts = append(l.starts[:0], l.lineStart(at))
	}
	for last := l.starts[len(l.starts)-1]; last <= at; {
		last = l.wrap(last)
		l.starts = append(l.starts, last)
	}
	next, _ := slices.BinarySearch(l.starts, at+1)
	return row{l.starts[next-1], l.starts[next]}
}

// wrap returns the end of the row that begins at start.
func (l *layout) wrap(start int) int {
	lastBreak, last := start, glyph{}
	for g := range l.glyphs(row{start, len(l.text) + 1}) {
		room := l.width - 1
		if g.blank {
			room = l.width
		}
		if g.start > start && l.mayBreak(last, g) {
			lastBreak = g.start
		}
		switch overflows := g.start > start && g.x+g.width > room; {
		case overflows && lastBreak > start && !g.blank:
			return lastBreak
		case overflows:
			return g.start
		case g.endsLine:
			return g.end
		}
		last = g
	}
	return len(l.text) + 1
}

// mayBreak is true after white space, and elsewhere by the rules of the transcript.
func (l *layout) mayBreak(before, after glyph) bool {
	return before.blank || cells.MayBreak(l.breaksLike(before), l.breaksLike(after))
}

// breaksLike returns the character that a glyph counts as at a break. A chip counts as a wide one.
func (l *layout) breaksLike(g glyph) rune {
	if strings.HasPrefix(l.text[g.start:], chipMark) {
		return '字'
	}
	r, _ := utf8.DecodeRuneInString(l.text[g.start:])
	return r
}

// glyphAt returns the glyph that holds an offset.
func (l *layout) glyphAt(at int) (found glyph) {
	for found = range l.glyphs(l.rowAt(at)) {
		if at < found.end {
			break
		}
	}
	return found
}

func (l *layout) glyphs(r row) iter.Seq[glyph] {
	return func(yield func(glyph) bool) {
		for at, x := r.start, 0; at < r.end; {
			g := glyph{start: at, end: at + 1, x: x, width: 1}
			l.shape(&g)
			if !yield(g) {
				return
			}
			at, x = g.end, x+g.width
		}
	}
}

// shape fills in a glyph, which comes as one byte and one cell.
func (l *layout) shape(g *glyph) {
	rest := l.text[g.start:]
	switch {
	case rest == "" || rest[0] == '\n':
		g.blank, g.endsLine = true, true
	case rest[0] == '\t':
		g.width = max(min(tabWidth-g.x%tabWidth, l.width-g.x), 1)
		g.shown, g.blank = strings.Repeat(" ", g.width), true
	case rest[0] == chipMark[0]:
		l.show(g, l.chipAt(g.start).label, theme.Chip)
	case rest[0] < ' ': // A control character shows as its picture, as in ␛.
		l.show(g, string('␀'+rune(rest[0])), theme.Dim)
	case rest[0] <= '~' && (len(rest) == 1 || rest[1] < utf8.RuneSelf): // It is ASCII, and no accent can follow.
		g.shown, g.blank = rest[:1], rest[0] == ' '
	default:
		cluster, _, _ := strings.Cut(rest[:cells.Cluster(rest)], chipMark)
		g.end, g.blank = g.start+len(cluster), cluster == " "
		l.show(g, cells.Clean(cluster), "")
	}
}

// show gives a glyph its text, cut to a row. What would take no cell shows as a dot, so that it can be seen and deleted.
func (l *layout) show(g *glyph, text string, style theme.Style) {
	width := cells.Width(text)
	if room := max(l.width-1, 1); width > room {
		text = cells.Cut(text, room)
		width = cells.Width(text)
	}
	if width == 0 {
		text, width, style = ".", 1, theme.Dim
	}
	g.shown, g.width, g.style = text, width, style
}
