// Package scrollback keeps the part of a conversation that is in memory. It folds
// a session's records into blocks for a transcript, and reads older pages on demand.
package scrollback

import (
	"errors"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/client"
	"tasuki/internal/tui/loop"
	"tasuki/internal/tui/theme"
	"tasuki/internal/tui/transcript"
)

// Past maxBlocks, a view that follows the end lets go of older blocks. They
// are read again if the user scrolls back.
const (
	maxBlocks  = 400
	keptBlocks = 200
)

// Options are what a Model works with.
type Options struct {
	Loop    *loop.Loop
	Session *client.Client
	Accents theme.Accents
	Fail    func(error)
}

// A Model is a transcript with its blocks.
type Model struct {
	*transcript.Model
	opts Options

	fold    chat.Transcript
	visible []*chat.Block // without what was undone
	older   chat.Cursor

	loading    bool
	failed     bool // The last page could not be read, so only the user tries again.
	toldDamage bool
}

// New returns an empty one.
func New(opts Options) *Model {
	m := &Model{opts: opts}
	m.reset(chat.Page{})
	return m
}

// Follow takes in an update that the session's snapshot already shows.
func (m *Model) Follow(u api.Update) {
	if u.Page != nil {
		m.reset(*u.Page) // The session itself reports damage to this page.
	}
	m.apply(u.Records)
}

func (m *Model) reset(page chat.Page) {
	m.Model = transcript.New(m.opts.Accents, m.opts.Session.Snapshot().State.Dir)
	m.fold, m.older, m.failed = chat.Transcript{}, page.Older, false
	m.apply(page.Records)
}

func (m *Model) apply(records []chat.Record) {
	for _, r := range records {
		m.fold.Apply(r)
	}
	if len(records) > 0 && len(m.fold.Blocks) > maxBlocks && m.Following() && m.Focused() == nil {
		m.dropOldest()
	}
	m.visible = m.fold.Blocks
	if state := &m.opts.Session.Snapshot().State; len(state.Undone) > 0 {
		m.visible = slices.DeleteFunc(slices.Clone(m.visible), func(b *chat.Block) bool { return state.Hidden(b.ID) })
	}
	m.SetBlocks(m.visible)
}

// dropOldest cuts at the start of an exchange, where a page can end.
func (m *Model) dropOldest() {
	blocks := m.fold.Blocks
	for i := len(blocks) - keptBlocks; i > 0; i-- {
		if OpensExchange(blocks[i]) {
			m.fold.Blocks, m.older = slices.Clone(blocks[i:]), chat.Cursor{Seq: blocks[i].ID}
			return
		}
	}
}

// OpensExchange reports whether a block is a message that was not sent into a running turn.
func OpensExchange(b *chat.Block) bool { return b.Kind == chat.BlockUser && !b.Steer }

// Blocks returns those in memory, without what was undone.
func (m *Model) Blocks() []*chat.Block { return m.visible }

// HasOlder reports whether there is a page before them.
func (m *Model) HasOlder() bool { return m.older != chat.Cursor{} }

// LoadOlder reads that page, and then calls then.
func (m *Model) LoadOlder(then func()) {
	cursor := m.older
	m.loading = true
	m.opts.Loop.Async(func() func() {
		reply, err := m.opts.Session.Call(api.ReadOlder{Before: cursor})
		blocks := chat.Fold(reply.Page.Records)
		return func() {
			m.loading, m.failed = false, err != nil
			if err != nil {
				m.opts.Fail(err)
				return
			}
			if m.older == cursor {
				m.prepend(blocks, reply.Page)
			}
			then()
		}
	})
}

func (m *Model) prepend(blocks []*chat.Block, page chat.Page) {
	m.fold.Blocks, m.older = append(blocks, m.fold.Blocks...), page.Older
	m.apply(nil)
	if page.Unreported() > 0 && !m.toldDamage {
		m.toldDamage = true
		m.opts.Fail(errors.New(i18n.ScreenDamaged.F(page.Unreported())))
	}
}

// LoadIfNearTop keeps a screen's worth of blocks above the view.
func (m *Model) LoadIfNearTop() {
	if m.HasOlder() && !m.loading && !m.failed && m.NearTop() {
		m.LoadOlder(func() {})
	}
}

// Scroll moves the view by rows. It also has a page that could not be read tried again.
func (m *Model) Scroll(rows int) {
	m.failed = false
	m.Model.Scroll(rows)
}

// Top goes to the very start, reading all that lies between.
func (m *Model) Top() {
	m.Model.Top()
	if m.HasOlder() {
		m.LoadOlder(func() {
			if !m.Following() {
				m.Top()
			}
		})
	}
}
