package transcript

import (
	"slices"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
)

// A detail is how much of a block shows.
type detail int

const (
	folded   detail = iota // its head alone
	brief                  // as it comes: with a short edit, the end of a failure or a live tail
	expanded               // as when all are open: with an excerpt of what is long
	whole
)

// comparedRows is more rows than any excerpt has.
const comparedRows = openEditRows + openOutputRows + 20

// folds reports whether a block is one row until it is opened.
func folds(b *chat.Block) bool {
	return b.Kind == chat.BlockTool || b.Kind == chat.BlockReasoning || b.Notice != nil && b.Notice.Kind == chat.NoticeFromAgent
}

func (m *Model) detailOf(b *chat.Block) detail {
	if b.ID == m.search.opened {
		return whole
	}
	if d, chosen := m.details[b.ID]; chosen {
		return d
	}
	if m.allOpen && folds(b) {
		return expanded
	}
	return brief
}

// Toggle opens or folds what has the focus: a run of reads, a tool card, reasoning, or the pastes of a message.
func (m *Model) Toggle() {
	if at := m.focused(); m.block(at.block) != nil {
		m.Deselect()
		m.toggle(at)
		m.reveal(at)
	}
}

// toggle leaves the first row of what it opens or folds where it is on the screen.
func (m *Model) toggle(at stop) {
	slot, ok := m.order.find(at.block)
	b := m.order.at(slot)
	if !ok || !folds(b) && chat.LastPaste(b.Segments) == 0 {
		return
	}
	if lines := m.window(); len(lines) > 0 {
		top := lines[0].place
		if top.block == b.ID && top.section > at.section {
			top = at.start()
		}
		m.scrollTo(top, 0)
	}
	r, now := m.runAt(slot), m.detailOf(b)
	if peeked, ok := m.order.find(m.search.opened); ok && r.holds(peeked) {
		m.search.opened = none
	}
	if at.section == runSection {
		m.openRuns[b.ID] = !r.open
		return
	}
	if r.several() {
		m.openRuns[m.order.at(r.first).ID] = true
	}
	m.details[b.ID] = m.nextDetail(b, now)
}

// nextDetail is the whole block, unless all of it shows already. Then it is the most detail that shows less.
func (m *Model) nextDetail(b *chat.Block, now detail) detail {
	shown := m.textAt(b, now)
	for _, d := range []detail{whole, brief, folded} {
		if !slices.Equal(m.textAt(b, d), shown) {
			return d
		}
	}
	if now == whole {
		return brief
	}
	return whole // More may be on its way.
}

// textAt returns the first rows of a block at some detail, which it leaves set.
func (m *Model) textAt(b *chat.Block, d detail) (rows []string) {
	m.details[b.ID] = d
	for l := range m.lines(head(b.ID).start(), down) {
		if l.place.block != b.ID || len(rows) == comparedRows {
			break
		}
		rows = append(rows, cells.Plain(l.Text))
	}
	return rows
}

// ToggleAll opens every run, tool card and reasoning, those still to come as well, or
// puts them back. Of long output it shows an excerpt; Toggle shows all of that.
func (m *Model) ToggleAll() {
	m.allOpen, m.search.opened, m.selection = !m.allOpen, none, selection{}
	clear(m.details)
	clear(m.openRuns)
}
