// Package mailbox is an ordered queue that never makes its senders wait.
package mailbox

import "sync"

// A Box holds items until they are taken. Many puts may wake its reader only once.
type Box[T any] struct {
	mu    sync.Mutex
	items []T
	bell  chan struct{}
}

// New returns an empty box.
func New[T any]() *Box[T] { return &Box[T]{bell: make(chan struct{}, 1)} }

// Put adds an item, and returns at once.
func (b *Box[T]) Put(item T) {
	b.mu.Lock()
	b.items = append(b.items, item)
	b.mu.Unlock()
	select {
	case b.bell <- struct{}{}:
	default:
	}
}

// Bell returns a channel that receives when there may be something to take.
func (b *Box[T]) Bell() <-chan struct{} { return b.bell }

// Take empties the box.
func (b *Box[T]) Take() []T {
	b.mu.Lock()
	defer b.mu.Unlock()
	items := b.items
	b.items = nil
	return items
}

// Serve handles each item in order until done is closed, and then those that are left.
func (b *Box[T]) Serve(done <-chan struct{}, handle func(T)) {
	for open := true; open; {
		select {
		case <-b.bell:
		case <-done:
			open = false
		}
		for _, item := range b.Take() {
			handle(item)
		}
	}
}
