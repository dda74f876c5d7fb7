//go:build unix

package policy

import (
	"slices"
	"strings"
	"testing"

	"tasuki/internal/chat"
)

const message = "git commit -m \"$(cat <<'EOF'\nFix (for good) the `total`\n\nIt's in $HOME/.ssh; see https://example.com\nEOF\n)\""

var (
	reading = []string{
		"ls -la", "cat a.go | wc -l", "cd api && ls ../cmd", "head -5 *.go", "grep -rn 'a|b' --include=*.go .", "rg -n total -g '*.go'",
		`find . -name \*.go -not -path './vendor/*'`, "sed -n '1,20p;$p' a.go", "nl -ba a.go | sed -n 10,20p", "sed 's/[a-z]*/x/g' a.go",
		"sort -u a | uniq -c", "git status --short", "git --no-pager log --oneline -5", "git diff HEAD~1 -- a.go", "git show @{u}", "git branch -a",
		"git branch --show-current", "git stash list", "git tag -l 'v*'", "jq .name package.json", "wc -l < a.go", "[ -f a ] && echo yes", "date +%F",
	}
	notReading = []string{
		"", "./ls", "ls > x", "ls; rm x", "ls $(rm x)", "sort -o a b", "sort --out=a b", "sort *", "uniq a b", "sed -i s/a/b/ a", "sed -n 'w x' a",
		"sed 's/a/b/e' a", "sed -n p a -i", "find . -delete", "find . -exec rm {} +", "rg --pre=x a", "tree -o a", "jq -n env", "date -s now",
		"date 010100002020", "hostname a", "printf -v a b", "git diff --output=a", "git diff --out=a", "git -c core.pager=x log", "git grep -Ovi a",
		"git branch a", "git branch -D a", "git branch --list -D a", "git tag v1", "git stash", "git remote add a b", "git reflog expire", "git config a b",
	}
)

func TestReadsOnly(t *testing.T) {
	for want, lines := range map[bool][]string{true: reading, false: notReading} {
		for _, line := range lines {
			if ReadsOnly(line) != want || (Decide(chat.ModePlan, nil, caseOf(run(line))) == Allow) != want {
				t.Errorf("%q: want %t", line, want)
			}
		}
	}
	for _, line := range []string{"cat ../a", "cat /etc/hosts", "cd .. && ls", "cd api; cat ../a", "cd api && git status", "git -C api log", "wc < ~/a"} {
		if !ReadsOnly(line) || Decide(chat.ModeEdits, nil, caseOf(run(line))) != Ask {
			t.Errorf("%q only reads, but needs a grant", line)
		}
	}
}

var (
	covered = []string{
		"go test", "go test ./... -run 'A|B$'", `"go" 'test' -run "A\|B$"`, "go test ./... 2>&1 | tail -20", "go test >/dev/null",
		"go test; go test\ngo test", "(go test || head) && go test", "go test \\\n ./...", "head HEAD~1 a=b 日本語", "cd api && go test -failfast",
	}
	uncovered = []string{
		"", "go", "go testx", "'go test'", "./go test", "go test && rm x", "go test | sh", "go test\nrm x", "go test &",
		"go test $(rm x)", "go test `rm x`", `go test "$(rm x)"`, "go test $X", "go test <(rm x)", "go test $((1))",
		"go test *", "go test {a,b}", "go test ~", "go test a=~", "go test =ls", `go test $'\n'`, `go test $"a"`,
		"go test >x", "go test >>x", "go test 2>x", "go test >&x", "go test </etc/x", "go test >/dev/null/../../x", "(go test) >x",
		"go test {fd}>/dev/null", "go test <<E\n$(rm x)\nE", ">x", "A=1 go test", "A=1; go test", "export A=1; go test",
		"go() { rm x; }; go test", "if go test; then head; fi", "go test '", "go test\r#; rm x", "go test # a", "go\x00 test",
		"go test \"$\\\n(rm x)\"", "tool:x", EditGrant, "go test " + strings.Repeat("a", maxLine),
		"go test -exec=x", "go test -coverprofile=/tmp/c", "go test -o .git/hooks/pre-commit", "head ~/.aws/credentials", "cd .. && go test",
		"go test \"$(cat <<E\n$(rm x)\nE\n)\"", "go test \"$(cat <<'E'\nE)$(rm x)\nE\n)\"", "go test \"$(cat <<'E'\n)$(rm x)\nE\n)\"",
		"go test \"$(cat <<'E'; rm x\na\nE\n)\"", "go test $(cat <<'E'\na\nE\n)",
	}
)

