// Package session carries one conversation from agent to agent. A Session is a
// pure reducer, the machine, and one goroutine that runs it: each input is
// gated, reduced, saved and published, in that order. The screen and
// `tasuki run` send it commands and read its updates.
package session

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"tasuki/internal/crash"
	"tasuki/internal/mailbox"
	"tasuki/internal/store"
	"tasuki/internal/workspace"
)

// closeGrace is how long a closing session waits for its last checkpoint.
const closeGrace = 5 * time.Second

// A Session is one open conversation. Its methods are safe from any goroutine.
type Session struct {
	Folder *store.Folder
	First  Snapshot // what to show until the first update

	manager       *Manager
	inbox         *mailbox.Box[func()]
	updates       *mailbox.Box[Update]
	chores        *mailbox.Box[func(context.Context)] // work on the files, one job at a time
	abandonChores context.CancelFunc
	workers       sync.WaitGroup
	ctx           context.Context // ends when closing begins
	cancel        context.CancelFunc
	closed        chan struct{}
	err           error // from closing

	// The rest belongs to the session's goroutine.
	m            machine
	journal      journal
	link         *link
	lastLinks    map[string]*link // by agent
	checkpoints  *workspace.Checkpoints
	timers       [timerKinds]*time.Timer
	deferred     []func(*machine) // commands that wait for the history
	opinions     context.Context
	dropOpinions context.CancelFunc
	published    Snapshot
	finished     bool
}

func (s *Session) start(first func()) {
	s.inbox, s.updates, s.chores = mailbox.New[func()](), mailbox.New[Update](), mailbox.New[func(context.Context)]()
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.opinions, s.dropOpinions = context.WithCancel(s.ctx)
	s.closed, s.lastLinks = make(chan struct{}), map[string]*link{}
	s.First = s.m.snapshot()
	s.inbox.Put(first)

	var choresCtx context.Context
	choresCtx, s.abandonChores = context.WithCancel(context.Background())
	crash.Go(func() { s.chores.Serve(s.closed, func(job func(context.Context)) { job(choresCtx) }) })
	crash.Go(s.loop)
}

func (s *Session) loop() {
	defer close(s.closed)
	for !s.finished {
		select {
		case <-s.inbox.Bell():
		case <-s.journal.wanted:
			s.inbox.Put(s.yield)
		}
		for _, input := range s.inbox.Take() {
			if !s.finished {
				input()
				s.settle()
			}
		}
		s.saveOutbox(false) // first, so that a message that shows is on disk
		s.publish()
	}
}

// settle finishes a step: it saves the step's records, and only then runs its effects.
func (s *Session) settle() {
	s.m.pump()
	s.save()
	effects := s.m.out.effects
	s.m.out.effects = nil
	for _, e := range effects {
		e.run(s)
	}
}

func (s *Session) publish() {
	u := s.m.out.Update
	s.m.out.Update = Update{}
	u.Snapshot = s.m.snapshot()
	u.Trouble = s.journal.trouble()
	if u.Page != nil || len(u.Records)+len(u.Draft)+len(u.Alerts) > 0 || !reflect.DeepEqual(u.Snapshot, s.published) {
		s.published = u.Snapshot
		s.updates.Put(u)
	}
}

// Next waits for a change, and returns all that has changed. It reports false
// once the session has closed and there is nothing more.
func (s *Session) Next() (Update, bool) {
	for open := true; ; {
		if updates := s.updates.Take(); len(updates) > 0 {
			u := updates[0]
			for _, later := range updates[1:] {
				u.merge(later)
			}
			return u, true
		}
		if !open {
			return Update{}, false
		}
		select {
		case <-s.updates.Bell():
		case <-s.closed:
			open = false
		}
	}
}

// ask runs f on the session's goroutine, and returns once all records so far are
// on disk. It never leaves f to run later, so f may use the caller's variables.
func (s *Session) ask(ctx context.Context, f func(*machine) error) error {
	result := make(chan error, 1)
	s.inbox.Put(func() {
		err := ctx.Err()
		if err == nil {
			err = f(&s.m)
		}
		if s.save(); err == nil && s.journal.onDisk {
			err = s.flush(true)
		}
		result <- err
	})
	select {
	case err := <-result:
		return err
	case <-s.closed:
		return context.Canceled
	}
}

// Sync returns once the journal on disk is up to date.
func (s *Session) Sync(ctx context.Context) error {
	return s.ask(ctx, func(*machine) error { return nil })
}

// background runs work that closing waits for. Its error becomes an alert.
func (s *Session) background(work func() error) {
	if s.m.closing {
		return
	}
	s.workers.Add(1)
	crash.Go(func() {
		defer s.workers.Done()
		if err := work(); err != nil {
			s.tell(func(m *machine) { m.alert(err) })
		}
	})
}

// close ends the agent, saves what is left, and returns when all is done.
func (s *Session) close() error {
	s.tell(func(m *machine) {
		if m.closing {
			return
		}
		m.closing = true
		s.cancel()
		m.retire()
		s.settle()
		s.setTimer(openTimer, closeGrace, s.abandonChores)
		s.chores.Put(func(context.Context) { s.workers.Wait() })
		s.afterRuns(s.finish)
	})
	<-s.closed
	return s.err
}

// afterRuns calls then on the session's goroutine, once the CLIs have gone and the chores are done.
func (s *Session) afterRuns(then func()) {
	links := slices.Collect(maps.Values(s.lastLinks))
	s.chores.Put(func(context.Context) {
		for _, l := range links {
			<-l.gone
		}
		s.inbox.Put(then)
	})
}

func (s *Session) finish() {
	s.err = s.release()
	s.finished = true
	s.abandonChores()
	for _, t := range s.timers {
		if t != nil {
			t.Stop()
		}
	}
}
