package process

import (
	"sync/atomic"
	"time"
)

// A model streams a few characters at a time, and waking up for each piece costs
// more than all that is done with it. So a steady trickle is read in batches.
const (
	batchInterval = 80 * time.Millisecond
	// So many reads after a request are not held back. They bring its answer, and the first words of a reply.
	answerReads = 32
	// Nor are any for this long after a read that was large.
	floodFor   = 500 * time.Millisecond
	floodBytes = 16 << 10
)

// A pacer spaces out the reads of a trickle. The first output after a silence is never late.
type pacer struct {
	urgentReads        atomic.Int64
	lastRead, floodEnd time.Time
}

func (p *pacer) hurry() { p.urgentReads.Store(answerReads) }

func (p *pacer) read(read func([]byte) (int, error), data []byte) (int, error) {
	urgent := p.urgentReads.Add(-1) >= 0 || time.Now().Before(p.floodEnd)
	if !urgent {
		time.Sleep(time.Until(p.lastRead.Add(batchInterval)))
	}
	n, err := read(data)
	p.lastRead = time.Now()
	if n >= min(floodBytes, len(data)) {
		p.floodEnd = p.lastRead.Add(floodFor)
	}
	return n, err
}
