package process

import (
	"sync/atomic"
	"time"
)

// A model streams a few characters at a time, and waking up for each piece costs
// more than all that is done with it. So a steady trickle is read in batches.
const (
	batchInterval = 60 * time.Millisecond
	// Reads are not held back for this long after a request, or after a flood.
	urgentFor  = 500 * time.Millisecond
	floodBytes = 16 << 10
)

// A pacer spaces out the reads of a trickle. The first output after a silence is never late.
type pacer struct {
	urgentUntil atomic.Int64 // in Unix nanoseconds
	lastRead    time.Time
}

func (p *pacer) hurry() { p.urgentUntil.Store(time.Now().Add(urgentFor).UnixNano()) }

func (p *pacer) read(read func([]byte) (int, error), data []byte) (int, error) {
	if time.Now().UnixNano() > p.urgentUntil.Load() {
		time.Sleep(time.Until(p.lastRead.Add(batchInterval)))
	}
	n, err := read(data)
	if p.lastRead = time.Now(); n >= min(floodBytes, len(data)) {
		p.hurry()
	}
	return n, err
}
