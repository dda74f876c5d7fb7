//go:build linux

package e2e

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/e2e/screen"
	"tasuki/internal/e2e/standin"
)

func TestEveryWayOutRestoresTheTerminalAndLeavesTheWorkAsChosen(t *testing.T) {
	for name, leave := range map[string]func(*window){
		"exit": func(w *window) {
			w.enter("/exit")
			w.see("❯ Leave it running", "Grok: go")
			w.choose("Stop and leave")
			w.ended(0)
		},
		"left running": func(w *window) {
			w.enter("/exit")
			w.escape("This work is still running")
			w.enter("/exit")
			w.choose("Leave it running")
			w.ended(0)
			id := w.s.latest().ID
			w.see("Still running:", "Grok: go", "tasuki --resume "+id, "tasuki stop "+id)
		},
		"SIGTERM": func(w *window) { w.s.must(w.Signal(syscall.SIGTERM)); w.ended(0) },
		"SIGHUP":  func(w *window) { w.s.must(w.Signal(syscall.SIGHUP)); w.ended(0) },
		"closed":  func(w *window) { w.HangUp() },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.on("go", standin.Reply{Call: standin.Run{Command: "setsid sleep 600 & echo up > started; sleep 600"}})
			w := s.open("--mode", "full", "--agent", "grok", "go")
			s.eventually("the tool runs", func() bool { return s.file("started") == "up\n" })
			leave(w)
			if name != "exit" {
				s.eventually("the window has gone", func() bool { return s.latest().Live.Windows == 0 })
				s.equal("the status with no window", string(s.sessions()[0].Status), "running")
				s.tasuki("stop", "--all")
			}
			s.nothingLeft()
			s.equal("the status", string(s.sessions()[0].Status), "interrupted")
		})
	}
}

func TestTerminalsOfEveryKind(t *testing.T) {
	colour := regexp.MustCompile(`\x1b\[(?:[0-9;]*;)?(?:3[0-8]|9[0-7])[;m]`)
	for _, kind := range []struct {
		name      string
		env       []string
		option    screen.Option
		forbidden *regexp.Regexp
	}{
		{"light", nil, screen.Light, regexp.MustCompile(`\x1b\[(?:\d;)*(?:30|37|97)m`)}, // no black or white of the terminal's own
		{"silent", nil, screen.Silent, regexp.MustCompile(`[\[;]48;[25];`)},             // no tint on a background that is unknown
		{"16 colours", []string{"TERM=xterm"}, screen.Legacy, regexp.MustCompile(`[34]8;[25];`)},
		{"NO_COLOR", []string{"NO_COLOR=1"}, screen.Legacy, colour},
	} {
		t.Run(kind.name, func(t *testing.T) {
			s := newScene(t)
			s.Setenv(kind.env...)
			w := s.launch(80, 24, []string{"--trust", "--resume", s.stored("stored", 1)}, kind.option)
			w.see("❯ question 1?", "Claude", "answer 1.", "Completed")
			w.exit()
			if found := kind.forbidden.FindString(w.Raw()); found != "" {
				t.Errorf("the output has %q", found)
			}
		})
	}
}

func TestTheMouseCanBeLeftToTheTerminal(t *testing.T) {
	s := newScene(t)
	s.equal("the mouse by default", s.open().Mode(ansi.ModeMouseButtonEvent), true)
	s.settings("mouse = false\n")
	s.equal("the mouse when turned off", s.open().Mode(ansi.ModeMouseButtonEvent), false)
}

func TestSuspendAndTmux(t *testing.T) {
	s := newScene(t)
	id := s.stored("stored", 1)
	socket := s.Home + "/tmux"
	cmd := exec.Command("tmux", "-u", "-S", socket, "-f", "/dev/null", "new-session", "PS1='shell> ' bash --norc")
	cmd.Dir, cmd.Env = s.Dir, s.Env
	terminal, err := screen.Start(cmd, 80, 24)
	s.must(err)
	defer terminal.Close()
	w := &window{terminal, s}

	w.see("shell>")
	w.Type(binary + " --trust --resume " + id + "\r")
	w.see("answer 1.", "Message Claude…")
	w.Paste("one\ntwo")
	w.see("[Clipboard #1 | 7 chars, 2 lines]")
	w.Press("ctrl+z")
	w.see("Stopped")
	w.Type("fg\r")
	w.see("answer 1.", "[Clipboard #1 | 7 chars, 2 lines]")
	w.Type("x")
	w.see("lines]x")
}

