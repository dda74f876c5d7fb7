//go:build linux

package e2e

import (
	"strings"
	"testing"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

const goOn = "The last turn was cut off"

// accept presses Enter once the offer has the keyboard.
func (w *window) accept(offer string) {
	w.s.Helper()
	w.see(offer, "enter choose")
	w.choose(offer)
}

// Between them, the rounds have all six pairs of agents.
func TestAnotherAgentCarriesOnAfterAUsageLimit(t *testing.T) {
	for round, automatic := range map[string]bool{"claude-codex-grok": false, "grok-claude-codex": false, "codex-claude-grok": true, "grok-codex": true} {
		t.Run(round, func(t *testing.T) {
			s, order := newScene(t), strings.Split(round, "-")
			s.write("notes.txt", "notes\n")
			if automatic {
				s.settings(`fallback = ["` + strings.Join(order, `", "`) + `"]`)
			}
			queued, release := s.hold()
			s.script("the task", func(r standin.Request) standin.Reply {
				switch {
				case r.Agent == order[0]:
					<-queued
				case len(order) == 2:
					return standin.Reply{Text: "Finished."}
				case len(r.Results) == 0:
					return standin.Reply{Text: "Half done.", Call: standin.Read{Path: s.path("notes.txt")}}
				}
				return standin.Reply{Fail: standin.UsageLimit}
			})
			s.on(goOn, standin.Reply{Text: "Finished."})

			w := s.launch(100, 50, []string{"--trust", "--agent", order[0]})
			w.ready()
			task := w.enterWithPaste("the task", "a\nb")
			w.status("Running")
			w.enter("afterwards")
			w.see("queued ❯ afterwards")
			release()
			for i, next := range order[1:] {
				if !automatic {
					w.see(chat.AgentTitle(order[i])+" is at its usage limit", "held ❯ afterwards")
					w.status("Rate limited")
					w.accept("Continue with " + chat.AgentTitle(next))
				}
			}
			last := order[len(order)-1]
			s.equal("who had the queue", w.answered("afterwards").Agent, last)
			w.once("❯ the task[Clipboard #1", "❯ afterwards", "Finished.")
			s.lacks("the screen", w.Text(), goOn)

			first := map[string]standin.Request{}
			for _, r := range s.turns() {
				if _, known := first[r.Agent]; !known {
					first[r.Agent] = r
				}
			}
			s.equal("the prompt for a turn that had not begun", first[order[1]].Prompt, task)
			if len(order) == 3 {
				s.contains("the prompt for one that had", message(first[last]), goOn, "do not start again")
				s.contains("its handoff", handoffIn(first[last]), task, "Half done.")
			}
		})
	}
}

func TestWaitingForALimitToReset(t *testing.T) {
	s := newScene(t)
	s.must(s.LogOut("claude"))
	s.must(s.LogOut("grok"))
	s.on("nearly", standin.Reply{Text: "Nearly out.", QuotaPercent: 91})
	s.on("far", standin.Reply{Fail: standin.UsageLimit})
	s.script("near the end", func(standin.Request) standin.Reply {
		s.model.Resets = time.Now().Add(4 * time.Second)
		return standin.Reply{Fail: standin.UsageLimit}
	})
	w := s.open("--agent", "codex")
	w.enter("nearly")
	w.see("Nearly out.", "91% of quota")

	resets := s.model.Resets
	w.enter("far")
	w.status("Rate limited")
	w.see("Wait, and go on at ", "resets ", resets.UTC().Format("15:04"))
	s.lacks("the offer with nobody else ready", w.Text(), "Continue with")
	w.accept("Wait")
	w.see("Codex goes on at")
	w.enter("/agent")
	w.see("Codex   Rate limited  in use · ")
	w.escape("Switch agent")
	w.escape("Codex goes on at")

	w.enter("near the end")
	w.accept("Wait")
	w.see("Codex heard " + goOn)
	w.status("Completed")
	s.equal("the times that Codex has the message", strings.Count(s.lastTurn().History, "near the end"), 1)
}

func TestTheFooterSaysWhenAnAgentIsBack(t *testing.T) {
	s := newScene(t)
	s.script("too much", func(r standin.Request) standin.Reply {
		if r.Agent != "codex" {
			return standin.Reply{Text: "Done."}
		}
		s.model.Resets = time.Now().Add(2 * time.Second)
		return standin.Reply{Fail: standin.UsageLimit}
	})
	w := s.open("--agent", "codex")
	w.enter("too much")
	w.accept("Continue with Grok")
	w.see("Codex is back")
}

func TestASubscriptionsOtherLimits(t *testing.T) {
	s := newScene(t)
	s.script("the task", func(standin.Request) standin.Reply { return standin.Reply{Fail: standin.ModelLimit} })
	s.on(goOn, standin.Reply{Text: "Finished."})
	s.on("at a price", standin.Reply{Text: "Paid for.", Paid: true})
	refuse := func(r standin.Request) standin.Reply {
		switch {
		case !strings.Contains(r.Model, "fable"):
			return standin.Reply{Text: "Here is how."}
		case strings.Contains(r.Prompt, "safety classifier"):
			return standin.Reply{Text: "Taken back.", Fail: standin.Refusal}
		default:
			return standin.Reply{Fail: standin.Refusal}
		}
	}
	s.script("pick the lock", refuse)
	s.script("safety classifier", refuse)

	w := s.open("--agent", "claude", "--model", "opus")
	w.enter("the task")
	w.see("Claude is at its usage limit for Opus", "Continue with Codex")
	w.accept("Continue with Claude on sonnet")
	w.see("Finished.")
	s.contains("the model", s.lastTurn().Model, "sonnet")

	w.enter("at a price")
	w.see("Paid for.", "paid usage has begun", "Continue with Codex")
	w.accept("Stay with Claude")
	w.status("Completed")

	w.enter("/model fable")
	w.enter("pick the lock")
	w.see("answers instead", "Here is how.")
	w.status("Completed")
	s.lacks("the screen", w.Text(), "Taken back.")
	w.enter("/model fable")
	w.enter("something else")
	s.contains("the model", w.answered("something else").Model, "fable")
}
