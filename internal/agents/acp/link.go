package acp

import (
	"cmp"
	"sync"

	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/mailbox"
)

// A link is the agent's process. What is posted to it is written in order by a
// goroutine of its own, so that an agent which is slow to read never stops us reading.
type link struct {
	process *process.Process
	workers sync.WaitGroup
	outbox  *mailbox.Box[any]
}

func newLink() *link { return &link{outbox: mailbox.New[any]()} }

func (l *link) post(message any) error {
	l.outbox.Put(message)
	return nil
}

func (l *link) start(spec process.Spec, receive func(line []byte), ended func(why *chat.Notice)) (err error) {
	if l.process, err = process.Start(spec); err != nil {
		return err
	}
	gone := make(chan struct{})
	l.workers.Go(crash.Guard(func() {
		defer close(gone)
		ended(cmp.Or(l.process.Read(receive), &chat.Notice{Kind: chat.NoticeCrashed}))
	}))
	l.workers.Go(func() {
		// A failed write ends the process, which Read reports.
		l.outbox.Serve(gone, func(message any) { _ = l.process.Send(message) })
	})
	return nil
}

func (l *link) stop() {
	if l.process != nil {
		l.process.Stop()
	}
	l.workers.Wait()
}
