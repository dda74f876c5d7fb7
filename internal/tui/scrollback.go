package tui

import (
	"errors"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/transcript"
)

// Past maxBlocks, a view that follows the end lets go of older blocks. They
// are read again if the user scrolls back.
const (
	maxBlocks  = 400
	keptBlocks = 200
)

// scrollback is the part of a transcript that is in memory, and its view.
type scrollback struct {
	*transcript.Model
	fold     chat.Transcript
	visible  []*chat.Block // without what was undone
	older    chat.Cursor
	loading  bool
	damaged  bool // the user has been told
	browsing bool // the keyboard is in the transcript
}

func (h *scrollback) reset(c *chatView, page chat.Page) {
	*h = scrollback{Model: transcript.New(c.accents, c.State.Dir), older: page.Older, damaged: h.damaged}
	h.apply(c, page.Records) // the session reports damage to this page
}

func (h *scrollback) noteDamage(c *chatView, page chat.Page) {
	if page.Unreported() > 0 && !h.damaged {
		h.damaged = true
		c.fail(errors.New(i18n.ScreenDamaged.F(page.Unreported())))
	}
}

func (h *scrollback) apply(c *chatView, records []chat.Record) {
	for _, r := range records {
		h.fold.Apply(r)
	}
	if blocks := h.fold.Blocks; len(blocks) > maxBlocks && h.Following() && !h.browsing && len(records) > 0 {
		for i := len(blocks) - keptBlocks; i > 0; i-- {
			if blocks[i].Kind == chat.BlockUser && !blocks[i].Steer {
				h.fold.Blocks, h.older = slices.Clone(blocks[i:]), chat.Cursor{Seq: blocks[i].ID}
				break
			}
		}
	}
	h.visible = h.fold.Blocks
	if len(c.State.Undone) > 0 {
		h.visible = slices.DeleteFunc(slices.Clone(h.visible), func(b *chat.Block) bool { return c.State.Hidden(b.ID) })
	}
	h.SetBlocks(h.visible)
}

func (h *scrollback) hasOlder() bool { return h.older != chat.Cursor{} }

// loadOlder reads the page before, if there is one, and then calls then.
func (h *scrollback) loadOlder(c *chatView, then func()) bool {
	cursor := h.older
	if !h.hasOlder() {
		return false
	}
	h.loading = true
	c.async(func() func() {
		reply, err := c.sender.client.Do(c.ctx, api.ReadOlder{Before: cursor})
		page := reply.Page
		blocks := chat.Fold(page.Records)
		return func() {
			if err != nil {
				c.fail(err) // loading stays set, so that only a key tries again
				return
			}
			if h.loading = false; h.older == cursor {
				h.fold.Blocks, h.older = append(blocks, h.fold.Blocks...), page.Older
				h.apply(c, nil)
				h.noteDamage(c, page)
			}
			then()
		}
	})
	return true
}

// top goes to the very start, reading all that lies between.
func (h *scrollback) top(c *chatView) {
	h.Top()
	h.loadOlder(c, func() {
		if !h.Following() {
			h.top(c)
		}
	})
}

// last returns the newest block of a kind, or nil.
func (h *scrollback) last(kind chat.BlockKind) *chat.Block {
	for _, b := range slices.Backward(h.visible) {
		if b.Kind == kind {
			return b
		}
	}
	return nil
}

// lastMessage returns the message that opened the newest exchange, or nil.
func (h *scrollback) lastMessage() *chat.Block {
	for _, b := range slices.Backward(h.visible) {
		if b.Kind == chat.BlockUser && !b.Steer {
			return b
		}
	}
	return nil
}