func TestJapaneseAtTheSmallestSize(t *testing.T) {
	s := newScene(t)
	s.Setenv("LANG=ja_JP.UTF-8")
	s.on("直して", standin.Reply{Call: standin.Run{Command: "go version", Ask: true}})
	w := s.launch(40, 12, nil)
	w.see("このフォルダを信頼しますか？", "フォルダの設定を無効にして続ける")
	w.choose("このフォルダを信頼する")
	w.gone("信頼しますか")
	w.enter("直して")
	w.see("go version", "❯ 今回だけ許可", "理由を伝えて拒否…", "許可待ち")
	w.Press("enter")
	w.status("完了")

	s.write("a.txt", numberedLines(20, "\n"))
	s.on("編集", standin.Reply{Call: standin.Edit{Path: s.path("a.txt"), Old: "line 9", New: "nine"}})
	w.enter("編集")
	w.see("9 − line 9", "9 + nine", "a.txt", "❯ 今回だけ許可")
	w.escape("今回だけ許可")
	w.status("完了")
	w.enter("/sessions")
	w.see("❯ 完了         直して")
}

func TestWithNoAgentInstalled(t *testing.T) {
	s := newScene(t)
	s.Setenv("PATH=" + s.Home)
	w := s.open()
	w.see("No agent is installed", "npm install -g @anthropic-ai/claude-code", "@openai/codex", "@xai-official/grok", "make demo")
	w.enter("hello")
	w.see("Claude is not installed", "held ❯ hello")
	w.Press("up")
	w.see("│ hello")
}

func TestSessionsSideBySide(t *testing.T) {
	s := newScene(t)
	held, release := s.hold()
	s.on("slow", standin.Reply{Text: "Thinking it over.", Hold: held, Call: standin.Run{Command: "touch made", Ask: true}})
	w := s.open()
	w.enter("slow")
	w.see("Thinking it over.")
	w.until(func(string) bool { return strings.HasPrefix(w.Title(), "Running · slow") })
	w.enter("/new")
	w.gone("Thinking it over.")
	w.enter("/agent codex")
	w.say("quick")
	w.Type("a draft")
	s.equal("the bells while all was in view", w.Bells(), 0)

	release()
	w.see("1 other session waits (ctrl+])")
	w.until(func(string) bool { return w.Bells() == 1 })
	s.lacks("the second session", w.Text(), "touch made")
	w.Press("ctrl+]")
	w.see("❯ Allow once")
	w.Focus(false)
	w.Press("enter")
	w.status("Completed")
	w.until(func(string) bool { return w.Bells() == 2 && strings.HasPrefix(w.Title(), "Completed · slow") })
	s.lacks("the first session", w.Text(), "quick")

	w.Press("ctrl+]")
	w.see("Codex heard quick.", "│ a draft")
}

func TestAClickSelectsTheSessionUnderThePointer(t *testing.T) {
	s := newScene(t)
	for i := range 40 {
		s.stored(fmt.Sprintf("title %02d %s", i, strings.Repeat("長い", 30)), 1)
	}
	w := s.open()
	w.enter("/sessions")
	w.see("1/40")
	w.Wheel(10, 10, 20)
	w.see("40/40")
	for _, size := range [][2]int{{100, 30}, {40, 12}} {
		w.Resize(size[0], size[1])
		w.until(func(string) bool { return strings.HasSuffix(w.Rows()[size[1]-2], " 40/40 ─╯") })
		last := slices.IndexFunc(w.Rows(), func(row string) bool { return strings.HasPrefix(row, "│ ❯ ") })
		for _, y := range []int{last - 2, last} {
			row := strings.TrimPrefix(w.Rows()[y], "│   ")
			s.contains("a row of the list", row, "Completed    title ")
			w.Click(size[0]/2, y)
			w.until(func(string) bool { return w.Rows()[y] == "│ ❯ "+row })
		}
	}
}

func TestTheFirstScreenAndTheListShowOtherSessionsButNotABlankOne(t *testing.T) {
	s := newScene(t)
	s.on("earlier", standin.Reply{Text: "The **end** of it.", QuotaPercent: 62})
	s.tasuki("run", "--trust", "earlier work")
	s.settings("[agents.grok]\ncommand = \"no-such-program\"\n")
	s.must(s.store().SetLimit("codex", time.Now().Add(time.Hour)))
	w := s.open()
	w.see("Claude  In use", "62% of quota", "Codex   Rate limited", "Grok    Not installed", "Completed    earlier work")
	for _, stray := range s.Strays() {
		s.contains("a process that the first screen started", stray.Command, binary)
	}

	w.Type("/sessions")
	s.eventually("the draft is on disk", func() bool { return len(s.sessions()) == 2 })
	w.Press("enter")
	w.see("❯ Completed    earlier work", "▎ The end of it.")
	s.lacks("the list", w.Text(), "Idle")
}

func TestTheWidthSettingOverridesTheTerminal(t *testing.T) {
	s := newScene(t)
	s.settings("ambiguous_width = \"wide\"\n")
	w := s.launch(80, 24, []string{"--trust"})
	w.see("+-----", "Message Claude")
	w.Type("x")
	w.see("| x")
	s.lacks("the output", w.Raw(), ansi.RequestCursorPositionReport)
	s.contains("the findings", s.tasuki("doctor"), "! Clipboard  the terminal, if it allows OSC 52")
}
