package tui

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/history"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
)

// This file has the commands that make a session or take one out: /new, /rename, /fork, /export and /import.

func (c *chatView) newSession() { c.adopt(c.manager.New(session.Options{Agent: c.knownAgent()})) }

func (c *chatView) newWorktree() {
	options := session.Options{Agent: c.knownAgent()}
	fetch(c, func(ctx context.Context) (*session.Session, error) { return c.manager.NewWorktree(ctx, options) }, c.adopt)
}

// knownAgent is the agent in use, unless the settings no longer have it.
func (c *chatView) knownAgent() string {
	if _, err := c.manager.Roster.Find(c.State.Agent); err != nil {
		return ""
	}
	return c.State.Agent
}

func (c *chatView) rename(title string) {
	if title != "" {
		c.session.Rename(chat.TitleOf(title))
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
	if c.State.Last == 0 && c.Access == session.Writing {
		c.fail(i18n.NothingYet.Err())
		return
	}
	fetch(c, func(ctx context.Context) (string, error) {
		if err := c.session.Sync(ctx); err != nil {
			return "", err
		}
		return history.Fork(c.manager.Store, c.session.Folder.ID, message)
	}, c.openSession)
}

func (c *chatView) chooseFork() error {
	return c.pickMessage(i18n.ForkTitle, func(message *chat.Block) { c.fork(message.ID) })
}

// export writes a new file, as JSON if its name says so. It replaces none.
func (c *chatView) export(name string) {
	path := cmp.Or(name, "tasuki-"+c.session.Folder.ID+".md")
	if rest, found := strings.CutPrefix(path, "~/"); found {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	}
	format := history.Markdown
	if strings.EqualFold(filepath.Ext(path), ".json") {
		format = history.JSON
	}
	fetch(c, func(ctx context.Context) (skipped int, err error) {
		if err := c.session.Sync(ctx); err != nil {
			return 0, err
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return 0, err
		}
		skipped, err = history.Export(file, c.session.Folder, format)
		if err := errors.Join(err, file.Close()); err != nil {
			return 0, errors.Join(err, os.Remove(path))
		}
		return skipped, nil
	}, func(skipped int) {
		if c.say(i18n.Exported.F(path)); skipped > 0 {
			c.flash += " " + theme.Warning.Paint(i18n.ScreenDamaged.F(skipped))
		}
	})
}

func (c *chatView) openImport() {
	d := c.open(&dialog.Dialog{Title: i18n.ImportTitle.String(), Empty: i18n.ImportLooking.String()})
	c.async(func() func() {
		candidates, err := history.Importable(c.ctx, c.manager.Store, c.manager.Roster.Agents, c.manager.Project)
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

func (c *chatView) importSession(candidate history.Candidate) {
	c.say(i18n.Importing.String())
	fetch(c, func(ctx context.Context) (string, error) {
		id, _, err := candidate.Import(ctx, c.manager.Store)
		return id, err
	}, func(id string) {
		c.flash = ""
		c.openSession(id)
	})
}
