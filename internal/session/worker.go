package session

import (
	"tasuki/internal/crash"
	"tasuki/internal/mailbox"
)

// A worker does jobs one at a time, in order and off the session's goroutine.
type worker struct {
	jobs    *mailbox.Box[func()]
	stop    chan struct{}
	stopped chan struct{}
}

func newWorker() *worker {
	w := &worker{jobs: mailbox.New[func()](), stop: make(chan struct{}), stopped: make(chan struct{})}
	crash.Go(func() {
		defer close(w.stopped)
		w.jobs.Serve(w.stop, func(job func()) { job() })
	})
	return w
}

// enqueue runs a job after those so far.
func (w *worker) enqueue(job func()) { w.jobs.Put(job) }

// caughtUp returns a channel that is closed once the jobs so far are done.
func (w *worker) caughtUp() <-chan struct{} {
	done := make(chan struct{})
	w.enqueue(func() { close(done) })
	return done
}

// close returns once the jobs so far are done, and runs no later one.
func (w *worker) close() {
	close(w.stop)
	<-w.stopped
}
