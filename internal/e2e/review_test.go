//go:build linux

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tasuki/internal/e2e/github"
	"tasuki/internal/e2e/standin"
)

func (s *scene) hook(name, script string) {
	s.must(os.WriteFile(s.path(".git/hooks/"+name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
}

func TestFromADiffToAPullRequest(t *testing.T) {
	s := newScene(t)
	s.write("invoice.sh", "total=0\nprice=1\n")
	server, bare := s.onGitHub()
	opened := filepath.Join(s.Home, "opened")
	s.Setenv("BROWSER=echo >>" + opened)
	s.settings(fmt.Sprintf("[worktree_setup]\n%q = 'echo installed-$((1+1)); exec sleep 600'\n", s.Dir))
	s.runs("Review comments", "sed -i s/=2/=3/ invoice.sh")
	s.on("Write a git commit", standin.Reply{Text: "--Raise the $(price)"})

	w := s.open("--agent", "claude")
	s.eventually("the folder is trusted", func() bool {
		trusted, _, _ := s.store().Trust(s.Dir)
		return trusted
	})
	w.enter("/new worktree fix/price")
	w.see("fix/price [worktree]", "installed-2")
	w.escape("Setting the worktree up")
	w.see("set-up command did not succeed")
	w.enter("/mode full")
	w.shell("raise the price", "sed -i s/=1/=2/ invoice.sh")
	w.enter("/diff")
	w.see("invoice.sh  +1 −1  Claude")
	w.Type("]jc")
	w.see("Comment on invoice.sh:2")
	w.enter("make it 3")
	w.see("┃ make it 3")
	w.escape("Changes in")
	w.exit()

	w = s.open("--continue", "--mode", "full")
	w.see("│ [Comments #1")
	w.enter("/agent codex")
	w.see("Codex · ", "│ [Comments #1")
	w.Press("enter")
	w.see("Codex from here", "sed -i s/=2/=3/")
	w.status("Completed")
	s.contains("what Codex gets", message(s.lastTurn()), "### invoice.sh:2\n> +price=2\n\nmake it 3")

	s.hook("commit-msg", `echo "Hooked: yes" >>"$1"`)
	w.enter("/pr")
	w.see("[x] invoice.sh", "│ raise the price")
	w.Press("ctrl+x")
	w.see("│ --Raise the $(price)")
	w.Press("enter")
	w.see("fix/price → main", "1 commit goes to origin", "Hooked: yes")
	w.Press("enter")
	w.see("Opened "+github.URL+"/pull/1", "#1 ● open")
	s.equal("the pull request", server.Pulls()[0], github.Pull{Head: "fix/price", Base: "main", Title: "--Raise the $(price)", Body: "Hooked: yes", State: "OPEN"})
	s.equal("what the remote has", s.git("-C", bare, "show", "fix/price:invoice.sh"), "total=0\nprice=3\n")

	server.Change(1, func(p *github.Pull) { p.Check, p.Log = "FAILURE", "2027-01-15T08:00:00.0Z want 4, got 3\n" })
	w.enter("!git push -q")
	w.see("#1 ✗ checks failed", "ctrl+x failed log")
	w.Press("ctrl+x")
	w.see("│ [Clipboard #2")
	s.contains("the feedback", w.send(), `"test" failed`, "\nwant 4, got 3")

	w.enter("/new")
	w.gone("#1")
	w.enter("/sessions")
	w.see("unmerged #1 ✗ checks failed")
	cell, _ := w.Find("#1")
	w.Click(cell.X, cell.Y)
	s.eventually("the browser opens", func() bool {
		address, _ := os.ReadFile(opened)
		return string(address) == github.URL+"/pull/1\n"
	})
}

func TestTakingBackAndCommittingOnTheDefaultBranch(t *testing.T) {
	s := newScene(t)
	s.write("count.txt", "one\n"+strings.Repeat("-\n", 20)+"two\n")
	_, bare := s.onGitHub()
	w := s.open("--mode", "full", "--agent", "codex")
	w.shell("shout", "sed -i 's/one/ONE/; s/two/TWO/' count.txt; echo x >junk.txt")

	w.enter("/diff")
	w.see("2 files +3 −2")
	w.Type("]]x")
	w.choose("Take it back")
	w.see("2 files +2 −1")
	w.Type("lX")
	w.choose("Take it back, which deletes")
	w.see("1 file +1 −1")
	s.equal("the files", s.file("count.txt")+s.file("junk.txt"), "ONE\n"+strings.Repeat("-\n", 20)+"two\n(missing)")
	w.escape("Changes in")
	w.say("next")
	s.contains("what Codex is told", s.lastTurn().Prompt, "count.txt", "junk.txt")

	s.write("mine.txt", "mine\n")
	s.git("add", "mine.txt")
	s.hook("pre-commit", "touch .git/hooked; exec sleep 600")
	w.enter("/commit Shout")
	w.see("[ ] mine.txt  staged by you", "[x] count.txt")
	w.Press("enter")
	s.becomes(".git/hooked", "")
	w.escape("Committing…")
	w.see("Stopped.")
	s.must(os.Remove(s.path(".git/hooks/pre-commit")))

	w.enter("/pr")
	w.see("you are on main", "│ shout")
	w.Press("enter")
	w.see("[x] count.txt", "│ Shout")
	w.Press("enter")
	w.see("shout → main")
	w.Press("enter")
	w.see("  shout  #1 ● open")
	s.equal("the branches", s.git("-C", bare, "log", "--format=%s", "shout")+s.git("log", "--format=%s", "main"), "Shout\nStart\nStart\n")
	s.equal("what is staged", s.git("status", "--porcelain"), "A  mine.txt\n")
}

func TestWhatStopsAPullRequestSaysWhatToDo(t *testing.T) {
	s := newScene(t)
	server, bare := s.onGitHub()
	s.git("switch", "-qc", "work")
	s.git("commit", "-q", "--allow-empty", "-m", "Theirs")
	s.git("push", "-q", bare, "work")
	s.git("commit", "-q", "--allow-empty", "--amend", "-m", "Mine")

	w := s.open()
	w.enter("/pr")
	w.see("work → main")
	w.Press("enter")
	w.see("git pull --rebase origin")
	s.equal("what the remote has", fmt.Sprint(s.git("-C", bare, "log", "-1", "--format=%s", "work"), len(server.Pulls())), "Theirs\n0")

	s.Setenv("GH_TOKEN=expired")
	w = s.open()
	w.enter("/pr")
	w.see("run gh auth login")

	git, err := exec.LookPath("git")
	s.must(err)
	onlyGit := t.TempDir()
	s.must(os.Symlink(git, filepath.Join(onlyGit, "git")))
	s.Setenv("PATH=" + onlyGit)
	w = s.open()
	w.enter("/pr")
	w.see("gh is not installed")
}

func TestAMergeCanBeStoppedAndLeavesWhatIsNotTicked(t *testing.T) {
	s := newScene(t)
	s.repository()
	s.hook("pre-commit", "touch "+s.path(".git/hooked")+"; exec sleep 600")
	w := s.open("--worktree=work")
	w.enter("!echo a >a.txt; echo b >b.txt")
	w.see("status 0")
	w.enter("/merge")
	w.choose("Merge into main")
	w.see("[x] b.txt")
	w.Press("enter")
	s.becomes(".git/hooked", "")
	w.escape("Merging…")
	w.see("Stopped.")
	s.must(os.Remove(s.path(".git/hooks/pre-commit")))

	w.enter("/merge")
	w.choose("Merge into main")
	w.Press("tab", "down", "space")
	w.see("[ ] b.txt")
	w.escape("Which files?")
	w.Press("enter")
	w.see("Merged into main")
	s.equal("the user's files", s.file("a.txt")+s.file("b.txt"), "a\n(missing)")
}

func TestAnEditedPlanIsTheOneThatIsCarriedOut(t *testing.T) {
	s := newScene(t)
	s.Setenv("EDITOR=sed -i s/b.txt/c.txt/")
	s.on("plan it", standin.Reply{Call: standin.Plan{Text: "1. Write b.txt"}})
	s.on("I have edited the plan", standin.Reply{Call: standin.Write{Path: s.path("c.txt"), Content: "planned\n"}})
	w := s.open("--mode", "plan", "--agent", "claude")
	w.enter("plan it")
	w.see("❯ Approve")
	w.Press("ctrl+g")
	w.see("as you edited it", "1. Write c.txt")
	w.choose("Approve, and allow edits")
	s.becomes("c.txt", "planned\n")
	s.contains("the message", message(s.lastTurn()), "1. Write c.txt")
}

func TestShellOutputShowsAndDroppedImagesAreAllAttached(t *testing.T) {
	s := newScene(t)
	const png = "\x89PNG\r\n\x1a\n..."
	s.write("a b.png", png)
	s.write("c.png", png)
	w := s.open()
	w.enter("!seq 100")
	w.see("more lines in the chip", " │ 100", "│ [Clipboard #1")
	w.enter("!yes")
	w.see("32 MB", "[Clipboard #1", "[Clipboard #2 | 33554432 chars")
	w.Press("ctrl+u")
	w.gone("in the chip")
	w.Paste("'" + s.path("a b.png") + "' " + s.path("c.png") + " ")
	w.until(func(screen string) bool { return strings.Count(screen, "[Image ") == 2 })
}
