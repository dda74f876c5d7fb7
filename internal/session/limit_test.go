package session_test

import (
	"strings"
	"testing"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
)

// runOut ends the turn at a limit that resets in an hour.
func (p *process) runOut() time.Time {
	resets := time.Now().Add(time.Hour).UTC()
	p.end(&chat.Notice{Kind: chat.NoticeUsageLimit, Resets: resets})
	return resets
}

func TestALimitBeforeTheTurnBegan(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.bob.problem = &chat.Notice{Kind: chat.NoticeLoggedOut}
		w.turn(r.ann, "one", "first")
		w.send("two", "three")
		resets := r.ann.run().deliver().runOut()
		equal(r, "status, offer", []any{w.Status, *w.Offer}, []any{chat.StatusRateLimited, api.Offer{ID: w.Offer.ID, Next: "cat", Resets: resets}})
		equal(r, "the probe", w.manager.Probe(r.Context(), "ann"), &chat.Notice{Kind: chat.NoticeUsageLimit, Resets: resets})
		preview := w.ask(api.PreviewHandoff{Agent: "cat"}).Handoff
		w.switchTo(r.cat)
		equal(r, "prompt", r.cat.run().prompt().Text, preview.Text+"two")
		r.holds(preview.Text, "first", "!two")
		r.cat.run().finish("second")
		r.got(r.cat, "two", "three")
		w.shows("> one", "ann: first", "> two ✂", "! usage_limit", "switch cat", "cat: second", "> three")
		equal(r, "the size shown", w.blocks()[4].HandoffSize.Bytes, len(preview.Text))
	})
}

func TestALimitInMidTurn(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one", "two")
		r.ann.run().reply("half").runOut()
		w.switchTo(r.bob)
		r.holds(r.bob.run().prompt().Text, "one", "(cut off here)", "half")
		r.bob.run().finish("rest")
		r.got(r.bob, machine.PromptGoOn, "two")
	})
}

func TestAnAgentComesBackToATurnThatAnotherWentOnWith(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w.send("two")
		r.ann.run().reply("own words").runOut()
		w.switchTo(r.bob)
		r.bob.run().finish("the rest")
		r.holds(w.turn(r.ann, "three", "ok"), `Latest instruction: "two"`, "the rest", "!own words", "!cut off")
	})
}

func TestTheTurnGoesOnPastAnAgentThatCannotStart(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one", "two")
		r.ann.run().runOut()
		r.bob.exitsEarly = true
		w.switchTo(r.bob)
		w.switchTo(r.cat)
		equal(r, "prompt", r.cat.run().prompt().Text, "one")
		r.cat.run().finish("ok")
		r.got(r.cat, "one", "two")
		equal(r, "the size of no handoff", w.blocks()[4].HandoffSize, nil)
	})
}

func TestAnUnansweredMessageThatIsTooLargeGoesInTheHandoff(t *testing.T) {
	simulate(t, func(r *rig) {
		r.bob.info.MaxChars = 5000
		w := r.start()
		w.send("start " + strings.Repeat("x", 9000) + " end")
		r.ann.run().runOut()
		w.switchTo(r.bob)
		r.got(r.bob, machine.PromptGoOn)
		r.holds(r.bob.run().prompt().Text, "start x", "x end", "middle left out")
	})
}

func TestWaitingForTheReset(t *testing.T) {
	for _, reopened := range []bool{false, true} {
		withWindow(t, func(r *rig, w *window) {
			r.bob.problem, r.cat.problem = &chat.Notice{}, &chat.Notice{}
			w.send("one")
			r.ann.run().reply("half").runOut()
			if reopened {
				w = w.reopen()
			}
			equal(r, "next", w.Offer.Next, "")
			w.do(w.Wait)
			w.send("two")
			r.pass(time.Hour - time.Second)
			equal(r, "waiting, status", []any{w.Hold, w.Work, w.Status}, []any{api.WaitingForLimit, api.Working, chat.StatusRateLimited})
			r.pass(time.Second)
			equal(r, "prompt", r.ann.run().prompt().Text, machine.PromptGoOn)
			r.ann.run().finish("rest")
			equal(r, "prompt", r.ann.run().prompt().Text, "two")
			equal(r, "limited until", w.State.Agents["ann"].LimitedUntil, time.Time{})
		})
	}
}

func TestADeclinedOfferDoesNothing(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one")
		r.ann.run().fail(chat.NoticeUsageLimit)
		equal(r, "resets", time.Until(w.Offer.Resets), machine.RetryLimitAfter)
		w.ask(api.AnswerOffer{Offer: w.Offer.ID})
		w.do(func() { w.command(api.AnswerOffer{Offer: "an older one", Wait: true}) })
		r.pass(time.Hour)
		r.got(r.ann, "one")
		equal(r, "other agents' processes", len(r.bob.runs)+len(r.cat.runs), 0)
	})
}

