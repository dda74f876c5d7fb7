package terminal

import (
	"io"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/cells"
)

// A Frame is the whole screen. No row is wider than Width, or leaves a style open.
type Frame struct {
	Rows   []string
	Width  int
	Cursor Cursor
	Title  string
}

// A Cursor is where the terminal's own cursor stands, which an IME follows.
type Cursor struct {
	X, Y    int
	Visible bool
}

// over returns what turns the frame that is shown into f.
func (f Frame) over(shown Frame, colors colorprofile.Profile) string {
	var out strings.Builder
	var styled io.Writer = &out
	if colors < colorprofile.ANSI256 { // our styles need no more
		styled = &colorprofile.Writer{Forward: &out, Profile: colors}
	}
	for y, row := range f.Rows {
		if y < len(shown.Rows) && row == shown.Rows[y] {
			continue
		}
		out.WriteString(ansi.CursorPosition(1, y+1))
		pinned, width := cells.Pin(row)
		_, _ = io.WriteString(styled, pinned) // a Builder takes everything
		if width < f.Width {
			out.WriteString(ansi.EraseLineRight)
		}
	}
	if len(f.Rows) == 0 || out.Len() == 0 && f.Cursor == shown.Cursor && f.Title == shown.Title {
		return ""
	}
	if f.Title != shown.Title {
		out.WriteString(ansi.SetWindowTitle(f.Title))
	}
	if f.Cursor.Visible {
		out.WriteString(ansi.CursorPosition(f.Cursor.X+1, f.Cursor.Y+1) + ansi.ShowCursor)
	}
	return ansi.SetModeSynchronizedOutput + ansi.HideCursor + out.String() + ansi.ResetModeSynchronizedOutput
}
