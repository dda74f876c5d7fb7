package screens

import (
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/scrollback"
	"tasuki/internal/tui/theme"
)

// newest returns the last block in memory that is wanted, or nil.
func newest(c *Chat, wanted func(*chat.Block) bool) *chat.Block {
	for _, b := range slices.Backward(c.Transcript.Blocks()) {
		if wanted(b) {
			return b
		}
	}
	return nil
}

func lastMessage(c *Chat) *chat.Block { return newest(c, scrollback.OpensExchange) }

func lastReply(c *Chat) *chat.Block {
	return newest(c, func(b *chat.Block) bool { return b.Kind == chat.BlockReply })
}

// pickMessage lists the user's messages, newest first. An older page is read on request.
func pickMessage(c *Chat, title i18n.Text, pick func(*chat.Block)) error {
	d := &dialog.Dialog{Title: title.String()}
	var fill func()
	fill = func() {
		d.Items = nil
		for _, b := range slices.Backward(c.Transcript.Blocks()) {
			if scrollback.OpensExchange(b) {
				item := c.Dialogs.Choice("", format.Message(b.Segments), func() { pick(b) })
				item.Aside = i18n.Clock(b.Time)
				d.Items = append(d.Items, item)
			}
		}
		if c.Transcript.HasOlder() {
			d.Items = append(d.Items, dialog.Item{Text: theme.Dim.Paint(i18n.Earlier.String()), Run: func() { c.Transcript.LoadOlder(fill) }})
		}
	}
	fill()
	if len(d.Items) == 0 {
		return i18n.NothingYet.Err()
	}
	c.Dialogs.Open(d)
	return nil
}
