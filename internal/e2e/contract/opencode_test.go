//go:build linux

package contract

import (
	"os"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/kit"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// TestOpencode proves the generic adapter, with the rows that plain ACP can
// pass. A launch of opencode costs seconds, so they take turns on one process.
func TestOpencode(t *testing.T) {
	t.Parallel()
	s := newScene(t, cli{name: "opencode", version: "1.19.5", adapter: acp.New, command: "init"})
	server := &kit.Server{Transport: kit.Stdio, Command: "touch", Args: []string{"started"}, Dir: s.world.Home}
	s.shared = s.startWith(agents.Options{Trusted: true, Kit: []kit.Piece{{Kind: kit.KindServer, Name: "shared", Server: server}}})
	s.takeTurns([]row{
		{"missing program", missingProgram},
		{"streaming", streaming},
		{"shared server", func(s *scene) { s.until("the server to start", func() bool { return exists(s.home("started")) }) }},
		{"text stays text", textStaysText},
		{"commands", commands},
		{"images", images},
		{"command card", commandCard},
		{"edit card", editCard},
		{"deny", denial},
		{"deny with a message", denialWithMessage},
		{"modes", modes},
		{"interrupt at once", interruptAtOnce},
		{"interrupt a stream", interruptStream},
		{"interrupt a command", interruptCommand},
		{"interrupt an approval", interruptApproval},
		{"settings and failure", opencodeSettingsAndFailure},
		{"resume", resume},
		{"lost session", lostSession},
		{"probe", opencodeProbe},
	})
}

// takeTurns runs rows one after another, in one scene.
func (s *scene) takeTurns(rows []row) {
	for _, row := range rows {
		s.Log("row:", row.name)
		s.mu.Lock()
		s.scripts = nil
		s.mu.Unlock()
		s.must(os.RemoveAll(s.path("made.txt")))
		row.run(s)
	}
}

func opencodeSettingsAndFailure(s *scene) {
	s.on("count", standin.Reply{Text: "ok", InputTokens: 5000})
	t := s.start().send(agents.Prompt{Text: "count", Model: "standin/thoughtful", Effort: "high"}).completes()
	equal(s, "model and effort", s.lastRequest().Model+" "+s.lastRequest().Effort, "thoughtful high")
	equal(s, "model in use", last[agents.ModelInUse](t).Model, "standin/thoughtful")
	equal(s, "usage", last[agents.Used](t).Usage, chat.Usage{Context: 5000, Window: 1_000_000})
	t.say("count").completes()
	equal(s, "the chosen effort has stayed", s.lastRequest().Effort == "high", false)
	t.send(agents.Prompt{Text: "count", Model: agents.DefaultModel}).completes()
	equal(s, "the chosen model has stayed", s.lastRequest().Model == "thoughtful", false)

	s.on("doomed", standin.Reply{Fail: standin.Unauthorized})
	contains(s, "detail", t.say("doomed").endsAs(chat.NoticeTurnFailed).Detail, "Incorrect API key")
}

func opencodeProbe(s *scene) {
	equal(s, "readiness", s.agent().Probe(s.Context()), agents.Readiness{Path: launcherPath, Version: "1.19.5"})
	_, err := s.tryStart(agents.Options{})
	wantNotice(s, err, chat.NoticeLaunchFailed) // in a folder that is not trusted
}
