package session

import (
	"errors"
	"time"

	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
)

// run shows the stored history, and then keeps the window linked to its session until it closes.
func (w *Window) run(options Options) {
	defer close(w.done)
	attachment, readOnly := w.showStored(options)
	w.draft.claim()
	if readOnly {
		w.setLink(nil, store.ErrNewer)
		return
	}
	select {
	case <-w.wanted:
	case <-w.ctx.Done():
		return
	}
	for w.ctx.Err() == nil {
		link, notice, err := w.manager.attach(w.ctx, w.launch, attachment)
		attachment = Attachment{}
		if err != nil {
			w.watchFromDisk(err)
			continue
		}
		w.alert(notice)
		w.alert(w.apply(link, options))
		options = Options{}
		if !w.relay(link) {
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
	if err != nil || page.State.Dir == "" { // the session says what is wrong, and keeps trying
		return at, false
	}
	u := api.Update{Snapshot: w.guess(page.State, options), Page: &page.Page}
	if page.Newer {
		u.Access = api.ReadOnly
	}
	w.publish(u)
	return Attachment{Seq: page.State.Seq, End: page.End}, page.Newer
}

// apply gives the session the choices that it was opened with, ahead of any other command.
func (w *Window) apply(link api.Client, options Options) (err error) {
	if options.Here {
		_, err = link.Do(w.ctx, api.Move{Project: w.manager.Project})
	}
	if options.Configure != (api.Configure{}) {
		_, configureErr := link.Do(w.ctx, options.Configure)
		err = errors.Join(err, configureErr)
	}
	return err
}

// watchFromDisk shows the history of a session that cannot be reached, and waits before the next try.
func (w *Window) watchFromDisk(why error) {
	if w.ctx.Err() != nil {
		return
	}
	u := api.Update{Snapshot: w.snapshot()}
	if page, err := w.folder.Tail(); err == nil && page.State.Seq != u.State.Seq {
		u.Snapshot, u.Page = w.guess(page.State, Options{}), &page.Page
	}
	if u.Page != nil || u.Access != api.Watching {
		u.Activity = api.Activity{ID: u.ID, Status: u.Status, Trust: u.Trust, Access: api.Watching, Hold: api.NotOpen, Trouble: i18n.Portable(why)}
		w.publish(u)
	}
	w.setLink(nil, why)
	select {
	case <-time.After(reconnectAfter):
	case <-w.ctx.Done():
	}
}

// relay passes a link's updates on. It reports whether the window needs a new link.
func (w *Window) relay(link api.Client) (again bool) {
	w.setLink(link, nil)
	began, closed := time.Now(), false
	for {
		select {
		case <-w.ctx.Done():
			return false
		case u, open := <-link.Updates():
			if !open {
				return w.unlink(link, closed, time.Since(began))
			}
			closed = u.Access == api.Closed
			if closed {
				u.Access = w.snapshot().Access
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
		}
	}
}

func (w *Window) unlink(link api.Client, closed bool, lasted time.Duration) (again bool) {
	w.mu.Lock()
	leaving := w.leaving
	w.mu.Unlock()
	if leaving {
		return false
	}
	w.setLink(nil, nil)
	_ = link.Close() // it has gone already
	if !closed {
		w.alert(i18n.SessionHostLost.Err())
	}
	if lasted < reconnectAfter/10 { // a host that dies as it starts must not be started in a loop
		select {
		case <-time.After(reconnectAfter / 10):
		case <-w.ctx.Done():
		}
	}
	return true
}
