//go:build linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tasuki/internal/e2e/standin"
)

func TestARelayOfFourWithOpencode(t *testing.T) {
	s := newScene(t)
	_, err := s.Use("opencode", "")
	s.must(err)
	s.refused(s.pipe("", "run", "--agent", "opencode", "hi"), 1, "only in a trusted folder. Start with --trust.")
	s.on("third", standin.Reply{Call: standin.Run{Command: "touch baton", Ask: true}}, standin.Reply{Text: "Opencode has made the baton."})
	s.tasuki("run", "--trust", "--agent", "claude", "first")
	s.tasuki("run", "--continue", "--agent", "codex", "second")

	w := s.open("--continue")
	w.Timeout = 2 * time.Minute // opencode takes seconds to start, and far longer on a busy machine.
	w.enter("/agent")
	w.choose("Opencode")
	w.see("Message Opencode…")
	w.enter("third")
	w.see("touch baton", "❯ Allow once")
	s.contains("opencode's prompt", s.lastTurn().Prompt, "Claude heard first.", "Codex heard second.")
	s.equal("the file before the approval", s.file("baton"), "(missing)")
	w.Press("enter")
	w.see("Opencode has made the baton.")
	w.status("Completed")
	s.equal("the file after it", s.file("baton"), "")
	w.exit()

	s.equal("the last reply", s.tasuki("run", "--continue", "--agent", "grok", "fourth"), "Grok heard fourth.\n")
	s.contains("Grok's prompt", s.lastTurn().Prompt, "Claude heard first.", "Codex heard second.", "touch baton", "Opencode has made the baton.")
	s.nothingLeft()
}

func TestASecondProfileAndTheDebugLog(t *testing.T) {
	s := newScene(t)
	s.settings(`agent = "Work"
[agents.work]
adapter = "claude"
env = { CLAUDE_CONFIG_DIR = "~/.claude-work", CLAUDE_CODE_OAUTH_TOKEN = "sk-ant-oat01-made-up-for-work" }`)
	s.must(s.LogOut("claude"))
	s.equal("the reply", s.tasuki("run", "--debug", "--trust", "a private matter"), "Claude heard a private matter.\n")
	s.equal("the session's agent", s.sessions()[0].Agent, "work")
	transcripts, err := filepath.Glob(s.Home + "/.claude-work/projects/*/*.jsonl")
	s.must(err)
	s.equal("the transcripts in the profile's folder", len(transcripts), 1)
	s.refused(s.pipe("", "run", "--continue", "--agent", "claude", "hi"), 3, "Claude is not signed in")

	log := s.debugLog()
	s.contains("the log", log, "msg=launch", "msg=turn_start", "agent=work", "status=completed", "msg=exited")
	s.lacks("the log", log, "made-up", ".claude-work", strings.TrimPrefix(s.model.URL, "http://"), "private matter")
}
