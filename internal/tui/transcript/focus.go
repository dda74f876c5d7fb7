package transcript

import (
	"iter"
	"slices"

	"tasuki/internal/chat"
)

// A stop is something that can have the focus: a block from its head on, or the row of a run.
type stop struct {
	block   int64
	section int // headSection or runSection
}

func head(block int64) stop { return stop{block, headSection} }

// stopAt returns the stop that a place belongs to. For a blank row or a name, that is none.
func stopAt(at place) stop {
	if at.section < runSection {
		return head(none)
	}
	return stop{at.block, min(at.section, headSection)}
}

func (s stop) start() place { return place{pieceID: pieceID{block: s.block, section: s.section}} }

// focused returns the focus, which follows a block into a run and out of it.
func (m *Model) focused() stop {
	slot, ok := m.order.find(m.focus.block)
	if !ok {
		return m.focus
	}
	if r := m.runAt(slot); r.closed() || r.several() && m.focus.section == runSection {
		return stop{m.order.at(r.first).ID, runSection}
	}
	return head(m.focus.block)
}

// Focused returns the block under the focus cursor, or nil. Of a run, that is the first.
func (m *Model) Focused() *chat.Block { return m.block(m.focused().block) }

// Blur takes the focus cursor away.
func (m *Model) Blur() { m.focus = head(none) }

// FocusStep moves the focus by blocks: down, or up if delta is negative.
func (m *Model) FocusStep(delta int) {
	if m.moveFocus(delta, func(b *chat.Block) bool { return b.Kind != chat.BlockReply || b.Text != "" }) {
		m.reveal(m.focus)
	}
}

// FocusMessage moves the focus by the user's messages, and puts that one at the top.
func (m *Model) FocusMessage(delta int) {
	if m.moveFocus(delta, func(b *chat.Block) bool { return b.Kind == chat.BlockUser }) {
		m.scrollTo(m.focus.start(), 0)
	}
}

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
	old := m.focused()
	fromOld := slices.ContainsFunc(lines, func(l line) bool { return stopAt(l.place) == old }) && old.block != none
	if fromOld {
		from = old.block
	}
	for at := range m.stops(from, direction) {
		if fromOld && at.block == old.block && (at.section-old.section)*direction <= 0 || !wanted(m.block(at.block)) {
			continue
		}
		m.focus, moved = at, true
		delta--
		if delta == 0 {
			break
		}
	}
	return moved
}

// stops yields the stops from a block's on.
func (m *Model) stops(from int64, direction int) iter.Seq[stop] {
	return func(yield func(stop) bool) {
		for slot, r := range m.slots(from, direction) {
			var own []stop
			id := m.order.at(slot).ID
			if r.several() && slot == r.first {
				own = append(own, stop{id, runSection})
			}
			if !r.closed() && m.deniedCard(slot) == nil {
				own = append(own, head(id))
			}
			if direction == up {
				slices.Reverse(own)
			}
			for _, at := range own {
				if !yield(at) {
					return
				}
			}
		}
	}
}

// reveal scrolls as little as it takes to show a stop, or its start if it is too tall.
func (m *Model) reveal(at stop) {
	view, own := m.window(), m.take(at.start(), down, m.height)
	own = slices.DeleteFunc(own, func(l line) bool { return stopAt(l.place) != at })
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
