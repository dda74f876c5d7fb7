package process

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyATrickleIsReadInBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pacer
		waits := func(what string, size int, want time.Duration) {
			t.Helper()
			began := time.Now()
			_, _ = p.read(func([]byte) (int, error) { return size, nil }, make([]byte, 64<<10))
			if got := time.Since(began); got != want {
				t.Errorf("%s waited %v, want %v", what, got, want)
			}
		}
		waits("the first piece", 100, 0)
		waits("the next piece", 100, batchInterval)
		p.hurry()
		for range answerReads {
			waits("the answer to a request", 100, 0)
		}
		waits("the stream that follows it", 100, batchInterval)
		time.Sleep(time.Second)
		waits("a piece after a silence", floodBytes, 0)
		waits("the rest of a flood", 100, 0)
		waits("a flood of small pieces", 100, floodInterval)
	})
}
