package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
)

const (
	// sendWait is how long a closing window waits for messages that are on their way.
	sendWait = 3 * time.Second
	// reconnectAfter is the pause between tries to reach a session that something else holds.
	reconnectAfter = time.Second
)

// A Window is a front's client. It shows the stored history at once, keeps its
// own draft, and reaches the session only for what needs it. When the session's
// host goes, it carries on with a new one.
type Window struct {
	First api.Snapshot // what to show until the first update

	manager       *Manager
	folder        *store.Folder
	launch        Launch
	feed          *Feed
	draft         *draft
	ctx           context.Context // ends when the window closes
	cancel        context.CancelFunc
	sessionNeeded chan struct{} // closed once something needs the session
	needSession   func()
	done          chan struct{}
	close         func() error
	sending       sync.WaitGroup

	mu      sync.Mutex
	now     api.Snapshot
	client  api.Client    // nil while the session is not reached
	refusal error         // why it cannot be, if that is known
	relayed int64         // the Rev of the client's last update that has been passed on
	changed chan struct{} // closed when client, refusal or relayed changes
	rev     int64
	leaving bool // the session ends because this window said so
}

// Open returns a window on a session, and does whatever may take time in the background.
func (g *Manager) Open(launch Launch, options Options) *Window {
	w := &Window{
		manager: g, folder: g.Store.Session(launch.ID), launch: launch, feed: NewFeed(),
		sessionNeeded: make(chan struct{}), done: make(chan struct{}), changed: make(chan struct{}),
	}
	w.ctx, w.cancel = context.WithCancel(context.Background())
	w.needSession, w.close = sync.OnceFunc(func() { close(w.sessionNeeded) }), sync.OnceValue(w.leave)
	w.draft = newDraft(w)
	w.now = api.Snapshot{State: chat.State{Place: launch.Place, Agent: launch.Agent}, Activity: api.Activity{ID: launch.ID, Status: chat.StatusIdle}}
	if launch.New { // It is done before Open returns, so that the first frame knows whether to ask about trust.
		state := chat.State{Place: launch.Place, Agent: launch.Agent, Mode: launch.Mode, Status: chat.StatusIdle}
		for agent, choice := range g.models(launch) {
			state.Apply(chat.Record{Type: chat.RecordModel, Agent: agent, Model: choice.Model, Effort: choice.Effort})
		}
		w.now = w.expectedSnapshot(state, options)
	}
	w.First = w.now
	hasChoicesToSave := options.Trust || options.Model != "" || options.Effort != "" || options.Folders != nil
	if !launch.New || launch.Place.Branch != "" || hasChoicesToSave {
		w.needSession()
	}
	g.mu.Lock()
	g.windows = append(g.windows, w)
	g.mu.Unlock()
	crash.Go(func() { w.run(options) })
	if options.Prompt != nil {
		send := w.beginSend(api.Send{Message: chat.Message{Segments: options.Prompt}})
		crash.Go(func() { w.alert(w.finishSend(w.ctx, send)) })
	}
	return w
}

// expectedSnapshot is the snapshot that the session is about to give.
func (w *Window) expectedSnapshot(state chat.State, options Options) api.Snapshot {
	now := api.Snapshot{State: state, Activity: api.Activity{ID: w.launch.ID, Status: state.Status, Access: api.Writing}}
	now.Trust, _ = w.manager.trust(state.Project) // The session reports an error.
	if options.Trust || missingFolder(state.Place) != "" {
		now.Trust = api.Trusted
	}
	live := w.folder.Live()
	switch {
	case live != nil && live.Status.Working():
		now.Status = chat.StatusRunning
	case state.Status.Working():
		now.Status = chat.StatusInterrupted
	}
	if live == nil && state.Mode == chat.ModeFull {
		now.State.Mode = chat.ModeAsk
	}
	now.State.Mode = cmp.Or(options.Mode, now.State.Mode)
	return now
}

// Updates implements api.Client.
func (w *Window) Updates() <-chan api.Update { return w.feed.Updates() }

// publish passes an update on. Without a snapshot of its own it has the newest.
func (w *Window) publish(u api.Update) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if u.ID != "" {
		u.UserCommands = w.now.UserCommands
		w.now = u.Snapshot
	}
	w.rev++
	u.Snapshot, u.Rev, u.DraftLeft = w.now, w.rev, false
	if u.Trouble == nil && u.Access == api.Writing {
		u.Trouble = i18n.Portable(w.draft.trouble())
	}
	w.feed.Put(u)
}

