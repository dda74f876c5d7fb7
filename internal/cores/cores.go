// Package cores keeps a process on one core while all that it does is follow a stream. Each piece
// passes through several goroutines, and waking a second core at every step costs a sixth of the whole.
package cores

import (
	"runtime"
	"sync"
)

// steadyAfter is how many batches in a row make a stream steady: about a second's.
const steadyAfter = 12

var state struct {
	sync.Mutex
	all     int // 0 until Manage
	batches int
}

// Manage lets this package change the number of cores. It is for main, so that a test keeps its own.
func Manage() {
	state.Lock()
	defer state.Unlock()
	state.all = runtime.GOMAXPROCS(0)
}

// Note is told of each piece of work, and whether it was only more of a stream. Any other brings all cores back.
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
