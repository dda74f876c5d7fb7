package session_test

import (
	"testing"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

func TestUsageAddsUpAcrossSwitchesAndReopens(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		spend := func(a *scripted, usage chat.Usage) {
			w.switchTo(a)
			w.send("go")
			a.run().say(agents.Used{Usage: usage}).finish("ok")
		}
		spend(r.ann, chat.Usage{Input: 10, RunningCost: 1, Context: 10, Window: 100})
		spend(r.bob, chat.Usage{Input: 20, Output: 5, Cost: 0.25})
		w = w.reopen()
		spend(r.ann, chat.Usage{Input: 30, RunningCost: 1.5, Context: 40})
		equal(r, "total", w.State.Total, chat.Usage{Input: 60, Output: 5, Cost: 1.75})
		equal(r, "context", [2]int64{w.State.Agents["ann"].Context, w.State.Agents["ann"].Window}, [2]int64{40, 100})
		w = w.reopen()
		clear(r.ann.natives)
		spend(r.ann, chat.Usage{RunningCost: 0.5})
		equal(r, "with a new native session's cost", w.State.Total.Cost, 2.25)
	})
}

func TestTheModelIsKeptPerAgent(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.do(func() { w.command(api.SetModel{Model: "large", Effort: "high"}) })
		w.turn(r.bob, "one", "ok")
		w.reopen().turn(r.ann, "two", "ok")
		ann, bob := r.ann.run().prompt(), r.bob.run().prompt()
		equal(r, "models", []string{ann.Model, ann.Effort, bob.Model}, []string{"large", "high", ""})
	})
}

func TestATurnThatTheCLIStarts(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		p := r.ann.run().say(agents.TurnStarted{}).reply("the build is done")
		w.send("two")
		equal(r, "status", w.Status, chat.StatusRunning)
		w.queues("two")
		p.say(agents.TurnEnded{})
		equal(r, "prompt", p.prompt().Text, "two")
		w.shows("> one", "ann: first", "ann: the build is done", "> two")
	})
}

func TestNoCardSpinsAfterItsTurn(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one")
		p := r.ann.run().say(command("1", "make", chat.ToolRunning), command("2", "vet", chat.ToolRunning))
		r.pass(4 * time.Second)
		p.say(agents.ToolOutput{ID: "1", Delta: "built"}, command("1", "make", chat.ToolDone)).end(nil)
		equal(r, "duration, output", []any{w.blocks()[1].Tool.Duration, w.blocks()[1].Text}, []any{4 * time.Second, "built"})
		p.say(command("3", "serve", chat.ToolRunning))
		w.shows("> one", "$ make (done)", "$ vet (stopped)", "$ serve (background)")
		w.reopen().shows("> one", "$ make (done)", "$ vet (stopped)", "$ serve (stopped)")
	})
}

func TestARetriedStreamReplacesItsText(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one")
		p := r.ann.run().reply("wrong").say(agents.Retracted{Item: "item1"}, agents.Retrying{Attempt: 2})
		equal(r, "retrying", w.Retrying, &agents.Retrying{Attempt: 2})
		p.reply("right")
		equal(r, "retrying", w.Retrying, nil)
		w.reopen().shows("> one", "ann: right ✂")
	})
}

func TestTheWaitForAnAnswerIsNoPartOfADuration(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		asked := approval("1", "make")
		asked.Request.ToolID = "1"
		w.send("one")
		p := r.ann.run().say(command("1", "make", chat.ToolRunning), asked)
		r.pass(time.Minute)
		w.answer(allow, api.Once)
		r.pass(2 * time.Second)
		p.say(command("1", "make", chat.ToolDone))
		equal(r, "duration", w.blocks()[1].Tool.Duration, 2*time.Second)
	})
}

func TestAStartThatFailsAgainIsNotedOnce(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.ann.problem = &chat.Notice{Kind: chat.NoticeLoggedOut}
		w.do(w.Warm)
		w.send("one")
		equal(r, "starts and notices", []int{r.ann.started, len(w.blocks())}, []int{2, 1})
	})
}
