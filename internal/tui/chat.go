package tui

import (
	"context"
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/theme"
)

// While text streams, a session is heard at most this often.
const (
	streamInterval = 60 * time.Millisecond
	hiddenInterval = 250 * time.Millisecond
)

// A chatView is one session on the screen.
type chatView struct {
	*app
	sender *sender
	api.Snapshot
	rev   int64 // of the last update
	early []earlyReply

	scrollback scrollback
	draft      draft
	menu       *menu
	panel      panel

	branch      string
	flash       string        // a line that the next key clears
	began       time.Time     // of the turn
	unseen      bool          // a turn has ended out of view
	missing     []agents.Info // every agent, when none is installed
	cancelShell context.CancelFunc
	passed      int64 // the last second opinion that was passed on
	queueRows   []string

	mergeMessage string // of a merge that was refused
	// These say how the user has chosen to leave.
	ended, abandoned bool
	savedAt          string
}

// adopt brings a session into view.
func (a *app) adopt(w *session.Window) {
	c := &chatView{app: a, sender: newSender(w), Snapshot: w.First}
	c.draft.Model = composer.New()
	c.scrollback.reset(c, chat.Page{})
	c.panel.follow(c)
	c.queueRows = queueRows(c.Queue)
	a.chats = append(a.chats, c)
	a.show(c)
	c.listen(0)
	c.findAgents()
	c.findBranch()
}

// show turns to an open session, and closes the one in view if nothing was done in it.
func (a *app) show(c *chatView) {
	if left := a.chat; left != nil && left != c && left.Access == api.Writing && left.Empty() && left.draft.Empty() {
		closeChat := a.release(left)
		a.async(func() func() { return c.report(closeChat()) })
	}
	a.chat, c.unseen = c, false
	if len(a.chats) > 1 {
		c.panel.yieldKeyboard(time.Now())
	}
}

// release takes a chat off the screen, and returns what leaves its session, which may take a moment.
func (a *app) release(c *chatView) (closeChat func() error) {
	if !slices.Contains(a.chats, c) {
		return func() error { return nil }
	}
	a.chats = slices.DeleteFunc(a.chats, func(open *chatView) bool { return open == c })
	return c.sender.close
}

// listen waits for the session's next update, and lets deltas gather for pause first.
func (c *chatView) listen(pause time.Duration) {
	c.async(func() func() {
		time.Sleep(pause)
		update, open := <-c.sender.client.Updates()
		if !open {
			return nil
		}
		return func() { c.receive(update) }
	})
}

func (c *chatView) receive(u api.Update) {
	before := c.Snapshot
	c.Snapshot = u.Snapshot
	if u.Page != nil {
		c.scrollback.reset(c, *u.Page)
	}
	c.scrollback.apply(c, u.Records)
	c.draft.restore(c, u.Drafts)
	c.panel.follow(c)
	if before.Access == api.Watching && c.Access != api.Watching {
		c.flash = "" // it may say why a message was refused
	}
	for _, err := range u.Alerts {
		c.fail(err)
	}
	if !slices.EqualFunc(c.Queue, before.Queue, func(a, b api.Queued) bool { return a.ID == b.ID && a.Held == b.Held }) {
		c.queueRows = queueRows(c.Queue)
	}
	streaming := slices.ContainsFunc(u.Records, func(r chat.Record) bool { return r.Type == chat.RecordText })
	if d := c.modal(); d != nil && d.OnUpdate != nil && (!streaming || c.Status != before.Status) {
		d.OnUpdate()
	}
	if len(c.Commands) != len(before.Commands) {
		c.refreshMenu()
	}
	if c.Status.Working() && !before.Status.Working() {
		c.began = time.Now()
	}
	if c.State.Dir != before.State.Dir || u.Page != nil || before.Status.Working() && !c.Status.Working() {
		c.findBranch()
	}
	c.notify(before, u.Records)
	c.shown(u.Rev)

	var pause time.Duration
	if streaming {
		if pause = streamInterval; c != c.chat {
			pause = hiddenInterval
		}
	}
	c.listen(pause)
}

func (c *chatView) findBranch() {
	dir := c.State.Dir
	c.request(api.FindBranch{}, func(reply api.Reply, _ error) {
		if c.State.Dir == dir { // a stored session's folder is known only once it has loaded
			c.branch = cells.Line(reply.Branch)
		}
	})
}

func (c *chatView) findAgents() {
	c.async(func() func() {
		if slices.ContainsFunc(c.manager.AgentNames(), c.manager.Installed) {
			return nil
		}
		return func() { c.missing = c.manager.Agents() }
	})
}

// info describes the agent in use.
func (c *chatView) info() agents.Info {
	info, _ := c.manager.Agent(c.State.Agent) // one that has left the settings can do nothing
	return info
}

func (c *chatView) agentTitle() string { return title(c.State.Agent) }

func title(agent string) string { return cells.Line(chat.AgentTitle(agent)) }

// say shows a line until the next key.
func (c *chatView) say(text string) { c.flash = theme.Dim.Paint(cells.Line(text)) }

func (c *chatView) fail(err error) { c.flash = theme.Bad.Paint(cells.Line(err.Error())) }

// report is the closure for async work whose only result is an error.
func (c *chatView) report(err error) func() {
	if err == nil {
		return nil
	}
	return func() { c.fail(err) }
}

// fetch runs work that takes a while, and hands its result to then, or shows its error.
func fetch[T any](c *chatView, work func(context.Context) (T, error), then func(T)) {
	refused := c.refusal()
	c.await(func() func() {
		result, err := work(c.ctx)
		if err != nil {
			return func() { refused(err) }
		}
		return func() { then(result) }
	})
}
