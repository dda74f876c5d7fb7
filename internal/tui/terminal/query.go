package terminal

import (
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

// The width rule is found by drawing an ambiguous character and requesting where the cursor
// went. That is done on the second row, since the answer for the first is also the key F3.
const (
	probe    = "①"
	probeRow = 1
)

// QueryBackground requests the background colour once the next frame is out. Program takes the answer.
func (t *Terminal) QueryBackground() {
	if t.colors >= colorprofile.ANSI {
		t.change(func() { t.queries += ansi.RequestBackgroundColor })
	}
}

// QueryWidthRule finds out how wide ambiguous characters are once the next frame is out. Program takes the answer.
func (t *Terminal) QueryWidthRule() {
	t.change(func() {
		t.queries += ansi.CursorPosition(1, probeRow+1) + probe + ansi.RequestCursorPositionReport
		t.measuring = true
	})
}

// withQueries returns what sends queries to a terminal that shows f, and leaves no trace of them.
func (f Frame) withQueries(queries string, palette *theme.Palette) string {
	marked := f
	marked.Rows = slices.Clone(f.Rows)
	marked.Rows[probeRow] += probe
	return ansi.SetModeSynchronizedOutput + ansi.HideCursor + queries + f.diff(marked, palette)
}

// takeReply takes the terminal's answers from among the messages. A frame has to be shown afterwards.
func (t *Terminal) takeReply(msg tea.Msg) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch msg := msg.(type) {
	case tea.BackgroundColorMsg:
		if msg.Color != nil && msg.Color != t.background {
			t.background, t.stale = msg.Color, true
			t.palette = t.newPalette()
		}
	case tea.CursorPositionMsg:
		if t.measuring && msg.Y == probeRow {
			t.measuring = false
			if wide := msg.X > 1; wide != cells.AmbiguousWide() {
				cells.SetAmbiguousWide(wide)
				t.stale, t.next = true, Frame{}
			}
		}
	case tea.FocusMsg:
		if t.background != nil { // The user may have changed between light and dark meanwhile.
			t.queries += ansi.RequestBackgroundColor
		}
	}
}
