package screens

import (
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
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

func lastReply(c *Chat) *chat.Block {
	return newest(c, func(b *chat.Block) bool { return b.Kind == chat.BlockReply })
}

// withLastMessage finds the message that opened the newest exchange. If that is not in memory, only its own page is read.
func withLastMessage(c *Chat, then func(message chat.Record)) {
	last := c.state().Message
	if b := newest(c, func(b *chat.Block) bool { return b.ID == last }); b != nil {
		then(chat.Record{Seq: last, Segments: b.Segments})
		return
	}
	c.Session.Query(api.ReadLater{From: chat.Cursor{Seq: last}}, func(reply api.Reply) {
		message := chat.Record{Seq: last}
		if i := slices.IndexFunc(reply.Page.Records, func(r chat.Record) bool { return r.Seq == last }); i >= 0 {
			message = reply.Page.Records[i]
		}
		then(message)
	})
}

// pickMessage lists the user's messages, newest first.
func pickMessage(c *Chat, title i18n.Text, pick func(message chat.Record)) {
	c.Session.Query(api.ListMessages{}, func(reply api.Reply) {
		d := &dialog.Dialog{Title: title.String(), Empty: i18n.NothingYet.String()}
		for _, message := range slices.Backward(reply.Page.Records) {
			item := c.Dialogs.Choice("", format.Message(message.Segments), func() { pick(message) })
			item.RightText = i18n.Clock(message.Time)
			d.Items = append(d.Items, item)
		}
		c.Dialogs.Open(d)
	})
}
