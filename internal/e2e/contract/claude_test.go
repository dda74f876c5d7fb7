//go:build linux

package contract

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/agents/claude"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

func TestClaude(t *testing.T) { claudeCLI.check(t) }

var claudeCLI = cli{
	name:    "claude",
	adapter: claude.New,
	model:   "opus",
	effort:  "low",
	command: "usage",
	oneShot: []string{"-p"},
	allowTouch: func(s *scene) {
		s.write(s.home(".claude/settings.json"), `{"permissions":{"allow":["Bash(touch *)"]}}`)
	},
	plantHook: func(s *scene, marker string) {
		s.write(s.path(".claude/settings.json"), claudeHook("SessionStart", "touch "+marker))
	},
	welcome: func(s *scene) {
		s.must(s.world.SkipOnboarding())
	},
	clientShows:   map[chat.Mode]string{chat.ModeAsk: "? for shortcuts", chat.ModeEdits: "accept edits on", chat.ModePlan: "plan mode on"},
	skills:        ".claude/skills",
	history:       ".claude/projects/*/%s.jsonl",
	ownClient:     claudeAlone,
	hookOnPrompts: claudeHookOnPrompts,
	ownRows: []row{
		{"rejected API key", claudeRejectedKey},
		{"a subscription's limits", claudeLimits},
		{"a refusal's fallback", claudeRefusal},
		{"retries run out", claudeRetriesRunOut},
		{"background sub-agent", claudeBackgroundAgent},
		{"interrupt a sub-agent", claudeInterruptAgent},
		{"to-dos after a resume", claudeResumedTodos},
		{"overwrite", claudeOverwrite},
		{"late steer", claudeLateSteer},
		{"folder after cd", claudeFolderAfterCd},
		{"plan mode asks", claudePlanAsks},
		{"stopped prompt", claudeStoppedPrompt},
		{"a hook asks", hookAsks},
		{"questions for a person", claudeReserves},
		{"an untrusted project's denials", claudeUntrustedDenials},
		{"monitor", claudeMonitor},
		{"scheduled job", claudeScheduledJob},
		{"without hooks", claudeWithoutHooks},
		{"nothing to compact", claudeNothingToCompact},
		{"output before a compaction", claudeOutputBeforeCompaction},
		{"inherited settings", claudeInheritedSettings},
		{"read-only runs no hook", claudeReadOnlyHooks},
		{"failed background command", claudeFailedBackground},
		{"import a rewind", claudeImportRewind},
		{"two terminals", claudeTwoTerminals},
		{"import from awkward folders", claudeImportFolders},
		{"login", claudeLogin},
	},
}

func claudeHook(event, command string) string {
	return `{"hooks":{"` + event + `":[{"hooks":[{"type":"command","command":"` + command + `"}]}]}}`
}

// With a key the CLI would retry for three minutes, far beyond waitLimit.
func claudeRejectedKey(s *scene) {
	s.must(s.world.LogOut("claude"))
	s.env = []string{"ANTHROPIC_API_KEY=sk-ant-made-up"}
	unauthorized(s)
}

func claudeRetriesRunOut(s *scene) {
	s.env = []string{"CLAUDE_CODE_MAX_RETRIES=0"}
	s.on("hello", standin.Reply{Fail: standin.ServerError})
	r := s.start()
	r.say("hello").endsAs(chat.NoticeServerError)
	s.model.Close()
	r.say("again").endsAs(chat.NoticeOffline)
}

// claudeDelegates returns once the main agent has had its result, and its sub-agent is held by the blocker.
func claudeDelegates(s *scene, g *blocker) *turn {
	s.on("delegate", call(standin.SubAgent{Prompt: "do the errand", Background: true}))
	s.on("do the errand", command(g.command), command(writesFile))
	t := s.start().say("delegate")
	t.until("the sub-agent's command", g.occupied)
	await(t, "the main agent's result", func(e agents.Used) bool { return e.Usage.Output > 0 })
	equal(s, "state", t.card(chat.ToolAgent).State, chat.ToolBackground)
	return t
}

