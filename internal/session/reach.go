package session

import (
	"context"
	"errors"
	"math"
	"time"

	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
)

// run shows the stored history, and then keeps the window attached to its session until it closes.
func (w *Window) run(options Options) {
	defer close(w.done)
	attachment, readOnly := w.showStored(options)
	w.draft.claim()
	if readOnly {
		w.setClient(nil, store.ErrNewer, 0)
		return
	}
	select {
	case <-w.sessionNeeded:
	case <-w.ctx.Done():
		return
	}
	if attachment.End > 0 && options.Prompt == nil && !w.folder.InUse() {
		time.Sleep(options.HostDelay)
	}
	for w.ctx.Err() == nil {
		client, noHost, err := w.manager.attach(w.ctx, w.launch, attachment)
		attachment = Attachment{}
		if err != nil {
			w.watchFromDisk(err)
			continue
		}
		w.alert(noHost)
		applied, err := w.apply(client, options)
		w.alert(err)
		options = Options{}
		if !w.relay(client, applied) {
			return
		}
	}
}

// showStored publishes the end of the journal, and says where that leaves the window.
func (w *Window) showStored(options Options) (at Attachment, readOnly bool) {
	if w.launch.New {
		w.publish(api.Update{})
		return at, false
	}
	page, err := w.folder.Tail()
	if err != nil || page.State.Dir == "" { // The session says what is wrong, and keeps trying.
		return at, false
	}
	u := api.Update{Snapshot: w.expectedSnapshot(page.State, options), Page: &page.Page}
	if page.Newer {
		u.Access = api.ReadOnly
	}
	w.publish(u)
	return Attachment{Seq: page.State.Seq, End: page.End}, page.Newer
}

// apply gives the session the choices that it was opened with, ahead of any other command.
func (w *Window) apply(client api.Client, options Options) (rev int64, err error) {
	var moved api.Reply
	if options.Here {
		moved, err = client.Do(w.ctx, api.Move{Project: w.manager.Project})
	}
	rev, applyErr := options.Apply(w.ctx, client)
	return max(moved.Rev, rev), errors.Join(err, applyErr)
}

// watchFromDisk shows the history of a session that cannot be reached, and waits before the next try.
func (w *Window) watchFromDisk(why error) {
	if w.ctx.Err() != nil {
		return
	}
	u := api.Update{Snapshot: w.snapshot()}
	if page, err := w.folder.Tail(); err == nil && page.State.Seq != u.State.Seq {
		u.Snapshot, u.Page = w.expectedSnapshot(page.State, Options{}), &page.Page
	}
	if u.Page != nil || u.Access != api.Watching {
		u.Activity = api.Activity{ID: u.ID, Status: u.Status, Trust: u.Trust, Access: api.Watching, Hold: api.NotOpen, Trouble: i18n.Portable(why)}
		w.publish(u)
	}
	w.setClient(nil, why, 0)
	select {
	case <-time.After(reconnectAfter):
	case <-w.ctx.Done():
	}
}

// relay passes a client's updates on. It reports whether the window needs a new client. The first
// one that it passes on reaches the Rev applied, or the window would lose its flags for a moment.
func (w *Window) relay(client api.Client, applied int64) (again bool) {
	w.setClient(client, nil, 0)
	began, closed := time.Now(), false
	for {
		select {
		case <-w.ctx.Done():
			return false
		case u, open := <-client.Updates():
			if !open {
				return w.dropClient(client, closed, time.Since(began))
			}
			w.catchUp(client, &u, applied)
			before := w.snapshot()
			closed = u.Access == api.Closed
			if closed {
				u.Access = before.Access
			}
			if closed && before.Access == api.Watching {
				u.Trouble = before.Trouble
			}
			drafts := u.Drafts
			u.Drafts = nil
			w.publish(u)
			for _, returned := range drafts {
				w.draft.offer(nil, returned)
			}
			if u.DraftLeft {
				w.draft.claim()
			}
			w.setClient(client, nil, u.Rev)
		}
	}
}

// catchUp merges a client's next updates into one, until that has reached a Rev or no more can come.
func (w *Window) catchUp(client api.Client, u *api.Update, rev int64) {
	for u.Rev < rev {
		select {
		case next, open := <-client.Updates():
			if !open {
				return
			}
			u.Merge(next)
		case <-w.ctx.Done():
			return
		}
	}
}

func (w *Window) dropClient(client api.Client, closed bool, lasted time.Duration) (again bool) {
	w.mu.Lock()
	leaving := w.leaving
	w.mu.Unlock()
	if leaving {
		w.setClient(client, nil, math.MaxInt64) // No more is coming.
		return false
	}
	w.setClient(nil, nil, 0)
	_ = client.Close() // It has gone already.
	if !closed {
		w.alert(i18n.SessionHostLost.Err())
	}
	if lasted < reconnectAfter/10 { // A host that dies as it starts must not be started in a loop.
		select {
		case <-time.After(reconnectAfter / 10):
		case <-w.ctx.Done():
		}
	}
	return true
}

// forward waits until the session has been reached, gives it the command, and passes on what that did before the reply.
func (w *Window) forward(ctx context.Context, command api.Command) (api.Reply, error) {
	client, err := w.awaitClient(ctx, nil)
	if err != nil {
		return api.Reply{}, err
	}
	reply, err := client.Do(ctx, command)
	shown := reply.Rev
	_ = w.until(ctx, func() bool { // The command has been carried out in any case.
		reply.Rev = w.rev
		return w.client != client || w.relayed >= shown
	})
	return reply, err
}

// awaitClient returns a client to the session other than the one that has failed.
func (w *Window) awaitClient(ctx context.Context, failed api.Client) (client api.Client, refusal error) {
	w.needSession()
	if err := w.until(ctx, func() bool {
		client, refusal = w.client, w.refusal
		return client != nil && client != failed || refusal != nil
	}); err != nil {
		return nil, err
	}
	return client, refusal
}

// until waits for a condition on the client, which it tests under the lock.
func (w *Window) until(ctx context.Context, holds func() bool) error {
	for {
		w.mu.Lock()
		met, changed := holds(), w.changed
		w.mu.Unlock()
		if met {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		case <-w.ctx.Done():
			return ErrClosed
		}
	}
}

func (w *Window) setClient(client api.Client, refusal error, relayed int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.client, w.refusal, w.relayed = client, refusal, relayed
	close(w.changed)
	w.changed = make(chan struct{})
}
