//go:build linux

package e2e

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

func numberedLines(n int, end string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "line %d%s", i+1, end)
	}
	return text.String()
}

// send presses Enter, and returns what the model was sent.
func (w *window) send() string {
	w.s.Helper()
	before := len(w.s.turns())
	w.Press("enter")
	w.s.eventually("the model has the message", func() bool { return len(w.s.turns()) > before })
	w.see("│ Message ")
	w.status("Completed")
	return message(w.s.lastTurn())
}

func TestPastesArriveExactly(t *testing.T) {
	s := newScene(t)
	w := s.open()
	thirty := numberedLines(30, "\n")

	for n, end := range []string{"\r", "\n", "\r\n"} {
		w.Type("見て🙂")
		w.Paste(numberedLines(30, end))
		w.Type("です")
		w.see(fmt.Sprintf("│ 見て🙂[Clipboard #%d | 231 chars, 30 lines]です", n+1))
		s.equal(fmt.Sprintf("the message with %q", end), w.send(), "見て🙂"+thirty+"です")
	}

	slow := strings.Repeat("請求書\x1b[31m\t", 300)
	for raw := "\x1b[200~" + slow + "\x1b[201~"; raw != ""; time.Sleep(50 * time.Millisecond) {
		piece := raw[:min(1000, len(raw))] // The cuts fall inside characters.
		w.Write(piece)
		raw = raw[len(piece):]
	}
	w.see("[Clipboard #4 | 2700 chars, 1 lines]")
	s.equal("the slow paste", w.send(), slow)

	w.Paste("a\x1b[13;1ub")
	w.Paste("cut off in \x1b]0;a title")
	w.Type(" and on")
	w.see("[Clipboard #5 | 3 chars, 2 lines]", " and on")
	s.equal("the paste with codes", w.send(), "a\nbcut off in \x1b]0;a title and on")

	turns := len(s.turns())
	w.Write("one\rtwo\rthree")
	w.see("[Clipboard #6 | 13 chars, 3 lines]")
	s.equal("the turns after a burst", len(s.turns()), turns)
	w.Press("backspace")
	w.see("│ Message Claude…")
	w.Write("fix it\r")
	w.see("Claude heard fix it.")
	w.status("Completed")

	w.Type("[Clipboard #1 | 231 chars, 30 lines]")
	s.equal("a typed look-alike", w.send(), "[Clipboard #1 | 231 chars, 30 lines]")
	w.Type("/usr/bin/env fails")
	s.equal("a path at the start", w.send(), "/usr/bin/env fails")
	w.Paste("!touch pasted")
	s.equal("a pasted shell line", w.send(), "!touch pasted")
	s.equal("the file that it names", s.file("pasted"), "(missing)")

	w.Paste(numberedLines(50, "\n"))
	w.send()
	w.exit()
	w = s.open("--continue")
	w.Press("up")
	w.see("│ [Clipboard #8 | 391 chars, 50 lines]")
	s.equal("the recalled paste", w.send(), numberedLines(50, "\n"))
	w.Paste("a\nb")
	w.see("[Clipboard #9 |")
}

func TestHugePastes(t *testing.T) {
	s := newScene(t)
	w := s.open("--agent", "codex")
	before := len(w.Raw())
	w.Paste(strings.Repeat("0123456789 abcdefgh\n", 5<<20/20))
	w.Paste(strings.Repeat("y", 1<<20))
	w.Type("x")
	w.see("[Clipboard #1 | 5242880 chars, 262144 lines][Clipboard #2 | 1048576 chars, 1 lines]x")
	if written := len(w.Raw()) - before; written > 8000 {
		t.Errorf("the screen took %d bytes", written)
	}

	w.Press("enter")
	w.see("6291457 characters", "Codex takes at most 1048576", "lines]x")
	w.Paste(strings.Repeat("z", chat.MaxPaste+1))
	w.see("over 32 MB", "1 lines]x ")
	s.equal("the turns", len(s.turns()), 0)
}

func TestChipsOpenToBeEdited(t *testing.T) {
	s := newScene(t)
	w := s.open()
	long := numberedLines(12000, "\n")
	w.Paste(long)
	w.see("12000 lines]")
	w.Press("ctrl+o")
	w.see("│ line 1 ")
	w.Press("ctrl+k", "ctrl+k")
	w.gone("│ line 1 ")
	w.Press("enter")
	w.see("11999 lines]")
	s.equal("the edited chip", w.send(), strings.TrimPrefix(long, "line 1\n"))

	w.Paste("first\nsecond")
	w.Press("ctrl+o", "ctrl+t")
	w.see("│ first ", "│ second ")
	w.Press("backspace")
	s.equal("the chip as text", w.send(), "first\nsecon")

	w.Paste("in the\nchip")
	w.send()
	w.Press("ctrl+up", "enter")
	w.see("in the\n", "enter open")
}

