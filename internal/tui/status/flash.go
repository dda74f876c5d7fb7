// Package status draws the rows around the conversation: the header, the
// composer's caption, what is going on above the composer, and the footer.
// Each is drawn from values, and none takes a key.
package status

import (
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

// narrow is the width below which the header and the footer leave out what they can.
const narrow = 60

// A Flash is a line that shows until the next key.
type Flash struct{ text string }

// Say shows a note. Like Warn and Fail, it cleans the text.
func (f *Flash) Say(text string) { f.text = theme.Dim.Paint(cells.Line(text)) }

// Warn adds a warning to what shows.
func (f *Flash) Warn(text string) {
	f.text = strings.TrimPrefix(f.text+" "+theme.Warning.Paint(cells.Line(text)), " ")
}

// Fail shows an error.
func (f *Flash) Fail(err error) { f.text = theme.Bad.Paint(cells.Line(err.Error())) }

// Clear takes the line away.
func (f *Flash) Clear() { f.text = "" }

// Rows returns at most so many rows, but one in any case if there is a line.
func (f *Flash) Rows(width, most int) []string {
	if f.text == "" {
		return nil
	}
	rows := wrap(f.text, width)
	return rows[:min(len(rows), max(most, 1))]
}

// wrap leaves a margin of one cell on each side.
func wrap(styled string, width int) []string {
	return cells.Draw(cells.Indent(cells.Rows(styled, max(width-2, 1)), " ", " "), width)
}
