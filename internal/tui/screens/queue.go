package screens

import (
	"slices"

	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
)

// Queue lists the waiting messages, to edit or remove.
func Queue(c *Chat) {
	queue := c.Session.Snapshot().Queue
	if len(queue) == 0 {
		c.Flash.Say(i18n.QueueEmpty.String())
		return
	}
	d := &dialog.Dialog{Title: i18n.QueueTitle.String()}
	for _, q := range queue {
		d.Items = append(d.Items, c.Dialogs.Choice(q.ID, format.Message(q.Segments), func() { c.Session.Do(api.TakeBack{ID: q.ID, Edit: true}) }))
	}
	remove := func() {
		id := d.Selected().Key
		removed := queue[slices.IndexFunc(queue, func(q api.Queued) bool { return q.ID == id })]
		c.remember(removed.Segments) // Up brings it back.
		c.Session.Do(api.TakeBack{ID: id})
		d.Remove(id)
		if len(d.Items) == 0 {
			c.Dialogs.Close(d)
		}
	}
	d.Actions = []dialog.Action{{Name: keymap.Accept, Hint: i18n.HintEdit}, {Name: keymap.Remove, Hint: i18n.HintRemove, Run: remove}}
	c.Dialogs.Open(d)
}
