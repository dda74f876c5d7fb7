//go:build linux

package e2e

import (
	"testing"
)

// The main job: one conversation passes through three agents and two restarts.
func TestRelay(t *testing.T) {
	s := newScene(t)
	const log, chip = "panic: 合計が違う\n\tinvoice.go:42\n", "[Clipboard #1 | 28 chars, 2 lines]"

	w := s.launch(100, 40, nil)
	w.choose("Trust this folder")
	w.gone("Trust this folder")
	w.Type("このログ")
	w.Paste(log)
	w.enter("を見て")
	w.see("Claude heard このログpanic")
	w.status("Completed")
	s.equal("Claude's prompt", s.lastTurn().Prompt, "このログ"+log+"を見て")

	w.enter("/agent codex")
	w.see("Codex from here", "Message Codex…")
	w.exit()
	w.see("Claude heard", "tasuki --resume ")

	w = s.launch(100, 40, []string{"--continue"})
	w.see("Message Codex…")
	w.say("second")
	s.equal("the second agent", s.lastTurn().Agent, "codex")
	s.contains("Codex's prompt", s.lastTurn().Prompt, "このログ"+log+"を見て", "Claude heard このログpanic")

	w.enter("/agent grok")
	w.say("third")
	s.equal("the third agent", s.lastTurn().Agent, "grok")
	s.contains("Grok's prompt", s.lastTurn().Prompt, log, "Claude heard", "\nsecond\n", "Codex heard second.")
	w.exit()
	s.nothingLeft()

	w = s.launch(100, 40, []string{"--continue"})
	w.once("❯ このログ"+chip+"を見て", "Claude heard", "Codex from here · 2 messages, ",
		"Codex heard second.", "Grok from here · 4 messages, ", "Grok heard third.")
	w.until(func(string) bool { // On the band, the chip is a magenta that suits it.
		cell, _ := w.Find(chip)
		if cell.Fg == nil || cell.Bg == nil {
			return false
		}
		red, green, blue, _ := cell.Fg.RGBA()
		return red == blue && green < red*2/3
	})
	s.lacks("the screen", w.Text(), "tasuki-handoff")

	w.enter("/sessions")
	w.see("Completed    このログ を見て")
}
