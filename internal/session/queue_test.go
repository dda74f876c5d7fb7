package session_test

import (
	"os"
	"strings"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/handoff"
	"tasuki/internal/session/machine"
)

func TestFollowUpsGoToTheNewAgentOnceEach(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one", "two")
		w.do(func() { w.Send([]chat.Segment{chat.Text("見て"), chat.Paste(1, "a\nb"), chat.Text("です")}) })
		w.switchTo(r.bob)
		r.bob.run().finish("ok")
		r.bob.run().finish("ok")
		r.got(r.ann, "one")
		r.got(r.bob, "two", "見てa\nbです")
		w.shows("> one ✂", "switch bob", "> two", "bob: ok", "> 見て[Clipboard #1 | 3 chars, 2 lines]です", "bob: ok")
	})
}

func TestEscHoldsTheQueueButNotWhatIsSentAfterIt(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one", "two", "three")
		p := r.ann.run().deliver()
		p.deaf = true
		w.do(w.Interrupt)
		w.send("no, this")
		p.fail(chat.NoticeInterrupted)
		p.finish("ok")
		w.queues("[two]", "[three]")
		w.do(func() { w.command(api.TakeBack{ID: w.Queue[0].ID, Edit: false}) }, w.Resume)
		r.got(r.ann, "one", "no, this", "three")
	})
}

func TestEnterNeverRevivesATurnThatANewMessageReplaced(t *testing.T) {
	for name, hinder := range map[string]func(*scripted){
		"slow start":   func(a *scripted) { a.starting = make(chan struct{}) },
		"failed start": func(a *scripted) { a.problem = &chat.Notice{Kind: chat.NoticeLoggedOut} },
	} {
		t.Run(name, func(t *testing.T) {
			withWindow(t, func(r *rig, w *window) {
				w.send("delete it all")
				r.ann.run().reply("deleting")
				w.do(w.Interrupt)
				hinder(r.bob)
				w.switchTo(r.bob)
				w.send("put it back")
				r.bob.problem = nil
				w.do(w.Resume)
				if r.bob.starting != nil {
					w.do(func() { close(r.bob.starting) })
				}
				r.got(r.bob, "put it back")
			})
		})
	}
}

func TestEnterRetriesAFailedTurnBeforeItsFollowUps(t *testing.T) {
	for delivered, retry := range map[bool]string{false: "one", true: machine.PromptGoOn} {
		withWindow(t, func(r *rig, w *window) {
			w.send("one", "two")
			first := r.ann.run()
			if delivered {
				first.deliver()
			}
			first.fail(chat.NoticeLoggedOut)
			equal(r, "status", w.Status, chat.StatusLoginNeeded)
			w.queues("[two]")
			w.do(func() { w.command(api.LoggedIn{Agent: "ann"}) }, w.Resume)
			equal(r, "the id is new", r.ann.run().prompt().ID != first.prompt().ID, true)
			r.ann.run().finish("ok")
			r.got(r.ann, retry, "two")
			w.shows("> one ✂", "! logged_out", "ann: ok", "> two")
		})
	}
}

func TestEnterGoesOnAfterACompaction(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.do(func() { w.command(api.Compact{Hint: ""}) })
		r.holds(w.alerts, "nothing to compact")
		w.turn(r.ann, "one", "ok")
		w.send("two")
		p := r.ann.run()
		p.deliver().fail(chat.NoticeOverflow)
		w.do(func() { w.command(api.Compact{Hint: "keep the plan"}) })
		equal(r, "kind", p.prompt().Kind, agents.PromptCompact)
		p.end(nil)
		w.do(w.Resume)
		r.got(r.ann, "one", "two", "keep the plan", machine.PromptGoOn)
	})
}

func TestACLIsOwnCommandCarriesNoHandoff(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w.switchTo(r.bob)
		w.do(func() { w.command(api.RunCommand{Line: "/review now"}) })
		p := r.bob.run()
		equal(r, "prompt", []any{p.prompt().Kind, p.prompt().Text}, []any{agents.PromptCommand, "/review now"})
		p.finish("reviewed")
		r.holds(w.turn(r.bob, "/review is text", "ok"), "first")
		equal(r, "kind", p.prompt().Kind, agents.PromptMessage)
	})
}

