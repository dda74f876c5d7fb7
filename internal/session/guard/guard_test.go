//go:build unix

package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp/grok"
	"tasuki/internal/agents/claude"
	"tasuki/internal/agents/codex"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/session/policy"
)

// A site is a home with a repository in it, and a guard with the real adapters. No CLI is started.
type site struct {
	testing.TB
	*Guard
	home  string
	place chat.Place
}

func newSite(t testing.TB) *site {
	home := fspath.Real(t.TempDir())
	for name, value := range map[string]string{
		"HOME": home, "CLAUDE_CONFIG_DIR": "", "CODEX_HOME": "", "GROK_HOME": "", "XDG_CONFIG_HOME": "", "GIT_CONFIG_NOSYSTEM": "1",
	} {
		t.Setenv(name, value)
	}
	dir, data := filepath.Join(home, "shop [1]"), filepath.Join(home, "data")
	s := &site{t, &Guard{DataDir: data, SessionDir: data + "/sessions/s"}, home, chat.Place{Project: dir, Dir: dir}}
	s.Agents = []agents.Agent{claude.New(agents.Profile{}), codex.New(agents.Profile{}), grok.New(agents.Profile{})}
	s.write("a.go", "")
	s.git("init", "--quiet")
	return s
}

func (s *site) path(name string) string {
	return fspath.Absolute(s.place.Dir, fspath.ExpandHome(s.home, name))
}

// write dates the file back, as the guard keeps nothing that it has read from a new one.
func (s *site) write(name, text string) {
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	s.must(os.WriteFile(s.path(name), []byte(text), 0o600))
	s.must(os.Chtimes(s.path(name), time.Time{}, time.Now().Add(-time.Minute)))
}

func (s *site) link(target, name string) { s.must(os.Symlink(s.path(target), s.path(name))) }

