//go:build linux

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/github"
	"tasuki/internal/e2e/standin"
)

// onGitHub makes the project a repository whose pushes go to a bare one, which gh takes for GitHub's.
func (s *scene) onGitHub() (server *github.Server, bare string) {
	server, bare = github.Start(), filepath.Join(s.Home, "remote.git")
	s.Cleanup(server.Close)
	s.Setenv(server.Env()...)
	s.repository()
	s.git("init", "-q", "--bare", bare)
	s.git("remote", "add", "origin", github.URL+".git")
	s.git("config", "remote.origin.pushurl", bare)
	s.git("push", "-q", "origin", "main")
	return server, bare
}

func (s *scene) runs(start, command string) {
	s.on(start, standin.Reply{Call: standin.Run{Command: command}})
}

func TestAutoPR(t *testing.T) {
	s := newScene(t)
	server, bare := s.onGitHub()
	s.settings(fmt.Sprintf("auto_pr = true\n[worktree_setup]\n%q = 'echo ready; exit 3'\n", s.Dir))
	s.must(os.WriteFile(s.path(".git/hooks/pre-commit"), []byte("#!/bin/sh\n! git diff --cached | grep -q TODO || { echo no-todos >&2; exit 1; }\n"), 0o700))
	run := func(prompt string) string {
		return s.pipe("", "run", "--continue", "--mode", "full", prompt).stderr
	}
	key := "ghp_" + strings.Repeat("a1B2", 9)
	s.runs("--Fix", "echo 1 >a.txt")
	first := s.pipe("", "run", "--trust", "--worktree", "--mode", "full", "--agent", "codex", "--", "--Fix $(touch x) with "+key)
	s.contains("what run says", first.stderr, "set-up command did not succeed", "Opened "+github.URL+"/pull/1")
	s.equal("the pull request", server.Pulls()[0], github.Pull{Head: "fix-touch-x-with", Base: "main", Title: "--Fix $(touch x) with [masked]", Draft: true, State: "OPEN"})
	s.equal("its cell", s.sessions()[0].Pull, chat.PullRequest{Number: 1, URL: github.URL + "/pull/1", State: chat.PullDraft, Branch: "fix-touch-x-with", Base: "main"})

	s.runs("more", "echo 2 >b.txt")
	s.contains("what run says", run("more"), "Pushed to")
	s.lacks("what run says after no change", run("talk"), "Pushed")
	s.on("fails", standin.Reply{Call: standin.Run{Command: "echo 3 >c.txt"}}, standin.Reply{Fail: standin.UsageLimit})
	s.lacks("what run says after a failure", run("fails"), "Pushed")
	s.runs("secret", "echo A=1 >.env.local")
	s.contains("what run says", run("secret"), "auto_pr has stopped", ".env.local")
	s.runs("hooked", "rm .env.local; echo TODO >d.txt")
	s.contains("what run says", run("hooked"), "no-todos")
	s.equal("what the remote has", s.git("-C", bare, "log", "--format=%s", "main..fix-touch-x-with"), "more\n--Fix $(touch x) with [masked]\n")
	s.equal("the number of pull requests", len(server.Pulls()), 1)
}

func TestAPullRequestThatTheAgentOpenedIsFound(t *testing.T) {
	s := newScene(t)
	server, _ := s.onGitHub()
	s.runs("quiet", "touch a")
	s.tasuki("run", "--trust", "--worktree=fix/請求", "--mode", "full", "--agent", "claude", "quiet")
	s.equal("how often gh was asked before a push", server.Views(), 0)
	s.runs("publish", "git add . && git commit -qm a && git push -qu origin HEAD && gh pr create --title t --body b --head fix/請求")
	s.tasuki("run", "--continue", "--mode", "full", "publish")
	s.contains("the list", s.tasuki("sessions", "--json"), `"branch":"fix/請求"`, `"pull_request":{"number":1,`)
	s.contains("the error", s.pipe("", "run", "--worktree=--force", "x").stderr, "cannot name a branch")
}

func TestAPushNeverGoesToAnotherBranchsPullRequest(t *testing.T) {
	s := newScene(t)
	server, bare := s.onGitHub()
	s.git("switch", "-qc", "develop")
	s.git("commit", "-q", "--allow-empty", "-m", "Develop")
	s.git("push", "-qu", "origin", "develop")
	create := exec.Command("gh", "pr", "create", "--title=t", "--body=b", "--head=develop")
	create.Dir, create.Env = s.Dir, s.Env
	s.must(create.Run())
	s.git("switch", "-qc", "fix", "--track", "origin/develop")
	s.git("commit", "-q", "--allow-empty", "-m", "Fix")

	w := s.open("--agent", "codex")
	w.enter("/pr")
	w.see("fix → main")
	w.Press("enter")
	w.see("/pull/2")
	s.equal("the new one's branch", server.Pulls()[1].Head, "fix")
	s.equal("the other branch", s.git("-C", bare, "log", "-1", "--format=%s", "develop"), "Develop\n")
}
