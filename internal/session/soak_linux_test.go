package session_test

import (
	"os"
	"runtime"
	"testing"
)

func TestALongSessionStaysFlat(t *testing.T) {
	withoutGit(t)
	withWindow(t, func(r *rig, w *window) {
		agents := []*scripted{r.ann, r.bob, r.cat}
		turns := func(n int) (heap int64, goroutines, files int) {
			for i := range n {
				a := agents[i/5%3]
				w.turn(a, "go", "ok")
				// What the test itself keeps must not count.
				p := a.run()
				a.runs, p.native.memory, p.native.prompts, p.prompts, w.transcript.Blocks = []*process{p}, nil, nil, nil, nil
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.GC() // The second one empties the pools.
			runtime.ReadMemStats(&memory)
			open, err := os.ReadDir("/proc/self/fd")
			r.must(err)
			return int64(memory.HeapAlloc), runtime.NumGoroutine(), len(open)
		}
		heap, goroutines, files := turns(15)
		heapAfter, goroutinesAfter, filesAfter := turns(400)
		r.Logf("heap %d → %d bytes, goroutines %d → %d, files %d → %d", heap, heapAfter, goroutines, goroutinesAfter, files, filesAfter)
		if heapAfter > heap+100<<10 || goroutinesAfter > goroutines || filesAfter > files {
			r.Error("something grows")
		}
	})
}
