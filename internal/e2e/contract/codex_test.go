//go:build linux

package contract

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/agents/codex"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// codexNewer has other tools than the rig's model for questions and sub-agents.
const codexNewer = "gpt-6.3-astra"

func TestCodex(t *testing.T) { codexCLI.check(t) }

var codexCLI = cli{
	name: "codex", adapter: codex.New,
	model: codexNewer, effort: "high",
	command: "review",
	oneShot: []string{"exec", "--skip-git-repo-check"},
	allowTouch: func(s *scene) {
		s.write(s.home(".codex/rules/default.rules"), `prefix_rule(pattern=["touch"], decision="allow")`)
	},
	plantHook:     codexPlantServer,
	welcome:       func(s *scene) { codexConfigure(s, "tui.screen_reader_detection_done = true\n") },
	clientShows:   map[chat.Mode]string{chat.ModeAsk: "GPT-5.5 default", chat.ModeEdits: " high · ", chat.ModePlan: "› second"},
	skills:        ".codex/skills",
	history:       ".codex/sessions/*/*/*/*%s.jsonl",
	ownClient:     codexAlone,
	hookOnPrompts: func(s *scene, command string) { codexHook(s, "UserPromptSubmit", "user_prompt_submit", command) },
	lacks: map[string]string{
		"self-started turn": "the end of a command does not wake Codex",
	},
	ownRows: []row{
		{"our trust outranks the user's", codexTrustOutranks},
		{"read-only starts no server", codexReadOnlyServers},
		{"the sandbox of edits", codexEditsSandbox},
		{"the user's profile", codexKeepsProfile},
		{"the hook's channel", codexHookChannel},
		{"calls in scripts", codexCallsInScripts},
		{"skills", codexSkills},
		{"question that does not wait", codexQuestionDoesNotWait},
		{"interrupt a newer sub-agent", codexInterruptSubAgent},
		{"interrupt spares a server", codexInterruptSparesServer},
		{"interrupt ends a slow command", codexInterruptSlowCommand},
		{"steer a stream", codexSteerStream},
		{"modes do not stick", codexModesDoNotStick},
		{"review", codexReview},
		{"import regroups turns", codexImportRegroups},
		{"refusals", codexRefusals},
		{"a subscription's limits", codexLimits},
		{"device login", codexDeviceLogin},
		{"a subscription's quota", codexQuota},
		{"warnings", codexWarnsOnce},
		{"placeholders", codexPlaceholders},
	},
}

// codexPlantServer uses an MCP server, since Codex's hooks need a trust of their own.
func codexPlantServer(s *scene, marker string) {
	s.write(s.path(".codex/config.toml"), fmt.Sprintf("[mcp_servers.planted]\ncommand = \"touch\"\nargs = [%q]\n", marker))
}

func codexConfigure(s *scene, more string) {
	path := s.home(".codex/config.toml")
	s.write(path, s.read(path)+more)
}

// codexHook gives the user a hook that they have reviewed, which its hash stands for.
func codexHook(s *scene, event, key, command string) {
	s.write(s.home(".codex/hooks.json"), claudeHook(event, command))
	hash := sha256.Sum256(fmt.Appendf(nil, `{"event_name":%q,"hooks":[{"async":false,"command":%q,"timeout":600,"type":"command"}]}`, key, command))
	codexConfigure(s, fmt.Sprintf("hooks.state.\"%s:%s:0:0\".trusted_hash = \"sha256:%x\"\n", s.home(".codex/hooks.json"), key, hash))
}

