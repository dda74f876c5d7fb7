package tui

import (
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/policy"
	"tasuki/internal/tui/client"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/draft"
	"tasuki/internal/tui/input"
	"tasuki/internal/tui/menu"
	"tasuki/internal/tui/panel"
	"tasuki/internal/tui/screens"
	"tasuki/internal/tui/scrollback"
	"tasuki/internal/tui/status"
	"tasuki/internal/tui/welcome"
)

// A chatView is one session on the screen. It joins its parts, none of which knows it.
type chatView struct {
	session *client.Client
	screens *screens.Chat // what the commands and their dialogs may use of it

	header     status.Header
	welcome    *welcome.Model
	transcript *scrollback.Model
	activity   status.Activity
	flash      status.Flash
	dialogs    dialog.Stack
	panel      *panel.Panel
	menu       *menu.Menu
	draft      *draft.Draft
	footer     *status.Footer

	keyboard keyboard
	clicks   input.Clicks
	layout   layout
	branch   string
	sentAt   int64 // the newest record when the last message was sent
	unseen   bool  // A turn has ended out of view.
}

func newChatView(shared screens.Shared, session api.Client, first api.Snapshot) *chatView {
	c := &chatView{}
	manager := shared.Manager
	c.session = client.New(shared.Loop, session, first, c.flash.Fail)
	c.welcome = welcome.New(shared.Loop, manager.Overview, shared.Accents)
	c.transcript = scrollback.New(scrollback.Options{Loop: shared.Loop, Session: c.session, Accents: shared.Accents, Fail: c.flash.Fail})
	c.draft = draft.New(draft.Options{
		Loop: shared.Loop, Session: c.session, Flash: &c.flash, History: manager, ChipChars: manager.Settings.ChipChars,
		AfterShell: c.afterShell,
	})
	c.footer = status.NewFooter(shared.Keys, shared.Accents)
	c.screens = &screens.Chat{
		Shared: shared, Session: c.session, Dialogs: &c.dialogs, Flash: &c.flash, Transcript: c.transcript, Draft: c.draft, Input: c,
	}
	c.menu = menu.New(menu.Options{
		Loop: shared.Loop, Draft: c.draft,
		Commands: func(query string) []menu.Command { return screens.MenuCommands(c.screens, query) },
		Submit:   func() { c.submit(false) },
		Files: func(trackedOnly bool) []string {
			reply, _ := c.session.Call(api.ListFiles{Tracked: trackedOnly}) // With no list, @ is plain text.
			return reply.Files
		},
	})
	c.panel = panel.New(panel.Options{
		Session: c.session, Dialogs: &c.dialogs, Here: manager.Project,
		PickAgent: func(title i18n.Text, pick func(string)) { screens.PickAgent(c.screens, title, pick) },
		Quit:      func() { screens.Quit(c.screens) },
		Withdrawn: func(typed string) {
			c.flash.Say(i18n.RequestGone.String())
			c.draft.Type(typed)
		},
	})
	c.findBranch()
	return c
}

// receive brings the parts up to date with the session.
func (c *chatView) receive(before api.Snapshot, u api.Update) {
	c.transcript.Follow(u)
	c.panel.Follow()
	if len(u.Drafts) > 0 {
		c.draft.Restore(u.Drafts)
	}
	if len(u.Commands) != len(before.Commands) || u.UserCommands != before.UserCommands {
		c.menu.Refresh()
	}
	if before.Access == api.Watching && u.Access != api.Watching {
		c.flash.Clear() // It may say why a message was refused.
	}
	for _, err := range u.Alerts {
		c.flash.Fail(err)
	}
	if u.State.Pull != before.State.Pull {
		screens.PullChanged(c.screens)
	}
	workEnded := before.Status.Working() && !u.Status.Working() || before.Hold == api.FilesInUse && u.Hold != api.FilesInUse
	if u.State.Place != before.State.Place || u.Page != nil || workEnded {
		c.findBranch()
	}
}

// afterShell follows up on what the user's own command may have done to the repository.
func (c *chatView) afterShell(line string) {
	c.findBranch()
	if policy.Publishes(line) {
		c.session.Do(api.FindPull{})
	}
}

func (c *chatView) findBranch() {
	dir := c.session.Snapshot().State.Dir
	c.session.Request(api.FindBranch{}, func(reply api.Reply, _ error) {
		if c.session.Snapshot().State.Dir == dir { // A stored session's folder is known only once it has loaded.
			c.branch = cells.Line(reply.Branch)
		}
	})
}

// settle follows up on whatever a message has changed. The next key then finds the chat as the user would.
func (c *chatView) settle(now time.Time) {
	if d := c.dialogs.Top(); d != nil {
		d.Edited()
	}
	c.draft.Settle()
	c.menu.Follow()
	c.footer.Follow(c.session.Snapshot().Status, now)
	c.keyboard.follow(contents{
		dialog: c.dialogs.Top() != nil, menu: c.menu.Dialog() != nil, blockFocused: c.transcript.Focused() != nil,
		panel: c.panel.Subject(), draftRev: c.draft.Rev(),
	}, now)
	if c.keyboard.focus != onTranscript {
		c.transcript.Blur()
	}
}

// comeIntoView catches up with what a hidden chat does not follow.
func (c *chatView) comeIntoView(now time.Time) {
	c.unseen = false
	c.dialogs.Update()
	c.welcome.Refresh()
	c.keyboard.leavePanel(now)
}
