package tui

import (
	"maps"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/desktop"
	"tasuki/internal/tui/format"
)

// notify tells the user, through the terminal, of a finished turn or a request that they cannot see.
func (a *app) notify(c *chatView, before api.Snapshot, u api.Update) {
	asked := u.Status.Asking() && !before.Status.Asking()
	inSight := c == a.current && !a.blurred
	if u.Access != api.Writing || inSight || !asked && !endedByItself(u) {
		return
	}
	c.unseen = c != a.current
	a.screen.Signal(desktop.Notification(a.manager.Settings.Notify, "tasuki", i18n.Status(u.Status, nil)+": "+format.Title(u.State.Title)))
}

// endedByItself reports whether an update ends a turn that the user did not stop or switch away from.
func endedByItself(u api.Update) bool {
	stopped := u.Status == chat.StatusInterrupted && (u.Failure == nil || u.Failure.Kind == chat.NoticeInterrupted)
	if stopped || u.Status == chat.StatusIdle || u.Status.Working() {
		return false
	}
	return slices.ContainsFunc(u.Records, func(r chat.Record) bool { return r.Type == chat.RecordTurnEnd })
}

// waiting returns the ids of the other sessions that need the user: open ones
// that are blocked, then those that have finished, and then those that ask with no window.
func (a *app) waiting() []string {
	var blocked, finished, windowless []string
	for _, c := range a.chats {
		switch id := c.session.Snapshot().ID; {
		case c == a.current:
		case c.panel.Dialog() != nil:
			blocked = append(blocked, id)
		case c.unseen:
			finished = append(finished, id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(a.live)) {
		if live := a.live[id]; live.Status.Asking() && live.Windows == 0 && a.find(id) == nil {
			windowless = append(windowless, id)
		}
	}
	return slices.Concat(blocked, finished, windowless)
}

// showWaiting goes to a session that needs the user, or else to the next open one.
func (a *app) showWaiting() {
	if waiting := a.waiting(); len(waiting) > 0 {
		a.Show(a.manager.StoredLaunch(waiting[0], ""))
		return
	}
	a.turnTo(a.chats[(slices.Index(a.chats, a.current)+1)%len(a.chats)])
}
