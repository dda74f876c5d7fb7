package composer

import (
	"slices"

	"tasuki/internal/chat"
)

// Undo forgets its oldest steps past either limit, but never the newest one.
const (
	maxUndoSteps = 200
	maxUndoBytes = 2 * chat.MaxPaste
)

// A change is one step of Undo.
type change struct {
	at             int
	removed, added fragment
	cursor         int  // Where the cursor was before the change.
	joined         bool // It is undone together with the change before it.
}

type history struct {
	done, undone []change
	grouping     bool // The changes from beginGroup to endGroup are one step.
	joining      bool // The group has a change already, so the next one is joined to it.
}

func (h *history) beginGroup() { h.grouping, h.joining = true, false }
func (h *history) endGroup()   { h.grouping, h.joining = false, false }

// record adds a change, or joins it to the last one if it continues that.
func (h *history) record(c change, continues bool) {
	h.undone = nil
	if continues {
		last := &h.done[len(h.done)-1]
		if c.at < last.at { // A deletion has gone on backwards.
			last.at, last.removed = c.at, c.removed.plus(last.removed)
		} else {
			last.removed, last.added = last.removed.plus(c.removed), last.added.plus(c.added)
		}
		return
	}
	c.joined, h.joining = h.joining, h.grouping
	h.done = append(h.done, c)
	h.forgetOldest()
}

func (h *history) forgetOldest() {
	size := 0
	for i, step := range slices.Backward(h.done) {
		size += step.removed.size() + step.added.size()
		steps := len(h.done) - i
		if steps > maxUndoSteps || steps > 1 && size > maxUndoBytes {
			h.done = slices.Delete(h.done, 0, i+1)
			return
		}
	}
}

// moveNewest moves the newest change of one stack to the other.
func moveNewest(from, to *[]change) (change, bool) {
	if len(*from) == 0 {
		return change{}, false
	}
	c := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, c)
	return c, true
}

// Undo takes back the last step: a word typed, a run of deletions, or any other edit.
func (m *Model) Undo() {
	m.history.endGroup()
	for {
		c, ok := moveNewest(&m.history.done, &m.history.undone)
		if ok {
			m.apply(c.at, c.at+len(c.added.text), c.removed)
			m.move(c.cursor)
		}
		if !c.joined {
			return
		}
	}
}

// Redo makes again the step that Undo last took back.
func (m *Model) Redo() {
	h := &m.history
	for {
		c, ok := moveNewest(&h.undone, &h.done)
		if ok {
			m.apply(c.at, c.at+len(c.removed.text), c.added)
		}
		if len(h.undone) == 0 || !h.undone[len(h.undone)-1].joined {
			return
		}
	}
}
