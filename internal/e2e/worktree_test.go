//go:build linux

package e2e

import (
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
	w.gone("first price")
	w.enter("/mode full")
	w.switchTo("codex")
	w.shell("second price", "echo 120 > price.txt")
	s.equal("the user's file", s.file("price.txt"), "100\n")

	merge := func(change string) {
		s.Helper()
		w.enter("/merge")
		w.see("price.txt", change)
		w.choose("Merge into main")
	}
	merge("120")
	w.see("Merged into main")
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
	w.see("work that is not merged", "unmerged.txt")
	w.choose("Delete")
	w.see("Nothing found.")
	s.equal("the number of checkouts", strings.Count(s.git("worktree", "list"), "\n"), 2)
	s.equal("the number of branches", strings.Count(s.git("branch"), "\n"), 2)
}
