package session

import "sync"

// A mailbox is an ordered queue that never makes its senders wait. Many puts ring its bell once.
type mailbox[T any] struct {
	mu    sync.Mutex
	items []T
	bell  chan struct{}
}

func newMailbox[T any]() *mailbox[T] { return &mailbox[T]{bell: make(chan struct{}, 1)} }

func (b *mailbox[T]) put(item T) {
	b.mu.Lock()
	b.items = append(b.items, item)
	b.mu.Unlock()
	select {
	case b.bell <- struct{}{}:
	default:
	}
}

func (b *mailbox[T]) take() []T {
	b.mu.Lock()
	defer b.mu.Unlock()
	items := b.items
	b.items = nil
	return items
}

// serve handles each item in order until done is closed, and then those that are left.
func (b *mailbox[T]) serve(done <-chan struct{}, handle func(T)) {
	for open := true; open; {
		select {
		case <-b.bell:
		case <-done:
			open = false
		}
		for _, item := range b.take() {
			handle(item)
		}
	}
}