func TestFallbackFollowsItsListAndThenStops(t *testing.T) {
	for _, unattended := range []bool{false, true} {
		simulate(t, func(r *rig) {
			r.settings.Fallback, r.unattended = []string{"ann", "cat"}, unattended
			w := r.start()
			w.send("one")
			r.ann.run().runOut()
			r.got(r.cat, "one")
			r.cat.run().runOut()
			if unattended { // Only a window is offered an agent that is off the list.
				equal(r, "busy, probes off the list", []any{w.Work == api.Working, r.bob.probes.Load()}, []any{false, int32(0)})
				r.unattended = false
				w = r.open(w.Folder.ID, options{})
			}
			equal(r, "agent, busy, offered", []any{w.State.Agent, w.Work == api.Working, w.Offer.Next}, []any{"cat", false, "bob"})
			equal(r, "processes off the list", len(r.bob.runs), 0)
		})
	}
}

func TestUnattendedWithoutFallbackEndsAtALimit(t *testing.T) {
	simulate(t, func(r *rig) {
		r.unattended = true
		w := r.start()
		w.send("one")
		r.ann.run().runOut()
		equal(r, "agent, busy, failure", []any{w.State.Agent, w.Work == api.Working, w.Failure.Kind}, []any{"ann", false, chat.NoticeUsageLimit})
	})
}

func TestALimitOnOneModel(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one", "two")
		resets := time.Now().Add(72 * time.Hour).UTC()
		r.ann.run().reply("half").end(&chat.Notice{Kind: chat.NoticeUsageLimit, Resets: resets, Model: "Big", Instead: "small"})
		equal(r, "offer", *w.Offer, api.Offer{ID: w.Offer.ID, Next: "bob", Resets: resets, Model: "Big", Instead: "small"})
		equal(r, "the probe", w.manager.Probe(r.Context(), "ann"), nil)
		equal(r, "the agent is limited", w.State.Agents["ann"].LimitedUntil.IsZero(), true)
		w.ask(api.AnswerOffer{Offer: w.Offer.ID, Stay: true})
		equal(r, "model", r.ann.run().prompt().Model, "small")
		r.ann.run().finish("rest")
		r.got(r.ann, "one", machine.PromptGoOn, "two")
	})
}

func TestPaidUsageHoldsTheFollowUpsOnce(t *testing.T) {
	for _, stay := range []bool{true, false} {
		withWindow(t, func(r *rig, w *window) {
			paid := agents.QuotaChanged{Quota: chat.Quota{Percent: 100, Resets: time.Now().Add(time.Hour), Paid: true}}
			w.send("one", "two")
			r.ann.run().say(paid)
			r.ann.run().finish("first")
			equal(r, "status, offer", []any{w.Status, w.Offer.Paid, w.Offer.Next}, []any{chat.StatusCompleted, true, "bob"})
			r.got(r.ann, "one")
			if !stay {
				w.ask(api.AnswerOffer{Offer: w.Offer.ID, Agent: "bob"})
				r.got(r.bob, "two")
				return
			}
			w.ask(api.AnswerOffer{Offer: w.Offer.ID, Stay: true})
			r.ann.run().say(paid)
			r.ann.run().finish("second")
			w.shows("> one", "! paid_usage", "ann: first", "> two", "ann: second")
			equal(r, "a second offer", w.Offer, nil)
		})
	}
}

func TestTheFallbackWaitsForNoOtherAgent(t *testing.T) {
	simulate(t, func(r *rig) {
		r.settings.Fallback, r.bob.hangs = []string{"cat"}, true
		r.start().send("one")
		r.ann.run().runOut()
		r.got(r.cat, "one")
		equal(r, "bob's probes", r.bob.probes.Load(), 0)
	})
	withWindow(t, func(r *rig, w *window) {
		r.bob.hangs = true
		w.send("one")
		r.ann.run().runOut()
		r.pass(20 * time.Second)
		equal(r, "the agent offered after one that hangs", w.Offer.Next, "cat")
	})
}

func TestNothingGoesToTheLimitedAgentDuringTheSearch(t *testing.T) {
	simulate(t, func(r *rig) {
		r.settings.Fallback, r.bob.hangs = []string{"bob", "cat"}, true
		w := r.start()
		w.send("one")
		r.ann.run().runOut()
		w.do(w.Resume)
		w.send("two")
		equal(r, "hold", w.Hold, api.FindingAgent)
		r.pass(20 * time.Second)
		r.cat.run().finish("first")
		r.got(r.ann, "one")
		r.got(r.cat, "one", "two")
	})
}

func TestASwitchEndsTheSearch(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.bob.hangs, r.cat.hangs = true, true
		w.send("one")
		r.ann.run().runOut()
		r.pass(3 * time.Second)
		equal(r, "open probes", r.bob.openProbes.Load()+r.cat.openProbes.Load(), 2)
		w.switchTo(r.bob)
		r.got(r.bob, "one")
		equal(r, "open probes after the switch", r.bob.openProbes.Load()+r.cat.openProbes.Load(), 0)
	})
}
