//go:build linux

package e2e

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// ownCLI runs a CLI as its user would, without tasuki.
func (s *scene) ownCLI(args ...string) {
	s.Helper()
	cmd := s.command()
	cmd.Path, cmd.Args = "/usr/bin/env", append([]string{"env"}, args...)
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("%v: %v\n%s", args, err, out)
	}
}

// nativeFiles returns the content of the CLIs' own sessions, by path.
func (s *scene) nativeFiles() map[string]string {
	s.Helper()
	files := map[string]string{}
	for _, dir := range []string{".claude/projects", ".codex/sessions", ".grok/sessions"} {
		s.must(filepath.WalkDir(filepath.Join(s.Home, dir), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			content, err := os.ReadFile(path)
			files[path] = string(content)
			return err
		}))
	}
	return files
}

func TestImportFromEveryCLIAndCarryOn(t *testing.T) {
	s := newScene(t)
	s.contains("an import of nothing", s.pipe("", "import", "claude", "--all").stderr, "nothing to import")
	s.ownCLI("claude", "-p", "請求書 rounding")
	s.ownCLI("codex", "exec", "--skip-git-repo-check", "parser speed")
	s.ownCLI("grok", "--single", "flaky test")
	before := s.nativeFiles()

	list := strings.Fields(s.tasuki("import", "claude"))
	r := s.pipe("", "import", "Claude", list[1][:6])
	s.contains("the progress", r.stderr, "[1/1] 1 new turn: ")
	id := strings.TrimSpace(r.stdout)
	r = s.pipe("", "import", "--all")
	s.contains("the progress", r.stderr, "[3/3] ", "0 new turns: 請求書 rounding")
	s.equal("the sessions with a new turn", strings.Count(r.stderr, "1 new turn"), 2)
	s.equal("the CLIs' files being unchanged", maps.Equal(s.nativeFiles(), before), true)
	for query, agent := range map[string]string{"請求書 heard": "claude", "PARSER": "codex", "flaky": "grok"} {
		found := s.sessions(query)
		s.equal("the number found for "+query, len(found), 1)
		s.equal("its agent", found[0].Agent, agent)
	}
	s.contains("the list", s.tasuki("sessions", "--all", "請求書"), id+"  Completed    Claude", "("+s.Dir+")")

	// The user goes on in Claude Code itself, and then with two agents in tasuki.
	s.ownCLI("claude", "-p", "--continue", "and the tax")
	s.contains("the progress", s.pipe("", "import", "claude", "--all").stderr, "[1/1] 1 new turn")
	s.equal("Codex's run", s.pipe("a log\n", "run", "--trust", "-r", id[:5], "-a", "codex", "finish"), result{stdout: "Codex heard finish.\n"})
	s.contains("Codex's prompt", s.lastTurn().Prompt, "Claude heard 請求書 rounding.", "and the tax", "finish\n\na log\n")
	s.tasuki("run", "--continue", "--agent", "claude", "back")
	s.contains("Claude's own history", strings.TrimSuffix(s.lastTurn().History, s.lastTurn().Prompt), "Claude heard and the tax.")
	s.contains("Claude's prompt", s.lastTurn().Prompt, "Codex heard finish.")

	s.equal("the sessions with nothing new", strings.Count(s.pipe("", "import", "--all").stderr, "0 new turns"), 3)
	s.equal("the number of sessions", len(s.sessions()), 3)
	export := s.tasuki("export", id)
	s.equal("the number of replies", strings.Count(export, " heard "), 4)
	s.lacks("the export", export, "tasuki-handoff")

	// A deleted session stays deleted. Codex's half of it, which starts with a handoff, comes back only by its id.
	state, err := s.store().Session(id).State()
	s.must(errors.Join(err, s.store().Session(id).Delete(nil)))
	kept := len(s.sessions())
	listed := s.tasuki("import") + s.tasuki("import", "--all")
	s.lacks("the list", listed, append(state.Natives, id)...)
	s.equal("the number of sessions", len(s.sessions()), kept)
	orphan := s.tasuki("export", strings.TrimSpace(s.tasuki("import", "codex", state.Agents["codex"].Native)))
	s.contains("the export", orphan, "# finish", "Codex heard finish.")
	s.lacks("the list and the export", listed+orphan, "tasuki-handoff", "Claude heard")
}

func TestImportOnTheScreen(t *testing.T) {
	s := newScene(t)
	s.ownCLI("codex", "exec", "--skip-git-repo-check", "parser speed")
	w := s.open()
	w.enter("/import")
	w.choose("Codex")
	w.see("❯ parser speed", "Codex heard parser speed.", "Message Codex…")
	w.say("more")
	s.equal("the prompt, with no handoff", s.lastTurn().Prompt, "more")
	s.contains("Codex's own history", s.lastTurn().History, "Codex heard parser speed.")
}

func TestAnImportReportsWhatItLeavesOut(t *testing.T) {
	s := newScene(t)
	s.ownCLI("claude", "-p", "first")
	files, _ := filepath.Glob(filepath.Join(s.Home, ".claude/projects/*/*.jsonl"))
	text, err := os.ReadFile(files[0])
	s.must(err)
	const more = `{"type":"user","uuid":"a","message":{"content":"second"}}
{"type":"user","uuid":"b","parentUuid":"a","message":{"content":"a typo"}}
{"type":"assistant","uuid":"c","parentUuid":"b","message":{"content":"Pardon?"}}
{"type":"assist{"type":"user","uuid":"d","parentUuid":"a","message":{"content":"third"}}
`
	s.must(os.WriteFile(files[0], append(text, more...), 0o600))
	r := s.pipe("", "import", "claude", "--all")
	s.contains("the report", r.stderr, "3 new turns", "1 record is damaged", "1 turn is on another branch")
	export := s.tasuki("export", strings.TrimSpace(r.stdout), "--format", "json")
	s.contains("the export", export, "third", `"unread"`, `"rewound"`)
	s.lacks("the export", export, "a typo")
}