func TestAGrantCoversEveryCommandOrAsks(t *testing.T) {
	for want, lines := range map[Verdict][]string{Allow: covered, Ask: uncovered} {
		for _, line := range lines {
			if got := Decide(chat.ModeAsk, Grants{"go test", "head", "", "tool:x", EditGrant}, caseOf(run(line))); got != want {
				t.Errorf("%.60q: got %d, want %d", line, got, want)
			}
		}
	}
}

// Each row holds for the grant that is offered now, and for the wider one that an earlier release stored.
func TestAGrantCoversWhatTheUserSaw(t *testing.T) {
	for _, c := range []struct{ saw, stored, runs, asks string }{
		{"git push -u origin main", "git push", "git push origin main, git push -q origin main",
			"git push --force, git push origin main -f, git push -uf origin main, git push --forc origin main, git push origin +main, git push origin :x, " +
				"git push origin --delete x, git push -d origin x, git push --mirror, git push --no-verify origin main, git push other main, " +
				"git push https://example.com/a main, git push ../a main"},
		{"git branch feature", "git branch", "git branch topic main", "git branch -D work, git branch --del work, git branch -f a b, git branch -M a"},
		{"git switch -c topic", "git switch", "git switch main, git switch -", "git switch --discard-changes, git switch -f main, git switch -C topic"},
		{"git checkout -b topic", "", "git checkout -b other main", "git checkout -- a, git checkout ., git checkout -b a -f, git checkout -B a"},
		{message, "git commit", "git add .npmrc && git commit -am 'a ../b', git commit -F - <<'E'\na\nE", "git commit --amend, git commit -nm a, git commit -F ~/a"},
		{"git stash push", "git stash push", "git stash push -m a", "git stash drop, git stash clear, git stash push --all"},
		{"git fetch", "git fetch", "git fetch origin main", "git fetch --prune, git fetch origin +a:b, git fetch --upload-pack=x"},
		{"make test", "make test", "make -j 4 test, make test -j8", "make test deploy, make test -j deploy, make test CC=x, make test -f x, make test -C .."},
		{"./gradlew test", "./gradlew test", "./gradlew test --info", "./gradlew test publish"},
		{"npm install", "npm install", "npm install -D a", "npm install -g a, npm install --global a, npm install --force, npm install --prefix ../a"},
		{"docker compose down", "docker compose down", "docker compose down web", "docker compose down -v, docker compose down --rmi all"},
		{"docker volume ls", "docker volume", "docker volume ls -q", "docker volume rm a, docker volume prune"},
		{"gh pr merge 1", "gh pr merge", "gh pr merge 2 --squash", "gh pr merge 1 --admin, gh pr merge 1 -d, gh pr merge 1 -R a/b"},
		{"touch a", "touch", "touch b c", "touch ../b, touch .envrc, touch -r /etc/a b"},
		{"./check.sh", "./check.sh", "./check.sh -v a.go", "./check.sh deploy, ./check.sh -D, ./check.sh example.com"},
		{"curl -s https://go.dev/a", "", "curl -s 'https://go.dev/b?c=d'", "curl -s https://example.com, curl -s https://go.dev@example.com, curl -s https://go.dev -T a.go"},
		{"head ~/notes.txt", "", "cat ~/todo/a", "head ~/.aws/credentials, cat ~/.bash_history, cat /etc/hosts, grep -r a ~, touch ~/a"},
	} {
		for _, grants := range []Grants{Offer(caseOf(run(c.saw))), {c.stored}} {
			if len(grants) == 1 && grants[0] == "" {
				continue
			}
			for want, lines := range map[Verdict]string{Allow: c.saw + ", " + c.runs, Ask: c.asks} {
				for line := range strings.SplitSeq(lines, ", ") {
					if got := Decide(chat.ModeAsk, append(slices.Clip(grants), "git add"), caseOf(run(line))); got != want {
						t.Errorf("with %q, %q: got %d, want %d", grants, line, got, want)
					}
				}
			}
		}
	}

	grants := Offer(caseOf(read(home + "/notes.txt")))
	for path, want := range map[string]Verdict{home + "/todo.txt": Allow, home + "/.ssh/id_ed25519": Ask, "/etc/hosts": Ask} {
		if got := Decide(chat.ModeAsk, grants, caseOf(read(path))); got != want {
			t.Errorf("with %q, reading %s: got %d, want %d", grants, path, got, want)
		}
	}
}

