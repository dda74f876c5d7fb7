package session_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
)

func (r *rig) hosted(w *window, want bool) {
	r.Helper()
	r.settle()
	equal(r, "a host has the session", r.hosts.holds(w.Folder.ID), want)
}

func TestTheWorkGoesOnWithNoWindow(t *testing.T) {
	for name, leave := range map[string]func(*window){"closed": (*window).leave, "killed": (*window).die} {
		t.Run(name, func(t *testing.T) {
			withWindow(t, func(r *rig, w *window) {
				w.send("one", "two")
				p := r.ann.run().reply("before")
				leave(w)
				p.finish("after")
				p.deliver().say(approval("1", "make"))
				r.pass(24 * time.Hour)
				equal(r, "answers, listed", []any{len(p.answers), w.Folder.Summary().Status}, []any{0, chat.StatusPermission})

				w = r.open(w.Folder.ID, options{})
				w.shows("> one", "ann: before", "ann: after", "> two")
				w.answer(allow, api.Once)
				w.leave()
				p.finish("second")
				r.hosted(w, false)
				equal(r, "answer, closed, hosts", []any{p.answers["1"], p.closed, r.hosts.started}, []any{allow, true, 1})
			})
		})
	}
}

func TestWindowsAreEqual(t *testing.T) {
	withWindow(t, func(r *rig, office *window) {
		office.send("one")
		p := r.ann.run().deliver().say(agents.Text{Item: "r", Delta: "half "})
		home := r.open(office.Folder.ID, options{})
		office.SetDraft(typed("at the office"), false)
		home.send("two")
		home.SetDraft(typed("at home"), false)
		p.say(agents.Text{Item: "r", Delta: "and half"}, approval("1", "make"))
		key := office.Requests[0].Key
		home.ask(api.Answer{Request: key})
		office.ask(api.Answer{Request: key, Answer: allow})
		equal(r, "the first answer wins", p.answers["1"], chat.Answer{})
		office.ask(api.TakeBack{ID: office.Queue[0].ID, Edit: true})
		p.end(nil)
		for _, w := range []*window{office, home} {
			w.shows("> one", "ann: half and half", "decision ann")
		}
		equal(r, "drafts", []string{chat.Labels(office.draft), chat.Labels(home.draft)}, []string{"two\nat the office", "at home"})
		r.pass(session.DraftAfter)
		office.die()
		home.leave()
		r.holds(chat.Labels(r.open(home.Folder.ID, options{}).draft), "two\nat the office", "at home")
		equal(r, "a further window's draft", r.open(home.Folder.ID, options{}).draft, nil)
	})
}

func TestADraftThatWasSentDoesNotComeBack(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		for _, message := range []string{"in the journal", "in the queue"} {
			w.SetDraft(typed(message), false)
			r.pass(session.DraftAfter)
			w.send(message)
			w.die()
			w = r.open(w.Folder.ID, options{})
			equal(r, "draft", w.draft, nil)
		}
	})
}

func TestFullModeEndsWithTheTurnUnlessItWasLeftRunning(t *testing.T) {
	for chosen, want := range map[bool]chat.Mode{false: chat.ModeAsk, true: chat.ModeFull} {
		withWindow(t, func(r *rig, w *window) {
			w.setMode(chat.ModeFull)
			w.send("one", "two")
			if chosen {
				w.ask(api.LeaveRunning{})
			}
			w.leave()
			p := r.ann.run().say(approval("1", "make"))
			p.finish("first")
			p.say(approval("2", "make"))
			equal(r, "allowed, next mode, allowed", []any{p.answers["1"].Allow, p.prompt().Mode, p.answers["2"].Allow}, []any{true, want, chosen})
		})
	}
}

func TestALimitIsWaitedOutOrSwitchedFromWithNoWindow(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one")
		resets := r.ann.run().reply("half").runOut()
		w.do(w.Wait)
		w.leave()
		equal(r, "listed", *w.Folder.Live(), chat.Live{Status: chat.StatusWaiting, Until: resets})
		r.pass(time.Hour)
		r.got(r.ann, "one", machine.PromptGoOn)
	})
	simulate(t, func(r *rig) {
		r.settings.Fallback = []string{"cat"}
		w := r.start()
		w.send("one")
		w.leave()
		r.ann.run().runOut()
		r.got(r.cat, "one")
		r.cat.run().runOut()
		r.hosted(w, false)
		equal(r, "a later window's offer", r.open(w.Folder.ID, options{}).Offer.Next, "bob")
	})
}

