package draft

import (
	"context"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

// recall is a walk back through earlier input. Its first entry is the draft that it began from.
type recall struct {
	entries [][]chat.Segment
	at      int
}

// Earlier goes up a row. From the first row, it takes the last queued message back, or recalls earlier input.
func (d *Draft) Earlier() {
	moved := d.Up()
	if moved {
		return
	}
	switch queue := d.opts.Session.Snapshot().Queue; {
	case d.Empty() && len(queue) > 0:
		d.opts.Session.Do(api.TakeBack{ID: queue[len(queue)-1].ID, Edit: true})
	case d.recall.at > 0:
		d.stepRecall(1)
	default:
		d.opts.Session.Await(func(context.Context) (func(), error) {
			inputs, err := d.opts.History.Inputs()
			return func() {
				d.recall = recall{entries: append([][]chat.Segment{nil}, inputs...)}
				d.stepRecall(1)
			}, err
		})
	}
}

// Later goes down a row. From the last row, it recalls later input.
func (d *Draft) Later() {
	moved := d.Down()
	if !moved {
		d.stepRecall(-1)
	}
}

func (d *Draft) stepRecall(step int) {
	r := &d.recall
	to := r.at + step
	if to < 0 || to >= len(r.entries) {
		return
	}
	r.entries[r.at] = d.Segments() // An edit to the entry is still there when the walk comes back to it.
	r.at = to
	d.Replace(r.entries[to])
}
