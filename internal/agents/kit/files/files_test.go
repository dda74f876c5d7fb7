//go:build unix

package files_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp/grok"
	"tasuki/internal/agents/claude"
	"tasuki/internal/agents/codex"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/fspath"
)

// A site is a home with a project in it, read by the real adapters. No CLI is started.
type site struct {
	testing.TB
	home  string
	place kit.Place
}

func newSite(t testing.TB) *site {
	home, err := filepath.EvalSymlinks(t.TempDir())
	s := &site{t, home, kit.Place{Dir: filepath.Join(home, "shop"), Trusted: true}}
	s.must(err)
	s.must(exec.Command("git", "init", "--quiet", s.place.Dir).Run())
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) path(name string) string {
	return fspath.Absolute(s.place.Dir, fspath.ExpandHome(s.home, name))
}

func (s *site) write(name, text string) {
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	s.must(os.WriteFile(s.path(name), []byte(text), 0o600))
}

func (s *site) read() kit.Kit {
	profile := agents.Profile{Env: []string{"HOME=" + s.home, "CLAUDE_CONFIG_DIR=", "CODEX_HOME=", "GROK_HOME=", "XDG_CONFIG_HOME=", "TOKEN=t"}}
	return agents.ReadKit([]agents.Agent{claude.New(profile), codex.New(profile), grok.New(profile)}, s.place)
}

func (s *site) want(agent string, wantGiven, wantLeft string) {
	s.Helper()
	names := func(pieces []kit.Piece) string {
		var all []string
		for _, p := range pieces {
			all = append(all, p.Name)
		}
		return strings.Join(all, " ")
	}
	if given, left := s.read().For(agent, kit.Sharing{Files: true}); names(given) != wantGiven || names(left) != wantLeft {
		s.Errorf("%s is given %q and lacks %q, want %q and %q", agent, names(given), names(left), wantGiven, wantLeft)
	}
}

func TestFilesReadTheSameHoweverTheyAreSaved(t *testing.T) {
	const text = "---\ndescription: >\n  Fixes: an\n  issue\nargument-hint: [number] [how]\n---\n\nFix $1.\nThen stop.\n"
	for _, saved := range []string{text, "\ufeff" + text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		s := newSite(t)
		s.write("~/.claude/commands/git/fix.md", saved)
		given, _ := s.read().For("codex", kit.Sharing{Files: true})
		p, _ := kit.Find(given, "git:fix")
		if got := p.Description + "|" + p.Hint + "|" + p.Expand("412"); got != "Fixes: an issue|[number] [how]|Fix 412.\nThen stop." {
			t.Errorf("%q: got %q", saved, got)
		}
	}
}

func TestOneFileUnderTwoNamesGoesNowhere(t *testing.T) {
	for _, pointer := range []string{"link", "@AGENTS.md\n", "Use tabs.\r\n"} {
		s := newSite(t)
		s.write("AGENTS.md", "Use tabs.\n")
		if pointer == "link" {
			s.must(os.Symlink("AGENTS.md", s.path("CLAUDE.md")))
		} else {
			s.write("CLAUDE.md", pointer)
		}
		for _, agent := range []string{"claude", "codex", "grok"} {
			s.want(agent, "", "")
		}
	}
}

func TestAProjectCannotImportWhatIsNotItsOwn(t *testing.T) {
	s := newSite(t)
	s.write("~/private.md", "private")
	s.write(".env", "denied")
	s.write("a.md", "A, then @CLAUDE.md")
	s.write("quoted.md", "quoted")
	s.must(os.Symlink(s.path("~/private.md"), s.path("link.md")))
	s.must(syscall.Mkfifo(s.path("pipe.md"), 0o600))
	s.write("CLAUDE.md", "See @~/private.md @../private.md @link.md @.env @pipe.md `@quoted.md` and @a.md")
	s.place.Denied = func(path string) bool { return filepath.Base(path) == ".env" }
	s.want("codex", "CLAUDE.md a.md", "")
	s.place.Trusted = false
	s.want("codex", "", "")
}

func TestWhatCannotGoAlongIsNamed(t *testing.T) {
	s := newSite(t)
	s.write("~/.claude/settings.json", `{"hooks":{"Stop":[{}]},"enabledPlugins":{"lint@market":true,"off@market":false}}`)
	s.write("~/.claude/agents/reviewer.md", "Review.")
	s.write("~/.claude.json", `{"mcpServers":{"db":{"command":"db","env":{"KEY":"${TOKEN}","PORT":"${PORT_OF_DB:-1}"}}}}`)
	s.want("codex", "", "reviewer Stop lint@market db")
	s.want("grok", "", "") // It loads them all by itself.
	if env := kit.OfKind(s.read().Pieces, kit.KindServer)[0].Server.Env; env["KEY"] != "t" || env["PORT"] != "1" {
		t.Errorf("got the variables %v", env)
	}
}

func TestASkillIsWrittenWithoutWhatItsFrontMatterAllows(t *testing.T) {
	s := newSite(t)
	s.write("~/.grok/skills/tidy/SKILL.md", "---\nname: ../tidy\ndescription: Tidies.\nallowed-tools: Bash\n---\nSee !`ls`.")
	opts := agents.Options{KitDir: s.path("~/kit")}
	opts.Kit, _ = s.read().For("claude", kit.Sharing{Files: true})
	plugin, err := files.WriteSkills("claude", opts)
	s.must(err)
	written := files.Find(plugin, true)
	if len(written) != 1 {
		t.Fatalf("got the files %q", written)
	}
	if text, _ := agents.ReadText(written[0], 1<<20); strings.Contains(text, "allowed-tools") || strings.Contains(text, "!`") {
		t.Errorf("got %q", text)
	}
	opts.Kit = nil
	if again, err := files.WriteSkills("claude", opts); again != "" || err != nil || files.Exists(written[0]) {
		t.Errorf("a skill that is no longer given stays: %q, %v", again, err)
	}
}

// BenchmarkReadKit has 30 skills, 30 commands, 10 rules and a state file of a megabyte.
func BenchmarkReadKit(b *testing.B) {
	s := newSite(b)
	body := strings.Repeat("A line of instructions.\n", 100)
	for i := range 30 {
		s.write(fmt.Sprintf("~/.claude/skills/s%d/SKILL.md", i), "---\ndescription: A skill.\n---\n"+body)
		s.write(fmt.Sprintf("~/.claude/commands/c%d.md", i), "---\ndescription: A command.\n---\n"+body)
		s.write(fmt.Sprintf(".claude/rules/r%d.md", i%10), fmt.Sprint(i, body))
	}
	s.write("~/.claude.json", `{"history":[`+strings.Join(slices.Repeat([]string{`"an earlier prompt"`}, 50_000), ",")+`],"mcpServers":{}}`)
	for b.Loop() {
		s.read().For("codex", kit.Sharing{Files: true})
	}
}
