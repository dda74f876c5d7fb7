//go:build linux

package e2e

import (
	"os"
	"strings"
	"testing"

	"tasuki/internal/e2e/standin"
)

func TestTwoWorktreesAreMergedOneThroughAConflict(t *testing.T) {
	s := newScene(t)
	s.write("price.txt", "100\n")
	s.write(".gitignore", ".env\n")
	s.write(".env", "KEY=made-up\n")
	s.repository()
	s.settings("worktree_copy = [\".env\"]\n")
	s.on("The branch that this work came from", standin.Reply{Call: standin.Run{Command: "grep -q '<<<<<<<' price.txt && echo 230 > price.txt"}})

	w := s.open("--worktree", "--mode", "full", "--agent", "grok")
	w.shell("first price", "test -f .env && echo 110 > price.txt")
	w.enter("/new worktree")
	w.gone("❯ first price")
	w.enter("/mode full")
	w.switchTo("codex")
	w.shell("second price", "echo 120 > price.txt")
	s.equal("the user's file", s.file("price.txt"), "100\n")

	merge := func(change string) {
		s.Helper()
		w.enter("/merge")
		w.see("price.txt", change)
		w.choose("Merge into main")
		w.see("Commit message", "│ ")
		w.Press("enter")
	}
	s.must(os.WriteFile(s.path(".git/hooks/commit-msg"), []byte("#!/bin/sh\ngrep -q ^fix: \"$1\" || { echo needs a prefix; exit 1; }\n"), 0o700))
	merge("120")
	w.see("Nothing was merged", "needs a prefix")
	w.escape("Nothing was merged")
	w.enter("/merge")
	w.choose("Merge into main")
	w.see("│ second price")
	w.Press("home")
	w.Type("fix: ")
	w.see("│ fix: second price")
	w.Press("enter")
	w.see("Merged into main")
	s.equal("the commit", s.git("log", "-1", "--format=%s"), "fix: second price\n")
	s.must(os.Remove(s.path(".git/hooks/commit-msg")))
	s.equal("the user's file", s.file("price.txt"), "120\n")

	w.enter("/sessions first")
	w.choose("Completed    first price")
	w.see("❯ first price")
	merge("110")
	w.status("Conflict")
	w.see("your checkout is unchanged", "enter have it resolved")
	s.equal("the user's checkout", s.git("status", "--porcelain")+s.file("price.txt"), "120\n")
	w.Press("enter")
	s.eventually("Grok is asked", func() bool { return strings.HasPrefix(message(s.lastTurn()), "The branch") })
	w.status("Completed")
	merge("230")
	w.see("Merged into main")
	s.equal("the user's checkout", s.git("status", "--porcelain")+s.file("price.txt"), "230\n")

	w.shell("more work", "echo draft > unmerged.txt")
	source := s.latest().ID
	w.enter("/fork")
	w.see("Forked from session", "tasuki/"+source)
	w.enter("/rename a copy")
	w.enter("/sessions first")
	w.see("❯ Completed    a copy", "Completed    first price")
	w.Press("down", "ctrl+d")
	w.see(`the fork "a copy" still works in this session's worktree`)
	w.Press("up", "ctrl+d")
	w.choose("Delete")
	w.see("❯ Completed    first price")
	w.Press("ctrl+d")
	w.see("work that is not merged", "unmerged.txt", "Git ignores them", ".env", "❯ Cancel")
	w.choose("Delete")
	w.see("Nothing found.")
	s.equal("the number of checkouts", strings.Count(s.git("worktree", "list"), "\n"), 2)
	s.equal("the number of branches", strings.Count(s.git("branch"), "\n"), 2)
}

func TestASessionFollowsItsProject(t *testing.T) {
	s := newScene(t)
	s.repository()
	ids := map[string]string{}
	for _, agent := range agentNames {
		s.tasuki("run", "--trust", "--agent", agent, "before with "+agent)
		ids[agent] = s.latest().ID
	}
	old := s.Dir
	s.Dir += "-renamed"
	s.must(os.Rename(old, s.Dir))
	s.contains("doctor", s.pipe("", "doctor").stdout, "3 sessions work in "+old+", which is no longer there", "MB of checkpoints")

	for _, agent := range agentNames[1:] {
		failed := s.pipe("", "run", "--resume", ids[agent], "after")
		s.equal("the exit code", failed.exit, 1)
		s.contains("the error", failed.stderr, old+" is no longer there", "--here")
		s.tasuki("run", "--resume", ids[agent], "--here", "after with "+agent)
		s.contains("what "+agent+" has", s.lastTurn().History, "heard before with "+agent)
	}
	w := s.launch(100, 30, []string{"--resume", ids["claude"]})
	w.accept("Move the session to")
	w.see("The session now works in")
	w.accept("Trust")
	w.say("after with claude")
	s.contains("what Claude has", s.lastTurn().History, "heard before with claude")
	w.enter("/fork")
	w.see("Forked from session")
	s.equal("the sessions of the new folder", len(s.sessions()), 4)
}
