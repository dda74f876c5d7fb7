package transcript

import (
	"slices"

	"tasuki/internal/chat"
)

// Focused returns the block under the focus cursor, or nil.
func (m *Model) Focused() *chat.Block { return m.block(m.focus) }

// Blur takes the focus cursor away.
func (m *Model) Blur() { m.focus = none }

// FocusStep moves the focus by blocks: down, or up if delta is negative.
func (m *Model) FocusStep(delta int) {
	if m.moveFocus(delta, func(b *chat.Block) bool { return b.Kind != chat.BlockReply || b.Text != "" }) {
		m.reveal(m.focus)
	}
}

// FocusMessage moves the focus by the user's messages, and puts that one at the top.
func (m *Model) FocusMessage(delta int) {
	if m.moveFocus(delta, func(b *chat.Block) bool { return b.Kind == chat.BlockUser }) {
		m.scrollTo(head(m.focus), 0)
	}
}

func head(block int64) place { return place{pieceID: pieceID{block: block, section: headSection}} }

// moveFocus starts from the focus if that is in view, and else from the edge of the view.
func (m *Model) moveFocus(delta int, wanted func(*chat.Block) bool) (moved bool) {
	lines := m.window()
	if len(lines) == 0 || delta == 0 {
		return false
	}
	from, direction := lines[0].place.block, down
	if delta < 0 {
		from, direction, delta = lines[len(lines)-1].place.block, up, -delta
	}
	if slices.ContainsFunc(lines, func(l line) bool { return l.place.block == m.focus }) {
		from = m.focus
	}
	old := m.focus
	for slot := range m.slots(from, direction) {
		if b := m.order.at(slot); wanted(b) && (b.ID != old || from != old) {
			m.focus, moved = b.ID, true
			if delta--; delta == 0 {
				break
			}
		}
	}
	return moved
}

// reveal scrolls as little as it takes to show a block, or its start if it is too tall.
func (m *Model) reveal(block int64) {
	view, own := m.window(), m.take(head(block), down, m.height)
	own = slices.DeleteFunc(own, func(l line) bool { return l.place.block != block })
	if len(own) == 0 || len(view) == 0 {
		return
	}
	switch first, last := own[0].place, own[len(own)-1].place; {
	case m.compare(first, view[0].place) < 0:
		m.scrollTo(first, 0)
	case m.compare(last, view[len(view)-1].place) > 0:
		m.scrollTo(last, 1-m.height)
	}
}

func (m *Model) isOpen(b *chat.Block) bool {
	if b.ID == m.search.peek {
		return true
	}
	if open, chosen := m.opened[b.ID]; chosen {
		return open
	}
	return m.allOpen && folds(b)
}

func folds(b *chat.Block) bool { return b.Kind == chat.BlockTool || b.Kind == chat.BlockReasoning }

// Toggle opens or folds the focused tool card or reasoning, or the pastes of a message.
func (m *Model) Toggle() {
	if b := m.Focused(); b != nil {
		m.toggle(b)
		m.reveal(b.ID)
	}
}

// toggle leaves the block's first row where it is on the screen.
func (m *Model) toggle(b *chat.Block) {
	if !folds(b) && chat.LastPaste(b.Segments) == 0 {
		return
	}
	open := m.isOpen(b)
	if lines := m.window(); len(lines) > 0 {
		top := lines[0].place
		if top.block == b.ID && top.section > headSection {
			top = head(b.ID)
		}
		m.scrollTo(top, 0)
	}
	m.opened[b.ID] = !open
	if m.search.peek == b.ID {
		m.search.peek = none
	}
}

// ToggleAll opens every tool card and reasoning, those still to come as well, or folds them.
func (m *Model) ToggleAll() {
	m.allOpen, m.search.peek = !m.allOpen, none
	clear(m.opened)
}
