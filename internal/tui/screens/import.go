package screens

import (
	"cmp"
	"context"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/tui/dialog"
)

func listImports(c *Chat) error {
	d := &dialog.Dialog{Title: i18n.ImportTitle.String(), Empty: i18n.ImportLooking.String()}
	c.Dialogs.Open(d)
	c.Loop.Async(func() func() {
		candidates, err := c.Manager.Importable(c.Loop.Context())
		return func() {
			d.Empty = i18n.NothingFound.String()
			if err != nil { // The other agents' sessions still show.
				c.Flash.Fail(err)
			}
			for _, candidate := range candidates {
				d.Items = append(d.Items, importItem(c, candidate))
			}
		}
	})
	return nil
}

func importItem(c *Chat, candidate session.Importable) dialog.Item {
	text := cells.Pad(c.inColour(candidate.Agent.Info().Name), 8) + " " + cells.Line(cmp.Or(candidate.Session.Title, candidate.Session.ID))
	item := c.Dialogs.Choice("", text, func() { importSession(c, candidate) })
	item.RightText = i18n.Ago(time.Since(candidate.Session.Updated))
	if candidate.Imported {
		item.RightText = i18n.ImportAgain.String() + " · " + item.RightText
	}
	return item
}

func importSession(c *Chat, candidate session.Importable) {
	c.Flash.Say(i18n.Importing.String())
	fetch(c, func(ctx context.Context) (string, error) { return c.Manager.Import(ctx, candidate) }, func(id string) {
		c.Flash.Clear()
		openSession(c, id)
	})
}
