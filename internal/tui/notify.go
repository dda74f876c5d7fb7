package tui

import (
	"cmp"
	"slices"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/tui/desktop"
	"tasuki/internal/tui/markdown"
	"tasuki/internal/tui/theme"
)

// notify tells the user, through the terminal, of a finished turn or a request that they cannot see.
func (c *chatView) notify(before session.Snapshot, records []chat.Record) {
	ended := !c.Status.Working() && slices.ContainsFunc(records, func(r chat.Record) bool { return r.Type == chat.RecordTurnEnd })
	if c.Status == chat.StatusInterrupted && (c.Failure == nil || c.Failure.Kind == chat.NoticeInterrupted) || c.Status == chat.StatusIdle {
		ended = false // the user stopped it, or switched
	}
	asked := c.Status.Asking() && !before.Status.Asking()
	if c.Access != session.Writing || !ended && !asked || c == c.chat && !c.blurred {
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

// showWaiting goes to a session that needs the user, or else to the next open one.
func (c *chatView) showWaiting() {
	if c.modal() == nil {
		c.show(append(c.waiting(), c.chats[(slices.Index(c.chats, c)+1)%len(c.chats)])[0])
	}
}

func (c *chatView) sessionTitle() string {
	return cmp.Or(cells.Line(c.State.Title), i18n.NewSession.String())
}

func (c *chatView) windowTitle() string {
	return i18n.Status(c.Status, c.State.Todos) + " · " + c.sessionTitle() + " · tasuki"
}

const (
	farewellRows  = 12
	farewellBytes = 16 << 10
)

// farewell is what stays in the terminal: the end of the last reply, and how to come back.
func (c *chatView) farewell() []string {
	if c.State.Last == 0 && len(c.Queue) == 0 && c.draft.Empty() {
		return nil
	}
	var rows []string
	if reply := c.scrollback.last(chat.BlockReply); reply != nil {
		rows = markdown.Render(chat.Tail(reply.Text, farewellBytes), c.width)
		rows = slices.Concat([]string{c.accents.Of(reply.Agent).Paint(title(reply.Agent))}, rows[max(len(rows)-farewellRows, 0):], []string{""})
	}
	return append(rows, theme.Dim.Paint(i18n.ResumeWith.F("tasuki --resume "+c.session.Folder.ID)))
}