func TestAMessageThatTheAgentCannotTakeIsHeld(t *testing.T) {
	simulate(t, func(r *rig) {
		r.ann.info.MaxChars, r.ann.info.Can.Images = 5, false
		w := r.start()
		image := chat.Segment{Kind: chat.SegmentImage, Path: "/a.png"}
		w.do(func() { w.Send([]chat.Segment{image}) })
		w.send("六文字の文章", "五文字の文")
		r.got(r.ann, "五文字の文")
		r.holds(w.alerts, "takes no images", "at most 5")
		r.ann.run().finish("ok")
		w.switchTo(r.bob)
		w.do(w.Resume)
		equal(r, "images", r.bob.run().prompt().Images, []string{"/a.png"})
	})
}

func TestSteering(t *testing.T) {
	steering := func(name string, test func(*rig, *window, *process)) {
		t.Run(name, func(t *testing.T) {
			withWindow(t, func(r *rig, w *window) {
				w.send("one")
				p := r.ann.run().reply("working")
				w.do(func() { w.Steer(typed("left")) })
				equal(r, "steer", p.steers[0].Text, "left")
				test(r, w, p)
			})
		})
	}
	steering("taken", func(r *rig, w *window, p *process) {
		p.takeSteer().finish("ok")
		w.shows("> one", "ann: working", "> left", "ann: ok")
		equal(r, "the newest exchange", w.State.Message, w.blocks()[0].ID)
		equal(r, "the next prompt", w.turn(r.ann, "two", "ok"), "two")
	})
	steering("never taken", func(r *rig, w *window, p *process) {
		p.end(nil)
		equal(r, "the next prompt", p.prompt().Text, "left")
		w.shows("> one", "ann: working", "> left")
	})
	steering("interrupted", func(_ *rig, w *window, _ *process) {
		w.do(w.Interrupt)
		w.shows("> one", "ann: working ✂")
		w.queues("[left]")
	})
	steering("switched", func(r *rig, w *window, _ *process) {
		w.switchTo(r.bob)
		r.got(r.bob, "left")
		equal(r, "times told", strings.Count(r.bob.run().prompt().Text, "left"), 1)
	})
	steering("a second one queues", func(_ *rig, w *window, _ *process) {
		w.do(func() { w.Steer(typed("right")) })
		w.queues("right")
	})
}

func TestAMessageIsInTheJournalBeforeTheAgentHasIt(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		var journal []byte
		r.ann.sent = func() { journal, _ = os.ReadFile(w.Folder.Path("journal.jsonl")) }
		w.send("one")
		r.holds(string(journal), `"user_input"`, `"text":"one"`)
	})
}

func TestEnterGoesOnWithACutOffTurnBeforeItsFollowUps(t *testing.T) {
	for name, cutOff := range map[string]func(*window) *window{
		"Esc":    func(w *window) *window { w.do(w.Interrupt); return w },
		"a kill": func(w *window) *window { return w.after((*window).kill) },
	} {
		t.Run(name, func(t *testing.T) {
			withWindow(t, func(r *rig, w *window) {
				w.send("one", "two")
				r.ann.run().reply("half")
				w = cutOff(w)
				w.do(w.Resume)
				equal(r, "the first prompt", handoff.Strip(r.ann.run().prompt().Text), machine.PromptGoOn)
				r.ann.run().finish("rest")
				equal(r, "the next", r.ann.run().prompt().Text, "two")
			})
		})
	}
}

func TestAMessageWrittenAfterEscTakesTheTurnsPlace(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one")
		r.ann.run().reply("half")
		w.do(w.Interrupt)
		r.bob.starting = make(chan struct{})
		w.switchTo(r.bob)
		w.send("no, do this")
		w = w.after((*window).kill)
		close(r.bob.starting)
		w.do(w.Resume)
		r.got(r.bob, "no, do this")
	})
}
