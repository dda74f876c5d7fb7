package session_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
)

// obstruct puts a folder in the place of one of the session's files, which even
// root cannot read. The file comes back when restore is called.
func (w *window) obstruct(name string) (restore func()) {
	r, path := w.r, w.Folder.Path(name)
	r.must(os.Rename(path, path+".away"))
	r.must(os.Mkdir(path, 0o700))
	return func() {
		r.must(os.Remove(path))
		r.must(os.Rename(path+".away", path))
	}
}

func TestAJournalThatIsUnreadableForAMoment(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w.quit()
		restore := w.obstruct("journal.jsonl")
		w = r.open(w.Folder.ID, options{Agent: "bob", Prompt: typed("two")})
		r.pass(time.Second)
		equal(r, "access, trouble", []any{w.Access, w.Trouble == nil}, []any{api.Opening, true})
		w.queues("[two]")
		restore()
		r.pass(time.Second)
		w.shows("> one", "ann: first", "switch bob", "> two")
		r.holds(r.bob.run().prompt().Text, "first")
	})
}

func TestAJournalThatStaysUnreadable(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w.quit()
		path := w.Folder.Path("journal.jsonl")
		before, restore := r.read(path), w.obstruct("journal.jsonl")
		w = r.open(w.Folder.ID, options{})
		w.send("two")
		r.pass(time.Minute)
		equal(r, "status, trouble", []any{w.Status, errors.Is(w.Trouble, i18n.StoreUnreadable.Err())}, []any{chat.StatusUnreadable, true})
		w = w.reopen()
		w.send("three")
		r.pass(time.Minute)
		w.queues("[two]", "[three]")
		equal(r, "processes", len(r.ann.runs), 1)
		r.start().turn(r.cat, "another session works", "ok")

		restore()
		equal(r, "the journal", r.read(path), before)
		r.pass(2 * session.SlowRetry)
		equal(r, "trouble", w.Trouble, nil)
		r.ann.run().finish("second")
		w.queues("[two]") // as after any reopen, it waits for Enter
		w.do(w.Resume)
		w.shows("> one", "ann: first", "> three", "ann: second", "> two")
	})
}

func TestAJournalThatCannotBeWrittenInMidTurn(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one")
		p := r.ann.run().deliver().say(agents.Text{Item: "r", Delta: "before "}, agents.Used{Usage: chat.Usage{Input: 1, RunningCost: 1}})
		w.obstruct("journal.jsonl")
		p.say(command("1", "make", chat.ToolRunning), agents.Text{Item: "r", Delta: "during "}, agents.Used{Usage: chat.Usage{Input: 2, RunningCost: 3}})
		w.do(func() { w.Steer(typed("left")) })
		r.pass(time.Minute)
		equal(r, "trouble, steers", []any{w.Trouble != nil, len(p.steers)}, []any{true, 0})
		outbox, err := w.Folder.Outbox()
		r.must(err)
		equal(r, "the outbox keeps what the journal lacks", outbox.Queue[0].Segments, typed("left"))

		r.must(os.Remove(w.Folder.Path("journal.jsonl")))
		r.pass(time.Second)
		equal(r, "trouble", w.Trouble, nil)
		p.takeSteer().say(agents.Text{Item: "r", Delta: "after"}, command("1", "make", chat.ToolDone)).end(nil)
		for _, w := range []*window{w, w.reopen()} {
			w.shows("> one", "ann: before during after", "$ make (done)", "> left")
			w.queues()
			equal(r, "total", w.State.Total, chat.Usage{Input: 3, Cost: 3})
		}
	})
}

func TestNothingIsSentBeforeItIsSaved(t *testing.T) {
	for name, end := range map[string]func(*window){
		"kill": (*window).kill,
		"abandon": func(w *window) {
			w.ask(api.Abandon{})
			w.leave()
		},
	} {
		t.Run(name, func(t *testing.T) {
			withWindow(t, func(r *rig, w *window) {
				w.turn(r.ann, "one", "first")
				restore := w.obstruct("journal.jsonl")
				w.send("two")
				r.pass(time.Minute)
				r.got(r.ann, "one")
				end(w)
				restore()
				w = r.open(w.Folder.ID, options{})
				w.shows("> one", "ann: first")
				w.queues("[two]")
			})
		})
	}
}