func (s *site) git(args ...string) {
	s.must(exec.Command("git", append([]string{"-C", s.place.Dir}, args...)...).Run())
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// judge takes a shell line, or "edit PATH".
func (s *site) judge(agent, call string) policy.Case {
	request := chat.Request{Kind: chat.RequestCommand, Command: call, Dir: s.place.Dir}
	if path, isEdit := strings.CutPrefix(call, "edit "); isEdit {
		request = chat.Request{Kind: chat.RequestEdit, Changes: []chat.FileChange{{Path: s.path(path)}}}
	}
	request.Agent = agent
	return s.Examine(s.place, false, request)
}

func (s *site) want(agent string, mode chat.Mode, verdict policy.Verdict, calls ...string) {
	s.Helper()
	for _, call := range calls {
		if got := policy.Decide(mode, nil, s.judge(agent, call)); got != verdict {
			s.Errorf("%s in %s, %q: got %d, want %d", agent, mode, call, got, verdict)
		}
	}
}

func TestEachCLIsDenialsHoldForAll(t *testing.T) {
	s := newSite(t)
	s.write("~/.claude/settings.json", "\ufeff"+`{"permissions":{"deny":["Read(./.env*)","Read(!.env.example)","Read(~/diary/**)","Bash(git push:*)",
		"Bash(make)",7,"WebFetch"],"ask":["Bash(git tag *)"]}}`)
	s.write(".claude/settings.json", `{"permissions":{"deny":["Edit(/gen/**)","Read(//opt/keys)"]}}`)
	s.write("~/.codex/config.toml", `default_permissions = "mine"`+"\r\n"+`
		permissions.unused.filesystem."~/open" = "deny"
		permissions.base.filesystem = { "~/tax" = "deny", "~/tax/public" = "read", glob_scan_max_depth = 3 }
		[permissions.mine]
		extends = "base"
		filesystem.":workspace_roots" = { "**/*.pem" = "deny", "." = "write" }`)
	s.write("~/.codex/rules/default.rules", `# prefix_rule(pattern = ["ls"], decision = "forbidden")
		prefix_rule(
			pattern = ['terraform', ["apply", "destroy"],],
			justification = "not (ever), no",
			decision = "forbidden",
		)`)
	s.write("~/.grok/config.toml", "[permission]\ndeny = [\"Bash(npm publish)\"]\nrules = [{ action = \"deny\", tool = \"read\", pattern = \"**/*.db\" }]")
	s.write("~/.grok/sessions/"+strings.NewReplacer("/", "%2F", " ", "%20").Replace(s.place.Dir)+"/permission.toml", `disallowed_bash_commands = ["helm upgrade"]`)
	s.write(".env", "")
	s.write("~/elsewhere/diary/today", "")
	s.link("~/elsewhere/diary", "~/diary")
	s.link(".env", "settings")

	for _, agent := range []string{"claude", "codex", "grok", "other"} {
		s.want(agent, chat.ModeFull, policy.Deny, "cat .env", "cat api/.env.local", "cat .en*", "cat .{env,x}", "cat settings", "edit settings",
			"cat ~/elsewhere/diary/today", "git push", "make", "edit gen/a.go", "cat /opt/keys/a", "cat ~/tax/2030", "cat tls/a.pem",
			"terraform destroy -auto-approve", "npm publish --tag a", "cat /var/a.db", "helm upgrade a")
		s.want(agent, chat.ModeFull, policy.Allow, "ls", "ls .*", "cat a*", "cat gen/a.go", "cat ~/open", "cat ~/tax/public/a", "terraform plan")
	}
	s.want("codex", chat.ModeFull, policy.Allow, "cat .env.example", "make test", "git tag v1")
	s.want("claude", chat.ModeFull, policy.Ask, "make test && git tag v1")

	denials, unreadable := s.Denials(s.place, false)
	var listed []string
	for _, rule := range denials {
		listed = append(listed, rule.Agent+" "+filepath.Base(rule.Source)+" "+rule.Text)
	}
	if want := `codex config.toml "~/tax" = "deny"`; len(listed) != 14 || !slices.Contains(listed, want) || unreadable != nil {
		t.Errorf("got %q and %q, want 14 with %s", listed, unreadable, want)
	}
	if denied := s.Denied(s.place, false); !denied("api/.env") || denied("gen/a.go") {
		t.Error("Denied does not go by the rules for reading")
	}
}

func TestAChangeOfSettingsHoldsAtOnce(t *testing.T) {
	s := newSite(t)
	s.want("codex", chat.ModeFull, policy.Allow, "cat a")
	first := s.cached
	s.want("codex", chat.ModeFull, policy.Allow, "cat b")
	if s.cached != first {
		t.Error("the settings were read again")
	}
	path := s.path(".claude/settings.local.json")
	s.must(os.Mkdir(filepath.Dir(path), 0o700))
	for _, name := range []string{"a", "b"} { // It has the same size, and perhaps the same time.
		s.must(os.WriteFile(path, []byte(`{"permissions":{"deny":["Read(`+name+`)"]}}`), 0o600))
		s.want("codex", chat.ModeFull, policy.Deny, "cat "+name)
	}

	s.place.Dir = s.DataDir + "/worktrees/w"
	s.write("b", "")
	s.want("codex", chat.ModeEdits, policy.Deny, "cat b")
	s.want("codex", chat.ModeEdits, policy.Allow, "edit a", "cat "+s.SessionDir+"/record/index.md")
	s.want("codex", chat.ModeFull, policy.Ask, "cat ../../grants.json", "cat "+s.SessionDir+"/record/../journal.jsonl")

	s.write(path, "{")
	if _, unreadable := s.Denials(s.place, false); !slices.Equal(unreadable, []string{path}) {
		t.Errorf("got the unreadable files %q", unreadable)
	}
}

func TestLinksAndSettingsShowWhatIsGuarded(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"hooks/pre-push", "scripts/check", "dotfiles/bashrc", "web/.npmrc", "editor/tasks.json", "~/vault/aws/credentials"} {
		s.write(name, "")
	}
	s.must(os.Mkdir(s.path(".codex"), 0o700))
	s.git("config", "core.hooksPath", "hooks")
	s.link("scripts/check", "hooks/pre-commit")
	s.link("dotfiles/bashrc", "~/.bashrc")
	s.link("editor", ".vscode")
	s.link("~/vault/aws", "~/.aws")
	s.link("~/vault", "vault")

	s.want("claude", chat.ModeEdits, policy.Allow, "edit scripts/other", "cat hooks/pre-push", "grep -e /no/such/place a.go", "git status")
	s.want("claude", chat.ModeEdits, policy.Ask, "edit hooks/new", "edit scripts/check", "edit dotfiles/bashrc", "edit editor/tasks.json", "ls vault")
	s.want("claude", chat.ModeFull, policy.Ask, "cat vault/aws/credentials", "cat ~/.a*/cred*")
	if got := s.judge("claude", "edit .vscode/new.json").Request; got.Changes[0].Path != s.path("editor/new.json") || got.Why.Kind != chat.ReasonRunsLater {
		t.Errorf("got the request %+v", got)
	}
	s.git("config", "core.fsmonitor", "./monitor")
	s.want("claude", chat.ModeEdits, policy.Ask, "git status")

	got := strings.ReplaceAll(strings.Join(s.Guarded(s.place, false), ","), s.place.Dir+"/", "")
	if want := ".git,dotfiles/bashrc,editor,hooks,scripts/check,web/.npmrc"; !strings.HasPrefix(got, want) {
		t.Errorf("got the guarded paths %s, want %s", got, want)
	}
	if got := s.GuardedAmong(s.place, false, []string{"a.go", "hooks/new", "api/.envrc"}); !slices.Equal(got, []string{"hooks/new", "api/.envrc"}) {
		t.Errorf("got %q among the new files", got)
	}
}

