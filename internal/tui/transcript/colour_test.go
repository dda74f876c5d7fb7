package transcript

import (
	"strings"
	"testing"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/tui/theme"
)

func TestCodeShowsBeforeItsLanguageHasLoaded(t *testing.T) {
	posted := make(chan func(), 10)
	m := open(40, 3, &chat.Block{Kind: chat.BlockReply, Text: "```erlang\n% a comment\n```"})
	m.ColourLater(func(then func()) { posted <- then })
	coloured := func() bool {
		m.Layout(time.Time{})
		return strings.Contains(m.Draw()[1], theme.Dim.Paint("% a comment"))
	}
	if !coloured() { // It is at once if the test is run again.
		wantScreen(t, m, "\n ▎ Claude\n ▎ │ % a comment")
		(<-posted)()
	}
	if !coloured() {
		t.Errorf("the code stays plain: %q", m.Draw())
	}
}
