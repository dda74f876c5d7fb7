// Package crash lets the screen put the terminal back before a panic in a
// worker ends the process.
package crash

import "sync/atomic"

var restore atomic.Pointer[func()]

// OnPanic sets what runs before a panic under Guard ends the process.
func OnPanic(f func()) { restore.Store(&f) }

// Guard wraps the body of a goroutine.
func Guard(work func()) func() {
	return func() {
		returned := false
		defer func() {
			if f := restore.Load(); !returned && f != nil {
				(*f)()
			}
		}()
		work()
		returned = true
	}
}

// Go runs work in a new goroutine, under Guard.
func Go(work func()) { go Guard(work)() }
