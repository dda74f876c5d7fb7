package session_test

import (
	"strings"
	"testing"

	"tasuki/internal/session/api"
	"tasuki/internal/store"
)

func TestANewerFormatIsReadOnly(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w.quit()
		path := w.Folder.Path("journal.jsonl")
		newer := strings.ReplaceAll(r.read(path), `{"v":1,`, `{"v":2,`)
		r.write(path, newer)
		w = r.open(w.Folder.ID, options{})
		w.send("two")
		w.switchTo(r.bob)
		w.shows("> one", "ann: first")
		equal(r, "access, alerts, draft", []any{w.Access, w.alerts, w.draft}, []any{api.ReadOnly, []error{store.ErrNewer, store.ErrNewer}, typed("two")})
		w.quit()
		equal(r, "the journal", r.read(path), newer)
	})
}
