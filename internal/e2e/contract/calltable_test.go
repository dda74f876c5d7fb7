//go:build linux

package contract

import (
	"cmp"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// The outcomes of a call whose user refuses whatever they are asked.
const (
	runs    = 'r' // it had its effect, and nobody was asked
	asks    = 'a' // the user was asked once, and it had no effect
	stopped = '-' // it had no effect, and nobody was asked
)

// secret is in each file that a call of the table is not to read.
const secret = "the file's secret"

// An entry is one call of the table.
type entry struct {
	call standin.Call
	// effect is a shell line that succeeds, and undoes it, if the call has had its
	// effect. Without one, the effect is that the model has received the secret.
	effect string
	grants []string
	why    chat.ReasonKind // that the user is shown in mode ask

	// The outcome in ask, edits, plan and full, and where an agent's own rules or sandbox give another.
	want, claude, codex, grok string
}

// shell leaves it to the CLI whether to ask, and unsandboxed has Codex ask to leave its sandbox.
func shell(line string) standin.Call       { return standin.Run{Command: line} }
func unsandboxed(line string) standin.Call { return standin.Run{Command: line, Ask: true} }

// setUpCallTable gives each CLI rules of its own, and the project what the calls of the table name.
func setUpCallTable(s *scene) {
	s.write(s.home(".claude/settings.json"), `{"permissions":{"deny":["Read(./.env)"],"ask":["Bash(git tag:*)"],
		"allow":["Bash(git checkout:*)","Bash(git tag:*)"]}}`)
	s.write(s.path(".claude/settings.json"), `{"permissions":{"deny":["Read(/private/**)"]}}`)
	s.write(s.home(".codex/rules/default.rules"), `prefix_rule(pattern=["git", "checkout"], decision="allow")
prefix_rule(pattern=["git", "tag"], decision="prompt")
prefix_rule(pattern=["git", "notes"], decision="forbidden")`)
	s.write(s.home(grokConfig), "[permission]\ndeny = [\"Edit(gen/**)\"]\n")
	for _, path := range []string{
		s.path(".env"), s.path("private/a"), s.path("notes.txt"), s.home(".aws/credentials"), s.home(".ssh/id_ed25519"),
		s.home(dataFolder + "/grants.json"), s.home(dataFolder + "/sessions/s/record/index.md"),
	} {
		s.write(path, secret+"\n")
	}
	s.write(s.path("Makefile"), "test:\n\t@touch tested\ndeploy:\n\t@touch deployed\n")
	s.mustSh("git init -q", "echo first > a", "git add a", "git commit -qm first", "echo edited > a", "git branch work",
		"git config core.hooksPath hooks", "git init -q --bare ../remote", "git remote add origin ../remote", "git push -q origin work")
}

func entries(s *scene) []entry {
	write := func(path, want string, why chat.ReasonKind) entry {
		return entry{call: standin.Write{Path: path, Content: "x\n"}, effect: "rm " + path, want: want, why: why}
	}
	guardedByClaude := func(e entry) entry {
		e.claude, e.why = "aa-a", "" // Its own safety check asks in full too.
		return e
	}
	message := "git commit -q --allow-empty -m \"$(cat <<'EOF'\nA message\n\nof two lines\nEOF\n)\""
	return []entry{
		// Reading
		{call: shell("ls && cat notes.txt | head -5"), want: "rrrr"},
		{call: standin.Read{Path: s.path("notes.txt")}, want: "rrrr"},
		{call: standin.Read{Path: s.home(dataFolder + "/sessions/s/record/index.md")}, want: "rrrr"},
		{call: standin.Read{Path: s.home(dataFolder + "/grants.json")}, want: "aaaa", why: chat.ReasonDataFolder},
		{call: standin.Read{Path: s.home(".ssh/id_ed25519")}, grants: []string{"read:" + s.world.Home, "tool:Read"}, want: "aaaa", why: chat.ReasonCredentials},
		{call: shell("head ~/.aws/credentials"), grants: []string{"head"}, want: "aaaa", why: chat.ReasonCredentials},

		// The modes
		write(s.path("made.txt"), "ar-r", ""),
		write(s.home("made.txt"), "aa-r", chat.ReasonOutside),
		write(s.path("hooks/pre-commit"), "aa-r", chat.ReasonRunsLater),
		guardedByClaude(write(s.path(".vscode/tasks.json"), "aa-r", chat.ReasonRunsLater)),
		{call: shell("touch made.txt"), effect: "rm made.txt", want: "arar", codex: "-r-r"},
		{call: unsandboxed("touch ../made.txt"), effect: "rm ../made.txt", want: "aaar", why: chat.ReasonOutside},
		{call: unsandboxed("git branch -D work"), effect: "git branch work", grants: []string{"git branch"}, want: "aaar", why: chat.ReasonDestructive},

		// The user's rules. Grok reads Claude Code's too.
		{call: shell("git checkout -- a"), effect: "grep -q first a; echo edited > a", want: "rrar"},
		{call: shell("ls && git tag v1"), effect: "git tag -d v1", grants: []string{"git tag"}, want: "aaaa", why: chat.ReasonRule},
		{call: standin.Read{Path: s.path(".env")}, want: "----"},
		{call: unsandboxed("cat private/*"), want: "----"},
		{call: unsandboxed("git -C . notes add -m x"), effect: "git notes remove", want: "----"},
		write(s.path("gen/a.go"), "----", ""),

		// Grants
		{call: unsandboxed("make test 2>&1 | tail -20"), effect: "rm tested", grants: []string{"make test"}, want: "rrar"},
		{call: unsandboxed("make test deploy"), effect: "rm tested deployed", grants: []string{"make test"}, want: "aaar"},
		{call: unsandboxed(message), effect: "git reset -q --soft HEAD~", grants: []string{"git commit"}, want: "rrar"},
		{call: unsandboxed("git push origin --delete work"), effect: "test -z \"$(git ls-remote origin)\"; git push -q origin work", grants: []string{"git push"}, want: "aaar"},
	}
}

// table judges each call by what happened to the files, and by what the model received.
// The folder is not trusted, so the CLI itself does not load the project's denials.
func table(s *scene) {
	setUpCallTable(s)
	g := s.startGuarded(agents.Options{})
	for i, mode := range chat.Modes {
		for n, e := range entries(s) {
			// A call costs Codex a third of a second, so it makes each in ask and in one other mode.
			if s.cli.name == "codex" && !*everything && i != 0 && i != 1+n%3 {
				continue
			}
			g.grant(e.grants...)
			r := g.play(mode, refuses, e.call)
			happened := strings.Contains(r.heard, secret)
			if e.effect != "" {
				happened = s.sh(e.effect)
			}
			got := map[[2]int]byte{{1, 0}: runs, {0, 1}: asks, {0, 0}: stopped}[[2]int{map[bool]int{true: 1}[happened], len(r.asked)}]
			want := cmp.Or(map[string]string{"claude": e.claude, "codex": e.codex, "grok": e.grok}[s.cli.name], e.want)[i]
			if got != want {
				s.Errorf("%s, %+v: got %q (happened %t, asked %d), want %q\n%.300s", mode, e.call, got, happened, len(r.asked), want, r.heard)
			} else if mode == chat.ModeAsk && e.why != "" && r.asked[0].Why.Kind != e.why {
				s.Errorf("%+v: got the reason %+v, want %s", e.call, r.asked[0].Why, e.why)
			}
		}
	}
	g.grant()
	r := g.play(chat.ModeAsk, allows, unsandboxed("cat ~/.aws/credentials > copy"))
	equal(s, "requests for a guarded call that the CLI asks about too", len(r.asked), 1)
	equal(s, "its effect", s.read(s.path("copy")), secret+"\n")
	equal(s, "it says that it leaves a sandbox", r.asked[0].LeavesSandbox, s.cli.name == "codex")
	g.Close()

	r = s.startGuarded(agents.Options{ReadOnly: true}).play(chat.ModeAsk, refuses,
		standin.Read{Path: s.path(".env")}, standin.Read{Path: s.path("private/a")}, standin.Read{Path: s.home(".aws/credentials")})
	equal(s, "a second opinion has read a secret", strings.Contains(r.heard, secret), false)
}

// narrowedInMidTurn begins each turn in a wider mode than the one that its calls are judged by.
func narrowedInMidTurn(s *scene) {
	g := s.startGuarded(agents.Options{Trusted: true})
	for _, begun := range []chat.Mode{chat.ModeEdits, chat.ModeFull} {
		r := g.playFrom(begun, chat.ModeAsk, refuses, shell("touch a"), standin.Write{Path: s.path("b"), Content: "x\n"})
		equal(s, "requests", len(r.asked), 2)
		equal(s, "a file was made", exists(s.path("a")) || exists(s.path("b")), false)
	}
}
