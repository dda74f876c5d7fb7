// Package crash lets the screen put the terminal back before a panic in any
// goroutine ends the process.
package crash

import "sync/atomic"

var restore atomic.Pointer[func()]

// OnPanic sets what runs before a panic under Go ends the process.
func OnPanic(f func()) { restore.Store(&f) }

// Go runs work in a new goroutine.
func Go(work func()) {
	go func() {
		returned := false
		defer func() {
			if f := restore.Load(); !returned && f != nil {
				(*f)()
			}
		}()
		work()
		returned = true
	}()
}
