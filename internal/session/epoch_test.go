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

func TestNothingFromARetiredRunCounts(t *testing.T) {
	for name, retire := range map[string]func(*rig, *window){
		"switch":         func(r *rig, w *window) { w.switchTo(r.bob) },
		"there and back": func(_ *rig, w *window) { w.do(func() { w.Switch("bob") }, func() { w.Switch("ann") }) },
		"crash":          func(r *rig, _ *window) { r.ann.run().die() },
		"login":          func(_ *rig, w *window) { w.do(func() { w.command(api.LoggedIn{Agent: "ann"}) }) },
		"ignored interrupt": func(r *rig, w *window) {
			r.ann.run().deaf = true
			w.do(w.Interrupt)
			r.pass(machine.InterruptGrace)
		},
	} {
		t.Run(name, func(t *testing.T) {
			withWindow(t, func(r *rig, w *window) {
				w.send("one")
				old := r.ann.run().reply("half").say(approval("1", "make"))
				retire(r, w)
				equal(r, "the old process is closed", old.closed, true)
				equal(r, "open requests", len(w.Requests), 0)
				equal(r, "the text that had arrived", [2]any{w.blocks()[1].Text, w.blocks()[1].CutOff}, [2]any{"half", true})

				ignored := func(prompt string) {
					for _, late := range everyEvent(prompt) {
						before := w.Snapshot
						old.say(late)
						equal(r, "the session", w.Snapshot, before)
					}
				}
				ignored(old.prompt().ID)
				w.send("two")
				now := map[string]*scripted{"ann": r.ann, "bob": r.bob}[w.State.Agent].run()
				ignored(now.prompt().ID)
				now.finish("done")
				equal(r, "status", w.Status, chat.StatusCompleted)
			})
		})
	}
}

func TestSwitchWhileTheOldCLIStarts(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.ann.starting = make(chan struct{})
		w.send("one")
		equal(r, "status", w.Status, chat.StatusRunning)
		w.switchTo(r.bob)
		r.ann.run().say(agents.Opened{NativeID: "ann-1"})
		r.got(r.ann)
		r.got(r.bob, "one")
		equal(r, "closed", r.ann.run().closed, true)
		equal(r, "native ids", w.State.Natives, []string{"bob-1"})
	})
}

func TestNextProcessWaitsForTheLastAndTheScreenDoesNot(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "ok")
		r.ann.closing = make(chan struct{})
		w.switchTo(r.bob)
		w.switchTo(r.ann)
		w.send("two")
		equal(r, "agent", w.State.Agent, "ann")
		equal(r, "processes", len(r.ann.runs), 1)
		w.do(func() { close(r.ann.closing) })
		equal(r, "resumed", r.ann.run().options.Resume, "ann-1")
		equal(r, "prompt", r.ann.run().prompt().Text, "two")
	})
}

func TestEscAfterASwitchCancelsTheStart(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one", "two")
		r.bob.starting = make(chan struct{})
		w.switchTo(r.bob)
		w.do(w.Interrupt)
		equal(r, "closed, busy", [2]bool{r.bob.run().closed, w.Work == api.Working}, [2]bool{true, false})
		w.queues("[two]")
		w.do(func() { w.command(api.TakeBack{ID: w.Queue[0].ID, Edit: true}) })
		w.queues()
		equal(r, "draft", w.draft, typed("two"))
	})
}

func TestSwitchToAnAgentThatNeverRanIsSaved(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("Fix the invoice")
		todos := []chat.Todo{{Text: "round", State: chat.TodoActive}}
		r.ann.run().say(agents.Todos{Items: todos}, agents.Used{Usage: chat.Usage{Cost: 0.5}}).finish("ok")
		r.bob.starting = make(chan struct{})
		w.switchTo(r.bob)
		w = w.reopen()
		s := w.State
		equal(r, "state", []any{s.Agent, s.Title, s.Total.Cost, s.Todos, s.Natives}, []any{"bob", "Fix the invoice", 0.5, todos, []string{"ann-1"}})
		listed, err := w.manager.Store.List(r.project)
		r.must(err)
		var agents []string
		for session := range listed {
			agents = append(agents, session.Agent)
		}
		equal(r, "listed", agents, []string{"bob"})
	})
}

func TestChoosingTheAgentInUseChangesNothing(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		equal(r, "the first frame's agent", w.First.State.Agent, "ann")
		w.send("one")
		w.switchTo(r.ann)
		equal(r, "status, alerts", []any{w.Status, len(w.alerts)}, []any{chat.StatusRunning, 0})
		w.do(func() { w.Switch("dan") })
		r.holds(w.alerts, `no agent "dan"`, "ann, bob, cat")
		w.shows("> one")
	})
}

func TestACLIThatDiesAtLaunch(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "ok")
		r.bob.exitsEarly = true
		w.switchTo(r.bob)
		equal(r, "failure", w.Failure, &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: "no such flag"})
		r.bob.problem = &chat.Notice{Kind: chat.NoticeLoggedOut}
		w.send("two")
		equal(r, "Start's own cause wins", w.Status, chat.StatusLoginNeeded)
		w.queues("[two]")
		w.switchTo(r.ann)
		r.got(r.ann, "two")
	})
}

func TestNoAgentStartsBeforeTrustIsAnswered(t *testing.T) {
	simulate(t, func(r *rig) {
		w := r.startWith(options{Agent: "ann", Prompt: typed("one")})
		w.do(w.Warm, func() { w.command(api.GetOpinions{Agents: []string{"bob"}, Question: typed("well?")}) })
		equal(r, "processes", len(r.ann.runs)+len(r.bob.runs), 0)
		w.do(func() { w.command(api.SetTrust{Trusted: false}) })
		r.got(r.ann, "one")
		equal(r, "trusted", r.ann.run().options.Trusted, false)
		equal(r, "the answer, in another window", r.startWith(options{}).First.Trust, api.Untrusted)
	})
}

func TestIdleRelease(t *testing.T) {
	simulate(t, func(r *rig) {
		r.settings.IdleMinutes = 10
		w := r.start()
		w.send("one")
		p := r.ann.run()
		r.pass(time.Hour)
		p.say(agents.Tasks{Running: []agents.Task{{ID: "server"}}}).finish("ok")
		r.pass(time.Hour)
		equal(r, "closed with a turn or a task", p.closed, false)
		w.do(func() { w.command(api.StopTask{ID: "server"}) })
		equal(r, "stopped", p.stopped, []string{"server"})
		p.say(agents.Tasks{})
		r.pass(10 * time.Minute)
		equal(r, "closed, status", []any{p.closed, w.Status}, []any{true, chat.StatusCompleted})
		equal(r, "the next prompt", w.turn(r.ann, "two", "ok"), "two")
		equal(r, "resumed", r.ann.run().options.Resume, "ann-1")
	})
}

func TestAFloodAfterAnInterruptEndsTheCLI(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		flood := strings.Repeat("x", machine.MaxLateText)
		w.send("one")
		run := r.ann.run().reply(flood + flood)
		run.deaf = true
		w.do(w.Interrupt)
		run.reply(flood)
		equal(r, "the process is closed at the limit", run.closed, false)
		run.reply("!")
		equal(r, "the process is closed past it", run.closed, true)
		equal(r, "the turn", w.Status, chat.StatusInterrupted)
	})
}
