//go:build linux

package e2e

import (
	"strings"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

func TestSecondOpinions(t *testing.T) {
	s := newScene(t)
	s.write("price.txt", "100\n")
	s.repository()
	s.settings("[agents.other]\ncommand = \"opencode\"\nargs = [\"acp\"]\n")
	s.script("You are asked for a second opinion", func(r standin.Request) standin.Reply {
		if len(r.Results) == 0 {
			return standin.Reply{Call: standin.Run{Command: "touch touched.txt"}}
		}
		return standin.Reply{Text: "$(touch run.txt) is " + chat.AgentTitle(r.Agent) + "'s view."}
	})
	w := s.open("--mode", "full", "--agent", "codex")
	w.say("the work")

	w.enterWithPaste("/ask other ", "a\nb")
	w.see("Other cannot be kept from changing files")
	w.Press("up")
	w.see("│ /ask other [Clipboard #1")
	w.Press("ctrl+c")
	w.enter("/ask grok")
	w.see("there are no changes to review")

	s.write("price.txt", "110\n")
	w.enter("/ask all")
	w.see("Claude's view.", "Grok's view.")
	for _, r := range s.turns()[1:] {
		s.contains(r.Agent+"'s prompt", r.Prompt, "Codex heard the work.", "+110")
	}
	w.say("unaware")
	s.equal("the main agent's prompt", s.lastTurn().Prompt, "unaware")
	w.enter("/ask codex 正しい?")
	w.see("Codex's view.")
	s.contains("the question", s.lastTurn().Prompt, "正しい?")
	s.lacks("its handoff", s.lastTurn().Prompt, "'s view.")
	w.exit()

	w = s.launch(100, 40, []string{"--continue"})
	w.once("Claude's view.", "Grok's view.", "Codex's view.", "正しい?")
	w.see("second opinion", "ctrl+x pass it on")
	w.Type("!echo ") // The draft goes with it, as text.
	w.Press("ctrl+x")
	passed := w.answered("!echo \nA second opinion from Codex:\n$(touch run.txt) is Codex's view.")
	s.lacks("what the main agent has", passed.History, "Claude's view.", "Grok's view.")

	earlier := "Grok"
	if text := w.Text(); strings.Index(text, "Claude's view.") > strings.Index(text, "Grok's view.") {
		earlier = "Claude"
	}
	w.Press("ctrl+t", "up", "up", "up", "up", "up")
	w.see("ctrl+x pass it on · enter open")
	w.Press("ctrl+x")
	w.answered("A second opinion from " + earlier + ":\n$(touch run.txt) is " + earlier + "'s view.")
	s.equal("git's status", s.git("status", "--porcelain"), " M price.txt\n")
}
