package input

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tasuki/internal/chat"
)

func TestMain(m *testing.M) {
	if os.Getenv("INPUT_TEST_PROGRAM") != "" {
		os.Exit(runProgram())
	}
	os.Exit(m.Run())
}

func bracket(text string) string { return pasteStart + text + pasteEnd }

// scan plays reads, which are strings, and the silences between them, on a clock of
// its own. It gives the keys with each paste in its place, as ‹text›.
func scan(script ...any) string {
	var s scanner
	now := time.Now()
	for _, step := range append(script, time.Hour) {
		switch step := step.(type) {
		case string:
			s.feed([]byte(step), now)
		case time.Duration:
			now = now.Add(step)
			if step > s.timeout() {
				s.timedOut()
			}
		}
	}
	got := s.keys.String()
	for _, paste := range s.pastes {
		if paste.TooLarge {
			paste.Text = "too large"
		}
		got = strings.Replace(got, bracket(""), "‹"+paste.Text+"›", 1)
	}
	return got
}

func TestScanner(t *testing.T) {
	const moment, pause = time.Millisecond, 100 * time.Millisecond
	long, huge := strings.Repeat("x", 2000), strings.Repeat("x", chat.MaxPaste)
	for name, c := range map[string]struct {
		script []any
		want   string
	}{
		"keys":                       {[]any{"a\x1b[A\x1b\r\x03"}, "a\x1b[A\x1b\r\x03"},
		"esc":                        {[]any{"\x1b", pause, "a"}, escapeKey + "a"},
		"alt+[":                      {[]any{"\x1b[", pause, "a"}, "\x1b[a"},
		"a split key":                {[]any{"\x1b", moment, "[2", pause, "0~"}, "\x1b[20~"},
		"among keys":                 {[]any{"a" + bracket("1") + "b" + bracket("2") + "\r"}, "a‹1›b‹2›\r"},
		"line ends":                  {[]any{bracket("a\rb\r\nc\nd")}, "‹a\nb\nc\nd›"},
		"exact":                      {[]any{bracket("\x1b[31m\uFFFD\t\x03\x1b[13m\x1b[u\xff")}, "‹\x1b[31m\uFFFD\t\x03\x1b[13m\x1b[u\uFFFD›"},
		"key codes":                  {[]any{bracket("a\x1b[13;1ub\x1b[13;1:3u\x1b[27;5;106~c\x1b[9ud\x1b[109;5u\x1b[106;5u")}, "‹a\nb\nc\td\n›"},
		"cut off in a sequence":      {[]any{bracket("a\x1b]0;tit"), "b"}, "‹a\x1b]0;tit›b"},
		"slow":                       {[]any{pasteStart + "\xe6", time.Second, "\x97\xa5", time.Minute, "a\nb", time.Minute, long, "\x1b[20", time.Minute, "1~"}, "‹日a\nb" + long + "›"},
		"a pause after ESC":          {[]any{"\x1b", pause, "[200~a\rb" + pasteEnd}, escapeKey + "‹a\nb›"},
		"no end, then typing":        {[]any{pasteStart + "a\x1b[", 3 * time.Second, "b", pause, pasteEnd + "c"}, "‹a\x1b[›bc"},
		"no end, then ctrl+c":        {[]any{pasteStart + "a", time.Second, "\x03"}, "‹a›\x03"},
		"the largest":                {[]any{pasteStart, huge, pasteEnd}, "‹" + huge + "›"},
		"too large, at once":         {[]any{pasteStart, huge, "x"}, "‹too large›"},
		"too large, the rest":        {[]any{pasteStart, huge, "x", "a\rb" + pasteEnd + "c"}, "‹too large›c"},
		"too large, unmarked":        {[]any{long, huge, "x\r", moment, "a\r", pause, "c"}, "‹too large›c"},
		"a burst":                    {[]any{"one\rtwo\rthree"}, "‹one\ntwo\nthree›"},
		"a burst with colours":       {[]any{"\x1b[31mone\x1b[m\rtwo\r"}, "‹\x1b[31mone\x1b[m\ntwo\n›"},
		"a burst in several reads":   {[]any{"one\r", moment, "two\r", 50 * moment, "three", moment, "\r"}, "‹one\ntwo\nthree\n›"},
		"a burst with a long start":  {[]any{long, moment, "x\r", 50 * moment, "y"}, "‹" + long + "x\ny›"},
		"a burst with a bell":        {[]any{long + "\a\ry"}, "‹" + long + "\a\ny›"},
		"a burst, then keys":         {[]any{"one\rtwo", moment, "\x1b[D", pause, "\r"}, "‹one\ntwo›\x1b[D\r"},
		"a burst, a pause, enter":    {[]any{"one\rtwo", pause, "\r"}, "‹one\ntwo›\r"},
		"a laggy link":               {[]any{"fix it\r", 20 * moment, "next"}, "fix it\rnext"},
		"a laggy link in a dialog":   {[]any{"\x1b[B\r\x1b[B\r\r"}, "\x1b[B\r\x1b[B\r\r"},
		"a laggy link and alt+enter": {[]any{"a\x1b\rb\r"}, "a\x1b\rb\r"},
	} {
		if got := scan(c.script...); got != c.want {
			t.Errorf("%s: got %.80q, want %.80q", name, got, c.want)
		}
	}
}

func TestAPasteSurvivesAnySplit(t *testing.T) {
	pieces := []string{"a", "日", "\r", "\n", "\t", "\x1b", "\x1b[", "\x1b[201", pasteStart, "\x1b]0;", "\x1b[1m", "\uFFFD"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		var script []any
		for rest := "a" + bracket(text) + "\r"; rest != ""; {
			n := min(rapid.IntRange(1, 9).Draw(t, "read"), len(rest))
			script, rest = append(script, rest[:n], 40*time.Millisecond), rest[n:]
		}
		if got, want := scan(script...), fmt.Sprintf("a‹%s›\r", chat.Normalize(text)); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