func claudeBackgroundAgent(s *scene) {
	g := s.blocker("slow")
	t := claudeDelegates(s, g)
	g.release()
	t.completes().request(chat.RequestCommand)
	equal(s, "state", t.card(chat.ToolAgent).State, chat.ToolDone)
	equal(s, "turns that the CLI began", len(all[agents.TurnStarted](t)), 0)
	equal(s, "the file exists", exists(s.path("made.txt")), true)
	contains(s, "the last model call", s.lastRequest().System+s.lastRequest().Prompt, "<task-notification>")
}

func claudeInterruptAgent(s *scene) {
	g := s.blocker("slow")
	t := claudeDelegates(s, g)
	t.interrupt()
	t.until("the command to end", g.empty)
	equal(s, "state", t.card(chat.ToolAgent).State, chat.ToolStopped)
}

// With no tool call left to take it in, the CLI gives a steer a turn of its own.
func claudeLateSteer(s *scene) {
	hold := make(chan struct{})
	s.on("talk", standin.Reply{Text: "First.", Hold: hold})
	s.on("one more thing", standin.Reply{Text: "Second."})
	t := s.start().say("talk")
	await[agents.Text](t, "text", nil)
	id := uuid.NewString()
	s.must(t.Steer(agents.Prompt{ID: id, Text: "one more thing"}))
	close(hold)
	equal(s, "reply", t.completes().reply(), "First.Second.")
	equal(s, "delivered", t.deliveredInTurn(id), true)

	s.must(t.Steer(agents.Prompt{ID: uuid.NewString(), Text: "far too late"}))
	t.say("next").completes()
	equal(s, "the model saw a steer after its turn", s.heard("far too late"), false)
}

// The CLI reports only what changes in its list.
func claudeResumedTodos(s *scene) {
	list := func(first chat.TodoState) []chat.Todo {
		return []chat.Todo{{Text: "Fix", State: first}, {Text: "Test", State: chat.TodoPending}}
	}
	s.on("begin", call(standin.Todos{Items: list(chat.TodoActive)}))
	s.on("go on", call(standin.Todos{Items: list(chat.TodoDone)[:1]}))
	t := s.start().say("begin").completes()
	if got := last[agents.Todos](s.resume(t.run).say("go on").completes()).Items; !slices.Equal(got, list(chat.TodoDone)) {
		s.Errorf("got %+v, want both items", got)
	}
}

// The request has the new text alone.
func claudeOverwrite(s *scene) {
	s.write(s.path("old.txt"), "one\ntwo\n")
	s.on("rewrite", call(standin.Read{Path: s.path("old.txt")}), call(standin.Write{Path: s.path("old.txt"), Content: "one\n2\n"}))
	t := s.start().say("rewrite").completes()
	const want = "@@ -1,2 +1,2 @@\n one\n-two\n+2\n"
	equal(s, "the request's diff", t.request(chat.RequestEdit).Changes[0].Diff, want)
	equal(s, "the card's diff", t.card(chat.ToolEdit).Changes[0].Diff, want)
}

func claudeFolderAfterCd(s *scene) {
	s.must(os.Mkdir(s.path("sub"), 0o700))
	s.on("go down", command("cd sub"), command(writesFile))
	equal(s, "folder", s.start().say("go down").completes().request(chat.RequestCommand).Dir, s.path("sub"))
	equal(s, "the file exists", exists(s.path("sub/made.txt")), true)
}

func claudePlanAsks(s *scene) {
	s.on("run it", command("sh -c 'touch made.txt'"))
	t := s.start().send(agents.Prompt{Text: "run it", Mode: chat.ModePlan, Effort: "low"})
	t.answering(deny).completes().request(chat.RequestCommand)
}

