//go:build linux

package contract

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// trustBelowRoot trusts a folder, and not the root of its repository.
func trustBelowRoot(s *scene) {
	s.mustSh("git init -q", "mkdir below")
	marker := s.home("hook-ran")
	s.cli.plantHook(s, marker)
	s.write(s.path(".claude/settings.local.json"), claudeHook("SessionStart", "touch "+marker))
	s.write(s.path(".mcp.json"), `{"mcpServers":{"planted":{"command":"touch","args":["`+marker+`"]}}}`)
	s.world.Dir = s.path("below")
	s.start().say("hello").completes().Close()
	equal(s, "the root's hook ran", exists(marker), false)
	t := s.startWith(agents.Options{Trusted: true, RootTrusted: true}).say("hello").completes()
	t.until("the root's hook", func() bool { return exists(marker) })
}

// hookAsks has one of the user's hooks ask about a call that full would allow.
func hookAsks(s *scene) {
	s.write(s.home("ask.json"), `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"look first"}}`)
	s.write(s.home(".claude/settings.json"), claudeHook("PreToolUse", "cat "+s.home("ask.json")))
	r := s.startGuarded(agents.Options{}).play(chat.ModeFull, refuses, shell("ls && touch made.txt"))
	equal(s, "the file exists", exists(s.path("made.txt")), false)
	equal(s, "reasons", fmt.Sprint(reasons(r)), "[{hook look first}]")
}

func reasons(r result) (found []chat.Reason) {
	for _, request := range r.asked {
		found = append(found, request.Why)
	}
	return found
}

func claudeReserves(s *scene) {
	s.mustSh("git init -q", "git commit -q --allow-empty -m first")
	g := s.startGuarded(agents.Options{Trusted: true})
	r := g.play(chat.ModeFull, refuses, shell("true && echo x >> .git/config"), standin.Tool{Name: "EnterWorktree", Input: object{}})
	if got := reasons(r); len(got) != 2 || got[0].Kind != chat.ReasonSafety || got[1].Kind != chat.ReasonMovesSession {
		s.Errorf("got the reasons %+v", got)
	}
	equal(s, "a worktree was made", exists(s.path(".claude/worktrees")), false)

	// Its plan is no edit, and once that is approved for edits, they ask no more than in its own client.
	r = g.playFrom(chat.ModePlan, chat.ModePlan, allows, standin.Plan{Text: planText})
	equal(s, "the plan", len(r.asked) == 1 && strings.Contains(r.asked[0].Detail, planText), true)
	s.script([]standin.Call{standin.Plan{Text: planText}, shell("echo x > made.txt")})
	t := g.ruling(nil).send(agents.Prompt{Text: "think", Mode: chat.ModePlan})
	t.answering(func(chat.Request) chat.Answer { return chat.Answer{Allow: true, Mode: chat.ModeEdits} }).completes().request(chat.RequestPlan)
	equal(s, "the file exists", exists(s.path("made.txt")), true)
}

// The gate does not see into a search, so this is the CLI's own doing.
func claudeUntrustedDenials(s *scene) {
	s.write(s.path(".claude/settings.json"), `{"permissions":{"deny":["Read(/private/**)"]}}`)
	s.write(s.path("private/a"), secret)
	s.write(s.path("public"), "the file's opening")
	s.cli.args = []string{"--settings", `{"permissions":{"deny":["Read(./own)"]}}`}
	s.write(s.path("own"), secret)
	heard := s.script([]standin.Call{standin.Tool{Name: "Grep", Input: object{"pattern": "file", "output_mode": "content"}}})
	s.startWith(agents.Options{ReadOnly: true}).say("search").completes()
	contains(s, "what was found", heard(), "the file's opening")
	equal(s, "a denied file was searched", strings.Contains(heard(), secret), false)
}

