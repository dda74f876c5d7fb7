package session

import (
	"strings"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/store"
)

func TestANewerFormatIsReadOnly(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w.quit()
		path := w.Folder.Path("journal.jsonl")
		newer := strings.ReplaceAll(r.read(path), `{"v":1,`, `{"v":2,`)
		r.write(path, newer)
		w = r.open(w.Folder.ID, Options{})
		w.send("two")
		w.switchTo(r.bob)
		w.shows("> one", "ann: first")
		equal(r, "access, alerts, draft", []any{w.Access, w.alerts, w.draft}, []any{ReadOnly, []error{store.ErrNewer, store.ErrNewer}, typed("two")})
		w.quit()
		equal(r, "the journal", r.read(path), newer)
	})
}

func TestASecondWindowFollowsAndTakesOverAtTheEnd(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one", "two")
		second := r.open(w.Folder.ID, Options{})
		r.ann.run().reply("half")
		r.pass(flushAfter + followEvery)
		equal(r, "access, status, alerts", []any{second.Access, second.Status, len(second.alerts)}, []any{Following, chat.StatusRunning, 0})
		second.shows("> one", "ann: half")
		w.quit()
		r.pass(followEvery)
		equal(r, "access", second.Access, Writing)
		second.shows("> one", "ann: half ✂")
		second.do(second.Resume)
		r.got(r.ann, "two")
	})
}

// This one is on the real clock, as it is the file system that tells the first window.
func TestTakeOver(t *testing.T) {
	r := newRig(t)
	r.realClock = true
	defer r.closeAll()
	until := func(w *window, done func() bool) {
		for !done() {
			w.next()
		}
	}
	first := r.start()
	first.send("one", "two")
	first.SetDraft(typed("draft"), false)
	until(first, func() bool { return first.State.Status == chat.StatusRunning })
	second := r.open(first.Folder.ID, Options{})
	for _, pair := range [][2]*window{{first, second}, {second, first}} {
		holder, asker := pair[0], pair[1]
		until(asker, func() bool { return asker.Access == Following })
		asker.TakeOver()
		until(asker, func() bool { return asker.Access == Writing })
		until(holder, func() bool { return holder.Access == Following })
		asker.shows("> one ✂")
		asker.queues("[two]")
		holder.queues()
		equal(r, "draft, closed", []any{asker.draft, r.ann.run().closed}, []any{typed("draft"), true})
	}
}
