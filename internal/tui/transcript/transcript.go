// Package transcript draws a conversation and keeps the reader's place in it.
//
// A block is laid out as an entry, an entry is a few sections, and a section is
// cut into pieces of bounded size. Only the pieces on the screen are drawn, and
// nothing knows the total height, so no cost grows with the conversation.
package transcript

import (
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

const (
	margins = 2 // a cell at the left for the focus bar, and one at the right

	cachedEntries = 256
	cachedRows    = 2000

	none = -1 // in place of a block's ID
)

// A Model is the scrolling view of one conversation.
type Model struct {
	accents       theme.Accents
	dir           string
	width, height int
	now           time.Time

	order   order
	entries recent[int64, *entry]
	pieces  recent[pieceID, drawn]
	labels  map[chipID]string // of the pastes that are slow to count

	top   *anchor // nil while following the end
	read  ending  // the end of the conversation when it was last in view
	shown []line  // what View drew last, which is what the pointer points at

	focus   int64
	allOpen bool
	opened  map[int64]bool // where the reader has chosen otherwise

	search    search
	selection selection
}

// New returns an empty transcript. Paths inside dir are shown relative to it.
func New(accents theme.Accents, dir string) *Model {
	return &Model{
		accents: accents, dir: dir, focus: none, search: search{peek: none},
		entries: recent[int64, *entry]{limit: cachedEntries},
		pieces:  recent[pieceID, drawn]{limit: cachedRows},
		labels:  map[chipID]string{},
		opened:  map[int64]bool{},
	}
}

// SetSize sets the size in cells, and keeps the reader's place.
func (m *Model) SetSize(width, height int) {
	if width != m.width {
		m.selection, m.shown = selection{}, nil
	}
	m.width, m.height = max(width, 0), max(height, 0)
}

// SetBlocks gives the blocks by rising ID. Call it after every change to them.
func (m *Model) SetBlocks(blocks []*chat.Block) { m.order.blocks = blocks }

// View returns exactly height rows, none wider than width.
func (m *Model) View(now time.Time) []string {
	m.now = now
	m.shown = m.window()
	view := make([]string, m.height)
	var found []match
	for y, l := range m.shown {
		if y == 0 || l.place.row == 0 {
			found = m.matches(l.place)
		}
		row, margin := m.markSelection(l.place, m.markMatches(l, found)), " "
		if l.place.block == m.focus && l.place.section >= headSection {
			margin = theme.Focus.Paint("▌")
		}
		if view[y] = row.Draw(m.width - 1); view[y] != "" || margin != " " {
			view[y] = cells.Cut(margin+view[y], m.width)
		}
	}
	if m.top != nil && m.height > 0 && m.read != m.ending() {
		mark := " " + theme.Focus.And(theme.Reverse).Paint(" "+i18n.TranscriptNewBelow.String()+" ")
		view[m.height-1] = cells.Cut(cells.Pad(view[m.height-1], m.width-1-cells.Width(mark))+mark, m.width)
	}
	return view
}

// Animating reports whether a card in view is running, so that View depends on the time.
func (m *Model) Animating() bool {
	for _, l := range m.window() {
		if l.place.section == headSection && running(m.block(l.place.block)) {
			return true
		}
	}
	return false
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
	if blocks := m.order.blocks; len(blocks) > 0 {
		return ending{blocks[len(blocks)-1].ID, blocks[len(blocks)-1].Rev}
	}
	return ending{}
}
