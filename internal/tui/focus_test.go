package tui

import (
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/input"
)

func command(line string) chat.Request { return chat.Request{Kind: chat.RequestCommand, Command: line} }

func TestARequestWaitsForTypingToPause(t *testing.T) {
	inRig(t, 40, 20, func(r *rig) {
		r.press("go", tea.KeyEnter)
		r.ask(command("make"))
		r.shows("make")
		r.lacks("Allow once")
		r.press(tea.KeyEnter)
		r.wantAnswers(0)
		r.wait(typingPause)
		r.shows("❯ Allow once")

		r.press("and")
		r.wait(time.Minute)
		r.shows("  Allow once", "tab answer")
		r.press(tea.KeyTab, tea.KeyEnter)
		r.wantAnswers(1)
		r.wantDraft("and")
	})
}

func TestNoKeyThatWasMeantForSomethingElseGrants(t *testing.T) {
	for name, step := range map[string]func(*rig){
		"a dialog": func(r *rig) {
			r.press("/mode", tea.KeyEnter)
			r.ask(command("make"))
			r.wait(time.Minute)
			r.press(tea.KeyEnter)
		},
		"a request that was withdrawn": func(r *rig) {
			r.ask(command("ls"))
			r.shows("❯ Allow once")
			r.ask(command("make"))
		},
		"the transcript": func(r *rig) {
			r.update(nil, said("go"))
			r.press(ctrl('t'))
			r.ask(command("make"))
			r.wait(time.Minute)
			r.press(tea.KeyEscape)
		},
		"another chat": func(r *rig) {
			r.ask(command("make"))
			asking := r.session
			r.open()
			r.wait(time.Minute)
			r.session = asking
			r.press(ctrl(']'))
		},
		"a result that keys wait for": func(r *rig) {
			release := r.loop.HoldKeys()
			r.press(tea.KeyEnter)
			r.ask(command("make"))
			release()
			r.press("x", tea.KeyBackspace)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, 40, 20, func(r *rig) {
				step(r)
				r.press(tea.KeyEnter)
				r.wantAnswers(0)
				r.wait(typingPause)
				r.shows("make", "❯ Allow once")
			})
		})
	}
}

func TestAListGoesRoundButARequestDoesNot(t *testing.T) {
	inRig(t, 40, 20, func(r *rig) {
		r.press("/mode", tea.KeyEnter, tea.KeyUp)
		r.shows("❯ full")
		r.press(ctrl('n'))
		r.shows("❯ ask")
		r.press(tea.KeyEscape)
		r.ask(command("make"))
		r.press(tea.KeyTab, tea.KeyDown, tea.KeyDown, tea.KeyDown)
		r.shows("❯ Deny with")
	})
}

func TestAQuestionShowsItsOptionInFullAndKeepsAnAnswerThatComesTooLate(t *testing.T) {
	inRig(t, 40, 20, func(r *rig) {
		option := chat.Option{Label: "Drop", Detail: "the table, which is the quickest way, but loses data"}
		r.ask(chat.Request{Kind: chat.RequestQuestion, Questions: []chat.Question{{Text: "How?", Options: []chat.Option{option}}}})
		r.shows("❯ Drop", "loses data")
		r.press(tea.KeyDown, tea.KeyEnter, "rename it")
		r.update(func(s *api.Snapshot) { s.Requests = nil })
		r.press(tea.KeyEnter)
		r.wantDraft("rename it")
		r.wantAnswers(0)
		r.shows("withdrawn")
	})
}

func TestADraftThatArrivesTakesTheKeyboardFromARequest(t *testing.T) {
	inRig(t, 40, 20, func(r *rig) {
		r.ask(command("make"))
		r.shows("❯ Allow once")
		r.session.updates <- api.Update{Snapshot: r.session.snapshot, Drafts: []api.Draft{{Segments: []chat.Segment{chat.Text("@back")}}}}
		r.wait(time.Minute)
		r.shows("  Allow once", "tab answer", "│ @back")
	})
}

func TestASlowDialogOpensInItsOwnChat(t *testing.T) {
	inRig(t, 60, 20, func(r *rig) {
		on(r.session, func(api.PlanUndo) (api.Reply, error) {
			time.Sleep(5 * time.Second)
			return api.Reply{Undo: &api.UndoPlan{}}, nil
		})
		r.update(nil, said("the first chat"))
		r.press("/undo", tea.KeyEnter)
		r.wait(2 * time.Second)
		r.open()
		r.press("a draft")
		r.wait(time.Minute)
		r.lacks("Undo")
		r.press(ctrl(']'))
		r.shows("Undo from this message on", "the first chat")
		r.press(ctrl(']'), input.PasteMsg{Text: " goes on"})
		r.shows("│ a draft goes on")
	})
}

func TestNothingWakesAnIdleScreenOrOneThatWaitsForAnAnswer(t *testing.T) {
	inRig(t, 80, 24, func(r *rig) {
		wantWakeUps := func(when string, wanted bool) {
			r.wait(2 * time.Second)
			r.wakeUps = 0
			r.wait(time.Minute)
			if (r.wakeUps > 0) != wanted {
				t.Errorf("%s, the screen woke %d times", when, r.wakeUps)
			}
		}
		wantWakeUps("at first", false)
		running := chat.Record{Type: chat.RecordTool, Tool: &chat.Tool{Kind: chat.ToolRun, Target: "make", State: chat.ToolRunning}}
		r.update(func(s *api.Snapshot) { s.Status = chat.StatusRunning }, said("go"), running)
		wantWakeUps("during a command", true)
		r.ask(command("make"))
		wantWakeUps("during an approval", false)
		r.shows("▸ Run   make")
		r.update(func(s *api.Snapshot) { s.Status, s.Requests = chat.StatusCompleted, nil }, chat.Record{Type: chat.RecordTurnEnd})
		wantWakeUps("after the turn", false)
	})
}
