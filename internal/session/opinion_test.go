package session_test

import (
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
)

func TestASecondOpinionIsOnlyAnAnswer(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w.do(func() { w.command(api.GetOpinions{Agents: nil, Question: typed("Is it right?")}) })
		equal(r, "asking", w.Advisers, []string{"bob", "cat"})
		bob := r.bob.run()
		r.holds(bob.prompt().Text, "first", session.PromptOpinion+"Is it right?")
		equal(r, "read-only, resume", []any{bob.options.ReadOnly, bob.options.Resume}, []any{true, ""})
		bob.say(approval("1", "touch x"), command("1", "cat x", chat.ToolDone), agents.Text{Item: "r", Delta: "hm", Reasoning: true})
		bob.reply("Perhaps").say(agents.Retracted{Item: "item1"}).finish("Doubtful")
		r.cat.run().fail(chat.NoticeUsageLimit)
		equal(r, "allowed, closed", [2]bool{bob.answers["1"].Allow, bob.closed}, [2]bool{false, true})
		r.holds(w.alerts, "Cat has reached its usage limit")

		w = w.reopen()
		w.shows("> one", "ann: first", "opinion bob Doubtful")
		equal(r, "the main agent's prompt", w.turn(r.ann, "two", "ok"), "two")
		r.holds(w.turn(r.bob, "three", "ok"), "first", "!Doubtful", "!Is it right?")
		equal(r, "resume", r.bob.run().options.Resume, "")
	})
}

func TestAskRefusesWithItsCause(t *testing.T) {
	simulate(t, func(r *rig) {
		r.cat.info.Can.ReadOnly = false
		r.commit()
		w := r.start()
		w.do(func() { w.command(api.GetOpinions{Agents: []string{"bob", "bob", "cat"}, Question: nil}) })
		r.holds(w.alerts, "Bob is still working", "Cat cannot be kept", "no changes to review")
		r.write("new.go", "package new\n")
		w.do(func() { w.command(api.GetOpinions{Agents: []string{"bob"}, Question: nil}) })
		r.holds(r.bob.run().prompt().Text, "new.go", "+package new")
		w.do(w.Interrupt)
		equal(r, "closed, asking", []any{r.bob.run().closed, len(w.Advisers)}, []any{true, 0})
		w.shows()
	})
}
