package terminal

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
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

// diff returns what turns the frame that is shown into f.
func (f Frame) diff(shown Frame, palette *theme.Palette) string {
	var out strings.Builder
	for y, row := range f.Rows {
		if y < len(shown.Rows) && row == shown.Rows[y] {
			continue
		}
		out.WriteString(ansi.CursorPosition(1, y+1))
		if cells.AmbiguousWide() { // xterm then gives · two cells, and leaves what was in the second.
			out.WriteString(ansi.EraseLineRight)
		}
		pinned, width := cells.Pin(row)
		palette.Write(&out, pinned)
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
