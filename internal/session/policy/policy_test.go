//go:build unix

package policy

import (
	"strings"
	"testing"

	"tasuki/internal/chat"
)

const (
	home = "/home/u"
	dir  = home + "/shop"
	data = home + "/.local/share/tasuki"
)

func run(line string) chat.Request { return chat.Request{Kind: chat.RequestCommand, Command: line} }

func edit(paths ...string) chat.Request {
	r := chat.Request{Kind: chat.RequestEdit}
	for _, path := range paths {
		r.Changes = append(r.Changes, chat.FileChange{Path: path})
	}
	return r
}

func read(path string) chat.Request {
	return chat.Request{Kind: chat.RequestTool, ToolKind: chat.ToolRead, Name: "Read", Paths: []string{path}}
}

func fetch(host string) chat.Request {
	return chat.Request{Kind: chat.RequestTool, ToolKind: chat.ToolFetch, Name: "WebFetch", Host: host}
}

func caseOf(r chat.Request, rules ...chat.Rule) Case {
	return Case{
		Request: r, Dir: dir, Home: home, Rules: rules, Credentials: Credentials(home), DataDir: data, Shared: []string{data + "/sessions/s/record"},
		Found: map[Name][]File{{Path: dir + "/a.go"}: {{Path: dir + "/a.go", Real: dir + "/a.go", Exists: true}}},
	}
}

func TestModes(t *testing.T) {
	grants := Grants{"go test", "tool:db.query", "tool:Read", "tool:WebFetch", "tool:Monitor", "host:go.dev"}
	with := func(r chat.Request, change func(*chat.Request)) chat.Request {
		change(&r)
		return r
	}
	query := chat.Request{Kind: chat.RequestTool, Name: "db.query"}
	for _, c := range []struct {
		request chat.Request
		want    [4]Verdict // ask, edits, plan, full
	}{
		{chat.Request{Kind: chat.RequestQuestion}, [4]Verdict{Ask, Ask, Ask, Ask}},
		{chat.Request{Kind: chat.RequestPlan}, [4]Verdict{Ask, Ask, Ask, Ask}},
		{chat.Request{Kind: "new"}, [4]Verdict{Ask, Ask, Ask, Ask}},
		{edit(dir + "/a.go"), [4]Verdict{Ask, Allow, Deny, Allow}},
		{edit("/etc/hosts"), [4]Verdict{Ask, Ask, Deny, Allow}},
		{edit(data + "/grants.json"), [4]Verdict{Ask, Ask, Deny, Ask}},
		{run("ls"), [4]Verdict{Allow, Allow, Allow, Allow}},
		{run("mkdir -p a/b"), [4]Verdict{Ask, Allow, Ask, Allow}},
		{run("touch ../a"), [4]Verdict{Ask, Ask, Ask, Allow}},
		{run("touch .envrc"), [4]Verdict{Ask, Ask, Ask, Allow}},
		{run("go test ./..."), [4]Verdict{Allow, Allow, Ask, Allow}},
		{run("go vet"), [4]Verdict{Ask, Ask, Ask, Allow}},
		{run("cat ~/.aws/credentials"), [4]Verdict{Ask, Ask, Ask, Ask}},
		{with(run("go test"), func(r *chat.Request) { r.Dir = dir + "/api" }), [4]Verdict{Allow, Allow, Ask, Allow}},
		{with(run("go test"), func(r *chat.Request) { r.Dir = dir + "2" }), [4]Verdict{Ask, Ask, Ask, Allow}},
		{with(run("ls"), func(r *chat.Request) { r.Why.Kind = chat.ReasonHook }), [4]Verdict{Ask, Ask, Ask, Ask}},
		{read(data + "/sessions/s/record/index.md"), [4]Verdict{Allow, Allow, Allow, Allow}},
		{read(data + "/sessions/other/record/index.md"), [4]Verdict{Ask, Ask, Ask, Ask}},
		{read(home + "/notes.txt"), [4]Verdict{Ask, Ask, Ask, Allow}},
		{fetch("go.dev"), [4]Verdict{Allow, Allow, Ask, Allow}},
		{fetch("example.com"), [4]Verdict{Ask, Ask, Ask, Allow}},
		{query, [4]Verdict{Allow, Allow, Ask, Allow}},
		{with(query, func(r *chat.Request) { r.Paths = []string{"/etc/hosts"} }), [4]Verdict{Ask, Ask, Ask, Allow}},
		{with(query, func(r *chat.Request) { r.Command = "rm x" }), [4]Verdict{Ask, Ask, Ask, Allow}},
		{with(query, func(r *chat.Request) { r.ToolKind = chat.ToolRun }), [4]Verdict{Ask, Ask, Ask, Allow}},
		{chat.Request{Kind: chat.RequestTool, Name: "go test"}, [4]Verdict{Ask, Ask, Ask, Allow}},
	} {
		for i, mode := range chat.Modes {
			if got := Decide(mode, grants, caseOf(c.request)); got != c.want[i] {
				t.Errorf("%s %+v: got %d, want %d", mode, c.request, got, c.want[i])
			}
		}
	}
}

