// Package theme holds the styles of the screen. A Style names a role, such as
// Dim or Added, and text is drawn with it at the cost of joining strings. The
// Palette turns each role into a Lip Gloss style for the terminal at hand as a row
// is written, so nothing is drawn again when the terminal's background becomes known.
package theme

import (
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"tasuki/internal/cells"
)

// A Style is the parameters of an SGR sequence. The zero value is plain text.
//
// The number of a colour is what the Palette knows its role by. It is also what
// shows while the background is unknown, so it reads on both light and dark.
type Style string

// The attributes.
const (
	Bold      Style = "1"
	Italic    Style = "3"
	Underline Style = "4"
	Reverse   Style = "7"
	Strike    Style = "9"
)

// The colours of text.
const (
	Dim     Style = "38;5;243"
	Chip    Style = "35" // magenta
	Good    Style = "32"
	Bad     Style = "31"
	Warning Style = "38;5;130"
	Focus   Style = "38;5;32"
)

// The colours of Markdown and of code.
const (
	Heading  Style = "38;5;63"
	Code     Style = "38;5;31"
	Keyword  Style = "38;5;133"
	String   Style = "38;5;64"
	Number   Style = "38;5;131"
	Function Style = "38;5;33"
)

// The tints, which go behind text. Put one there with Under or Fill.
const (
	Band        Style = "48;5;236" // the user's message
	Selected    Style = "48;5;24"
	Added       Style = "48;5;22"
	AddedWord   Style = "48;5;28"
	Removed     Style = "48;5;52"
	RemovedWord Style = "48;5;88"
)

// The styles of what a search finds, which differ without colour too.
const (
	Match        = Underline + ";" + Warning
	CurrentMatch = Reverse + ";" + Warning
)

// Paint styles one line of clean text.
func (s Style) Paint(text string) string {
	if s == "" || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

// Under gives s to one line of styled text, which keeps its own styles on top.
func (s Style) Under(styled string) string {
	if s == "" {
		return styled
	}
	return cells.Under(styled, string(s))
}

// Fill is Under for a whole row, which it cuts or pads to width.
func (s Style) Fill(styled string, width int) string { return s.Under(cells.Pad(styled, width)) }

// And adds another style to s.
func (s Style) And(other Style) Style {
	if s == "" || other == "" {
		return s + other
	}
	return s + ";" + other
}

// Has reports whether other is a part of s.
func (s Style) Has(other Style) bool { return slices.Contains(s.parts(), other) }

// parts divides s into its attributes and colours.
func (s Style) parts() (parts []Style) {
	for fields := strings.Split(string(s), ";"); len(fields) > 0; {
		n := 1
		if (fields[0] == "38" || fields[0] == "48") && len(fields) > 2 {
			n = 3 // 38;5;index
			if fields[1] == "2" {
				n = min(5, len(fields)) // 38;2;red;green;blue
			}
		}
		parts, fields = append(parts, Style(strings.Join(fields[:n], ";"))), fields[n:]
	}
	return parts
}

// Gloss returns s for a component that takes Lip Gloss styles, such as Bubbles' help.
// What that draws goes through the Palette like the rest. It has to fit without
// wrapping or padding, since Lip Gloss does not know our width rule.
func (s Style) Gloss() lipgloss.Style {
	style := lipgloss.NewStyle().
		Bold(s.Has(Bold)).Italic(s.Has(Italic)).Underline(s.Has(Underline)).Reverse(s.Has(Reverse)).Strikethrough(s.Has(Strike))
	for _, part := range s.parts() {
		text := string(part)
		number, _ := strconv.ParseUint(text[strings.LastIndexByte(text, ';')+1:], 10, 8)
		switch {
		case strings.HasPrefix(text, "38;5;"):
			style = style.Foreground(lipgloss.ANSIColor(number))
		case strings.HasPrefix(text, "48;5;"):
			style = style.Background(lipgloss.ANSIColor(number))
		case number >= 30:
			style = style.Foreground(lipgloss.Color(strconv.FormatUint(number-30, 10)))
		}
	}
	return style
}

// The agents' colours.
const (
	orange Style = "38;5;166"
	teal   Style = "38;5;30"
	violet Style = "38;5;98"
	green  Style = "38;5;29"
	pink   Style = "38;5;168"
	slate  Style = "38;5;67"
)

var accents = []Style{orange, teal, violet, green, pink, slate}

// Accents gives each agent a colour, by its place in the list of agents.
type Accents []string

// Of returns the agent's colour.
func (a Accents) Of(agent string) Style {
	if i := slices.Index(a, agent); i >= 0 {
		return accents[i%len(accents)]
	}
	return Focus
}
