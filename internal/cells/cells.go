// Package cells fits text to a terminal's grid: it cleans, measures, cuts and
// wraps, and folds text for a search. Styled text is clean text with tasuki's own
// SGR and OSC 8 sequences.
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

// Pin readies a row for the terminal, and returns its width. Terminals disagree
// on how wide a cluster of several code points is, so each one's cells are
// cleared first, and the cursor is put in its place afterwards.
func Pin(row string) (pinned string, width int) {
	var out strings.Builder
	done := 0
	for at := 0; at < len(row); {
		if n := asciiLen(row[at:]); n > 0 {
			at, width = at+n, width+n
			continue
		}
		size, cells := next(row[at:])
		width += cells
		if cells > 0 && size > 1 && utf8.RuneCountInString(row[at:at+size]) > 1 {
			out.WriteString(row[done:at] + ansi.EraseCharacter(cells) + row[at:at+size] + ansi.CursorHorizontalAbsolute(width+1))
			done = at + size
		}
		at += size
	}
	return out.String() + row[done:], width
}

// Fit returns the length in bytes of the longest start of styled that fits in width.
func Fit(styled string, width int) int {
	at := 0
	for at < len(styled) {
		size := min(asciiLen(styled[at:]), width)
		w := size
		if size <= 0 {
			size, w = next(styled[at:])
		}
		width -= w
		if width < 0 {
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
		styled = head + ellipsis + activeStyle{}.after(head).closing()
	}
	return strings.ReplaceAll(styled, "\t", tab)
}

// Pad cuts or fills styled text to exactly width cells.
func Pad(styled string, width int) string {
	styled = Cut(styled, width)
	return styled + strings.Repeat(" ", max(width-Width(styled), 0))
}

// Rule is a horizontal line of at most width cells.
func Rule(width int) string { return strings.Repeat("─", max(width, 0)/Width("─")) }

// Plain returns styled text without its styles.
func Plain(styled string) string { return Clean(styled) }
