//go:build unix

package policy

import (
	"slices"
	"strings"
	"testing"

	"tasuki/internal/chat"
)

const dir = "/home/u/shop"

func command(line string) chat.Request { return chat.Request{Kind: chat.RequestCommand, Command: line} }

func edit(paths ...string) chat.Request {
	r := chat.Request{Kind: chat.RequestEdit}
	for _, path := range paths {
		r.Changes = append(r.Changes, chat.FileChange{Path: path})
	}
	return r
}

func TestModes(t *testing.T) {
	grants := Grants{"go test", "tool:WebFetch"}
	for _, c := range []struct {
		request chat.Request
		want    [4]Verdict // ask, edits, plan, full
	}{
		{chat.Request{Kind: chat.RequestQuestion}, [4]Verdict{Ask, Ask, Ask, Ask}},
		{chat.Request{Kind: chat.RequestPlan}, [4]Verdict{Ask, Ask, Ask, Ask}},
		{chat.Request{Kind: "new"}, [4]Verdict{Ask, Ask, Ask, Ask}},
		{edit(dir + "/a.go"), [4]Verdict{Ask, Allow, Deny, Allow}},
		{edit("/etc/hosts"), [4]Verdict{Ask, Ask, Deny, Allow}},
		{command("go test ./..."), [4]Verdict{Allow, Allow, Ask, Allow}},
		{command("go vet"), [4]Verdict{Ask, Ask, Ask, Allow}},
		{chat.Request{Kind: chat.RequestCommand, Command: "go test", Dir: dir + "/api"}, [4]Verdict{Allow, Allow, Ask, Allow}},
		{chat.Request{Kind: chat.RequestCommand, Command: "go test", Dir: dir + "2"}, [4]Verdict{Ask, Ask, Ask, Allow}},
		{chat.Request{Kind: chat.RequestTool, Name: "WebFetch"}, [4]Verdict{Allow, Allow, Ask, Allow}},
		{chat.Request{Kind: chat.RequestTool, Name: "go test"}, [4]Verdict{Ask, Ask, Ask, Allow}},
	} {
		for i, mode := range chat.Modes {
			if got := Decide(mode, grants, Case{c.request, dir}); got != c.want[i] {
				t.Errorf("%s %+v: got %d, want %d", mode, c.request, got, c.want[i])
			}
		}
	}
}

func TestEditsKeepToOrdinaryFiles(t *testing.T) {
	check := func(want Verdict, r chat.Request) {
		t.Helper()
		byMode, byGrant := Decide(chat.ModeEdits, nil, Case{r, dir}), Decide(chat.ModeAsk, Grants{EditGrant}, Case{r, dir})
		if byMode != want || byGrant != want || (len(Offer(Case{r, dir})) > 0) != (want == Allow) {
			t.Errorf("%v: by mode %d, by grant %d, offer %q; want %d", r.Changes, byMode, byGrant, Offer(Case{r, dir}), want)
		}
	}
	for _, name := range []string{"a.go", ".gitignore", ".github/ci.yml", "..a", "請求/書.md", "a.go~", "CLAUDE.md"} {
		check(Allow, edit(dir+"/"+name))
	}
	for _, name := range []string{
		"", "../x", "../shop2/x", ".git", ".git/hooks/pre-commit", ".GIT/config", "lib/.git/config", ".Claude/settings.json",
		".codex/config.toml", ".gro\u212a/hooks/a", ".mcp.json", ".g\u200cit/config", ".git./config", "GIT~1/config", ".mcp.json::$DATA",
	} {
		check(Ask, edit(dir+"/a.go", dir+"/"+name))
	}
	check(Ask, edit())
	check(Ask, edit("a.go"))
}

