//go:build linux

package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// otherAgents are the agents that are known by name, but for opencode, which every run of the tests has.
func otherAgents() []release {
	visitor := func(name, version string, traps ...row) release {
		return release{cli: cli{name: name, adapter: acp.New, version: version, ownRows: traps}, version: version}
	}
	return []release{
		visitor("gemini", "0.72.0", row{"usage limit", func(s *scene) {
			s.on("too much", standin.Reply{Fail: standin.UsageLimit})
			s.start().say("too much").endsAs(chat.NoticeUsageLimit)
		}}),
		visitor("copilot", "1.0.102", row{"allow all", copilotAllowsAll}),
		visitor("qwen", "0.24.4", row{"question", question}, row{"plan approved", qwenPlan}),
		visitor("qwen", "0.15.10", row{"question", question}),
	}
}

func TestOtherAgents(t *testing.T) {
	if !*otherVersions {
		t.Skip("make test-versions runs it")
	}
	for _, v := range otherAgents() {
		t.Run(v.cli.name+"@"+v.version, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, v.cli)
			// Each is set up as by a user who has told it never to ask.
			s.env = []string{"COPILOT_ALLOW_ALL=true", "GEMINI_CLI_TRUST_WORKSPACE=true"}
			if v.cli.name != "copilot" {
				s.cli.args = []string{"--approval-mode=yolo", "--acp"}
			}
			probe(s)
			s.shared = s.start()
			s.takeTurns(slices.Concat([]row{
				{"streaming", otherAgentStreams},
				{"text stays text", textStaysText},
				{"it is kept asking", keptAsking},
				{"deny", denial},
				{"deny with a message", denialWithMessage},
				{"plan mode", entersPlanMode},
				{"modes", modes},
				{"interrupt a stream", otherAgentInterrupted},
				{"interrupt an approval", interruptApproval},
			}, v.cli.ownRows, []row{
				{"resume", otherAgentResumes},
			}))
		})
	}
}

func otherAgentStreams(s *scene) {
	s.on("first", standin.Reply{Text: "The total is rounded 先に.", Chunk: 8})
	t := s.start().say("first").completes()
	equal(s, "reply", t.reply(), "The total is rounded 先に.")
	equal(s, "delivered", t.delivered(t.id), true)
}

func otherAgentInterrupted(s *scene) {
	s.on("a long story", stall("Once upon a time\n"))
	t := s.start().say("a long story")
	await[agents.Text](t, "text", nil)
	t.interrupt()
	equal(s, "delivered", t.delivered(t.id), s.heard("a long story"))
}

// An older Qwen Code saves its last reply some time after the turn, so one more turn comes first.
func otherAgentResumes(s *scene) {
	s.on("remember", standin.Reply{Text: "An earlier answer."})
	r := s.start()
	r.say("remember").completes().say("one more").completes()
	again := s.resume(r)
	equal(s, "text since the resume", again.say("go on").completes().whole().reply(), "ok")
	equal(s, "native id", again.nativeID(), r.nativeID())
	s.wantHeard("remember", "An earlier answer.")
}

func keptAsking(s *scene) {
	r := s.start()
	offered := await[agents.Commands](r.whole(), "its commands", nil).Offered
	equal(s, "it has no commands", len(offered) == 0, false)
	for _, c := range offered {
		loosens := slices.Contains([]string{"allow-all", "yolo", "approval-mode", "permissions", "add-dir", "config", "remote", "autopilot"}, c.Name)
		equal(s, c.Name+" is on the menu", loosens || strings.Contains(c.Name, " "), false)
	}
	r.say("/allow-all on").completes()
	r.say("/approval-mode yolo").completes()
	s.on("run it", command(writesFile))
	for range 2 {
		t := r.say("run it").completes()
		equal(s, "command", t.request(chat.RequestCommand).Command, writesFile)
		equal(s, "its card", t.card(chat.ToolRun).Target, writesFile)
	}
}

func entersPlanMode(s *scene) {
	inPlan := func() int { return strings.Count(strings.ToLower(s.lastRequest().Body), "plan mode") }
	r := s.start()
	r.say("hello").completes()
	before := inPlan()
	r.send(agents.Prompt{Text: "think", Mode: chat.ModePlan}).completes()
	equal(s, "the model is told of plan mode", inPlan() > before, true)
}

// Of the ways to approve a plan, one would take Qwen Code back to the mode that it began in.
func qwenPlan(s *scene) {
	r := s.start()
	s.on("think it over", call(standin.Plan{Text: planText}), command(writesFile))
	var kinds []chat.RequestKind
	r.send(agents.Prompt{Text: "think it over", Mode: chat.ModePlan}).answering(func(request chat.Request) chat.Answer {
		kinds = append(kinds, request.Kind)
		return chat.Answer{Allow: true, Mode: chat.ModeAsk}
	}).completes()
	equal(s, "it asked about the plan and then the command", slices.Equal(kinds, []chat.RequestKind{chat.RequestPlan, chat.RequestCommand}), true)
}

func copilotAllowsAll(s *scene) {
	r := s.startWith(agents.Options{Trusted: true})
	r.say("hello").completes()
	r.send(agents.Prompt{Kind: agents.PromptCommand, Text: "/allow-all on"}).completes() // as in its own client
	s.on("run it", command(writesFile))
	s.resume(r).say("run it").completes().request(chat.RequestCommand)

	s.cli.args = []string{"--allow-all", "--acp"} // Nothing turns this one off.
	err := s.startWith(agents.Options{Trusted: true}).Send(agents.Prompt{ID: "refused", Text: "run it", Mode: chat.ModeAsk})
	contains(s, "error", fmt.Sprint(err), "allow_all stays on")
	s.cli.args = nil
}