func TestBackgroundTasksAloneKeepAHostForAnHour(t *testing.T) {
	simulate(t, func(r *rig) {
		r.settings.IdleMinutes = 10
		w := r.start()
		w.send("one")
		p := r.ann.run().say(agents.Tasks{Running: []agents.Task{{ID: "1", Title: "npm run dev"}}})
		p.finish("started")
		r.pass(2 * time.Hour)
		w.leave()
		r.pass(time.Hour - time.Second)
		r.hosted(w, true)
		r.pass(time.Second)
		r.hosted(w, false)
		r.open(w.Folder.ID, options{}).shows("> one", "ann: started", "! tasks_ended")
	})
}

func TestWindowsCarryOnWithANewHost(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one", "two")
		other := r.open(w.Folder.ID, options{})
		r.ann.run().reply("half").say(approval("1", "rm -r ."))
		stale := w.Requests[0].Key
		r.pass(session.FlushAfter)
		r.hosts.kill(w.Folder)
		w.send("three")
		r.pass(time.Second)
		p := r.ann.run().say(approval("1", "make"))
		other.ask(api.Answer{Request: stale, Answer: allow})
		for _, w := range []*window{w, other} {
			r.holds(w.alerts, "ended unexpectedly")
			w.shows("> one", "ann: half ✂", "> three")
			w.queues("[two]")
		}
		equal(r, "answers, hosts", []int{len(p.answers), r.hosts.started}, []int{0, 2})
	})
}

func TestAClientThatDoesNotReadIsDroppedBackToAPage(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		stopped, err := r.hosts.running[w.Folder.ID].session.Attach(r.Context(), session.Attachment{})
		r.must(err)
		defer stopped.Close()
		const reply = 1 << 20
		for range 2 * session.MaxBacklog / reply {
			w.turn(r.ann, "more", strings.Repeat("x", reply))
		}
		w.turn(r.ann, "last", "the end")
		u := <-stopped.Updates()
		records, held := slices.Concat(u.Page.Records, u.Records), 0
		for i, record := range records {
			held += len(record.Text)
			equal(r, "the records rise", i == 0 || record.Seq > records[i-1].Seq, true)
		}
		blocks := chat.Fold(records)
		equal(r, "bounded, and up to date", []any{held <= session.MaxBacklog+2*reply, blocks[len(blocks)-1].Text}, []any{true, "the end"})
	})
}

func TestAScriptsTurnIsDeniedWhatItAsksAndLeavesNoWiderMode(t *testing.T) {
	simulate(t, func(r *rig) {
		r.unattended = true
		script := r.startWith(options{Agent: "ann", Mode: chat.ModeEdits})
		script.send("one")
		script.leave()
		r.unattended = false
		w := r.open(script.Folder.ID, options{})
		p := r.ann.run().say(approval("1", "make"))
		equal(r, "answer, mode, trust", []any{p.answers["1"].Message, w.State.Mode, w.Trust}, []any{machine.NobodyToAsk, chat.ModeEdits, api.Untrusted})
		p.finish("first")
		equal(r, "mode and trust in the chat", []any{w.State.Mode, w.Trust}, []any{chat.ModeAsk, api.Unanswered})
	})
}

func TestASessionWithOnlyASecondOpinionIsKept(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.ask(api.GetOpinions{Agents: []string{"bob"}, Question: typed("Why?")})
		equal(r, "empty while it asks", w.Empty(), false)
		w.leave()
		r.bob.run().finish("Because")
		r.hosted(w, false)
		w = r.open(w.Folder.ID, options{})
		w.shows("opinion bob Because")
		equal(r, "empty", w.Empty(), false)
	})
}

func TestAMessageThatAHookBlocksGoesNowhere(t *testing.T) {
	for _, first := range []bool{true, false} {
		withWindow(t, func(r *rig, w *window) {
			if !first {
				w.turn(r.ann, "one", "first")
			}
			w.send("the secret", "after it")
			r.ann.run().end(&chat.Notice{Kind: chat.NoticeBlocked, Detail: "no keys"})
			equal(r, "draft", w.draft, typed("the secret"))
			w.queues("[after it]")
			equal(r, "the next prompt", w.turn(r.ann, "two", "ok"), "two")
			r.holds(w.turn(r.bob, "three", "ok")+w.State.Title, "two", "!secret")
		})
	}
}
