// Package cells fits text to a terminal's grid: it cleans, measures, cuts and
// wraps. Styled text is clean text with tasuki's own SGR and OSC 8 sequences.
package cells

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	tab      = "    "
	ellipsis = "…"

	reset      = "\x1b[m"
	linkPrefix = "\x1b]8;;"
	linkEnd    = linkPrefix + "\x1b\\"
)

var ruleWidth = ansi.StringWidth("─")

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
	if rest, ruled := strings.CutPrefix(styled, "─"); ruled && strings.HasPrefix(rest, "─") {
		return len("─"), ruleWidth // borders are most of what is not ASCII
	}
	cluster, width := ansi.FirstGraphemeCluster(styled, ansi.GraphemeWidth)
	if utf8.RuneCountInString(cluster) > 1 {
		width = min(max(width, ansi.StringWidthWc(cluster)), 2) // ｶﾞ takes two cells everywhere
	}
	return len(cluster), width
}

// Pin readies a row for the terminal, and returns its width. Terminals disagree
// on how wide a cluster of several code points is, so each one's cells are
// cleared first, and the cursor is put in its place afterwards.
func Pin(row string) (pinned string, width int) {
	var out strings.Builder
	done := 0
	for at := 0; at < len(row); {
		size, cells := next(row[at:])
		width += cells
		if _, first := utf8.DecodeRuneInString(row[at:]); cells > 0 && first < size {
			out.WriteString(row[done:at] + ansi.EraseCharacter(cells) + row[at:at+size] + ansi.CursorHorizontalAbsolute(width+1))
			done = at + size
		}
		at += size
	}
	return out.String() + row[done:], width
}

// Width is how many cells one line of styled text takes. A tab takes four.
func Width(styled string) int {
	total := 0
	for styled != "" {
		size, width := next(styled)
		styled, total = styled[size:], total+width
	}
	return total
}

// Fit returns the length in bytes of the longest start of styled that fits in width.
func Fit(styled string, width int) int {
	at := 0
	for at < len(styled) {
		size, w := next(styled[at:])
		if width -= w; width < 0 {
			break
		}
		at += size
	}
	return at
}

// Cut ends one line of styled text with … if it is wider than width. Tabs become spaces.
func Cut(styled string, width int) string {
	if Fit(styled, width) < len(styled) {
		room := width - Width(ellipsis)
		if room < 0 {
			return ""
		}
		head := styled[:Fit(styled, room)]
		styled = head + ellipsis + pen{}.after(head).lift()
	}
	return strings.ReplaceAll(styled, "\t", tab)
}

// Pad cuts or fills styled text to exactly width cells.
func Pad(styled string, width int) string {
	styled = Cut(styled, width)
	return styled + strings.Repeat(" ", max(width-Width(styled), 0))
}

// Rule is a horizontal line of at most width cells.
func Rule(width int) string { return strings.Repeat("─", max(width, 0)/ruleWidth) }

// Plain returns styled text without its styles.
func Plain(styled string) string { return Clean(styled) }

// Link makes styled text a hyperlink. The target must be clean, and on one line.
func Link(target, styled string) string { return linkPrefix + target + "\x1b\\" + styled + linkEnd }

// Mark draws the bytes from:to of Plain(styled) with the given SGR parameters alone.
func Mark(styled string, from, to int, parameters string) string {
	start, end := styledOffset(styled, from), styledOffset(styled, to)
	if start >= end {
		return styled
	}
	return styled[:start] + pen{}.after(styled[:start]).lift() +
		"\x1b[" + parameters + "m" + Plain(styled[start:end]) + reset +
		pen{}.after(styled[:end]).lower() + styled[end:]
}

// styledOffset finds the first cluster of styled at or after an offset in its plain text.
func styledOffset(styled string, plain int) int {
	at := 0
	for at < len(styled) && plain > 0 {
		size, _ := next(styled[at:])
		if styled[at] != esc {
			plain -= size
		}
		at += size
	}
	return at
}

// A pen is the sequences that are in force at some point of styled text.
type pen struct{ style, link string }

func (p pen) after(styled string) pen {
	for {
		at := strings.IndexByte(styled, esc)
		if at < 0 {
			return p
		}
		end := at + sequenceLen(styled[at:])
		switch sequence := styled[at:end]; {
		case sequence == reset || sequence == "\x1b[0m":
			p.style = ""
		case sequence == linkEnd:
			p.link = ""
		case strings.HasPrefix(sequence, linkPrefix):
			p.link = sequence
		default:
			p.style += sequence
		}
		styled = styled[end:]
	}
}

func (p pen) lower() string { return p.link + p.style }

func (p pen) lift() (sequences string) {
	if p.style != "" {
		sequences = reset
	}
	if p.link != "" {
		sequences += linkEnd
	}
	return sequences
}
