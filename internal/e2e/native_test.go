//go:build linux

package e2e

import (
	"strings"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// clientReady is what each vendor's client shows once it takes keys, in mode edits.
var clientReady = map[string]string{"claude": "accept edits on", "codex": "GPT-5.5 default", "grok": "Shift+Tab:mode"}

func TestARoundTripThroughTheVendorsOwnClient(t *testing.T) {
	for i, agent := range agentNames {
		t.Run(agent, func(t *testing.T) {
			s, other := newScene(t), agentNames[(i+1)%len(agentNames)]
			s.repository()
			s.must(s.SkipOnboarding())
			s.on("make it", standin.Reply{Call: standin.Write{Path: s.path("made.txt"), Content: "there\n"}}, standin.Reply{Text: "Made it over there."})

			w := s.launch(110, 50, []string{"--trust", "--agent", other, "--mode", "edits"})
			w.ready()
			w.say("the first word")
			w.enter("/agent " + agent)
			w.enter("/native")
			w.see("tasuki's gate is off there", "first takes one turn")
			w.choose("Open it")
			w.see(clientReady[agent])
			w.gone("Message " + chat.AgentTitle(agent))
			w.Paste("make it")
			w.see("make it")
			w.Press("enter")
			w.see("Made it over there.")
			s.eventually("the client has had the conversation", func() bool {
				for _, r := range s.turns() {
					if r.Prompt == "make it" && strings.Contains(r.History, "the first word") {
						return true
					}
				}
				return false
			})
			s.write("mine.txt", "the user's\n")
			w.Paste("/exit")
			w.see("/exit")
			w.Press("enter")

			w.see("own client: 1")
			w.once("❯ make it", "Made it over there.")
			w.say("and now")
			s.equal("the next prompt", s.lastTurn().Prompt, "and now")
			s.contains("what the model has", s.lastTurn().History, "Made it over there.")
			w.enter("/agent " + other)
			w.say("your turn")
			s.equal("how often the handoff has the reply", strings.Count(s.lastTurn().Prompt, "Made it over there."), 1)

			w.enter("/undo")
			w.choose("Go back further")
			w.choose("make it")
			w.see("[x] delete   made.txt", "[ ] delete   mine.txt")
			s.lacks("the plan", w.Text(), "no checkpoint")
			w.choose("Undo the files only")
			s.becomes("made.txt", "(missing)")
			s.equal("the user's file", s.file("mine.txt"), "the user's\n")
			w.exit()
			s.nothingLeft()
		})
	}
}

func TestTheVendorsOwnClientNeedsTrustAndIsNamedIfItFails(t *testing.T) {
	s := newScene(t)
	w := s.launch(100, 30, []string{"--agent", "claude"})
	w.answer("Go on with its settings off")
	w.enter("/native")
	w.see("opens only in a trusted folder")
	w.Press("ctrl+u")
	w.exit()

	w = s.launch(100, 30, []string{"--trust", "--agent", "claude"})
	w.ready()
	w.enter("/native")
	w.choose("Open it") // Its onboarding cannot reach the vendor's server.
	w.see("Claude's own client failed (exit status 1)")
	s.lacks("the screen", w.Text(), "could not read")
}

func TestTheTurnsOfAVisitOutliveItsHost(t *testing.T) {
	s := newScene(t)
	w := s.launch(110, 50, []string{"--trust", "--agent", "codex"})
	w.ready()
	w.enter("/native")
	w.choose("Open it")
	w.see(clientReady["codex"])
	s.killHosts()
	w.Paste("over here")
	w.see("over here")
	w.Press("enter")
	w.see("Codex heard over here.")
	w.Paste("/exit")
	w.see("/exit")
	w.Press("enter")
	w.see("own client: 1")
	w.once("❯ over here", "Codex heard over here.")
}