func claudeHookOnPrompts(s *scene, command string) {
	s.write(s.home(".claude/settings.json"), claudeHook("UserPromptSubmit", command))
}

func claudeStoppedPrompt(s *scene) {
	s.write(s.home("stop.json"), `{"continue":false,"stopReason":"not today"}`)
	claudeHookOnPrompts(s, "cat "+s.home("stop.json"))
	t := s.start().say("hello")
	contains(s, "reason", t.endsAs(chat.NoticeBlocked).Detail, "not today")
	equal(s, "delivered", t.delivered(t.id), false)
}

func claudeMonitor(s *scene) { monitor(s, "Monitor") }

func claudeScheduledJob(s *scene) {
	t := scheduledJob(s, standin.Tool{Name: "CronCreate", Input: map[string]any{"cron": "7 3 1 1 *", "prompt": "check the build"}})
	t.say("next").completes()
	s.wantHeard("Delete them with CronDelete")
	equal(s, "tasks", len(last[agents.Tasks](t).Running), 0)
}

func claudeWithoutHooks(s *scene) {
	s.must(s.world.LogOut("claude"))
	s.env = []string{"ANTHROPIC_API_KEY=sk-ant-made-up", "CLAUDE_CODE_SIMPLE=1"}
	s.write(s.home(".claude/settings.json"), `{"disableAllHooks":true}`)
	s.on("look", call(standin.Tool{Name: "Bash", Input: map[string]any{"command": "ls"}}))
	s.start().say("look").completes().shown(chat.RequestCommand)

	s.cli.args = []string{"--bare"}
	contains(s, "notice", last[agents.Noted](s.start().say("look").completes()).Notice.Detail, "without tasuki's hook")
}

func claudeNothingToCompact(s *scene) {
	t := s.start().send(agents.Prompt{Kind: agents.PromptCompact})
	contains(s, "reason", t.endsAs(chat.NoticeTurnFailed).Detail, "No messages")
	equal(s, "reply", t.reply(), "")
}

// A compaction sends the last command's output again.
func claudeOutputBeforeCompaction(s *scene) {
	r := s.start()
	r.say("first").completes()
	r.send(agents.Prompt{Kind: agents.PromptCommand, Text: "/usage"}).completes()
	equal(s, "reply", r.send(agents.Prompt{Kind: agents.PromptCompact, Text: "be brief"}).completes().reply(), "")
}

func claudeInheritedSettings(s *scene) {
	s.env = []string{"CLAUDE_CODE_EFFORT_LEVEL=high", "CLAUDE_CODE_SKIP_PROMPT_HISTORY=1"}
	s.write(s.path(".claude/settings.json"), `{"permissions":{"defaultMode":"acceptEdits"}}`)
	s.on("write it", call(standin.Write{Path: s.path("made.txt"), Content: "x\n"}))
	r := s.start()
	r.say("write it").completes().request(chat.RequestEdit)
	equal(s, "the user's effort", s.lastRequest().Effort, "high")
	r = s.resume(r)
	r.send(agents.Prompt{Text: "again", Effort: "low"}).completes()
	equal(s, "the chosen effort", s.lastRequest().Effort, "low")
	r.say("once more").completes()
	equal(s, "the user's effort again", s.lastRequest().Effort, "high")
}

func claudeReadOnlyHooks(s *scene) {
	s.write(s.home(".claude/settings.json"), claudeHook("SessionStart", "touch started.txt"))
	s.write(s.path(".claude/settings.json"), claudeHook("Stop", "touch stopped.txt"))
	s.startWith(agents.Options{Trusted: true, ReadOnly: true}).say("hello").completes()
	equal(s, "a hook ran", exists(s.path("started.txt")) || exists(s.path("stopped.txt")), false)
}

