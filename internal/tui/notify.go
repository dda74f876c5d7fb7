package tui

import (
	"cmp"
	"maps"
	"slices"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/desktop"
)

// notify tells the user, through the terminal, of a finished turn or a request that they cannot see.
func (c *chatView) notify(before api.Snapshot, records []chat.Record) {
	ended := !c.Status.Working() && slices.ContainsFunc(records, func(r chat.Record) bool { return r.Type == chat.RecordTurnEnd })
	if c.Status == chat.StatusInterrupted && (c.Failure == nil || c.Failure.Kind == chat.NoticeInterrupted) || c.Status == chat.StatusIdle {
		ended = false // the user stopped it, or switched
	}
	asked := c.Status.Asking() && !before.Status.Asking()
	if c.Access != api.Writing || !ended && !asked || c == c.chat && !c.blurred {
		return
	}
	c.unseen = c != c.chat
	c.screen.Signal(desktop.Notification(c.manager.Settings.Notify, "tasuki", i18n.Status(c.Status, nil)+": "+c.sessionTitle()))
}

// waiting returns the other sessions that need the user, those that are blocked first.
func (c *chatView) waiting() []*chatView {
	var blocked, finished []*chatView
	for _, other := range c.chats {
		switch {
		case other == c:
		case other.panel.Dialog != nil:
			blocked = append(blocked, other)
		case other.unseen:
			finished = append(finished, other)
		}
	}
	return append(blocked, finished...)
}

// unanswered returns the sessions that wait for an answer with no window on them.
func (a *app) unanswered() (ids []string) {
	for _, id := range slices.Sorted(maps.Keys(a.elsewhere)) {
		if live := a.elsewhere[id]; live.Status.Asking() && live.Windows == 0 && a.openChat(id) == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// followSessions keeps up with the sessions that any process holds.
func (a *app) followSessions() {
	stream(a, a.manager.WatchLive(a.ctx), func(live map[string]chat.Live) {
		a.elsewhere = live
		if d := a.modal(); d != nil && d.OnUpdate != nil {
			d.OnUpdate()
		}
	}, nil)
}

// showWaiting goes to a session that needs the user, or else to the next open one.
func (c *chatView) showWaiting() {
	switch unanswered := c.unanswered(); {
	case c.modal() != nil:
	case len(c.waiting()) == 0 && len(unanswered) > 0:
		c.openSession(unanswered[0])
	default:
		c.show(append(c.waiting(), c.chats[(slices.Index(c.chats, c)+1)%len(c.chats)])[0])
	}
}

func (c *chatView) sessionTitle() string {
	return cmp.Or(cells.Line(c.State.Title), i18n.NewSession.String())
}

func (c *chatView) windowTitle() string {
	return i18n.Status(c.Status, c.State.Todos) + " · " + c.sessionTitle() + " · tasuki"
}
