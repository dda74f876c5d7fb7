package session_test

import (
	"os"
	"path/filepath"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
)

var allow = chat.Answer{Allow: true}

func (w *window) answer(answer chat.Answer, scope api.Scope) {
	w.do(func() { w.command(api.Answer{Request: w.Requests[0].Key, Answer: answer, Scope: scope}) })
}

func (w *window) setMode(mode chat.Mode) { w.do(func() { w.command(api.SetMode{Mode: mode}) }) }

func TestGrantsServeEveryAgent(t *testing.T) {
	for _, scope := range []api.Scope{api.ForSession, api.ForProject} {
		withWindow(t, func(r *rig, w *window) {
			w.send("one")
			p := r.ann.run().say(approval("1", "go test ./a"), approval("2", "go test ./b"), approval("3", "go test && rm x"))
			equal(r, "status, offer", []any{w.Status, w.Requests[0].Offer}, []any{chat.StatusPermission, []string{"go test"}})
			w.answer(allow, scope)
			equal(r, "answers", p.answers, map[string]chat.Answer{"1": allow, "2": allow})

			w.switchTo(r.bob)
			w.send("two")
			equal(r, "after a switch", r.bob.run().say(approval("1", "go test")).answers["1"], allow)
			other := r.start()
			other.send("three")
			equal(r, "in another session", r.ann.run().say(approval("1", "go test")).answers["1"].Allow, scope == api.ForProject)

			w.do(func() { w.command(api.Revoke{Grant: "go test"}) })
			r.bob.run().say(approval("2", "go test"))
			equal(r, "requests after a revoke", len(w.Requests), 1)
		})
	}
}

func TestAModeDecidesOpenRequestsButNoQuestion(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.must(os.Symlink(r.TempDir(), filepath.Join(r.project, "link")))
		edit := func(name string) agents.Asked {
			return agents.Asked{Request: chat.Request{ID: name, Kind: chat.RequestEdit, Changes: []chat.FileChange{{Path: filepath.Join(r.project, name)}}}}
		}
		question := chat.Request{ID: "q", Kind: chat.RequestQuestion, Questions: []chat.Question{{Text: "Which?"}, {Text: "Token?", Secret: true}}}
		w.send("one")
		p := r.ann.run().deliver().say(edit("a.go"), edit("link/b.go"), agents.Asked{Request: question})
		w.setMode(chat.ModeEdits)
		equal(r, "answers", p.answers, map[string]chat.Answer{"a.go": allow})
		w.setMode(chat.ModeFull)
		equal(r, "answers, status", []any{len(p.answers), w.Status}, []any{2, chat.StatusQuestion})
		w.answer(chat.Answer{Allow: true, Replies: []chat.Reply{{Labels: []string{"Blue"}}, {Text: "hunter2"}}}, api.Once)
		equal(r, "the secret", p.answers["q"].Replies[1].Text, "hunter2")
		p.finish("ok")

		r.holds(w.turn(r.bob, "two", "ok"), "Blue", "!hunter2")
		equal(r, "mode after a switch", r.bob.run().prompt().Mode, chat.ModeFull)
		r.holds(r.read(w.Folder.Path("journal.jsonl")), "!hunter2")
		equal(r, "mode after a reopen", w.reopen().State.Mode, chat.ModeAsk)
	})
}

func TestADenialIsInTheHandoff(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one")
		p := r.ann.run().say(approval("1", "rm -r build"))
		w.answer(chat.Answer{Message: "I need it"}, api.ForSession)
		p.finish("ok")
		equal(r, "grants", len(w.Grants), 0)
		r.holds(w.turn(r.bob, "two", "ok"), "rm -r build", "I need it")
	})
}

func TestALateAnswerSettlesNoOtherRequest(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one", "two")
		r.ann.run().say(approval("1", "make"))
		seen := w.Requests[0]
		w.switchTo(r.bob)
		p := r.bob.run().say(approval("1", "rm -r ."))
		w.do(func() { w.command(api.Answer{Request: seen.Key, Answer: allow}) })
		equal(r, "answers", len(p.answers), 0)
		p.say(agents.Withdrawn{RequestID: "1"})
		equal(r, "status", w.Status, chat.StatusRunning)
	})
}

func TestUnattendedDeniesWhatItWouldAsk(t *testing.T) {
	simulate(t, func(r *rig) {
		r.unattended = true
		r.start().send("one")
		equal(r, "answer", r.ann.run().say(approval("1", "make")).answers["1"], chat.Answer{Message: machine.NobodyToAsk})
	})
}

func TestPlans(t *testing.T) {
	planned := func(name string, test func(*rig, *window, *process)) {
		t.Run(name, func(t *testing.T) {
			withWindow(t, func(r *rig, w *window) {
				w.setMode(chat.ModePlan)
				w.send("one")
				test(r, w, r.ann.run().deliver().say(agents.Asked{Request: chat.Request{ID: "p", Kind: chat.RequestPlan, Detail: "1. Round last"}}))
			})
		})
	}
	planned("approved", func(r *rig, w *window, p *process) {
		w.answer(chat.Answer{Allow: true, Mode: chat.ModeEdits}, api.Once)
		equal(r, "modes", []chat.Mode{w.State.Mode, p.answers["p"].Mode}, []chat.Mode{chat.ModeEdits, chat.ModeEdits})
	})
	planned("refused", func(r *rig, w *window, _ *process) {
		w.answer(chat.Answer{}, api.Once)
		equal(r, "mode", w.State.Mode, chat.ModePlan)
	})
	planned("handed over", func(r *rig, w *window, p *process) {
		w.do(func() { w.command(api.DelegatePlan{Request: w.Requests[0].Key, Agent: "bob"}) })
		r.got(r.bob, machine.PromptPlan+"1. Round last")
		equal(r, "mode, closed, answers", []any{r.bob.run().prompt().Mode, p.closed, len(p.answers)}, []any{chat.ModeAsk, true, 0})
	})
	planned("handed to nobody, then to its author", func(r *rig, w *window, p *process) {
		w.do(func() { w.command(api.DelegatePlan{Request: w.Requests[0].Key, Agent: "dan"}) })
		w.do(func() { w.command(api.DelegatePlan{Request: w.Requests[0].Key, Agent: "ann"}) })
		equal(r, "answer", p.answers["p"], chat.Answer{Allow: true, Mode: chat.ModeAsk})
		p.finish("done")
		r.got(r.ann, "one")
	})
}
