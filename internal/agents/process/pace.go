package process

import (
	"sync/atomic"
	"time"
)

// A model streams a few characters at a time, and waking up for each piece costs
// more than all that is done with it. So a steady trickle is read in batches.
const (
	batchInterval = 100 * time.Millisecond
	// So many reads after a request are not held back. They bring its answer, and the first words of a reply.
	answerReads = 32
	// For floodFor after a large read, the batches are short enough not to hold the CLI up.
	floodInterval = 2 * time.Millisecond
	floodFor      = 500 * time.Millisecond
	floodBytes    = 16 << 10
)

// A pacer spaces out the reads of a trickle. The first output after a silence is never late.
type pacer struct {
	urgentReads        atomic.Int64
	nextRead, floodEnd time.Time
}

func (p *pacer) hurry() { p.urgentReads.Store(answerReads) }

func (p *pacer) read(read func([]byte) (int, error), data []byte) (int, error) {
	if p.urgentReads.Add(-1) < 0 {
		time.Sleep(time.Until(p.nextRead))
	}
	n, err := read(data)
	switch now := time.Now(); {
	case n >= min(floodBytes, len(data)):
		p.nextRead, p.floodEnd = now, now.Add(floodFor)
	case now.Before(p.floodEnd):
		p.nextRead = now.Add(floodInterval)
	default:
		p.nextRead = now.Add(batchInterval)
	}
	return n, err
}
