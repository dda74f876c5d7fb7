//go:build linux

package e2e

import (
	"errors"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// latest is the project's newest session.
func (s *scene) latest() chat.Summary {
	s.Helper()
	id, err := s.store().Latest(s.Dir)
	s.must(err)
	return s.store().Session(id).Summary()
}

func (s *scene) latestPath(name string) string {
	s.Helper()
	return s.store().Session(s.latest().ID).Path(name)
}

func (s *scene) read(path string) string {
	s.Helper()
	data, err := os.ReadFile(path)
	s.must(err)
	return string(data)
}

func TestExportSaysWhatItSkipped(t *testing.T) {
	s := newScene(t)
	s.tasuki("run", "--trust", "--agent", "codex", "the history")
	id, journal := s.latest().ID, s.latestPath("journal.jsonl")
	s.equal("the warning for a sound journal", s.pipe("", "export", id).stderr, "")
	s.must(os.WriteFile(journal, []byte(s.read(journal)+"garbage\n"), 0o600))

	r := s.pipe("", "export", id)
	s.equal("the exit code", r.exit, 0)
	s.contains("the export", r.stdout, "the history")
	s.contains("the warning", r.stderr, "1 line of the history could not be read")
}

func TestAnUnreadableHistoryIsNeverTakenForNone(t *testing.T) {
	s := newScene(t)
	s.tasuki("run", "--trust", "--agent", "codex", "the history")
	id, journal := s.latest().ID, s.latestPath("journal.jsonl")
	before := s.read(journal)
	s.must(os.Rename(journal, s.path("aside")))
	s.must(os.Symlink(journal, journal))

	s.equal("the listed status", s.sessions()[0].Status, chat.StatusUnreadable)
	for _, args := range [][]string{{"export", id}, {"run", "--continue", "lost?"}} {
		r := s.pipe("", args...)
		s.equal("the output of "+args[0], r.stdout, "")
		s.equal("its failing", r.exit != 0, true)
		s.contains("its error", r.stderr, "cannot be read just now")
	}

	w := s.open("--continue")
	held := w.enterWithPaste("meanwhile", "a\nb")
	w.status("Unreadable")
	w.once("The history is safe", "held ❯ meanwhile[Clipboard #1")
	w.enter("/new")
	w.gone("The history is safe")
	w.say("elsewhere")
	w.enter("/sessions")
	w.see("Unreadable", "Completed    elsewhere")
	w.escape("Sessions in this folder")
	w.exit()
	s.equal("the number of turns", len(s.turns()), 2)

	w = s.open("--resume", id)
	w.see("The history is safe", "held ❯ meanwhile[Clipboard #1")
	w.enter("and then")
	w.see("held ❯ and then")
	target, err := os.Readlink(journal)
	s.must(err)
	s.equal("the link", target, journal)

	s.must(os.Rename(s.path("aside"), journal))
	w.see("Codex heard and then.")
	w.status("Completed")
	w.Press("enter") // What has waited through a reopen waits for this.
	s.contains("what Codex has", w.answered(held).History, "the history")
	w.once("❯ the history", "❯ meanwhile", "❯ and then")
	s.lacks("the screen", w.Text(), "The history is safe")
	s.equal("the old journal's being kept", strings.HasPrefix(s.read(journal), before), true)
}

func TestAFullDiskInMidTurn(t *testing.T) {
	s := newScene(t)
	full, fill := s.hold()
	roomy, makeRoom := s.hold()
	s.script("write", func(standin.Request) standin.Reply {
		<-full
		return standin.Reply{Text: "Said while the disk was full.\n\n", Hold: roomy}
	})
	w := s.open("--agent", "codex")
	w.enter("write")
	s.eventually("the model is asked", func() bool { return len(s.turns()) == 1 })
	var usual unix.Rlimit
	torn := uint64(len(s.read(s.latestPath("journal.jsonl"))) + 10)
	s.must(unix.Prlimit(s.host(), unix.RLIMIT_FSIZE, nil, &usual))
	s.must(unix.Prlimit(s.host(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: torn, Max: usual.Max}, nil))
	fill()
	w.see("Said while the disk was full.", "Not saved yet", "Running      Not saved")

	s.must(unix.Prlimit(s.host(), unix.RLIMIT_FSIZE, &usual, nil))
	w.gone("Not saved")
	makeRoom()
	w.status("Completed")
	w.killWithHost()
	w = s.open("--continue")
	w.once("❯ write", "Said while the disk was full.")
	w.status("Completed")
	s.lacks("the screen", w.Text(), "could not be read")
}

func TestATornRecordAndANewerFormat(t *testing.T) {
	s := newScene(t)
	s.tasuki("run", "--trust", "--agent", "codex", "before")
	journal := s.latestPath("journal.jsonl")
	extend := func(text string) string {
		s.nothingLeft() // A host outlasts its window.
		text = s.read(journal) + text
		s.must(os.WriteFile(journal, []byte(text), 0o600))
		return text
	}
	extend(`{"v":1,"seq":900,"type":"reply","te`)
	w := s.open("--continue")
	w.once("Codex heard before.", "Damaged lines of the history were skipped")
	w.say("after")
	w.exit()
	w = s.open("--continue")
	w.once("Codex heard before.", "Codex heard after.", "Damaged lines")
	s.lacks("the screen", w.Text(), "could not be read")
	w.exit()

	newer := extend(`{"v":2,"seq":901,"type":"reply","text":"from the future"}` + "\n")
	w = s.open("--continue")
	w.see("Codex heard after.", "a newer tasuki wrote this session")
	w.enter("refused")
	w.see("│ refused")
	w.Press("ctrl+c")
	w.exit()
	s.equal("the journal", s.read(journal), newer)
	s.equal("the number of turns", len(s.turns()), 2)
}

func TestLeavingWhileNothingCanBeSaved(t *testing.T) {
	s := newScene(t)
	w := s.open("--agent", "codex")
	w.say("saved")
	held, release := s.hold()
	s.script("write", func(standin.Request) standin.Reply {
		<-held
		return standin.Reply{Text: "Only in memory."}
	})
	w.enter("write")
	s.eventually("the model is asked", func() bool { return len(s.turns()) == 2 })
	journal := s.latestPath("journal.jsonl")
	s.must(errors.Join(os.Rename(journal, journal+".away"), os.Mkdir(journal, 0o700)))
	release()
	w.see("Only in memory.", "Completed    Not saved")
	w.enter("/exit")
	w.see("Leaving now would lose this of “saved”: 1 reply.")
	w.choose("Write it elsewhere")
	w.ended(0)
	w.see("What could not be saved is in")
	s.must(errors.Join(os.Remove(journal), os.Rename(journal+".away", journal)))
	s.open("--continue").once("Codex heard saved.", "Only in memory.")
}