func BenchmarkGate(b *testing.B) {
	s := newSite(b)
	s.write("~/.claude/settings.json", `{"permissions":{"deny":["Read(./.env)"],"allow":[`+strings.Repeat(`"Bash(npm run test:*)",`, 200)+`"Read"]}}`)
	for name, call := range map[string]string{
		"read": "grep -rn total api | head -20", "build": "go test ./... 2>&1 | tail -20", "edit": "edit a.go",
		"longest": "echo " + strings.Repeat("a; cat b", 30_000), "nested": strings.Repeat("( ", 50_000) + "a" + strings.Repeat(" )", 50_000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				policy.Gate(chat.ModeAsk, nil, s.judge("claude", call))
			}
		})
	}
}

func TestOtherFoldersAreTreatedLikeTheFirst(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"~/lib/a.go", "~/lib/.vscode/tasks.json", "~/lib/checks/pre-commit", "~/.config/tool/rc", "~/.ssh/id"} {
		s.write(name, "x")
	}
	s.git("-C", s.path("~/lib"), "init", "--quiet")
	s.git("-C", s.path("~/lib"), "config", "core.hooksPath", "checks")
	s.link("~/lib", "~/link")
	s.want("claude", chat.ModeEdits, policy.Ask, "edit ~/lib/a.go", "cat ../lib/a.go")

	s.SetFolders([]string{s.path("~/link"), s.path("~/.config/tool"), s.path("~/.ssh"), s.DataDir})
	s.want("claude", chat.ModeEdits, policy.Allow, "edit ~/lib/a.go", "mkdir ../lib/b")
	s.want("claude", chat.ModeAsk, policy.Allow, "cat ../lib/a.go")
	s.want("claude", chat.ModeAsk, policy.Ask, "edit ~/lib/a.go")
	s.want("claude", chat.ModeEdits, policy.Ask, "edit ~/lib", "edit ~/library/a.go", "edit ~/lib/.vscode/tasks.json", "edit ~/lib/checks/pre-commit",
		"edit ~/.config/tool/rc", "cat ~/.ssh/id", "edit ~/data/grants.json")
	guarded := s.Guarded(s.place, true)
	for _, name := range []string{"~/lib/.git", "~/lib/.vscode", "~/lib/checks", "~/.config/tool"} {
		if !slices.Contains(guarded, s.path(name)) {
			t.Errorf("a sandbox could write %s: %q", name, guarded)
		}
	}
}
