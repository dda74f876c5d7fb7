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
	cursor         int // where it was before
}

type history struct{ done, undone []change }

// record adds a change, or joins it to the last one if it continues that.
func (h *history) record(c change, continues bool) {
	h.undone = nil
	if continues {
		last := &h.done[len(h.done)-1]
		if c.at < last.at {
			last.at, last.removed = c.at, c.removed.plus(last.removed)
		} else {
			last.removed, last.added = last.removed.plus(c.removed), last.added.plus(c.added)
		}
		return
	}
	h.done = append(h.done, c)
	size := 0
	for i, step := range slices.Backward(h.done) {
		size += step.removed.size() + step.added.size()
		if steps := len(h.done) - i; steps > maxUndoSteps || steps > 1 && size > maxUndoBytes {
			h.done = slices.Delete(h.done, 0, i+1)
			return
		}
	}
}

// shift moves the newest change of one stack to the other.
func shift(from, to *[]change) (change, bool) {
	if len(*from) == 0 {
		return change{}, false
	}
	c := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, c)
	return c, true
}

// Undo takes back the last step: a word typed, a run of deletions, or any other edit.
func (m *Model) Undo() {
	if c, ok := shift(&m.history.done, &m.history.undone); ok {
		m.apply(c.at, c.at+len(c.added.text), c.removed)
		m.move(c.cursor)
	}
}

// Redo makes again the step that Undo last took back.
func (m *Model) Redo() {
	if c, ok := shift(&m.history.undone, &m.history.done); ok {
		m.apply(c.at, c.at+len(c.removed.text), c.added)
	}
}
