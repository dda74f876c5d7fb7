// Package scrollback keeps the parts of a conversation that are in memory: its end,
// and wherever else the reader is. It folds a session's records into blocks for a
// transcript, reads other pages on demand, and lets go of what nobody looks at.
package scrollback

import (
	"context"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/client"
	"tasuki/internal/tui/loop"
	"tasuki/internal/tui/theme"
	"tasuki/internal/tui/transcript"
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

	end     *part
	earlier *part         // is shown in place of the end; nil unless the reader is far from that
	visible []*chat.Block // of the end, without what was undone

	loading    int // pages that are being read
	autoLoads  int // pages that have been read in a row to fill the screen
	jumps      int // Each jump to the start or the end overrules the one before.
	toldDamage bool

	cancelSearch context.CancelFunc
}

// New returns an empty one.
func New(opts Options) *Model {
	m := &Model{opts: opts, cancelSearch: func() {}}
	m.reset(chat.Page{})
	return m
}

// Follow takes in an update that the session's snapshot already shows.
func (m *Model) Follow(u api.Update) {
	if u.Page != nil {
		m.reset(*u.Page) // The session itself reports damage to this page.
	}
	for _, r := range u.Records {
		m.end.Apply(r)
		if m.earlier != nil && r.Ref != 0 { // A call may outlast many blocks.
			m.earlier.Apply(r)
		}
	}
	m.show()
	if len(u.Records) > 0 && m.loading == 0 {
		m.trim()
	}
}

func (m *Model) reset(page chat.Page) {
	m.Model = transcript.New(m.opts.Accents, m.opts.Session.Snapshot().State.Dir)
	m.ColourLater(m.opts.Loop.Post)
	m.end, m.earlier, m.autoLoads = newPart(page), nil, 0
}

// show gives the transcript the part that the reader is in.
func (m *Model) show() {
	state := &m.opts.Session.Snapshot().State
	m.visible = withoutUndone(state, m.end.Blocks)
	if m.earlier == nil {
		m.SetBlocks(m.visible)
	} else {
		m.SetEarlierBlocks(withoutUndone(state, m.earlier.Blocks), m.visible)
	}
}

func withoutUndone(state *chat.State, blocks []*chat.Block) []*chat.Block {
	if len(state.Undone) == 0 {
		return blocks
	}
	return slices.DeleteFunc(slices.Clone(blocks), func(b *chat.Block) bool { return state.Hidden(b.ID) })
}

// trim cuts an end that has grown too large. What is cut off stays only if the reader is in it.
func (m *Model) trim() {
	cut := m.end.cutPoint()
	if cut == 0 {
		return
	}
	first, last := m.Nearby()
	switch id := m.end.Blocks[cut].ID; {
	case m.earlier != nil, first > id, m.Following() && m.Focused() == nil:
		m.end.cutBefore(cut)
	case last < id:
		m.earlier = m.end.cutBefore(cut)
	default: // The reader is at the cut, which the next blocks will move on.
		return
	}
	m.show()
}

// Blocks returns the newest, wherever the reader is, without what was undone.
func (m *Model) Blocks() []*chat.Block { return m.visible }

// Scroll moves the view by rows. It also has a page that could not be read tried again.
func (m *Model) Scroll(rows int) {
	m.autoLoads = 0
	m.Model.Scroll(rows)
}

// Top goes to the very start. It reads the first page, and nothing of what lies between.
func (m *Model) Top() {
	m.jumps++
	m.autoLoads = 0
	if !m.shown().hasOlder() {
		m.Model.Top()
		return
	}
	jump := m.jumps
	m.read(api.ReadLater{}, func(page chat.Page) {
		if m.jumps == jump {
			m.earlier = newPart(page)
			m.join()
			m.Model.Top()
		}
	})
}

// Bottom goes to the end, and follows it.
func (m *Model) Bottom() {
	m.jumps++
	m.earlier = nil
	m.show()
	m.Model.Bottom()
}

func (m *Model) shown() *part {
	if m.earlier != nil {
		return m.earlier
	}
	return m.end
}
