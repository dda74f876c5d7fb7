package session

import (
	"sync"

	"tasuki/internal/crash"
	"tasuki/internal/session/api"
)

// A Feed hands updates to one receiver and never makes the sender wait. What piles up is merged.
type Feed struct {
	out     chan api.Update
	wake    chan struct{}
	dropped chan struct{}
	drop    sync.Once

	mu      sync.Mutex
	pending *api.Update
	load    loader // is run before pending is handed on
	backlog int    // bytes put since the receiver last took any
	ended   bool
}

// A loader puts the history in front of an update's records. It reads the disk, so the session leaves it to the feed.
type loader func(*api.Update) error

// NewFeed starts one. It runs until End or Drop.
func NewFeed() *Feed {
	f := &Feed{out: make(chan api.Update), wake: make(chan struct{}, 1), dropped: make(chan struct{})}
	crash.Go(f.run)
	return f
}

// Updates is the receiver's end.
func (f *Feed) Updates() <-chan api.Update { return f.out }

// Put adds an update.
func (f *Feed) Put(u api.Update) { f.put(u, nil) }

// put drops the records so far if it is given a loader, since the loader reads them from the disk.
func (f *Feed) put(u api.Update, load loader) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.pending == nil {
		f.pending = &api.Update{}
	}
	f.pending.Merge(u)
	for _, r := range u.Records {
		f.backlog += r.Size()
	}
	if load != nil {
		f.pending.Records, f.load, f.backlog = nil, load, 0
	}
	f.wakeUp()
}

func (f *Feed) behind(limit int) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.backlog > limit
}

// End closes the channel once the receiver has taken what is left.
func (f *Feed) End() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ended = true
	f.wakeUp()
}

// Drop closes the channel at once.
func (f *Feed) Drop() { f.drop.Do(func() { close(f.dropped) }) }

func (f *Feed) wakeUp() {
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

func (f *Feed) run() {
	defer close(f.out)
	var held api.Update
	var out chan api.Update // nil while nothing is held
	for ended := false; !ended || out != nil; {
		select {
		case <-f.dropped:
			return
		case out <- held:
			held, out = api.Update{}, nil
			f.mu.Lock()
			f.backlog = 0
			f.mu.Unlock()
		case <-f.wake:
			f.mu.Lock()
			next, load := f.pending, f.load
			f.pending, f.load, ended = nil, nil, f.ended
			f.mu.Unlock()
			if load != nil && load(next) != nil {
				return // The client starts again from the disk.
			}
			if next != nil {
				held.Merge(*next)
				out = f.out
			}
		}
	}
}
