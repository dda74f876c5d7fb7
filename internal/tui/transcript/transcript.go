// Package transcript draws a conversation and keeps the reader's place in it.
//
// A block is laid out as an entry, an entry is a few sections, and a section is
// cut into pieces of bounded size. Only the pieces on the screen are drawn, and
// nothing knows the total height, so no cost grows with the conversation.
package transcript

import (
	"slices"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/theme"
)

const (
	margins = 2 // a cell at the left for the focus bar, and one at the right

	cachedEntries    = 256
	cachedRows       = 2000
	cachedScreenRows = 200

	none = -1 // in place of a block's ID
)

// A Model is the scrolling view of one conversation.
type Model struct {
	accents       theme.Accents
	dir           string
	width, height int
	ambiguousWide bool // the width rule that the caches hold
	now           time.Time
	waiting       bool   // for the user's answer
	recolour      func() // see ColourLater

	order       order
	newest      []*chat.Block // the end of the conversation
	moreFollows bool          // The blocks in order are not that end.
	entries     cache[int64, *entry]
	pieces      cache[pieceID, drawn]
	screenRows  cache[screenRow, string] // Most rows are as in the frame before.
	labels      map[chipID]string        // of the pastes that are slow to count

	top         *anchor // nil while following the end
	lastSeenEnd ending  // the end of the conversation when it was last in view
	shown       []line  // what Layout chose last, which is what the pointer points at
	view        []string

	focus    stop
	allOpen  bool
	details  map[int64]detail // where the reader has chosen otherwise
	openRuns map[int64]bool   // the same, by a run's first block

	search    search
	selection selection
}

// New returns an empty transcript. Paths inside dir are shown relative to it.
func New(accents theme.Accents, dir string) *Model {
	return &Model{
		accents: accents, dir: dir, focus: head(none), search: search{opened: none},
		entries:    cache[int64, *entry]{limit: cachedEntries},
		pieces:     cache[pieceID, drawn]{limit: cachedRows},
		screenRows: cache[screenRow, string]{limit: cachedScreenRows},
		labels:     map[chipID]string{},
		details:    map[int64]detail{},
		openRuns:   map[int64]bool{},
	}
}

// SetSize sets the size in cells, and keeps the reader's place.
func (m *Model) SetSize(width, height int) {
	if wide := cells.AmbiguousWide(); wide != m.ambiguousWide {
		m.ambiguousWide = wide
		m.pieces.clear()
		m.screenRows.clear()
	}
	if width != m.width {
		m.selection, m.shown = selection{}, nil
	}
	m.width, m.height = max(width, 0), max(height, 0)
}

// ColourLater keeps a frame from waiting for a language's colours. Post has to run a function where the model is used, and lay it out again.
func (m *Model) ColourLater(post func(func())) {
	m.recolour = func() { post(m.pieces.clear) }
}

// SetWaiting says whether the agent waits for the user. Meanwhile no card spins or counts.
func (m *Model) SetWaiting(waiting bool) { m.waiting = waiting }

// clock returns the time for a running card, which is zero while it should stand still.
func (m *Model) clock() time.Time {
	if m.waiting {
		return time.Time{}
	}
	return m.now
}

// SetBlocks gives the blocks by rising ID. Call it after every change to them.
func (m *Model) SetBlocks(blocks []*chat.Block) {
	m.setOrder(blocks)
	m.newest, m.moreFollows = blocks, false
}

// SetEarlierBlocks is SetBlocks for a part that stops short of the newest blocks. The view never follows its end.
func (m *Model) SetEarlierBlocks(blocks, newest []*chat.Block) {
	m.setOrder(blocks)
	m.newest, m.moreFollows = newest, true
}

// setOrder also takes the blocks that have been let go out of the caches, which would keep all of their text.
func (m *Model) setOrder(blocks []*chat.Block) {
	before := m.order.blocks
	m.order.blocks = blocks
	if len(before) > 0 && len(blocks) > 0 && before[0] == blocks[0] {
		return
	}
	gone := func(id int64) bool { return m.block(id) == nil }
	m.entries.drop(gone)
	m.pieces.drop(func(id pieceID) bool { return gone(id.block) })
}

// Animating reports whether a card in view is running, so that the rows depend on the time.
func (m *Model) Animating() bool {
	return !m.waiting && slices.ContainsFunc(m.window(), func(l line) bool { return l.section.live })
}

// block returns the block with an ID, or nil.
func (m *Model) block(id int64) *chat.Block {
	if slot, ok := m.order.find(id); ok {
		return m.order.at(slot)
	}
	return nil
}

// An ending changes when something is added to the end of a conversation.
type ending struct {
	block int64
	rev   int
}

func (m *Model) ending() ending {
	if blocks := m.newest; len(blocks) > 0 {
		return ending{blocks[len(blocks)-1].ID, blocks[len(blocks)-1].Rev}
	}
	return ending{}
}