func TestEditingTheDraft(t *testing.T) {
	s := newScene(t)
	s.write("edit.sh", "#!/bin/sh\nsed -i 's/^/edited /' \"$1\"\n")
	s.Setenv("EDITOR=sh " + s.path("edit.sh"))
	s.settings("[keys]\nsearch_input = [\"f5\"]\n")
	w := s.open()

	w.Type("one")
	w.Press("shift+enter")
	w.Type("two")
	w.Press("alt+enter")
	w.Type("three")
	w.Press("ctrl+j")
	w.Type("four five")
	w.Press("ctrl+w", "ctrl+a", "ctrl+y", "ctrl+e", "ctrl+u", "ctrl+_")
	w.see("│ one ", "│ two ", "│ three ", "│ fivefour ")
	s.equal("the lines", w.send(), "one\ntwo\nthree\nfivefour ")

	for _, cluster := range []string{"🇯🇵", "👨‍👩‍👧", "e\u0301"} {
		w.Type(cluster)
	}
	w.see("e\u0301")
	x, y, _ := w.Cursor()
	w.until(func(string) bool { x, y, _ = w.Cursor(); return x == 2+5 })
	s.contains("the composer's row", w.Rows()[y], "│ 🇯🇵")
	if !strings.HasSuffix(w.Rows()[y], strings.Repeat(" ", 100-2-5-1)+"│") {
		t.Errorf("the border has moved: %q", w.Rows()[y])
	}
	w.Press("backspace", "backspace", "backspace")
	w.see("│ Message Claude…")

	w.Type("keep ")
	w.Paste("a\nb")
	w.Press("ctrl+g")
	w.see("│ edited keep [Clipboard #1")
	w.Press("ctrl+c")
	w.see("│ Message Claude…")
	w.Press("up")
	w.see("│ edited keep [Clipboard #1")
	s.equal("the edited draft", w.send(), "edited keep a\nb")

	w.Press("f5")
	w.see("Earlier input")
	w.Type("THREE")
	w.gone("│ ❯ edited keep")
	w.Press("enter")
	w.see("│ fivefour")
	w.Press("ctrl+c")

	w.enter("!echo from the shell; exit 3")
	w.see("│ [Clipboard #2 | 15 chars, 1 lines]", "status 3")
	s.equal("the shell's output", w.send(), "from the shell\n")

	w.Type("／ｈｅｌ")
	w.see("❯ /help")
	w.Press("enter")
	w.see("╭─ Help", "/agent [NAME]")
	w.escape("╭─ Help")
	w.enter("/agnet codex")
	w.see("Did you mean /agent?", "│ /agnet codex")
	w.Press("ctrl+u")
	w.enter("/agent nobody")
	w.see(`no agent "nobody"`, "│ /agent nobody")
	w.Press("ctrl+c", "ctrl+c")
	w.see("again to leave")
	w.Press("ctrl+c")
	w.ended(0)
}

func TestOneShellCommandRunsAtATime(t *testing.T) {
	w := newScene(t).open()
	w.enter("!sleep 600")
	w.see("Running your command")
	w.enter("!echo next")
	w.see("still running", "│ !echo next")
	w.escape("Running your command")
	w.see("The command was stopped.")
	w.Press("enter")
	w.see("[Clipboard #1 | 5 chars")
}

func TestTheCursorStaysInTheDraftWhileAReplyStreams(t *testing.T) {
	s := newScene(t)
	held, _ := s.hold()
	s.on("go", standin.Reply{Text: numberedLines(200, "\n\n"), Chunk: 20, Pace: 5 * time.Millisecond, Hold: held})
	w := s.open()
	w.enter("go")
	w.see("line ")
	w.Type("ab日本")
	w.until(func(screen string) bool {
		x, y, visible := w.Cursor()
		return strings.Contains(screen, "line 200") && visible && x == 2+6 && strings.HasPrefix(w.Rows()[y], "│ ab日本")
	})
	w.Press("ctrl+c")
	w.status("Interrupted")
	w.see("│ ab日本")
}

func TestAttachments(t *testing.T) {
	s := newScene(t)
	s.write("src/invoice total.go", "package src\n")
	s.write("src/invoice.secret", "")
	s.write(".gitignore", "*.secret\n")
	s.repository()
	picture, err := os.Create(s.path("shot.png"))
	s.must(err)
	s.must(png.Encode(picture, image.NewGray(image.Rect(0, 0, 16, 16))))
	s.must(picture.Close())

	w := s.open()
	long := strings.Repeat("x", 2000)
	w.Paste(long)
	w.Type(" @invo")
	w.see("❯ src/invoice total.go")
	s.lacks("the completions", w.Text(), "invoice.secret")
	w.Press("tab")
	w.Paste("'" + s.path("shot.png") + "'")
	w.see("@src/invoice total.go [Image ")
	w.send()
	s.contains("the message", s.lastTurn().History, long+" src/invoice total.go ")
	s.equal("the images", s.lastTurn().Images, 1)
	s.must(os.Remove(s.path("shot.png")))
	w.exit()

	w = s.open("--continue", "--agent", "grok")
	w.see("@src/invoice total.go", "shot")
	w.say("next")
	s.contains("the handoff", s.lastTurn().Prompt, "src/invoice total.go", "shot")
}

func TestWhatTheEditorSavedOutlastsTheTerminal(t *testing.T) {
	s := newScene(t)
	s.write("edit.sh", "sed -i 's/^/edited /' \"$1\"; touch saved; exec sleep 600\n")
	s.Setenv("EDITOR=sh " + s.path("edit.sh"))
	w := s.open()
	w.Type("text ")
	w.Paste("a\nb")
	w.Press("ctrl+g")
	s.becomes("saved", "")
	w.HangUp()
	s.nothingLeft()
	s.open("--continue").once("│ edited text [Clipboard #1 | 3 chars, 2 lines]")
}

func TestARefusedCommandStaysInTheDraft(t *testing.T) {
	s := newScene(t)
	held, _ := s.hold()
	s.on("slow", standin.Reply{Text: "Streaming.\n\n", Hold: held})
	w := s.open("--agent", "codex", "slow")
	w.see("Streaming.")
	for _, command := range []string{"/compact keep the plan", "/export /no/such/folder.md"} {
		w.enter(command)
		w.see("│ "+command, map[bool]string{true: "the agent is working", false: "no folder /no/such"}[strings.Contains(command, "compact")])
		w.Press("ctrl+u")
	}
}
