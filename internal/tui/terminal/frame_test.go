package terminal

import (
	"image/color"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"pgregory.net/rapid"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

func TestAnyFramesInTurnLeaveTheLastOnTheScreen(t *testing.T) {
	const width, height = 12, 4
	piece := rapid.SampledFrom([]string{"a", "word ", "日本", "\x1b[38;5;32mx\x1b[m", "👨‍👩‍👧", "│", cells.Link("https://a.test", "link")})
	row := rapid.Map(rapid.SliceOfN(piece, 0, 8), func(parts []string) string { return cells.Cut(strings.Join(parts, ""), width) })
	rapid.Check(t, func(t *rapid.T) {
		screen, shown := vt.NewEmulator(width, height), Frame{}
		colors := rapid.SampledFrom([]colorprofile.Profile{colorprofile.ASCII, colorprofile.ANSI, colorprofile.TrueColor}).Draw(t, "colours")
		_, _ = screen.WriteString(ansi.ResetModeAutoWrap + ansi.SetModeUnicodeCore)
		for _, rows := range rapid.SliceOfN(rapid.SliceOfN(row, height, height), 1, 5).Draw(t, "frames") {
			frame := Frame{Rows: rows, Width: width, Cursor: Cursor{X: 3, Y: 2, Visible: true}}
			_, _ = screen.WriteString(frame.diff(shown, theme.NewPalette(colors, color.Black)))
			shown = frame
			for y, got := range strings.Split(screen.String(), "\n") {
				if want := cells.Plain(rows[y]); strings.TrimRight(got, " ") != strings.TrimRight(want, " ") {
					t.Fatalf("row %d is %q, want %q", y, got, want)
				}
			}
			if at := screen.CursorPosition(); at.X != 3 || at.Y != 2 {
				t.Fatalf("the cursor is at %v", at)
			}
		}
	})
}

func TestOnlyWhatChangedIsWritten(t *testing.T) {
	palette := theme.NewPalette(colorprofile.TrueColor, nil)
	shown := Frame{Rows: []string{"stays", "old"}, Width: 10, Title: "title"}
	if out := shown.diff(shown, palette); out != "" {
		t.Errorf("the same frame wrote %q", out)
	}
	next := Frame{Rows: []string{"stays", "new"}, Width: 10, Title: "title"}
	if out := next.diff(shown, palette); ansi.Strip(out) != "new" || strings.Contains(out, "title") {
		t.Errorf("one changed row wrote %q", out)
	}
}

func TestColoursFollowTheEnvironment(t *testing.T) {
	for _, c := range []struct {
		env  map[string]string
		want colorprofile.Profile
	}{
		{map[string]string{"TERM": "screen", "TMUX": "on"}, colorprofile.ANSI256},
		{map[string]string{"TERM": "screen", "STY": "1"}, colorprofile.ANSI},
		{map[string]string{"TERM": "screen.xterm-256color", "STY": "1"}, colorprofile.ANSI256},
		{map[string]string{"NO_COLOR": "yes"}, colorprofile.ASCII},
	} {
		if got := colorsOf(colorprofile.ANSI256, func(name string) string { return c.env[name] }); got != c.want {
			t.Errorf("%v gives %v", c.env, got)
		}
	}
}
