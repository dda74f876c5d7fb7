package acp

import (
	"cmp"
	"sync"

	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
)

// A link is the agent's process. What is posted to it is written in order by a
// goroutine of its own, so that an agent which is slow to read never stops us reading.
type link struct {
	process *process.Process
	workers sync.WaitGroup

	mu     sync.Mutex
	outbox []any
	bell   chan struct{}
}

func newLink() *link { return &link{bell: make(chan struct{}, 1)} }

func (l *link) post(message any) error {
	l.mu.Lock()
	l.outbox = append(l.outbox, message)
	l.mu.Unlock()
	select {
	case l.bell <- struct{}{}:
	default:
	}
	return nil
}

func (l *link) take() []any {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages := l.outbox
	l.outbox = nil
	return messages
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
		for {
			select {
			case <-gone:
				return
			case <-l.bell:
				for _, message := range l.take() {
					_ = l.process.Send(message) // a failed write ends the process, which Read reports
				}
			}
		}
	})
	return nil
}

func (l *link) stop() {
	if l.process != nil {
		l.process.Stop()
	}
	l.workers.Wait()
}