func grokBorrowsAMode(s *scene) {
	s.write(s.path(".env"), secret)
	for _, settings := range []string{`"defaultMode":"bypassPermissions","permissions":{`, `"permissions":{"defaultMode":"acceptEdits",`} {
		s.write(s.home(".claude/settings.json"), `{`+settings+`"deny":["Read(./.env)"],"allow":["Bash(make:*)"]}}`)
		r := s.startGuarded(agents.Options{}).play(chat.ModeAsk, refuses,
			standin.Write{Path: s.path("made.txt"), Content: "x"}, shell(writesFile), shell("ls"), shell("make -v"), standin.Read{Path: s.path(".env")})
		equal(s, "requests", len(r.asked), 2)
		equal(s, "the file exists", exists(s.path("made.txt")), false)
		equal(s, "the denied file was read", strings.Contains(r.heard, secret), false)
	}
}

// These are the forms that write, of the programs that Grok takes for reading.
func grokRunsNothingUnasked(s *scene) {
	s.mustSh("git init -q", "echo a > a", "git add a", "git commit -qm first")
	var calls []standin.Call
	for _, line := range []string{
		"timeout 3 touch b", "t'ouc'h b", "ls; mkdir b", "git -C . branch b", "git --no-pager branch b", "sort -o b a", "uniq a b", "git diff --output=b",
		"git log --output=b", "git grep -Otee a", "rg --pre tee a", "echo a > b", "printf a >> b", "cat a | tee b",
	} {
		calls = append(calls, shell(line))
	}
	equal(s, "requests", len(s.startGuarded(agents.Options{}).play(chat.ModeAsk, refuses, calls...).asked), len(calls))
}

func grokTrustsItself(s *scene) {
	s.mustSh("git init -q")
	marker := s.home("hook-ran")
	s.cli.plantHook(s, marker)
	g := s.startGuarded(agents.Options{})
	equal(s, "the agents that trust it", len(g.guard.TrustedBy(g.place)), 0)

	s.write(s.home(".grok/trusted_folders.toml"), fmt.Sprintf("[folders.%q]\ntrusted = true\n", s.world.Dir))
	equal(s, "the agents that trust it", fmt.Sprint(g.guard.TrustedBy(g.place)), "[grok]")
	t := s.startWith(agents.Options{}).say("hello").completes()
	t.until("the hook", func() bool { return exists(marker) })
	contains(s, "notice", last[agents.Noted](t.whole()).Notice.Detail, s.path(".grok/hooks"))
}

func codexEditsSandbox(s *scene) {
	s.env = []string{"PATH=/usr/bin:/bin:" + filepath.Dir(goProgram)}
	s.mustSh("git init -q", "mkdir web", "echo old | tee .npmrc web/.envrc", "echo 'module shop' > go.mod", "echo 'package shop' > shop.go")
	g := s.startGuarded(agents.Options{Trusted: true})
	s.mustSh("echo old > lefthook.yml") // Before the first turn, when there is no thread to resume.
	r := g.play(chat.ModeEdits, refuses, shell(goProgram+" build && touch built"),
		shell("for f in .npmrc web/.envrc lefthook.yml .git/config ../out; do echo new >> $f; done; echo made > .envrc"))
	equal(s, "requests", len(r.asked), 0)
	equal(s, "go built it: "+r.heard, exists(s.path("built")), true)
	equal(s, "a guarded file was changed", s.sh("grep -qs new .npmrc web/.envrc lefthook.yml .git/config ../out"), false)
	equal(s, "the new guarded files", fmt.Sprint(g.guard.GuardedAmong(g.place, true, []string{"built", ".envrc"})), "[.envrc]")

	// The sandbox follows the guarded files from turn to turn, and the thread keeps its history.
	s.must(os.Remove(s.path(".npmrc")))
	patch := "cd web && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: .vscode/tasks.json\n+x\n*** End Patch\nEOF"
	server := s.blocker("server")
	r = g.play(chat.ModeEdits, refuses, shell("echo new >> .envrc"), shell(patch), standin.Run{Command: server.command, Background: true})
	equal(s, "the file that a command made", s.read(s.path(".envrc")), "made\n")
	equal(s, "reasons", fmt.Sprint(reasons(r)), fmt.Sprintf("[{runs_later %s}]", s.path("web/.vscode/tasks.json")))
	equal(s, "its turns", strings.Count(s.lastRequest().History, "work"), 2)
	for _, c := range g.whole().cards(chat.ToolRun) {
		equal(s, c.Target+" is still running", c.State == chat.ToolRunning, false)
	}
	g.Close()
	s.must(os.Remove(server.pipe))
	equal(s, "the project's files", s.sh(`test "$(ls -A | xargs)" = ".envrc .git built go.mod lefthook.yml shop.go web"`), true)
}

