//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestASessionIsFoundFromInsideItsWorktree(t *testing.T) {
	s := newSystem(t)
	git, err := exec.LookPath("git")
	s.must(err)
	s.must(os.Symlink(git, filepath.Join(s.root, "bin", "git")))
	s.write("project/sub/b.txt", "")
	for _, args := range []string{"init", "add .", "-c user.name=a -c user.email=a@example.com commit -m First"} {
		cmd := exec.Command(git, strings.Fields(args)...)
		cmd.Dir, cmd.Env = s.dir, []string{"HOME=" + s.root}
		s.must(cmd.Run())
	}
	run := func(args ...string) (result struct{ Session, Dir string }) {
		events := s.tasuki(append([]string{"run", "--json", "--trust", "--agent", "qwen"}, args...)...)
		s.must(json.Unmarshal([]byte(events[strings.LastIndex(events, "\n")+1:]), &result))
		return result
	}
	inWorktree := run("--worktree", "there")
	run("in the project")

	s.dir = filepath.Join(inWorktree.Dir, "sub")
	if listed := s.tasuki("sessions"); !strings.HasPrefix(listed, inWorktree.Session) || strings.Contains(listed, "\n") {
		t.Errorf("the list should have only %s:\n%s", inWorktree.Session, listed)
	}
	if continued := run("--continue", "again"); continued != inWorktree {
		t.Errorf("continued %v, want %v", continued, inWorktree)
	}
	begunHere := run("a new one")
	s.want(run("--continue", "again").Session, begunHere.Session)
}