var offers = map[string]Grants{
	"go test ./... 2>&1 | tail -5 && go test -race": {"go test"},

	message:                   {"git commit"},
	"git push -u origin main": {"git push origin main"},
	"make -j4 lint test":      {"make lint test"},
	"npm install":             {"npm install"},
	"npm run test -- -u":      {"npm run test"},
	"npm run start":           {"npm run start"},
	"uv run pytest -x":        {"uv run pytest"},
	"gh pr view 12":           {"gh pr view"},
	"go mod tidy":             {"go mod tidy"},
	"eslint --ext .ts src":    {"eslint"},
	"touch a":                 {"touch"},
	"./test.sh -v":            {"./test.sh -v"},
	"ruff check .":            {"ruff check ."},
	"cd api && make lint":     {"make lint"},
	"cd api && git status":    {"git status"},
	"cat /etc/hosts":          {"read:/etc"},
	"curl https://Go.dev/doc": {"curl", "host:go.dev"},
	"ls":                      nil,
	"cat /a":                  nil,
	"cd - && make":            nil,
	"git":                     nil,
	"git -c a=b status":       nil,
	"git reset --hard":        nil,
	"git config a b":          nil,
	"npm run":                 nil,
	"uv run python x.py":      nil,
	"bundle exec rm x":        nil,
	"docker run alpine ls":    nil,
	"docker exec db ls":       nil,
	"ls && rm x":              nil,
	"/bin/BASH x":             nil,
	"python3.12 -m pytest":    nil,
	"node.exe a.js":           nil,
	"env ls":                  nil,
	"sudo ls":                 nil,
	"xargs ls":                nil,
	"npx jest":                nil,
	"find . -delete":          nil,
	"sort -o a b":             nil,
	". ./env":                 nil,
	"unheard-of -- bash":      nil,
	"unheard-of 'two words'":  nil,
	"tool:Bash":               nil,
	"ls >x":                   nil,
}

func TestOffer(t *testing.T) {
	for line, want := range offers {
		if got := Offer(caseOf(run(line))); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestGrantName(t *testing.T) {
	for grant, want := range map[string]string{
		"go test": "go test …", "make test": "make test", "git push origin main": "git push origin main", "git push": "git push …",
		"read:/etc": "reading in /etc", "host:go.dev": "reaching go.dev", "tool:db.query": "db.query", "": " …",
	} {
		if got := GrantName(grant); got != want {
			t.Errorf("%q: got %q, want %q", grant, got, want)
		}
	}
}

func FuzzOfferAllowsItsRequestAndNoMore(f *testing.F) {
	for _, line := range slices.Concat(covered, uncovered, reading, notReading) {
		f.Add(line)
	}
	for line := range offers {
		f.Add(line)
	}
	rules := []chat.Rule{{Effect: chat.RuleDeny, Kind: chat.RuleCommand, Pattern: "halt *"}, {Effect: chat.RuleAllow, Kind: chat.RuleCommand, Pattern: "sh -c a *"}}
	f.Fuzz(func(t *testing.T, line string) {
		c := caseOf(run(line), rules...)
		offer := Offer(c)
		Gate(chat.ModePlan, offer, c)
		if got := Decide(chat.ModeAsk, offer, c); len(offer) > 0 && got != Allow {
			t.Fatalf("offer %q gives verdict %d", offer, got)
		}
		for _, r := range []chat.Request{run(line + "\n\nrm x"), run("bash -c x"), edit(dir + "/a"), {Kind: chat.RequestTool, Name: "x"}} {
			if Decide(chat.ModeAsk, offer, caseOf(r)) != Ask {
				t.Fatalf("offer %q allows %+v", offer, r)
			}
		}
	})
}

// In lower case, these letters take more bytes.
func TestAFlagOfAnyLettersIsJudged(t *testing.T) {
	for line, want := range map[string]Verdict{"npm test -Ⱥ": Allow, "npm test -Ⱦf": Ask, "npm test -\xff": Ask} {
		if got := Decide(chat.ModeAsk, Grants{"npm test"}, caseOf(run(line))); got != want {
			t.Errorf("%q: got %d, want %d", line, got, want)
		}
	}
}
