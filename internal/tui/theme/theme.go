// Package theme holds the styles of the screen. Each colour is from the
// terminal's own palette or a mid-tone that reads on both light and dark, so
// nothing waits on a query for the background. Bubble Tea reduces them for
// 16 colours and drops them under NO_COLOR.
package theme

// A Style is the parameters of an SGR sequence. The zero value is plain text.
type Style string

// The styles.
const (
	Bold    Style = "1"
	Dim     Style = "38;5;244"
	Reverse Style = "7"
	Chip    Style = "35" // magenta
	Good    Style = "32"
	Bad     Style = "31"
	Warning Style = "38;5;172"
	Focus   Style = "38;5;32"
)

// The styles of Markdown and of code.
const (
	Italic    Style = "3"
	Underline Style = "4"
	Strike    Style = "9"
	Code      Style = "38;5;31"
	Keyword   Style = "38;5;133"
	String    Style = "38;5;64"
	Number    Style = "38;5;166"
	Function  Style = "38;5;32"
)

// The styles of what a search finds, which differ without colour too.
const (
	Match        Style = "4;38;5;172"
	CurrentMatch Style = "7;38;5;172"
)

// Paint styles one line of clean text.
func (s Style) Paint(text string) string {
	if s == "" || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

// And adds another style to s.
func (s Style) And(other Style) Style {
	if s == "" || other == "" {
		return s + other
	}
	return s + ";" + other
}

var accents = []Style{"38;5;166", "38;5;30", "38;5;98", "38;5;64", "38;5;168", "38;5;67"}

// Accents gives each agent a colour, by its place in the list of agents.
type Accents []string

// Of returns the agent's colour.
func (a Accents) Of(agent string) Style {
	for i, name := range a {
		if name == agent {
			return accents[i%len(accents)]
		}
	}
	return Focus
}
