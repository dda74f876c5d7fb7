//go:build unix

package screen_test

import (
	"encoding/xml"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/e2e/screen"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start runs a script, whose $1 is the given output.
func start(t *testing.T, script, output string, options ...screen.Option) *screen.Screen {
	cmd := exec.Command("/bin/sh", "-c", script, "sh", output)
	cmd.Env = []string{"PATH=/usr/bin:/bin"}
	s, err := screen.Start(cmd, 200, 6, options...)
	check(t, err)
	t.Cleanup(s.Close)
	return s
}

// echo prints output, and then shows all that the terminal sends, with ESC as ^[.
func echo(t *testing.T, output string, options ...screen.Option) *screen.Screen {
	s := start(t, `stty raw -echo; printf '%s>' "$1"; exec cat -uvt`, output, options...)
	check(t, s.WaitFor(">"))
	return s
}

func TestInputFollowsTheModes(t *testing.T) {
	const modes = "\x1b[?1h\x1b[?2004h\x1b[?1002h\x1b[?1004h\x1b[>1u"
	for output, want := range map[string]string{
		"": ">^C^M^[^[[A^[[Z^[^M^[[1;5D^[[6~+ap",
		modes: ">^[[99;5u^M^[[27;1u^[OA^[[9;2u^[[13;3u^[[1;5D^[[6~+a^[[200~p^[[201~" +
			"^[[<0;2;3M^[[<0;2;3m^[[<0;1;1M^[[<32;4;2M^[[<0;4;2m^[[<64;1;1M^[[O",
	} {
		s := echo(t, output)
		s.Press("ctrl+c", "enter", "esc", "up", "shift+tab", "alt+enter", "ctrl+left", "pgdown", "+")
		s.Type("a")
		s.Paste("p")
		s.Click(1, 2)
		s.Drag(0, 0, 3, 1)
		s.Wheel(0, 0, -1)
		s.Focus(false)
		s.Write("$")
		check(t, s.WaitFor(want+"$"))
	}
}

func TestQueries(t *testing.T) {
	const queries = "\x1b]11;?\a\x1b[?u\x1b[?2026$p\x1b[6n"
	check(t, echo(t, queries).WaitFor(">^[]11;rgb:0000/0000/0000^G^[[?0u^[[?2026;2$y^[[1;1R"))
	check(t, echo(t, queries, screen.Light, screen.Legacy).WaitFor(">^[]11;rgb:ffff/ffff/ffff^G^[[?2026;0$y^[[1;1R"))
	s := echo(t, queries, screen.Silent)
	s.Type("$")
	check(t, s.WaitFor(">$"))
}

func TestLooking(t *testing.T) {
	const title = "作業中; ✳" // with the byte 0x9c, which alone would end the sequence
	s := echo(t, "\x1b]2;"+title+"\a\x1b]52;c;aGk=\a\a\r\n日本\x1b[1;35m<chip\x1b[m")
	if got, want := s.Text(), "\n日本<chip>\n\n\n\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, _ := s.Find("chip"); got != (screen.Cell{X: 5, Y: 1, Text: "c", Width: 1, Fg: ansi.Magenta, Bold: true}) {
		t.Errorf("got %+v", got)
	}
	if got, found := s.Find("absent"); found {
		t.Errorf("got %+v", got)
	}
	if x, y, visible := s.Cursor(); x != 10 || y != 1 || !visible {
		t.Errorf("the cursor is at %d,%d, %v", x, y, visible)
	}
	if s.Title() != title || s.Clipboard() != "hi" || s.Bells() != 1 || !strings.Contains(s.Raw(), title) {
		t.Errorf("got %q, %q, %d bells", s.Title(), s.Clipboard(), s.Bells())
	}
}

func TestSVG(t *testing.T) {
	svg := echo(t, "日\x1b[1;35m<a&\x1b[m \x1b[7mb\x1b[m─").SVG(true)
	check(t, xml.Unmarshal(svg, new(struct{})))
	for _, want := range []string{
		`<text x="9" y="15" text-anchor="middle" fill="#d8dae0">日<`,
		`<text x="18" y="15" textLength="27" fill="#cf82e6" font-weight="bold">&lt;a&amp;<`,
		`<rect x="54" y="0" width="9" height="20" fill="#d8dae0"`,
		`<path d="M63 0m0 10h9"`,
	} {
		if !strings.Contains(string(svg), want) {
			t.Errorf("no %s in\n%s", want, svg)
		}
	}
}

func TestResize(t *testing.T) {
	s := start(t, `stty size; read line; stty size; printf '%s' "$1"; read line`, "\x1b[1;6r\x1b[6;1H\x1b[L\n\x1b[Hdone")
	check(t, s.WaitFor("6 200"))
	s.Resize(40, 4)
	s.Press("enter")
	check(t, s.WaitFor("done"))
	if !strings.Contains(s.Raw(), "4 40") || len(s.Rows()) != 4 {
		t.Errorf("got %q in %d rows", s.Raw(), len(s.Rows()))
	}
}

func TestEnds(t *testing.T) {
	s := start(t, `stty raw; printf '%s' "$1"; exit 3`, "\x1b[?1049h\x1b[?25llast words")
	if code, err := s.Wait(); code != 3 || err != nil {
		t.Errorf("got %d, %v", code, err)
	}
	if got, want := fmt.Sprint(s.Restored()), `["a hidden cursor" "the alternate screen" "raw mode"]`; !strings.Contains(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
	if err := s.WaitFor("more"); err == nil || !strings.Contains(err.Error(), "│last words") {
		t.Errorf("got %v", err)
	}

	for signal, end := range map[syscall.Signal]func(*screen.Screen){
		syscall.SIGHUP:  (*screen.Screen).HangUp,
		syscall.SIGTERM: func(s *screen.Screen) { check(t, s.Signal(syscall.SIGTERM)) },
	} {
		s := start(t, "echo up; exec sleep 1000", "")
		check(t, s.WaitFor("up"))
		end(s)
		if code, err := s.Wait(); code != 128+int(signal) || err != nil {
			t.Errorf("after %v, got %d, %v", signal, code, err)
		}
		check(t, s.Restored())
	}
}

func TestATimeoutShowsTheScreen(t *testing.T) {
	s := echo(t, "stays")
	s.Timeout = time.Millisecond
	if err := s.WaitGone("stays"); err == nil || !strings.Contains(err.Error(), "│stays>") {
		t.Errorf("got %v", err)
	}
}
