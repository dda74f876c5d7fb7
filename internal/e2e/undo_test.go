//go:build linux

package e2e

import (
	"bytes"
	"os"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// shell has the agent run a command in answer to the message.
func (w *window) shell(text, command string) {
	w.s.Helper()
	w.s.on(text, standin.Reply{Call: standin.Run{Command: command}})
	w.enter(text)
	w.answered(text)
}

// checkpointed waits for the last turn's closing checkpoint. Until then, a change is listed with the turn's.
func (s *scene) checkpointed() {
	s.Helper()
	s.eventually("the turn's checkpoint is taken", func() bool {
		log, _ := os.ReadFile(s.latestPath("checkpoints.jsonl"))
		return bytes.Contains(log[bytes.LastIndexByte(log, '\n')+1:], []byte(`"kind":"close"`))
	})
}

func (s *scene) becomes(name, content string) {
	s.Helper()
	s.eventually(name+" is "+content, func() bool { return s.file(name) == content })
}

func TestOneUndoForEveryAgent(t *testing.T) {
	s := newScene(t)
	s.write("tracked.txt", "old\n")
	s.repository()
	s.write("mine.txt", "the user's\n")
	s.write("staged.txt", "staged\n")
	s.git("add", "staged.txt")
	status := s.git("status", "--porcelain")
	w := s.launch(100, 40, []string{"--trust", "--mode", "full", "--agent", "grok"})
	w.ready()
	w.say("kept")
	s.on("make", standin.Reply{Call: standin.Run{Command: "echo by-grok > '請求 書.txt'"}})
	w.answered(w.enterWithPaste("make", "undone\npaste"))
	s.checkpointed()
	s.write("later.txt", "the user's too\n")
	w.switchTo("codex")

	w.enter("/undo")
	w.see("delete   請求 書.txt")
	s.equal("the file before Enter", s.file("請求 書.txt"), "by-grok\n")
	w.choose("Undo files and conversation")
	s.becomes("請求 書.txt", "(missing)")
	w.once("make[Clipboard #1 | 12 chars, 2 lines]。", "│ make[", "To take it back: ctrl+c, then /redo.")
	s.equal("the user's file", s.file("later.txt"), "the user's too\n")
	s.git("clean", "-fq", "later.txt")
	s.equal("git's status", s.git("status", "--porcelain"), status)

	w.Press("ctrl+c")
	w.enter("/redo")
	w.see("recreate 請求 書.txt")
	w.choose("Redo")
	s.becomes("請求 書.txt", "by-grok\n")
	w.see("❯ make[Clipboard #1", "Done.")

	w.shell("codex edits", "echo by-codex > tracked.txt")
	w.switchTo("claude")
	w.shell("claude edits", "echo by-claude > new.txt")
	w.enter("/diff")
	w.see("Changes in the last turn", "new.txt", "by-claude", "Claude")
	s.lacks("the last turn's changes", w.Text(), "+ by-codex")
	w.Press("tab")
	w.see("Changes in this session", "by-grok", "by-codex", "by-claude", "Grok", "Codex", "Claude")
	w.escape("Changes in this session")

	s.write("tracked.txt", "by the user, since\n")
	w.enter("/undo")
	w.choose("Go back further")
	w.choose("make")
	w.see("[ ] restore  tracked.txt  also edited since", "[x] delete   new.txt", "[x] delete   請求 書.txt")
	w.choose("Undo files and conversation")
	s.becomes("請求 書.txt", "(missing)")
	s.becomes("new.txt", "(missing)")
	s.equal("the edited file", s.file("tracked.txt"), "by the user, since\n")
	w.see("│ make[")
	w.Press("ctrl+c")
	for _, agent := range agentNames {
		w.switchTo(agent)
		w.say("and " + agent)
		s.contains("what "+agent+" has", s.lastTurn().History, "Grok heard kept.")
		s.lacks("what "+chat.AgentTitle(agent)+" has", s.lastTurn().History, "undone\npaste", "edits", "by-grok", "請求")
	}

	w.shell("overwrite", "echo again > tracked.txt")
	w.enter("/undo")
	w.choose("Undo the files only")
	w.see("❯ overwrite", "Files were restored to an earlier state: tracked.txt")
	s.equal("the restored file", s.file("tracked.txt"), "by the user, since\n")
	w.say("what now")
	s.contains("what Grok is told", handoffIn(s.lastTurn()), "tracked.txt")
}

func TestUndoOutsideGit(t *testing.T) {
	s := newScene(t)
	w := s.open("--mode", "full", "--agent", "codex")
	w.enter("/undo")
	w.see("There are no messages yet.")
	w.Press("ctrl+c")
	w.shell("make", "echo made > made.txt")
	w.enter("/diff")
	w.see("not part of a git repository")
	w.enter("/undo")
	w.see("so files cannot be undone")
	w.choose("Undo the conversation only")
	w.see("│ make")
	w.gone("Done.")
	s.equal("the file", s.file("made.txt"), "made\n")
	w.enter(" again")
	s.equal("what Codex has", w.answered("make again").Prompt, "make again")
	s.lacks("what Codex has", s.lastTurn().History, "Done.")
}

func TestUndoNamesWhatItCannotVouchFor(t *testing.T) {
	s := newScene(t)
	s.repository()
	held, release := s.hold()
	s.on("slow", standin.Reply{Call: standin.Run{Command: "echo ours > ours.txt; truncate -s 11M large.bin"}}, standin.Reply{Text: "Nearly.\n\n", Hold: held})
	s.on("quick", standin.Reply{Call: standin.Run{Command: "echo theirs > theirs.txt"}})
	w := s.open("--mode", "full", "--agent", "codex")
	w.enter("slow")
	w.see("Nearly.")
	s.tasuki("run", "--mode", "full", "quick")
	release()
	w.status("Completed")

	w.enter("/undo")
	w.see("their changes cannot be told apart", "[x] delete   ours.txt", "[ ] delete   theirs.txt  not by an agent", "over 10 MB: large.bin")
	w.choose("Choose files")
	w.choose("[x] delete   ours.txt")
	w.choose("[ ] delete   theirs.txt")
	w.escape("Which files?")
	w.see("[ ] delete   ours.txt", "[x] delete   theirs.txt")
	w.choose("Undo the files only")
	w.see("Undone.")
	s.equal("the files that are left", s.git("status", "--porcelain"), "?? large.bin\n?? ours.txt\n")
}

func TestAnIgnoredFileThatAnEditToolChangedIsUndone(t *testing.T) {
	s := newScene(t)
	s.write(".gitignore", ".env\n")
	s.repository()
	s.write(".env", "PORT=1\n")
	s.on("edit", standin.Reply{Call: standin.Read{Path: s.path(".env")}}, standin.Reply{Call: standin.Edit{Path: s.path(".env"), Old: "PORT=1", New: "PORT=2"}})
	w := s.open("--mode", "full", "--agent", "codex")
	for _, agent := range agentNames {
		w.switchTo(agent)
		w.enter("edit by " + agent)
		w.answered("edit by " + agent)
		s.equal("the file", s.file(".env"), "PORT=2\n")
		w.enter("/undo")
		w.see("[x] restore  .env")
		w.choose("Undo the files only")
		s.becomes(".env", "PORT=1\n")
		w.see("Undone.")
	}
}