func (w *Window) alert(err error) {
	if err != nil && w.ctx.Err() == nil {
		w.publish(api.Update{Alerts: []*i18n.Error{i18n.Portable(err)}})
	}
}

func (w *Window) snapshot() api.Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.now
}

// Do implements api.Client.
func (w *Window) Do(ctx context.Context, command api.Command) (api.Reply, error) {
	switch c := command.(type) {
	case api.Send:
		c = w.beginSend(c)
		return api.Reply{Turn: c.ID}, w.finishSend(ctx, c)
	case api.Interrupt, api.Stop, api.LeaveRunning, api.LoggedIn, api.FindDetached, api.Sync:
		if !w.usesSession() { // There is nothing for them to act on.
			return api.Reply{}, nil
		}
	case api.SaveElsewhere, api.Abandon:
		return w.leaveUnsaved(ctx, c)
	case api.ListKit:
		return api.Reply{Kit: w.kit()}, nil
	case api.FindCommands:
		return w.findCommands(), nil
	case api.ListFiles:
		return w.listFiles(ctx, c)
	case api.Move:
		if c.Project == "" {
			command = api.Move{Project: w.manager.MoveTarget(w.snapshot().State.Place)}
		}
	default:
		if reply, isLocal, err := w.doLocally(ctx, command); isLocal {
			return reply, err
		}
	}
	return w.forward(ctx, command)
}

func (w *Window) usesSession() bool {
	select {
	case <-w.sessionNeeded:
		return true
	default:
		return false
	}
}

// beginSend moves a message out of the draft. The draft's file keeps it until the session has it.
func (w *Window) beginSend(send api.Send) api.Send {
	w.sending.Add(1)
	send.ID = w.draft.beginSending(send.Segments)
	return send
}

// finishSend sends again to a new host, unless the last one had kept the message. A refused one returns to the draft.
func (w *Window) finishSend(ctx context.Context, send api.Send) error {
	defer w.sending.Done()
	seq := w.snapshot().State.Seq
	client, err := w.awaitClient(ctx, nil)
	for err == nil {
		_, err = client.Do(ctx, send)
		if !errors.Is(err, ErrClosed) {
			break
		}
		client, err = w.awaitClient(ctx, client)
		if err == nil && len(w.folder.NotYetTaken([]chat.Message{send.Message}, seq)) == 0 {
			break
		}
	}
	if w.ctx.Err() != nil || ctx.Err() != nil { // Nobody knows whether it arrived, which the next window finds out.
		return err
	}
	w.draft.endSending(send.ID, err != nil)
	return err
}

// leaveUnsaved writes what cannot be saved elsewhere, or drops it. A session that cannot be saved ends, and the window does not reach for it again.
func (w *Window) leaveUnsaved(ctx context.Context, command api.Command) (reply api.Reply, err error) {
	if _, keep := command.(api.SaveElsewhere); keep && w.draft.save() != nil {
		reply.Path, err = w.draft.saveElsewhere()
		if err != nil {
			return reply, err
		}
	}
	if w.snapshot().Trouble != nil {
		w.setLeaving(true)
		reply, err = w.forward(ctx, command)
		w.setLeaving(err == nil)
	}
	if err == nil {
		w.draft.forget()
	}
	return reply, err
}

func (w *Window) setLeaving(leaving bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.leaving = leaving
}

// Close implements api.Client. It saves the draft first, so that the session knows whether it holds anything.
func (w *Window) Close() error { return w.close() }

func (w *Window) leave() error {
	giveUp := time.AfterFunc(sendWait, w.cancel)
	w.sending.Wait()
	giveUp.Stop()
	err := w.draft.close()
	if err != nil {
		if path, elsewhereErr := w.draft.saveElsewhere(); elsewhereErr == nil {
			err = i18n.SessionSavedElsewhere.Err(err, path)
		}
	}
	w.cancel()
	<-w.done
	w.feed.Drop()
	if w.client != nil {
		err = errors.Join(err, w.client.Close())
	}
	g := w.manager
	g.mu.Lock()
	defer g.mu.Unlock()
	g.windows = slices.DeleteFunc(g.windows, func(open *Window) bool { return open == w })
	return err
}
