//go:build linux

package contract

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// notes returns the lines that the CLI has added to the transcript, of those that hold a text.
func (t *turn) notes(text string) (found []string) {
	for _, noted := range all[agents.Noted](t) {
		if strings.Contains(noted.Notice.Detail, text) {
			found = append(found, noted.Notice.Detail)
		}
	}
	return found
}

// codexPolicy runs every mode under an organisation's requirements, which come with its subscription.
func codexPolicy(requirements string, forbidden ...chat.Mode) func(*scene) {
	return func(s *scene) {
		s.model.Require(requirements)
		codexSubscribe(s, "enterprise")
		s.on("leave", command("touch "+s.home("outside")))
		r := s.startWith(agents.Options{Trusted: true, Guarded: func() []string { return nil }})
		for _, mode := range slices.Concat(chat.Modes, []chat.Mode{chat.ModeFull}) {
			equal(s, "reply", r.send(agents.Prompt{Text: "hello", Mode: mode}).completes().reply(), "ok")
			said := len(r.whole().notes("forbids mode " + string(mode)))
			equal(s, "times that it has said it forbids "+string(mode), said, map[bool]int{true: 1}[slices.Contains(forbidden, mode)])
		}
		equal(s, "all that it has said", len(r.whole().notes("")), len(forbidden))
		if slices.Contains(forbidden, chat.ModeFull) {
			t := r.send(agents.Prompt{Text: "leave", Mode: chat.ModeFull}).answering(deny).completes()
			equal(s, "why no mode answers", t.request(chat.RequestCommand).Why.Kind, chat.ReasonManaged)
		}
		r.Close()
		s.on("write", call(standin.Write{Path: s.path("made.txt"), Content: "x\n"}))
		if r, err := s.tryStart(agents.Options{ReadOnly: true}); strings.Contains(requirements, "permission_profiles") {
			contains(s, "error", fmt.Sprint(err), "cannot be held to reading")
		} else {
			s.must(err)
			r.say("write").answering(deny).completes()
		}
		equal(s, "a file was made", exists(s.path("made.txt")) || exists(s.home("outside")), false)
	}
}

func policyRows(name string) []row {
	if name != "codex" {
		return nil
	}
	rows := []row{{"policy on sandboxes", codexPolicy(`allowed_approval_policies = ["untrusted"]
allowed_sandbox_modes = ["read-only", "workspace-write"]`, chat.ModeFull)}}
	if *everything {
		rows = append(rows,
			row{"policy on asking", codexPolicy(`allowed_approval_policies = ["on-request"]`)},
			row{"policy of reading", codexPolicy(`allowed_sandbox_modes = ["read-only"]`, chat.ModeEdits, chat.ModeFull)},
			row{"policy on profiles", codexPolicy(`default_permissions = ":workspace"
allowed_permission_profiles = {":workspace" = true}`, chat.ModeFull)})
	}
	return rows
}

func codexWarnsOnce(s *scene) {
	s.write(s.home(".codex/rules/default.rules"), "prefix_rule(pattern=[")
	r := s.start()
	for range 2 {
		r.send(agents.Prompt{Text: "hello", Model: "made-up"}).completes()
	}
	equal(s, "warnings of the rules", len(r.whole().notes("default.rules")), 1)
	equal(s, "warnings of the model", len(r.whole().notes("made-up")), 1)
}

// neverAnswers stands a program that says nothing in the CLI's place.
func neverAnswers(s *scene) {
	silent := s.cli.adapter(agents.Profile{Name: s.cli.name, Command: "/bin/sh", Args: []string{"-c", "cat >/dev/null"}, Env: s.world.Env})
	_, err := silent.Start(s.Context(), agents.Options{Dir: s.world.Dir, Trusted: true, MaxStart: 50 * time.Millisecond}, func(agents.Event) {})
	wantNotice(s, err, chat.NoticeLaunchFailed)
	contains(s, "error", fmt.Sprint(err), "no answer")
}

// tooOld stands in for a CLI that knows none of our flags. TestVersions has real ones.
func tooOld(s *scene) {
	const script = `[ "$0" = --version ] && echo "0.1.2 (old)" || { echo unknown flag >&2; exit 2; }`
	old := s.cli.adapter(agents.Profile{Command: "/bin/sh", Args: []string{"-c", script}, Env: s.world.Env})
	wantTooOld(s, old, "0.1.2")
}

func wantTooOld(s *scene, agent agents.Agent, version string) {
	_, err := agent.Start(s.Context(), agents.Options{Dir: s.world.Dir, Trusted: true}, func(agents.Event) {})
	for _, err := range []error{err, agent.Probe(s.Context()).Problem} {
		wantNotice(s, err, chat.NoticeLaunchFailed)
		for _, part := range []string{version, agent.Info().Oldest, agent.Info().Install + "@latest"} {
			contains(s, "error", fmt.Sprint(err), part)
		}
	}
}

// ownVariables shows that a command has the user's environment, with none of the variables that tasuki sets for the CLI.
func ownVariables(s *scene) {
	s.write(s.home("env.sh"), "export FROM_SCRIPT=yes\n")
	s.write(s.home(grokConfig), "[shell_environment_policy]\nexclude = [\"PRIVATE_*\"]\n")
	s.env = []string{"CLAUDE_CODE_EFFORT_LEVEL=high", "CLAUDE_ENV_FILE=" + s.home("env.sh"), "PRIVATE_WORD=x"}
	s.on("look", command("env > env.txt"))
	s.start().say("look").completes()
	seen := strings.Split(s.read(s.path("env.txt")), "\n")
	for _, variable := range seen {
		for _, ours := range []string{"GROK_FOLDER_TRUST", "GROK_TURN_SUMMARY", "GROK_CONFIG", "CLAUDE_CODE_EAGER", "CLAUDE_CODE_EMIT", "CLAUDE_CODE_ENABLE"} {
			equal(s, "it has "+variable, strings.HasPrefix(variable, ours), false)
		}
	}
	equal(s, "it has the user's effort", slices.Contains(seen, s.env[0]), true)
	equal(s, "the user's script has run", slices.Contains(seen, "FROM_SCRIPT=yes"), s.cli.name == "claude")
	equal(s, "it has what the user hides from Grok", slices.Contains(seen, "PRIVATE_WORD=x"), s.cli.name != "grok")
}
