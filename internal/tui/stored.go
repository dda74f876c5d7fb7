package tui

import (
	"cmp"
	"context"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
)

// This file has the commands that make a session or take one out: /new, /rename, /fork, /export and /import.

func (c *chatView) newSession() { c.adoptNew(c.manager.NewLaunch(c.knownAgent())) }

func (c *chatView) adoptNew(launch session.Launch) {
	c.adopt(c.manager.Open(launch, session.Options{}))
}

func (c *chatView) newWorktree() {
	options := session.Options{Configure: api.Configure{Agent: c.knownAgent()}}
	fetch(c, func(ctx context.Context) (session.Launch, error) { return c.manager.WorktreeLaunch(ctx, options) }, c.adoptNew)
}

// knownAgent is the agent in use, unless the settings no longer have it.
func (c *chatView) knownAgent() string {
	if _, err := c.manager.Agent(c.State.Agent); err != nil {
		return ""
	}
	return c.State.Agent
}

func (c *chatView) rename(title string) {
	if title != "" {
		c.do(api.Rename{Title: chat.TitleOf(title)})
		return
	}
	c.prompt(i18n.RenameTitle.String(), c.State.Title, func(title string) {
		if title != "" {
			c.rename(title)
		}
	})
}

// fork opens a copy of the session up to a message's exchange; 0 is the latest.
func (c *chatView) fork(message int64) {
	if c.State.Last == 0 && c.Access == api.Writing {
		c.fail(i18n.NothingYet.Err())
		return
	}
	c.query(api.Fork{Through: message}, func(reply api.Reply) { c.openSession(reply.Session) })
}

func (c *chatView) chooseFork() error {
	return c.pickMessage(i18n.ForkTitle, func(message *chat.Block) { c.fork(message.ID) })
}

func (c *chatView) export(name string) {
	c.query(api.Export{Path: name}, func(reply api.Reply) {
		c.say(i18n.Exported.F(shortPath(reply.Path)))
		if reply.Skipped > 0 {
			c.flash += " " + theme.Warning.Paint(i18n.ScreenDamaged.F(reply.Skipped))
		}
	})
}

func (c *chatView) openImport() {
	d := c.open(&dialog.Dialog{Title: i18n.ImportTitle.String(), Empty: i18n.ImportLooking.String()})
	c.async(func() func() {
		candidates, err := c.manager.Importable(c.ctx)
		return func() {
			if d.Empty = i18n.NothingFound.String(); err != nil {
				c.fail(err)
			}
			for _, candidate := range candidates {
				agent := candidate.Agent.Info().Name
				text := c.accents.Of(agent).Paint(cells.Pad(title(agent), 8)) + " " + cells.Line(cmp.Or(candidate.Session.Title, candidate.Session.ID))
				item := c.choice(text, func() { c.importSession(candidate) })
				if item.Aside = i18n.Ago(time.Since(candidate.Session.Updated)); candidate.Imported {
					item.Aside = i18n.ImportAgain.String() + " · " + item.Aside
				}
				d.Items = append(d.Items, item)
			}
		}
	})
}

func (c *chatView) importSession(candidate session.Importable) {
	c.say(i18n.Importing.String())
	fetch(c, func(ctx context.Context) (string, error) { return c.manager.Import(ctx, candidate) }, func(id string) {
		c.flash = ""
		c.openSession(id)
	})
}