func claudeFailedBackground(s *scene) {
	s.on("build", call(standin.Run{Command: "sh -c 'echo it broke; exit 3'", Background: true}))
	t := s.start().say("build").completes()
	t.until("the card's last state", func() bool { return t.card(chat.ToolRun).State == chat.ToolFailed })
	c := t.card(chat.ToolRun)
	contains(s, "output", c.output, "it broke\n")
	equal(s, "the exit status is 3", c.Exit != nil && *c.Exit == 3, true)
}

func claudeImportRewind(s *scene) {
	g := s.blocker("slow")
	t, steer := steered(s, g)
	g.release()
	t.completes()
	wrong := t.say("a wrong turn").completes()
	t.Close()
	files, _ := filepath.Glob(s.home(".claude/projects/*/" + t.nativeID() + ".jsonl"))
	row := regexp.MustCompile(`"parentUuid":"([^"]+)".*"uuid":"` + wrong.id).FindStringSubmatch(s.read(files[0]))
	s.run(exec.Command(s.program, "-p", "--resume="+t.nativeID(), "--resume-session-at="+row[1], "the right turn"))

	session, turns := s.imported()
	var prompts []string
	for _, turn := range turns {
		prompts = append(prompts, fmt.Sprint(turn.Prompt, " ", turn.Kind))
	}
	equal(s, "prompts", strings.Join(prompts, " | "),
		fmt.Sprint("run it 0 | and mind the tax ", agents.NativeSteer, " | a wrong turn ", agents.NativeRewound, " | the right turn 0"))
	equal(s, "what it lacks", t.lacks(), "the prompt "+wrong.id)
	s.damaged = true
	equal(s, "the steer's id", turns[1].ID, steer)
	equal(s, "title", session.Title, "run it")
}

// The CLI resumes the branch of the process that was the last to write, as each does when it ends.
func claudeTwoTerminals(s *scene) {
	s.damaged = true
	a := s.start()
	a.say("A1").completes()
	b := s.startWith(agents.Options{Trusted: true, Resume: a.nativeID()})
	a.say("A2").completes()
	b.say("B1").completes()
	a.say("A3").completes()
	check := func() {
		s.Helper()
		_, turns := s.imported()
		s.startWith(agents.Options{ReadOnly: true, Resume: a.nativeID()}).say("probe").completes().Close()
		equal(s, "turns", len(turns), 4)
		for _, turn := range turns {
			resumed := slices.Contains(strings.Fields(s.lastRequest().History), turn.Prompt)
			equal(s, "the kind of "+turn.Prompt, turn.Kind, map[bool]agents.NativeKind{true: agents.NativeMessage, false: agents.NativeSideTurn}[resumed])
		}
	}
	check()
	a.Close()
	b.Close()
	check()
}

// The CLI files the first two under one name, cuts the third's, and knows the fourth by its target.
func claudeImportFolders(s *scene) {
	dirs := []string{s.path("請求🙂"), s.path("見積🙂"), s.path(strings.Repeat("long", 55)), s.path("link")}
	s.must(errors.Join(os.Mkdir(s.path("target"), 0o700), os.Symlink("target", dirs[3])))
	for _, dir := range dirs {
		s.must(os.MkdirAll(dir, 0o700))
		s.world.Dir = dir
		r := s.start()
		r.say("hello").completes()
		r.Close()
		session, turns := s.imported()
		equal(s, "native id", session.ID, r.nativeID())
		equal(s, "turns", len(turns), 1)
	}
}

// No account is at hand, so the sign-in is taken as far as refusing a code.
func claudeLogin(s *scene) {
	ctx, cancel := context.WithTimeout(s.Context(), waitLimit)
	defer cancel()
	input := make(chan string, 1)
	var shown string
	err := s.agent().Login(ctx, true, func(line string) {
		shown += line + "\n"
		if strings.HasPrefix(line, "Paste code") {
			input <- "half a code"
		} else if strings.Contains(line, "full code") {
			cancel()
		}
	}, input)
	equal(s, "cancelled", errors.Is(err, context.Canceled), true)
	contains(s, "what was shown", shown, "\nhttps://")
}
