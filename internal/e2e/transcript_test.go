//go:build linux

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
	"tasuki/internal/store"
)

// stored writes a finished session of so many exchanges, and returns its id.
func (s *scene) stored(title string, exchanges int) string {
	s.Helper()
	id := store.NewID(s.Dir)
	writer, _, err := s.store().Session(id).Acquire()
	s.must(err)
	seq := int64(0)
	add := func(r chat.Record) {
		seq++
		r.Seq, r.Time, r.Agent = seq, time.Now(), "claude"
		writer.Add(r)
	}
	add(chat.Record{Type: chat.RecordSession, Place: &chat.Place{Project: s.Dir, Dir: s.Dir}})
	add(chat.Record{Type: chat.RecordTitle, Text: title})
	for i := range exchanges {
		add(chat.Record{Type: chat.RecordUserInput, Segments: []chat.Segment{chat.Text(fmt.Sprintf("question %d?", i+1))}})
		add(chat.Record{Type: chat.RecordReply, Text: fmt.Sprintf("answer %d.\n\n%s", i+1, strings.Repeat("padding ", 100))})
		add(chat.Record{Type: chat.RecordTurnEnd, Status: chat.StatusCompleted})
	}
	s.must(writer.Close())
	return id
}

func TestTheReaderKeepsTheirPlace(t *testing.T) {
	s := newScene(t)
	held, release := s.hold()
	s.on("go",
		standin.Reply{Text: numberedLines(110, "\n"), Hold: held, Call: standin.Run{Command: "ls"}},
		standin.Reply{Text: strings.Repeat("more\n", 1000) + "the end", Chunk: 100, Pace: time.Millisecond})
	w := s.open()
	w.enter("go")
	w.see("line 110")
	w.Wheel(10, 10, -1)
	w.gone("line 110")
	w.see("line 100")
	top := w.Rows()[2]

	release()
	w.status("Completed")
	s.equal("the first row", w.Rows()[2], top)
	w.see("line 100", "↓")

	for _, cols := range []int{30, 120} {
		w.Resize(cols, 30)
		w.see("╭" + strings.Repeat("─", cols-2) + "╮")
		w.once("line 100")
		s.equal("the first row after a resize", w.Rows()[2], top)
	}
	w.Press("end")
	w.see("the end")
}

func TestOlderTurnsLoadAsTheyAreNeeded(t *testing.T) {
	s := newScene(t)
	w := s.open("--resume", s.stored("long", 600))
	w.see("answer 600.")
	w.Press("ctrl+up", "ctrl+up", "ctrl+up")
	w.see("question 598?")
	w.escape("enter open")

	w.Press("ctrl+f")
	w.Type("ANSWER 7.")
	w.see("answer 7.")
	w.escape("Find in the conversation")
	w.Press("home")
	w.see("question 1?")
	w.Press("end")
	w.see("answer 600.")
}

func TestMarkdownAndCopying(t *testing.T) {
	s := newScene(t)
	command := "go test " + strings.Repeat("./package/with/a/long/name ", 7) + "-v"
	reply := "これは**「重要」**です。" + strings.Repeat("あいうえおかきくけこさしす。", 9) + "\n\nUse List<T>.\n\n" +
		"| Name | Cents |\n|---|---|\n| tax | 199 |\n\n- an item\n\n```sh\n" + command + "\n```"
	s.on("go", standin.Reply{Text: reply, Chunk: 7})
	w := s.launch(60, 40, []string{"--trust", "go"})
	w.status("Completed")
	w.see("これは「重要」です。", "List<T>", "• an item")
	if cell, _ := w.Find("「重要」"); !cell.Bold {
		t.Error("「重要」 is not bold")
	}
	if bad := regexp.MustCompile(`(?m)^[ ▎]*[。、]`).FindString(w.Text()); bad != "" {
		t.Errorf("a row starts with %q", bad)
	}
	copied := func(want string) { w.until(func(string) bool { return w.Clipboard() == want }) }

	w.enter("/copy")
	copied(reply)
	w.enter("/copy choose")
	w.choose("  code go test")
	copied(command)

	w.enter("/copy")
	copied(reply)
	from, _ := w.Find("go test")
	to, _ := w.Find("-v")
	w.Drag(from.X, from.Y, to.X+1, to.Y)
	copied(command)
}

func TestATurnShowsItsWorkWithoutBeingOpened(t *testing.T) {
	s := newScene(t)
	s.write("a.txt", numberedLines(1288, "\n"))
	s.write("b.go", "package b\n\nfunc total() int {\n    return price\n}\n")
	s.on("go",
		standin.Reply{Call: standin.Read{Path: s.path("a.txt")}},
		standin.Reply{Call: standin.Read{Path: s.path("b.go")}},
		standin.Reply{Call: standin.Run{Command: "seq 101 130; echo got $((400 + 10)); exit 1"}},
		standin.Reply{Call: standin.Edit{Path: s.path("b.go"), Old: "return price", New: "return price * count"}})
	w := s.launch(80, 50, []string{"--trust", "--mode", "full", "go"})
	w.status("Completed")
	w.see("▎ ✓ Read 2 files  a.txt, b.go", "… 26 more lines", "got 410", "4 −     return price", "4 +     return price * count")
	s.lacks("the screen", w.Text(), "@@", "line 1")

	from, _ := w.Find("func total")
	to, _ := w.Find("count")
	w.Drag(from.X, from.Y, to.X+len("count"), to.Y)
	w.until(func(string) bool {
		return w.Clipboard() == "func total() int {\n    return price\n    return price * count"
	})

	w.Resize(80, 100)
	w.Press("ctrl+o")
	w.see("line 5", "101")
	s.lacks("the open read", w.Text(), "line 9")
}

func TestNoControlSequenceGetsThrough(t *testing.T) {
	s := newScene(t)
	s.write("noisy.sh", `printf '\033[2Jwiped\n\033]0;stolen\007\n10%%\r90%%\n'`)
	s.on("go", standin.Reply{Text: "one \x1b]0;stolen\a two &#27;[2J \x1b]52;c;c3RvbGVu\a", Chunk: 7, Call: standin.Run{Command: "sh noisy.sh"}})
	w := s.open("--mode", "full")
	w.Type("go")
	w.Paste("\x1b]0;stolen\a")
	w.Press("enter")
	for _, reopened := range []bool{false, true} {
		w.status("Completed")
		w.Press("ctrl+o")
		w.see("one ", " two", "wiped", "90%")
		s.lacks("the screen", w.Text(), "10%")
		w.enter("/sessions")
		w.escape("Sessions in this folder")
		w.exit()
		s.lacks("the output", w.Raw(), "\x1b]0;stolen", "\x1b]2;stolen", "\x1b]52;", "\x1b[2Jwiped")
		if !reopened {
			w = s.open("--continue")
			w.see("Claude · ", "· ask")
		}
	}
}