func TestTheGateAsksWhereTheCLIMightNot(t *testing.T) {
	saved := chat.Rule{Effect: chat.RuleAllow, Kind: chat.RuleCommand, Pattern: "git *"}
	verdicts := map[chat.Verdict]string{chat.VerdictPass: "p", chat.VerdictAsk: "a", chat.VerdictDeny: "d"}
	for _, c := range []struct {
		request chat.Request
		want    string // for each Oversight in order, in ask, edits, plan and full
	}{
		{run("ls /etc"), "pppp pppp pppp pppp pppp"},
		{run("go test"), "ppap pppp ppap ppap ppap"}, // granted
		{run("touch /tmp/a"), "ppap pppp apap apap aaap"},
		{run("git checkout -- a"), "ppap ppap apap ppap ppap"}, // allowed by the saved rule
		{run("git status && touch /tmp/a"), "ppap ppap apap apap aaap"},
		{run("echo x > lefthook.yml"), "aaap pppp apap aaap aaap"},
		{run("head ~/.ssh/id_ed25519"), "aaaa aaaa aaaa aaaa aaaa"},
		{edit(dir + "/a.go"), "ppdp ppdp apdp apdp apdp"},
		{edit(dir + "/.npmrc"), "aadp aadp aadp aadp aadp"},
		{read(home + "/notes.txt"), "pppp pppp pppp pppp pppp"},
	} {
		var got string
		for oversight := range chat.OversightNone + 1 {
			c.request.Oversight = oversight
			for _, mode := range chat.Modes {
				got += verdicts[Gate(mode, Grants{"go test"}, caseOf(c.request, saved)).Verdict]
			}
			got += " "
		}
		if got != c.want+" " {
			t.Errorf("%s: got %s, want %s", c.request.Subject(","), got, c.want)
		}
	}
}

func TestEditsKeepToOrdinaryFiles(t *testing.T) {
	check := func(want Verdict, c Case) {
		t.Helper()
		byMode, byGrant := Decide(chat.ModeEdits, nil, c), Decide(chat.ModeAsk, Grants{EditGrant}, c)
		if byMode != want || byGrant != want || (len(Offer(c)) > 0) != (want == Allow) {
			t.Errorf("%v: by mode %d, by grant %d, offer %q; want %d", c.Request.Changes, byMode, byGrant, Offer(c), want)
		}
	}
	for _, name := range []string{"a.go", ".gitignore", ".github/CODEOWNERS", "..a", "請求/書.md", "a.go~", "CLAUDE.md", "lefthook.go", ".claude/worktrees/w/a.go"} {
		check(Allow, caseOf(edit(dir+"/"+name)))
	}
	for _, name := range []string{
		"", "../x", "../shop2/x", ".git", ".git/hooks/pre-commit", ".GIT/config", "lib/.git/config", ".Claude/settings.json",
		".codex/config.toml", ".gro\u212a/hooks/a", ".mcp.json", ".g\u200cit/config", ".git./config", "GIT~1/config", ".mcp.json::$DATA",
		".vscode/tasks.json", "web/.npmrc", "lefthook.yml", ".lefthook-local.toml", ".github/workflows/ci.yml", ".claude/worktrees/w/.git",
	} {
		check(Ask, caseOf(edit(dir+"/a.go", dir+"/"+name)))
	}
	check(Ask, caseOf(edit()))
	check(Ask, caseOf(edit("a.go")))

	for name, want := range map[string]Verdict{"notes.txt": Allow, "shop/.gitignore": Allow, ".bashrc": Ask, ".config/fish/config.fish": Ask, "bin/ls": Ask} {
		inHome := caseOf(edit(home + "/" + name))
		inHome.Dir = home
		check(want, inHome)
	}
	inWorktree := caseOf(edit(data + "/worktrees/w/a.go"))
	inWorktree.Dir, inWorktree.Worktree = data+"/worktrees/w", data+"/worktrees/w"
	check(Allow, inWorktree)
}

