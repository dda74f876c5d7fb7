package process

import (
	"cmp"
	"sync"

	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/mailbox"
)

// A Link talks with a CLI in the background. What is posted to it is written in order
// by a goroutine of its own, so a CLI that is slow to read never keeps anyone waiting.
type Link struct {
	Outbox *mailbox.Box[any]

	process *Process
	workers sync.WaitGroup
}

// NewLink makes a link that has no process yet.
func NewLink() *Link { return &Link{Outbox: mailbox.New[any]()} }

// Post queues a value as one line of JSON. It never fails: a CLI that cannot take the line has ended, and says so.
func (l *Link) Post(value any) error {
	l.Outbox.Put(value)
	return nil
}

// Start launches the CLI. One goroutine gives each line to receive, and at last calls ended.
func (l *Link) Start(spec Spec, receive func(line []byte), ended func(why *chat.Notice)) (err error) {
	l.process, err = Start(spec)
	if err != nil {
		return err
	}
	gone := make(chan struct{})
	l.workers.Go(crash.Guard(func() {
		defer close(gone)
		ended(cmp.Or(l.process.Read(receive), &chat.Notice{Kind: chat.NoticeInterrupted}))
	}))
	l.workers.Go(func() { l.Outbox.Serve(gone, func(value any) { _ = l.process.Send(value) }) })
	return nil
}

// Stop returns once the CLI and all that it started are gone, and ended has returned.
func (l *Link) Stop() {
	if l.process != nil {
		l.process.Stop()
	}
	l.workers.Wait()
}