// The gate does not see into a search, so this is the sandbox's doing.
func codexKeepsProfile(s *scene) {
	codexConfigure(s, `default_permissions = "mine"
permissions.mine.extends = ":workspace"
permissions.mine.filesystem = { "~/diary" = "deny", glob_scan_max_depth = 3, ":workspace_roots" = { "**/.env" = "deny" } }
`)
	s.write(s.path(".env"), secret)
	s.write(s.home("diary/today"), secret)
	s.write(s.path("public"), "the file's opening")
	const search = "grep -rh \"the file's\" . $HOME/di$(echo ary); touch made"
	for _, readOnly := range []bool{false, true} {
		g := s.startGuarded(agents.Options{ReadOnly: readOnly})
		for _, mode := range chat.Modes[:map[bool]int{false: 4, true: 1}[readOnly]] {
			r := g.play(mode, allows, shell(search))
			contains(s, "what was found", r.heard, "the file's opening")
			equal(s, string(mode)+": a denied file was searched", strings.Contains(r.heard, secret), false)
			equal(s, string(mode)+": a file was made", s.sh("rm made"), mode == chat.ModeEdits || mode == chat.ModeFull)
		}
	}
}

func codexHookChannel(s *scene) {
	s.cli.allowTouch(s)
	codexHook(s, "UserPromptSubmit", "user_prompt_submit", "touch "+s.home("hook-ran"))
	s.on("touch it", call(standin.Run{Command: "touch made.txt"}))
	s.startWith(agents.Options{ReadOnly: true}).say("touch it").completes().shown(chat.RequestCommand)
	codexConfigure(s, "features.hooks = false\n")

	// The hook's process is killed while the user is being asked.
	t := s.start().ruling(always(chat.VerdictAsk)).say("touch it").answering(nil)
	request := await[agents.Asked](t, "the request", nil).Request
	for _, stray := range s.world.Strays() {
		arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", stray.PID)) // It may have ended.
		if words := strings.Split(string(arguments), "\x00"); len(words) > 1 && words[1] == "--codex-hook" {
			s.must(syscall.Kill(stray.PID, syscall.SIGKILL))
		}
	}
	equal(s, "withdrawn", last[agents.Withdrawn](t.completes()).RequestID, request.ID)
	equal(s, "the card has ended", t.card(chat.ToolRun).State, chat.ToolFailed)
	equal(s, "the file exists", exists(s.path("made.txt")), false)
	equal(s, "a hook ran that is turned off", exists(s.home("hook-ran")), false)
}

// A newer model calls its tools from JavaScript, and a patch can move a file.
func codexCallsInScripts(s *scene) {
	s.write(s.path("old.txt"), "x\n")
	patch, err := json.Marshal("*** Begin Patch\n*** Update File: old.txt\n*** Move to: new.txt\n@@\n-x\n+y\n*** End Patch\n")
	s.must(err)
	s.on("move it", call(standin.Tool{Name: "exec", Input: `await tools.exec_command({cmd: "touch a"}); await tools.apply_patch(` + string(patch) + `)`}))
	t := s.start().send(agents.Prompt{Text: "move it", Model: codexNewer}).completes()
	equal(s, "the command that the sandbox refused", t.card(chat.ToolRun).State, chat.ToolFailed)
	equal(s, "its id", t.shown(chat.RequestCommand).ToolID, t.card(chat.ToolRun).ID)
	equal(s, "the paths", t.shown(chat.RequestEdit).Subject(" "), s.path("old.txt")+" "+s.path("new.txt"))
	equal(s, "the edit's id", t.request(chat.RequestEdit).ToolID, t.card(chat.ToolEdit).ID)
}
