package session_test

import (
	"context"
	"strings"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/session"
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

// lagging is a client whose replies overtake all but its first update.
type lagging struct {
	api.Client
	updates chan api.Update
}

func (l lagging) Updates() <-chan api.Update { return l.updates }

func TestAWindowNeverShowsTheSessionWithoutItsFlags(t *testing.T) {
	simulate(t, func(r *rig) {
		w := &window{r: r, manager: r.manager()}
		late := lagging{updates: make(chan api.Update, 1)}
		w.manager.Dial = func(ctx context.Context, launch session.Launch, a session.Attachment) (_ api.Client, err error) {
			late.Client, err = r.hosts.dial(ctx, launch, a, &w.line)
			late.updates <- <-late.Client.Updates()
			return late, err
		}
		flags := api.Configure{Trust: true, Mode: chat.ModePlan}
		w.client = w.manager.Open(w.manager.NewLaunch("ann"), session.Options{Configure: flags})
		r.windows = append(r.windows, w)
		r.settle()
		equal(r, "before the session has shown them", []any{w.Trust, w.State.Mode}, []any{api.Trusted, chat.ModePlan})
		late.updates <- <-late.Client.Updates()
		r.settle()
		equal(r, "afterwards", []any{w.Trust, w.State.Mode, w.Hold}, []any{api.Trusted, chat.ModePlan, api.NothingToSend})
	})
}
