package tui

import (
	"context"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
)

// recall is a walk back through earlier input. Its first entry is the draft that it began from.
type recall struct {
	entries [][]chat.Segment
	at      int
}

func (c *chatView) up() {
	switch {
	case c.draft.Up():
	case c.draft.Empty() && len(c.Queue) > 0:
		c.do(api.TakeBack{ID: c.Queue[len(c.Queue)-1].ID, Edit: true})
	case c.draft.recall.at > 0:
		c.recall(1)
	default:
		c.withInputs(func(inputs [][]chat.Segment) {
			c.draft.recall = recall{entries: append([][]chat.Segment{nil}, inputs...)}
			c.recall(1)
		})
	}
}

func (c *chatView) down() {
	if !c.draft.Down() {
		c.recall(-1)
	}
}

func (c *chatView) recall(step int) {
	r := &c.draft.recall
	if to := r.at + step; to >= 0 && to < len(r.entries) {
		r.entries[r.at], r.at = c.draft.Segments(), to
		c.draft.Set(r.entries[to])
		c.draftEdited()
		c.menu = nil
	}
}

func (c *chatView) withInputs(then func([][]chat.Segment)) {
	fetch(c, func(context.Context) ([][]chat.Segment, error) { return c.manager.Inputs() }, then)
}

// searchInputs lists earlier input that holds the query, in its pastes too.
func (c *chatView) searchInputs() {
	c.withInputs(func(inputs [][]chat.Segment) {
		var items []dialog.Item
		var texts []string
		for _, segments := range inputs {
			texts = append(texts, strings.ToLower(chat.Head(chat.Flatten(segments), maxSearched)))
			items = append(items, c.choice(messageLine(segments), func() {
				c.clearDraft()
				c.draft.Set(segments)
			}))
		}
		d := c.open(&dialog.Dialog{
			Title: i18n.InputsTitle.String(), Tall: true, Items: items, Empty: i18n.NothingFound.String(),
			Field: composer.New(), Placeholder: i18n.TypeToSearch.String(),
		})
		d.OnChange = func(query string) {
			d.Items = nil
			var found []dialog.Item
			for i, text := range texts {
				if strings.Contains(text, strings.ToLower(query)) {
					found = append(found, items[i])
				}
			}
			d.SetItems(found)
		}
	})
}

// maxSearched is how much of one earlier input Ctrl+R looks through.
const maxSearched = 64 << 10

// messageLine is a message on one row, with its chips in magenta.
func messageLine(segments []chat.Segment) string {
	var line strings.Builder
	for _, s := range segments {
		if s.Kind == chat.SegmentText {
			line.WriteString(strings.NewReplacer("\n", " ", "\t", " ").Replace(cells.Clean(chat.Head(s.Text, 1024))))
		} else {
			line.WriteString(theme.Chip.Paint(cells.Line(s.Label())))
		}
	}
	return line.String()
}

// openQueue lists the waiting messages, to edit or remove.
func (c *chatView) openQueue() {
	if len(c.Queue) == 0 {
		c.say(i18n.QueueEmpty.String())
		return
	}
	d := &dialog.Dialog{Title: i18n.QueueTitle.String()}
	for _, q := range c.Queue {
		item := c.choice(messageLine(q.Segments), func() { c.do(api.TakeBack{ID: q.ID, Edit: true}) })
		item.Key = q.ID
		d.Items = append(d.Items, item)
	}
	d.Actions = []dialog.Action{{Name: keyAccept, Hint: i18n.HintEdit}, {Name: keyDelete, Hint: i18n.HintRemove, Run: func() {
		id := d.Selected().Key
		for _, q := range c.Queue {
			if q.ID == id {
				c.manager.Remember(c.ID, q.Segments)
			}
		}
		c.do(api.TakeBack{ID: id, Edit: false})
		if d.Remove(id); len(d.Items) == 0 {
			c.close(d)
		}
	}}}
	c.open(d)
}