func TestWhatCannotBeSavedIsKeptElsewhereAndTakenBack(t *testing.T) {
	for name, end := range map[string]func(*window){
		"on request": func(w *window) {
			w.r.holds(w.ask(api.SaveElsewhere{}).Path, "-spare")
			w.leave()
		},
		"when the last window goes": func(w *window) {
			w.ask(api.Stop{})
			w.r.holds(w.forget().client.Close(), "the next open of the session takes it back")
		},
	} {
		t.Run(name, func(t *testing.T) {
			withWindow(t, func(r *rig, w *window) {
				w.send("one")
				p := r.ann.run().deliver()
				restore := w.obstruct("journal.jsonl")
				p.say(command("1", "make", chat.ToolDone)).reply("only in memory")
				w.do(func() { w.Steer(typed("a steer")) })
				equal(r, "unsaved", w.Unsaved, api.Unsaved{Messages: 1, Replies: 1, Calls: 1})
				end(w)
				restore()
				w = r.open(w.Folder.ID, options{})
				w.shows("> one", "$ make (done)", "ann: only in memory ✂")
				w.queues("[a steer]")
				w.reopen().queues("[a steer]")
			})
		})
	}
}

func TestATornLineIsReportedOnce(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w.quit()
		path := w.Folder.Path("journal.jsonl")
		r.write(path, r.read(path)+`{"v":1,"seq":99,"type":"re`)
		w = r.open(w.Folder.ID, options{})
		w.turn(r.ann, "two", "second")
		w = w.reopen().reopen()
		w.shows("> one", "ann: first", "! damaged", "> two", "ann: second")
		equal(r, "alerts", w.alerts, nil)
	})
}

func TestAnUnreadableOutboxIsNotWrittenOver(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one", "two")
		w.SetDraft(typed("draft"), false)
		w.quit()
		restore := w.obstruct("outbox.json")
		w = r.open(w.Folder.ID, options{})
		w.send("three", "four")
		r.pass(time.Minute)
		equal(r, "trouble", errors.Is(w.Trouble, i18n.StoreUnreadable.Err()), true)
		restore()
		r.pass(time.Second)
		equal(r, "trouble, draft", []any{w.Trouble == nil, w.draft}, []any{true, typed("draft")})
		w.reopen().queues("[two]", "[four]")
	})
}

func TestAnEndInMidTurnLosesNothing(t *testing.T) {
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			withWindow(t, func(r *rig, w *window) {
				w.send("one", "two")
				p := r.ann.run().deliver().say(command("1", "make", chat.ToolRunning))
				var draft []chat.Segment
				for i := range 7 { // Steady input must not put a save off.
					draft = []chat.Segment{chat.Text(fmt.Sprint(i)), chat.Paste(1, strings.Repeat("行\n", 5000))}
					w.SetDraft(draft, false)
					p.say(agents.Text{Item: "r", Delta: fmt.Sprint(i)})
					r.pass(90 * time.Millisecond)
				}
				stored, _ := filepath.Glob(w.Folder.Path("drafts/*/pastes/*"))
				equal(r, "a draft is saved while typing", len(stored), 1)
				r.holds(r.read(w.Folder.Path("journal.jsonl")), `45`)
				r.pass(session.DraftAfter)
				w = w.after(end)
				w.shows("> one", "$ make (stopped)", "ann: 0123456 ✂")
				w.queues("[two]")
				equal(r, "status, draft", []any{w.Status, w.draft}, []any{chat.StatusInterrupted, draft})
				equal(r, "the next prompt", w.turn(r.ann, "three", "ok"), "three")
			})
		})
	}
}

func TestACrashBetweenJournalAndOutboxMakesNoDouble(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one", "two", "three")
		path := w.Folder.Path("outbox.json")
		stale := r.read(path)
		r.ann.run().finish("first")
		w.kill()
		r.write(path, stale)
		w = r.open(w.Folder.ID, options{})
		w.shows("> one", "ann: first", "> two ✂")
		w.queues("[three]")
	})
}

func TestASessionWithNothingInItLeavesNothing(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.do(func() { w.SetDraft(typed("o"), true) })
		equal(r, "processes started while typing", len(r.ann.runs), 1)
		w.SetDraft(nil, false)
		w.quit()
		equal(r, "its folder", r.read(w.Folder.Path("")), "missing")
	})
}
