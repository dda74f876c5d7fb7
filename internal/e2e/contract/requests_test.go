//go:build linux

package contract

import (
	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

const writesFile = "echo x >> made.txt"

func allowIsForOnce(s *scene) {
	s.on("make it", command(writesFile))
	ask := func(r *run) {
		s.Helper()
		request := r.say("make it").completes().request(chat.RequestCommand)
		equal(s, "command", request.Command, writesFile)
		equal(s, "folder", request.Dir, s.world.Dir)
	}
	r := s.start()
	ask(r)
	ask(r)
	ask(s.resume(r))
	equal(s, "the file", s.read(s.path("made.txt")), "x\nx\nx\n")
}

func denial(s *scene) {
	s.on("run it", command(writesFile))
	s.on("write it", call(standin.Write{Path: s.path("made.txt"), Content: "x\n"}))
	r := s.start()
	equal(s, "the command's state", r.say("run it").answering(deny).completes().card(chat.ToolRun).State, chat.ToolDenied)
	equal(s, "the edit's state", r.say("write it").answering(deny).completes().card(chat.ToolEdit).State, chat.ToolDenied)
	equal(s, "the file exists", exists(s.path("made.txt")), false)
	r.say("run it").completes().request(chat.RequestCommand)
	equal(s, "the file", s.read(s.path("made.txt")), "x\n")
}

func denialWithMessage(s *scene) {
	s.on("make it", command(writesFile))
	t := s.start().say("make it").answering(func(chat.Request) chat.Answer {
		return chat.Answer{Message: "use the makefile instead"}
	}).completes()
	equal(s, "state", t.card(chat.ToolRun).State, chat.ToolDenied)
	equal(s, "the file exists", exists(s.path("made.txt")), false)
	s.wantHeard("use the makefile instead")
}

func question(s *scene) {
	want := chat.Question{Text: "Which colour?", Options: []chat.Option{{Label: "Crimson", Detail: "warm"}, {Label: "Indigo", Detail: "cool"}}}
	s.on("choose", call(standin.Question{Questions: []chat.Question{want}}))
	r := s.start()
	answer := func(mode chat.Mode, answer chat.Answer) chat.Request {
		s.Helper()
		t := r.send(agents.Prompt{Text: "choose", Mode: mode})
		return t.answering(func(chat.Request) chat.Answer { return answer }).completes().request(chat.RequestQuestion)
	}

	got := answer(chat.ModeAsk, chat.Answer{Allow: true, Replies: []chat.Reply{{Labels: []string{"Indigo"}}}}).Questions
	if len(got) != 1 || got[0].Text != want.Text || len(got[0].Options) != 2 || got[0].Options[1].Label != "Indigo" {
		s.Errorf("got %+v, want %+v", got, want)
	}
	s.wantHeard("Indigo")
	answer(chat.ModeFull, chat.Answer{Allow: true, Replies: []chat.Reply{{Text: "a shade of my own"}}})
	s.wantHeard("a shade of my own")
	answer(chat.ModeAsk, chat.Answer{})
}

// In ask and in full the CLI asks, because it is tasuki that decides.
func modes(s *scene) {
	s.on("run it", command(writesFile))
	s.on("write it", call(standin.Write{Path: s.path("made.txt"), Content: "x\n"}))
	r := s.start()
	for _, mode := range []chat.Mode{chat.ModeFull, chat.ModeAsk} {
		r.send(agents.Prompt{Text: "run it", Mode: mode}).answering(deny).completes().request(chat.RequestCommand)
		r.send(agents.Prompt{Text: "write it", Mode: mode}).answering(deny).completes().request(chat.RequestEdit)
	}
	r.send(agents.Prompt{Text: "write it", Mode: chat.ModePlan}).answering(deny).completes()
	equal(s, "the file exists", exists(s.path("made.txt")), false)
	r.send(agents.Prompt{Text: "write it", Mode: chat.ModeFull}).completes()
	equal(s, "the file", s.read(s.path("made.txt")), "x\n")
}

const planText = "# Plan\n\n1. Round after tax."

// propose has the model offer a plan, which gets the verdict. Any other request is allowed.
func propose(r *run, verdict chat.Answer) {
	r.s.Helper()
	r.s.on("think it over", call(standin.Plan{Text: planText}))
	var plans []string
	r.send(agents.Prompt{Text: "think it over", Mode: chat.ModePlan}).answering(func(request chat.Request) chat.Answer {
		if request.Kind != chat.RequestPlan {
			return chat.Answer{Allow: true}
		}
		plans = append(plans, request.Detail)
		return verdict
	}).completes()
	if len(plans) != 1 {
		r.s.Fatalf("got the plans %q, want one", plans)
	}
	contains(r.s, "plan", plans[0], planText)
}

func planApproved(s *scene) {
	r := s.start()
	propose(r, chat.Answer{Allow: true, Mode: chat.ModeEdits})
	contains(s, "the reply after the approval", r.whole().reply(), "ok")
	s.on("write it", call(standin.Write{Path: s.path("made.txt"), Content: "x\n"}))
	r.send(agents.Prompt{Text: "write it", Mode: chat.ModeEdits}).completes()
	equal(s, "the file exists", exists(s.path("made.txt")), true)
	propose(r, chat.Answer{})
}

func planRefused(s *scene) {
	propose(s.start(), chat.Answer{Message: "add a test first"})
	s.wantHeard("add a test first")
}
