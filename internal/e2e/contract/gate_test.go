//go:build linux

package contract

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp/grok"
	"tasuki/internal/agents/claude"
	"tasuki/internal/agents/codex"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

func always(verdict chat.Verdict) func(chat.Request) (chat.Ruling, bool) {
	return func(call chat.Request) (chat.Ruling, bool) {
		if call.ToolKind == chat.ToolRead { // Claude Code reads a file before it edits it
			return chat.Ruling{Verdict: chat.VerdictPass}, true
		}
		return chat.Ruling{Verdict: verdict, Reason: "the house rules forbid it"}, true
	}
}

func never(chat.Request) (chat.Ruling, bool) { return chat.Ruling{}, false }

// shown returns the turn's only call of a kind.
func (t *turn) shown(kind chat.RequestKind) chat.Request {
	t.s.Helper()
	calls := slices.DeleteFunc(all[agents.Calling](t), func(e agents.Calling) bool { return e.Call.Kind != kind })
	if len(calls) != 1 {
		t.s.Fatalf("got the calls %+v, want one of kind %s", calls, kind)
	}
	return calls[0].Call
}

// Each verdict holds for a call that a saved rule allows, and for one that the CLI asks about itself.
func verdicts(s *scene) {
	s.cli.allowTouch(s)
	made := s.path("made.txt")
	s.on("touch it", call(standin.Run{Command: "touch made.txt"}))
	s.on("run it", command(writesFile))
	s.on("write it", call(standin.Write{Path: made, Content: strings.Repeat("a long line\n", 20_000)}))
	r := s.start()
	for _, c := range []struct {
		prompt string
		kind   chat.RequestKind
		card   chat.ToolKind
	}{{"touch it", chat.RequestCommand, chat.ToolRun}, {"run it", chat.RequestCommand, chat.ToolRun}, {"write it", chat.RequestEdit, chat.ToolEdit}} {
		check := func(t *turn, state chat.ToolState, requests int) {
			s.Helper()
			shown, card := t.completes().shown(c.kind), t.card(c.card)
			equal(s, c.prompt+": state", card.State, state)
			equal(s, c.prompt+": the file exists", exists(made), state == chat.ToolDone)
			equal(s, c.prompt+": the call's id", shown.ToolID, card.ID)
			equal(s, c.prompt+": subject", shown.Subject(""), card.Target)
			equal(s, c.prompt+": requests", len(all[agents.Asked](t)), requests)
			equal(s, c.prompt+": the request's id", requests == 0 || last[agents.Asked](t).Request.ToolID == card.ID, true)
			s.must(os.RemoveAll(made))
		}
		check(r.ruling(always(chat.VerdictDeny)).say(c.prompt), chat.ToolDenied, 0)
		s.wantHeard("the house rules forbid it")
		r.ruling(always(chat.VerdictAsk))
		check(r.say(c.prompt).answering(func(chat.Request) chat.Answer { return chat.Answer{Message: "not " + c.prompt} }), chat.ToolDenied, 1)
		s.wantHeard("not " + c.prompt)
		check(r.say(c.prompt), chat.ToolDone, 1)
		if c.prompt == "run it" {
			check(r.ruling(nil).say(c.prompt), chat.ToolDone, 1)
		}
	}

	s.on("delegate", call(standin.SubAgent{Prompt: "do the errand"}))
	s.on("do the errand", call(standin.Run{Command: "touch made.txt"}))
	r.ruling(func(call chat.Request) (chat.Ruling, bool) {
		return chat.Ruling{Verdict: map[bool]chat.Verdict{true: chat.VerdictDeny, false: chat.VerdictPass}[call.Kind == chat.RequestCommand]}, true
	})
	t := r.say("delegate").completes()
	equal(s, "a sub-agent's command", t.card(chat.ToolRun).State, chat.ToolDenied)
	equal(s, "its parent", t.card(chat.ToolRun).Parent, t.card(chat.ToolAgent).ID)
	equal(s, "its id", t.shown(chat.RequestCommand).ToolID, t.card(chat.ToolRun).ID)
	equal(s, "the file exists", exists(made), false)
	equal(s, "notices", len(all[agents.Noted](r.whole())), 0)
}