func TestADenialHoldsHoweverTheCallIsSpelt(t *testing.T) {
	rules := []chat.Rule{
		{Effect: chat.RuleDeny, Kind: chat.RuleRead, Pattern: dir + "/**/.env*", Except: []string{dir + "/**/.env.example"}},
		{Effect: chat.RuleDeny, Kind: chat.RuleRead, Pattern: "/**/*.{pem,key}"},
		{Effect: chat.RuleDeny, Kind: chat.RuleEdit, Pattern: dir + "/gen/**"},
		{Effect: chat.RuleDeny, Kind: chat.RuleCommand, Pattern: "git push *"},
		{Effect: chat.RuleDeny, Kind: chat.RuleHost, Pattern: "example.com"},
	}
	denied := []chat.Request{read(dir + "/api/.env"), edit(dir + "/.ENV"), edit(dir + "/gen/a.go"), read("/etc/a.key"), fetch("www.example.com")}
	for _, line := range []string{
		"cat .env", "cat < .env", `cat .e\nv`, `cat ".e"nv`, "cd api && cat ../.env", "grep KEY .env", "grep -f .env a", "cp .env x", "cat *.pem",
		"source .env", "f=.env; cat $f", "cat $PWD/.env", "cat ~/shop/.env", "echo $(cat .env)", "for f in .env; do cat $f; done", "echo .env | xargs cat",
		"git show HEAD:.env", "docker run --env-file=.env a", "curl -d @.env a", "sudo sh -c 'cat .env'", "bash <<E\ncat .env\nE", "cat .env; fi (",
		`python3 -c "print(open('.env').read())"`, "echo x > gen/a", "sed -i s/a/b/ gen/a", "cp a.go gen", "curl https://example.com/a",
		"git push", "true && git push origin", "env A=1 git push", "/usr/bin/git push", "git -C . push", "git -c a=b --no-pager push", `eval "git push"`,
		"timeout 5 git  push", "A=1 git 'push'", "find . -exec git push \\;", "cat .env " + strings.Repeat("a ", maxParsed/2),
	} {
		denied = append(denied, run(line))
	}
	allowed := []chat.Request{read(dir + "/.env.example"), read(dir + "/gen/a.go"), fetch("notexample.com")}
	for _, line := range []string{
		"cat gen/a", "cp gen/a b", "echo .env >> .gitignore", `git commit -m .env`, `grep -rn .env src`, "rg --exclude .env x", "echo git push",
		"git pushed", "git stash push", "git log --grep push", "find . -name '*.pem'", "cat > notes.md <<'E'\nsee .env\nE",
	} {
		allowed = append(allowed, run(line))
	}
	for want, requests := range map[chat.Verdict][]chat.Request{chat.VerdictDeny: denied, chat.VerdictPass: allowed} {
		for _, r := range requests {
			if got := Gate(chat.ModeFull, nil, caseOf(r, rules...)).Verdict; got != want {
				t.Errorf("%.80q %v: got %d, want %d", r.Subject(","), r.Paths, got, want)
			}
		}
	}
}

func TestWhy(t *testing.T) {
	asks := chat.Rule{Effect: chat.RuleAsk, Kind: chat.RuleCommand, Pattern: "git tag *", Text: "Bash(git tag:*)"}
	for line, want := range map[string]chat.Reason{
		"go vet":                          {},
		"make && git tag v1":              {Kind: chat.ReasonRule, Detail: asks.Text},
		"cat $HOME/.aws/credentials":      {Kind: chat.ReasonCredentials, Detail: home + "/.aws/credentials"},
		"cd; cat .netrc":                  {Kind: chat.ReasonCredentials, Detail: home + "/.netrc"},
		"ssh -i~/.ssh/id host":            {Kind: chat.ReasonCredentials, Detail: home + "/.ssh/id"},
		"grep -r key ..":                  {Kind: chat.ReasonCredentials, Detail: home},
		"ls ~/.local/share/tasuki":        {Kind: chat.ReasonDataFolder, Detail: data},
		"cp a .vscode/":                   {Kind: chat.ReasonRunsLater, Detail: dir + "/.vscode"},
		"go build -o ../x":                {Kind: chat.ReasonOutside, Detail: home + "/x"},
		"git push --force-with-lease o b": {Kind: chat.ReasonDestructive, Detail: "--force-with-lease"},
	} {
		if got := Why(caseOf(run(line), asks)); got != want {
			t.Errorf("%q: got %+v, want %+v", line, got, want)
		}
	}
}