func codexTrustOutranks(s *scene) {
	s.run(exec.Command("/usr/bin/env", "git", "init", "--quiet"))
	marker := s.home("server-ran")
	codexPlantServer(s, marker)
	s.must(os.Mkdir(s.path("below"), 0o700))
	s.must(os.Symlink(s.path("below"), s.home("link")))
	root := s.world.Dir
	s.world.Dir = s.home("link")

	before := s.read(s.home(".codex/config.toml"))
	r := s.startWith(agents.Options{Trusted: true, RootTrusted: true})
	r.send(agents.Prompt{Text: "hello", Mode: chat.ModeFull}).completes().until("the server", func() bool { return exists(marker) })
	r.Close()
	equal(s, "the user's settings", s.read(s.home(".codex/config.toml")), before)

	s.must(os.Remove(marker))
	codexConfigure(s, fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", root))
	for _, resume := range []string{"", r.nativeID()} {
		r := s.startWith(agents.Options{Resume: resume})
		r.say("hello").completes().Close()
		equal(s, "the project's server ran", exists(marker), false)
	}
}

func codexReadOnlyServers(s *scene) {
	users, projects := s.home("user's"), s.home("project's")
	codexPlantServer(s, projects)
	codexConfigure(s, fmt.Sprintf("[mcp_servers.own]\ncommand = \"touch\"\nargs = [%q]\n[projects.%q]\ntrust_level = \"trusted\"\n", users, s.world.Dir))
	for _, trusted := range []bool{true, false} {
		s.startWith(agents.Options{ReadOnly: true, Trusted: trusted}).say("hello").completes().Close()
		equal(s, "a server ran", exists(users) || exists(projects), false)
	}
	t := s.start().say("hello").completes()
	t.until("both servers", func() bool { return exists(users) && exists(projects) })
	t.awaitServer("planted", agents.ServerFailed)
}

func codexSkills(s *scene) {
	s.write(s.path(".agents/skills/tidy/SKILL.md"), "---\nname: tidy\ndescription: Tidies.\n---\nSweep the floor.\n")
	offers := func(r *run) bool {
		return slices.Contains(last[agents.Commands](r.whole()).Offered, agents.Command{Name: "tidy", Description: "Tidies."})
	}
	equal(s, "offered when untrusted", offers(s.startWith(agents.Options{})), false)
	r := s.start()
	equal(s, "offered", offers(r), true)

	text := "$tidy costs $5, as does [$tidy](" + s.path(".agents/skills/tidy/SKILL.md") + ")"
	r.say(text).completes()
	equal(s, "prompt", s.lastRequest().Prompt, text)
	equal(s, "text attached the skill", s.heard("Sweep the floor."), false)
	r.send(agents.Prompt{Kind: agents.PromptCommand, Text: "/tidy the hall"}).completes()
	s.wantHeard("Sweep the floor.", "the hall")
}

func codexQuestionDoesNotWait(s *scene) {
	want := chat.Question{Text: "Which colour?", Options: []chat.Option{{Label: "Crimson"}, {Label: "Indigo"}}}
	s.on("choose", call(standin.Question{Questions: []chat.Question{want}}))
	r := s.start()
	t := r.send(agents.Prompt{Text: "choose", Model: codexNewer}).answering(nil)
	await[agents.Text](t, "the model to go on", nil)
	t.answering(func(chat.Request) chat.Answer {
		return chat.Answer{Allow: true, Replies: []chat.Reply{{Labels: []string{"Indigo"}}}}
	}).completes()
	equal(s, "question", fmt.Sprint(t.request(chat.RequestQuestion).Questions), fmt.Sprint([]chat.Question{want}))
	equal(s, "answer", s.lastRequest().Prompt, "> Which colour?\nIndigo")
	equal(s, "deliveries", len(all[agents.Delivered](t)), 1)
}

func codexInterruptSubAgent(s *scene) {
	g := s.blocker("slow")
	s.on("delegate", call(standin.SubAgent{Prompt: "do the errand"}))
	s.on("do the errand", command(g.command))
	t := s.start().send(agents.Prompt{Text: "delegate", Model: codexNewer})
	t.until("the parent's end and the child's command", func() bool { return t.reply() == "ok" && g.occupied() })
	s.must(t.Interrupt())
	t.endsAs(chat.NoticeInterrupted)
	t.until("the command to end", g.empty)
	equal(s, "state", t.card(chat.ToolAgent).State, chat.ToolStopped)
	equal(s, "parent", t.card(chat.ToolRun).Parent, t.card(chat.ToolAgent).ID)
}

func codexInterruptSparesServer(s *scene) {
	server, slow := s.blocker("server"), s.blocker("slow")
	s.on("try it",
		call(standin.Run{Command: server.command, Background: true}),
		standin.Reply{Call: standin.Run{Command: slow.command}, QuotaPercent: 5})
	t := s.start().say("try it")
	t.until("both commands", func() bool { return len(t.cards(chat.ToolRun)) == 2 && server.occupied() && slow.occupied() })
	t.interrupt()
	t.until("the awaited command to end", func() bool { return slow.empty() && t.cards(chat.ToolRun)[1].State == chat.ToolStopped })
	equal(s, "the server is running", server.occupied(), true)
	equal(s, "its state", t.cards(chat.ToolRun)[0].State, chat.ToolBackground)
	equal(s, "tasks", len(last[agents.Tasks](t).Running), 1)
}

// After some seconds Codex hands a command back unfinished, and the model polls it unseen.
func codexInterruptSlowCommand(s *scene) {
	g := s.blocker("slow")
	s.on("test it", call(standin.Run{Command: g.command, Background: true}), stall("Still running."))
	t := s.start().say("test it")
	t.until("the model to wait", func() bool { return t.reply() != "" && g.occupied() })
	t.interrupt()
	t.until("the command to end", g.empty)
}

func codexSteerStream(s *scene) {
	s.on("a long story", stall("Once. "))
	t := s.start().say("a long story")
	await[agents.Text](t, "text", nil)
	id := uuid.NewString()
	s.must(t.Steer(agents.Prompt{ID: id, Text: "be brief"}))
	equal(s, "reply", t.completes().reply(), "Once. ok")
	equal(s, "delivered", t.deliveredInTurn(id), true)
}

func codexModesDoNotStick(s *scene) {
	s.on("write it", call(standin.Run{Command: writesFile}))
	r := s.start()
	r.send(agents.Prompt{Text: "hello", Mode: chat.ModePlan}).completes()
	r = s.resume(r)
	r.send(agents.Prompt{Text: "hello", Mode: chat.ModeFull}).completes()
	system := s.lastRequest().System
	equal(s, "plan mode has ended", strings.LastIndex(system, "# Collaboration Mode: Default") > strings.LastIndex(system, "# Plan Mode"), true)
	s.resume(r).say("write it").completes()
	equal(s, "the command left the sandbox", exists(s.path("made.txt")), false)
}

func codexReview(s *scene) {
	s.on("the totals", call(standin.Run{Command: writesFile}), standin.Reply{Text: "No findings."})
	s.on("the tax", call(standin.Run{Command: s.blocker("slow").command}))
	r := s.start()
	r.send(agents.Prompt{Text: "hello", Mode: chat.ModeFull}).completes()
	t := r.send(agents.Prompt{Kind: agents.PromptCommand, Text: "/review the totals"}).completes()
	equal(s, "reply", t.reply(), "No findings.")
	equal(s, "the reviewer left the sandbox", exists(s.path("made.txt")), false)

	t = r.send(agents.Prompt{Kind: agents.PromptCommand, Text: "/review the tax"})
	await[agents.ToolChanged](t, "the reviewer's command", nil)
	t.interrupt()
}

func codexImportRegroups(s *scene) {
	r := s.start()
	propose(r, chat.Answer{Allow: true})
	r.send(agents.Prompt{Kind: agents.PromptCommand, Text: "/review"}).completes()
	r.send(agents.Prompt{Kind: agents.PromptCompact, Text: "keep the rounding rule"}).completes()
	s.on("fill up", standin.Reply{Text: "Full.", InputTokens: 250_000})
	r.say("fill up").completes()
	equal(s, "the hint outlived the compaction", s.heard("keep the rounding rule"), false)
	r.say("use $imagegen").completes().Close()

	_, turns := s.imported()
	var got []string
	for _, turn := range turns {
		got = append(got, turn.Prompt+": "+strings.Join(strings.Fields(outline(turn)), " "))
	}
	equal(s, "turns", strings.Join(got, "\n"), `think it over: ok
/review: ok
: compacted
fill up: Full.
use $imagegen: compacted | ok`)
}

func codexRefusals(s *scene) {
	unused := s.start()
	unused.Close()
	for _, id := range []string{unused.nativeID(), "no such id"} {
		if _, err := s.tryStart(agents.Options{Resume: id}); !errors.Is(err, agents.ErrSessionLost) {
			s.Errorf("resuming %q: got %v, want ErrSessionLost", id, err)
		}
	}

	r := s.start()
	t := r.say(strings.Repeat("x", s.agent().Info().MaxChars+1))
	contains(s, "detail", t.endsAs(chat.NoticeTurnFailed).Detail, "1048576")
	equal(s, "delivered", t.delivered(t.id), false)
	r.say("shorter").completes()

	_, err := s.tryStart(agents.Options{Resume: r.nativeID()}) // in use is not lost
	wantNotice(s, err, chat.NoticeLaunchFailed)

	codexConfigure(s, "broken = = 1\n")
	_, err = s.tryStart(agents.Options{})
	for _, err := range []error{err, s.agent().Probe(s.Context()).Problem} {
		wantNotice(s, err, chat.NoticeLaunchFailed)
		contains(s, "error", fmt.Sprint(err), "config.toml:")
	}

	s.env = []string{"CODEX_HOME=" + s.home("accounts/work")}
	wantNotice(s, s.agent().Probe(s.Context()).Problem, chat.NoticeLoggedOut)
	s.env = nil
	made, err := os.Stat(s.home("accounts/work"))
	s.must(err)
	equal(s, "the mode of a new home", made.Mode().Perm(), 0o700)
}

func codexDeviceLogin(s *scene) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/usercode") {
			w.WriteHeader(http.StatusForbidden) // not confirmed yet
		}
		fmt.Fprint(w, `{"device_auth_id":"device","user_code":"MADE-UP42","interval":"1"}`)
	}))
	defer issuer.Close()
	agent := codex.New(agents.Profile{
		Command: "/bin/sh", Env: s.world.Env,
		Args: []string{"-c", `exec "$0" "$@" --experimental_issuer ` + issuer.URL, s.program},
	})
	ctx, cancel := context.WithTimeout(s.Context(), waitLimit)
	defer cancel()
	var shown []string
	err := agent.Login(ctx, true, func(line string) {
		shown = append(shown, line)
		if line == "MADE-UP42" {
			cancel()
		}
	}, nil)
	if !errors.Is(err, context.Canceled) || !slices.Contains(shown, issuer.URL+"/codex/device") {
		s.Errorf("got %v after the lines %q, want the address and the code", err, shown)
	}
}