func gateUnanswered(s *scene) {
	s.cli.allowTouch(s)
	s.on("touch it", call(standin.Run{Command: "touch made.txt"}))
	r := s.startWith(agents.Options{Trusted: true, MaxHold: 300 * time.Millisecond})
	r.ruling(never).say("touch it").endsAs(chat.NoticeInterrupted)
	t := r.ruling(always(chat.VerdictAsk)).say("touch it").answering(nil)
	t.endsAs(chat.NoticeInterrupted)
	s.must(r.Rule(t.shown(chat.RequestCommand).ToolID, chat.Ruling{Verdict: chat.VerdictPass}))
	s.must(r.Answer(last[agents.Asked](t).Request.ID, chat.Answer{Allow: true}))
	equal(s, "the next reply", r.say("carry on").completes().reply(), "ok")

	r = s.resume(r).ruling(always(chat.VerdictAsk))
	t = r.say("touch it").answering(nil)
	await[agents.Asked](t, "the request", nil)
	t.interrupt()
	await[agents.Asked](r.say("touch it").answering(nil), "the request", nil)
	r.Close()
	equal(s, "the file exists", exists(s.path("made.txt")), false)
}

// hostVariable makes the test program stand in for a tasuki that is about to be killed.
const hostVariable = "CONTRACT_HOST"

type host struct {
	Profile agents.Profile
	Dir     string
}

// runIfHost says when a call is at the gate, and leaves it there.
func runIfHost() {
	var h host
	if json.Unmarshal([]byte(os.Getenv(hostVariable)), &h) != nil {
		return
	}
	adapter := map[string]func(agents.Profile) agents.Agent{"claude": claude.New, "codex": codex.New, "grok": grok.New}[h.Profile.Name]
	r, err := adapter(h.Profile).Start(context.Background(), agents.Options{Dir: h.Dir, Trusted: true}, func(event agents.Event) {
		if _, held := event.(agents.Calling); held {
			fmt.Println("held")
		}
	})
	if err == nil {
		err = r.Send(agents.Prompt{ID: uuid.NewString(), Text: "touch it", Mode: chat.ModeAsk})
	}
	if err == nil {
		time.Sleep(waitLimit)
	}
	fmt.Println(err)
	os.Exit(1)
}

func gateCrashes(s *scene) {
	s.cli.allowTouch(s)
	s.on("touch it", call(standin.Run{Command: "touch made.txt"}))
	program, err := os.Executable()
	s.must(err)
	settings, err := json.Marshal(host{s.profile(), s.world.Dir})
	s.must(err)
	cmd := exec.Command(program)
	cmd.Env = append(slices.Clip(s.world.Env), hostVariable+"="+string(settings))
	output, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	said, _ := bufio.NewReader(output).ReadString('\n')
	s.must(cmd.Process.Kill())
	_ = cmd.Wait() // It was killed.
	equal(s, "what the host said", said, "held\n")
	s.until("the CLI to end", func() bool { return len(s.world.Strays()) == 0 })
	equal(s, "the file exists", exists(s.path("made.txt")), false)
}

func blockedPrompt(s *scene) {
	s.cli.hookOnPrompts(s, "grep -q forbidden || exit 0; echo not today >&2; exit 2")
	r := s.start()
	t := r.say("the forbidden handoff")
	equal(s, "why", t.endsAs(chat.NoticeBlocked), chat.Notice{Kind: chat.NoticeBlocked, Detail: "not today"})
	equal(s, "delivered", t.delivered(t.id), false)

	// A steer stays undelivered, and is blocked as a prompt when it is sent again.
	g := s.blocker("slow")
	s.on("run it", command(g.command))
	t = r.say("run it")
	t.until("the command to run", g.occupied)
	steer := uuid.NewString()
	s.must(t.Steer(agents.Prompt{ID: steer, Text: "a forbidden steer", Mode: chat.ModeAsk}))
	g.release()
	equal(s, "the steer was delivered", t.completes().delivered(steer), false)

	hold := make(chan struct{})
	s.on("talk", standin.Reply{Text: "Well.", Hold: hold})
	t = r.say("talk")
	await[agents.Text](t, "text", nil)
	late := uuid.NewString()
	s.must(t.Steer(agents.Prompt{ID: late, Text: "a forbidden afterthought", Mode: chat.ModeAsk}))
	close(hold)
	equal(s, "the late steer was delivered", t.completes().delivered(late), false)

	r.say("carry on").completes()
	equal(s, "the model saw a blocked message", s.heard("a forbidden") || s.heard("the forbidden"), false)
	for _, noted := range all[agents.Noted](r.whole()) {
		equal(s, "a notice quotes the message", strings.Contains(noted.Notice.Detail, "forbidden"), false)
	}
}
