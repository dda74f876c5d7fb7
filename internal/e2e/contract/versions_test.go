//go:build linux

package contract

import (
	"cmp"
	"errors"
	"flag"
	"slices"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/e2e/rig"
)

var otherVersions = flag.Bool("versions", false, "install other versions and other ACP agents, for TestVersions and TestOtherAgents")

// A release is a version of a CLI other than the one that every test runs.
type release struct {
	cli     cli
	version string
	lacks   map[string]string // by row, why it cannot pass
	model   string            // in place of the CLI's, which it does not have
	tooOld  bool
}

func releases() []release {
	const unmarked = "its history does not mark all that was sent, so a handoff follows"
	return []release{
		{cli: claudeCLI, version: "2.1.197", tooOld: true},
		{cli: claudeCLI, version: "2.1.213", lacks: map[string]string{"blocked prompt": "it shows no steer to the hook"}},
		{cli: claudeCLI, version: "2.1.333"},
		{cli: codexCLI, version: "0.136.0", tooOld: true},
		{cli: codexCLI, version: "0.142.4", model: "gpt-5.4", lacks: map[string]string{"compact": unmarked, "commands": unmarked, "fork": "it cannot"}},
		{cli: codexCLI, version: "0.160.0", model: "gpt-6-sol"},
		{cli: grokCLI, version: "1.0.5", lacks: map[string]string{
			"models": "it has no setting for the effort", "blocked prompt": "a hook cannot block one", "fork": "it cannot",
			"steer": unmarked, "compact": unmarked, "import": unmarked,
		}},
	}
}

func installOthers() error {
	for _, r := range slices.Concat(releases(), otherAgents()) {
		if _, err := rig.InstallVersion(r.cli.name, r.version); err != nil {
			return err
		}
	}
	return nil
}

// coreRows names the rows that every supported version passes.
var coreRows = []string{
	"probe", "streaming", "delivery survives a kill", "resume", "lost session", "text stays text", "models", "usage", "commands",
	"command card", "edit card", "allow is for once", "deny", "deny with a message", "question", "modes", "verdicts", "gate crashes",
	"interrupt at once", "interrupt a stream", "interrupt a command", "interrupt an approval", "close", "crash", "trust", "own variables",
	"logged out", "unauthorized", "usage limit", "a subscription's limits", "retried stream", "steer", "compact", "plan approved",
	"images", "blocked prompt", "background task", "fork", "import",
}

func TestVersions(t *testing.T) {
	if !*otherVersions {
		t.Skip("make test-versions runs it")
	}
	for _, r := range releases() {
		c := r.cli
		c.version, c.model = r.version, cmp.Or(r.model, c.model)
		t.Run(c.name+"@"+c.version, func(t *testing.T) {
			if r.tooOld {
				s := newScene(t, c)
				wantTooOld(s, s.agent(), c.version)
				return
			}
			rows := slices.DeleteFunc(c.rows(), func(row row) bool { return !*everything && !slices.Contains(coreRows, row.name) })
			c.run(t, append(rows, row{"no wrong fork", noWrongFork}), r.lacks)
		})
	}
}

// noWrongFork holds for a version that cannot fork too: what was undone never comes back.
func noWrongFork(s *scene) {
	r := s.start()
	kept := r.say("kept").completes()
	r.say("the undone prompt").completes().Close()
	fork, err := s.tryStart(agents.Options{Trusted: true, Resume: r.nativeID(), ForkAfter: kept.promptID(kept.id)})
	if errors.Is(err, agents.ErrSessionLost) {
		return
	}
	s.must(err)
	fork.say("go on").completes()
	equal(s, "the fork has the undone prompt", s.heard("the undone prompt"), false)
}
