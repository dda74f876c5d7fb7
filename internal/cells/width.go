package cells

import (
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/mattn/go-runewidth"
)

// The library's default condition follows the locale, which does not tell what the terminal does.
var (
	narrowRule = runewidth.Condition{StrictEmojiNeutral: true}
	wideRule   = runewidth.Condition{StrictEmojiNeutral: true, EastAsianWidth: true}

	ambiguousWide atomic.Bool
)

// SetAmbiguousWide says whether the terminal gives two cells to characters of
// ambiguous width, such as ①, → and ─. At first they take one.
func SetAmbiguousWide(wide bool) { ambiguousWide.Store(wide) }

// AmbiguousWide returns that setting. What was laid out under the other one is out of date.
func AmbiguousWide() bool { return ambiguousWide.Load() }

// Width is how many cells one line of styled text takes. A tab takes four.
func Width(styled string) int {
	total := 0
	for styled != "" {
		size := asciiLen(styled)
		width := size
		if size == 0 {
			size, width = next(styled)
		}
		styled, total = styled[size:], total+width
	}
	return total
}

// asciiLen counts the characters of one byte and one cell that text starts with. Most text is measured by this alone.
func asciiLen(text string) (n int) {
	for n < len(text) && text[n] >= ' ' && text[n] < utf8.RuneSelf {
		n++
	}
	if n > 0 && n < len(text) && text[n] >= utf8.RuneSelf {
		n-- // A mark may follow the last.
	}
	return n
}

// Cluster returns the length in bytes of the first character of clean text, as a reader counts characters.
func Cluster(text string) int {
	size, _ := next(text)
	return size
}

// next measures the escape sequence or grapheme cluster that styled starts with.
func next(styled string) (size, width int) {
	switch c := styled[0]; {
	case c == esc:
		return sequenceLen(styled), 0
	case c == '\t':
		return 1, len(tab)
	case c < ' ':
		return 1, 0
	case c < utf8.RuneSelf && (len(styled) == 1 || styled[1] < utf8.RuneSelf):
		return 1, 1
	}
	first, size := utf8.DecodeRuneInString(styled)
	second, _ := utf8.DecodeRuneInString(styled[size:])
	if width := commonWidth(first); width > 0 && (size == len(styled) || second < utf8.RuneSelf || commonWidth(second) > 0) {
		if AmbiguousWide() {
			width = wideRule.RuneWidth(first)
		}
		return size, width
	}
	clusters := graphemes.FromString(styled)
	clusters.Next()
	return len(clusters.Value()), clusterWidth(clusters.Value())
}

// commonWidth is the narrow rule for the characters that most screens are made of, none of which
// joins a neighbour, and 0 for the rest. It spares such screens the library's table of 2 MB.
func commonWidth(r rune) int {
	switch {
	case r >= ' ' && r <= '~', r == utf8.RuneError: // The latter is what the end of a text decodes as.
		return 1
	case r >= '\u3000' && r <= '〩', r >= 'ぁ' && r <= 'ゖ', r >= '゠' && r <= 'ヿ', r >= '一' && r <= '\u9fff', r >= '！' && r <= '｠':
		return 2
	case r >= '®' && r <= 'ɏ', r >= '‐' && r <= '‧', r >= '←' && r <= '⋿', r >= '─' && r <= '◼',
		r >= '✍' && r <= '✧', r >= '❘' && r <= '➔', r >= '\u2800' && r <= '⣿':
		return 1
	default:
		return 0
	}
}

// isWide reports whether a character takes two cells in every terminal.
func isWide(r rune) bool {
	if width := commonWidth(r); width > 0 {
		return width == 2
	}
	return narrowRule.RuneWidth(r) == 2
}

func clusterWidth(cluster string) int {
	rule := &narrowRule
	if AmbiguousWide() {
		rule = &wideRule
	}
	if strings.ContainsRune(cluster[1:], '\ufe0f') { // This asks for the emoji form, as in ❤️.
		return 2
	}
	return min(rule.StringWidth(cluster), 2)
}

// nextWidest is next on the terminal that takes the most room: two cells for all but ASCII.
func nextWidest(styled string) (size, width int) {
	size, width = next(styled)
	if size > 1 && styled[0] != esc {
		width = 2
	}
	return size, width
}
