//go:build unix

package input

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/screen"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t testing.TB, cmd *exec.Cmd, ready string, options ...screen.Option) *screen.Screen {
	cmd.Env = []string{"INPUT_TEST_PROGRAM=" + os.Args[0], "PS1=ready>", "HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}
	s, err := screen.Start(cmd, 120, 10, options...)
	check(t, err)
	t.Cleanup(s.Close)
	check(t, s.WaitFor(ready))
	return s
}

// wantSeen waits for exactly these messages, and clears them.
func wantSeen(t testing.TB, s *screen.Screen, seen ...string) {
	t.Helper()
	check(t, s.WaitFor("seen["+strings.Join(seen, " ")+"]"))
	s.Press("ctrl+l")
	check(t, s.WaitFor("seen[]"))
}

func pasted(text string) string { return summary(PasteMsg{Text: text}) }

func TestPastesAndKeysKeepTheirOrder(t *testing.T) {
	s := start(t, exec.Command(os.Args[0]), "seen[]", screen.Legacy)
	const hostile = "\x1b[31m\uFFFD\t日本\x1b]0;never ends"
	s.Write("a" + bracket(hostile) + "b" + bracket("a\x1b[13;1ub") + "\r")
	wantSeen(t, s, "a", pasted(hostile), "b", pasted("a\nb"), "enter")

	s.Write("one\rtwo\rthree")
	wantSeen(t, s, pasted("one\ntwo\nthree"))
	s.Write("go\r")
	wantSeen(t, s, "g", "o", "enter")
	s.Press("esc")
	wantSeen(t, s, "esc")

	s.Type(pasteStart[:3])
	for _, b := range []byte(bracket(hostile)[3:]) {
		s.Type(string([]byte{b}))
	}
	wantSeen(t, s, pasted(hostile))

	lines := strings.Repeat("a line of a long paste\n", 50_000)
	s.Paste(lines)
	s.Type("x")
	wantSeen(t, s, pasted(lines), "x")
	s.Write(strings.ReplaceAll(lines[:20_000], "\n", "\r"))
	wantSeen(t, s, pasted(lines[:20_000]))
}

func TestTooLargeAPasteIsRefusedBeforeItsEnd(t *testing.T) {
	s := start(t, exec.Command(os.Args[0]), "seen[]")
	s.Write(pasteStart + strings.Repeat("x", chat.MaxPaste+1))
	check(t, s.WaitFor("seen[refused]"))
	s.Write("the\rrest" + pasteEnd + "y")
	wantSeen(t, s, "refused", "y")
}

func TestTheTerminalIsLentAndGivenBack(t *testing.T) {
	s := start(t, exec.Command("/bin/sh", "-i"), "ready>")
	s.Type("$INPUT_TEST_PROGRAM\n")
	check(t, s.WaitFor("seen[]"))

	s.Press("ctrl+g")
	check(t, s.WaitFor("child"))
	s.Type("hello\n")
	wantSeen(t, s, "child(<nil>)")

	s.Press("ctrl+z")
	check(t, s.WaitFor("Stopped"))
	check(t, s.Restored())
	s.Type("fg; echo exit $?\n")
	wantSeen(t, s, "resumed")

	s.Paste("a\nb")
	wantSeen(t, s, pasted("a\nb"))
	s.Press("ctrl+d")
	check(t, s.WaitFor("exit 0"))
	check(t, s.Restored())
}

func BenchmarkPasteOfAMegabyte(b *testing.B) {
	text := strings.Repeat("a line of 16 B.\n", 1<<16)
	b.Run("reader", func(b *testing.B) {
		s := start(b, exec.Command(os.Args[0]), "seen[]")
		for i := 0; b.Loop(); i++ {
			s.Write("\x0c" + bracket(text[i%2:]))
			check(b, s.WaitFor(pasted(text[i%2:])))
		}
	})
	b.Run("bare pty", func(b *testing.B) {
		s := start(b, exec.Command("/bin/sh", "-c", "stty raw -echo; echo ready; exec cat >/dev/null"), "ready")
		for b.Loop() {
			s.Write(text)
		}
	})
}

func TestKeysOfOtherLayoutsHaveTheNamesOfTheBindings(t *testing.T) {
	s := start(t, exec.Command(os.Args[0]), "seen[]")
	for sequence, want := range map[string]string{
		"\x1b[1089::99;5u":  "ctrl+c", // Russian
		"\x1b[1080::98;3u":  "alt+b",
		"\x1b[99::105;5u":   "ctrl+c", // Dvorak
		"\x1b[97::113;5u":   "ctrl+a", // AZERTY
		"\x1b[44:60;4u":     "alt+<",
		"\x1b[45:95;6u":     "ctrl+_",
		"\x1b[120:88;6u":    "ctrl+shift+x",
		"\x1b[13;2u":        "shift+enter",
		"\x1b[1089::99;69u": "ctrl+c", // with Caps Lock on
		"с":                 "с",
	} {
		s.Write(sequence)
		wantSeen(t, s, want)
	}
}
