// Package footprint keeps down what a process takes of the machine: it follows a stream on one core, and gives memory back after a turn.
package footprint

import (
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

// steadyAfter is how many batches in a row make a stream steady: about a second's.
const steadyAfter = 12

const releaseAfter = 500 * time.Millisecond

var state struct {
	sync.Mutex
	all     int // 0 until Manage
	batches int
}

// Manage lets this package act on the runtime. It is for main, so that a test's is left alone.
func Manage() {
	state.Lock()
	defer state.Unlock()
	state.all = runtime.GOMAXPROCS(0)
}

// Note is told of each piece of work, and whether it was only more of a stream. A stream's pieces pass through several
// goroutines, and waking a second core at each step costs a sixth of the whole. Any other work brings all cores back.
func Note(onlyStream bool) {
	state.Lock()
	defer state.Unlock()
	switch {
	case state.all == 0:
	case onlyStream:
		state.batches++
		if state.batches == steadyAfter {
			runtime.GOMAXPROCS(1)
		}
	default:
		if state.batches >= steadyAfter {
			runtime.GOMAXPROCS(state.all)
		}
		state.batches = 0
	}
}

// TurnEnded returns what the turn has left over to the system, once the last of its work is done. Go itself would keep it for minutes.
func TurnEnded() {
	state.Lock()
	defer state.Unlock()
	if state.all > 0 {
		time.AfterFunc(releaseAfter, debug.FreeOSMemory)
	}
}