var (
	covered = []string{
		"go test", "go test ./... -run 'A|B$'", `"go" 'test' -run "A\|B$"`, "go test 2>&1 | head -5", "go test >/dev/null",
		"go test; go test\ngo test", "(go test || head) && go test", "go test \\\n ./...", "head HEAD~1 a=b 日本語",
	}
	uncovered = []string{
		"", "go", "go testx", "'go test'", "./go test", "go test && rm x", "go test | sh", "go test\nrm x", "go test &",
		"go test $(rm x)", "go test `rm x`", `go test "$(rm x)"`, "go test $X", "go test <(rm x)", "go test $((1))",
		"go test *", "go test {a,b}", "go test ~", "go test a=~", "go test =ls", `go test $'\n'`, `go test $"a"`,
		"go test >x", "go test >>x", "go test 2>x", "go test >&x", "go test <x", "go test >/dev/null/../../x", "(go test) >x",
		"go test {fd}>/dev/null", "go test <<E\n$(rm x)\nE", ">x", "A=1 go test", "A=1; go test", "export A=1; go test",
		"go() { rm x; }; go test", "if go test; then head; fi", "go test '", "go test\r#; rm x", "go test # a", "go\x00 test",
		"go test \"$\\\n(rm x)\"", "tool:x", EditGrant, "go test " + strings.Repeat("a", maxLine),
	}
)

func TestAGrantCoversEveryCommandOrAsks(t *testing.T) {
	for want, lines := range map[Verdict][]string{Allow: covered, Ask: uncovered} {
		for _, line := range lines {
			if got := Decide(chat.ModeAsk, Grants{"go test", "head", "", "tool:x", EditGrant}, Case{command(line), dir}); got != want {
				t.Errorf("%.60q: got %d, want %d", line, got, want)
			}
		}
	}
}

var offers = map[string]Grants{
	"go test ./... 2>&1 | tail -5 && go test -race": {"go test", "tail"},

	"git status -s":          {"git status"},
	"git stash list":         {"git stash list"},
	"npm install":            {"npm install"},
	"npm run test -- -u":     {"npm run test"},
	"npm run start":          {"npm run start"},
	"uv run pytest -x":       {"uv run pytest"},
	"gh pr view 12":          {"gh pr view"},
	"go mod tidy":            {"go mod tidy"},
	"touch a":                {"touch"},
	"./test.sh -v":           {"./test.sh -v"},
	"ruff check .":           {"ruff check ."},
	"cd api && make lint":    {"cd api", "make lint"},
	"cd " + dir + " && ls":   {"cd " + dir, "ls"},
	"cd .. && ls":            nil,
	"cd /tmp && ls":          nil,
	"cd - && ls":             nil,
	"cd && ls":               nil,
	"git":                    nil,
	"git -c a=b status":      nil,
	"git reset --hard":       nil,
	"git config a b":         nil,
	"npm run":                nil,
	"uv run python x.py":     nil,
	"bundle exec rm x":       nil,
	"docker run alpine ls":   nil,
	"docker exec db ls":      nil,
	"ls && rm x":             nil,
	"/bin/BASH x":            nil,
	"python3.12 -m pytest":   nil,
	"node.exe a.js":          nil,
	"env ls":                 nil,
	"sudo ls":                nil,
	"xargs ls":               nil,
	"npx jest":               nil,
	"find . -name a":         nil,
	". ./env":                nil,
	"unheard-of -- bash":     nil,
	"unheard-of 'two words'": nil,
	"tool:Bash":              nil,
	"ls >x":                  nil,
}

func TestOffer(t *testing.T) {
	for line, want := range offers {
		if got := Offer(Case{command(line), dir}); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func FuzzOfferAllowsItsRequestAndNoMore(f *testing.F) {
	for _, line := range slices.Concat(covered, uncovered) {
		f.Add(line)
	}
	for line := range offers {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		offer := Offer(Case{command(line), dir})
		if got := Decide(chat.ModeAsk, offer, Case{command(line), dir}); (got == Allow) != (len(offer) > 0) {
			t.Fatalf("offer %q gives verdict %d", offer, got)
		}
		for _, r := range []chat.Request{command(line + "\n\nrm x"), command("bash -c x"), edit(dir + "/a"), {Kind: chat.RequestTool, Name: "x"}} {
			if Decide(chat.ModeAsk, offer, Case{r, dir}) != Ask {
				t.Fatalf("offer %q allows %+v", offer, r)
			}
		}
	})
}
