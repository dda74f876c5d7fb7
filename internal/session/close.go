package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"tasuki/internal/crash"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
	"tasuki/internal/store"
)

const (
	// closeGrace is how long a closing session waits for its last checkpoint.
	closeGrace = 5 * time.Second
	// firstClientWait is how long a session waits for the client that it was started for.
	firstClientWait = 2 * time.Second
)

// closing is how far a session has come in ending.
type closing struct {
	awaitsFirstClient bool
	begun, done       bool
	abandon           bool   // what cannot be saved is given up
	savedAt           string // where what could not be saved went
}

// The messages of closing.
type (
	closeSession struct {
		abandon bool
	}
	// yield closes a session that nobody is using, which only background tasks may have kept.
	yield struct{ yielded chan<- bool }
	// saveElsewhere closes the session if that has worked.
	saveElsewhere struct{ result chan<- error }
	// runsGone is answered with each agent's last link, so that the sender can wait for those that are ending.
	runsGone      struct{ result chan<- []*link }
	giveUpWaiting struct{}
	giveUpFiles   struct{}
	finish        struct{}
)

func (s *Session) handleClosing(m message) {
	switch m := m.(type) {
	case closeSession:
		s.closing.abandon = s.closing.abandon || m.abandon
		s.beginClosing()
	case yield:
		unused := len(s.clients.attached) == 0 && s.machine.Work() != api.Working
		if unused {
			s.beginClosing()
		}
		m.yielded <- s.closing.begun
	case saveElsewhere:
		err := s.saveElsewhere()
		if err == nil {
			s.beginClosing()
		}
		m.result <- err
	case runsGone:
		m.result <- slices.Collect(maps.Values(s.lastLinks))
	case giveUpWaiting:
		s.closing.awaitsFirstClient = false
	case giveUpFiles:
		s.files.abandon()
	case finish:
		s.finish()
	default:
		panic(fmt.Sprintf("a session cannot handle %T", m))
	}
}

// closeIfIdle ends a session that has no client and nothing left to do.
func (s *Session) closeIfIdle() {
	expected := s.closing.awaitsFirstClient && s.clients.count == 0
	if !expected && len(s.clients.attached) == 0 && s.machine.Work() == api.NoWork {
		s.beginClosing()
	}
}

func (s *Session) beginClosing() {
	if s.closing.begun {
		return
	}
	s.handle(machine.Closing{})
	s.closing.begun = true
	s.cancel()
	s.after(closeGrace, giveUpFiles{})
	links := slices.Collect(maps.Values(s.lastLinks))
	crash.Go(func() {
		s.workers.Wait()
		for _, l := range links {
			<-l.gone
		}
		s.files.close()
		s.files.abandon()
		s.record.close()
		s.inbox.Put(finish{})
	})
}

func (s *Session) finish() {
	state := s.machine.State()
	s.err = s.release()
	if _, err := s.folder.State(); errors.Is(err, store.ErrNoSession) && s.err == nil { // It held nothing, and has been removed.
		s.err = s.manager.cleanUp(state.Place)
	}
	s.closing.done = true
	s.timers.stop()
}

// Close ends the session's agent whatever it is doing, saves what is left, and returns when all is done.
func (s *Session) Close() error {
	s.inbox.Put(closeSession{})
	<-s.closed
	return s.err
}

// Yield closes the session unless it has a client or a turn, and reports whether it has.
func (s *Session) Yield(ctx context.Context) bool {
	result := make(chan bool, 1)
	s.inbox.Put(yield{result})
	yielded, err := receive(ctx, s, result)
	if yielded {
		<-s.closed
	}
	return yielded || errors.Is(err, ErrClosed)
}

// Stop is api.Stop for a caller that is not attached.
func (s *Session) Stop(ctx context.Context) error { return s.stop(ctx, unattachedClient) }

func (s *Session) stop(ctx context.Context, client machine.ClientID) error {
	if err := s.dispatch(ctx, machine.Commanded{Client: client, Command: api.Stop{}}); err != nil {
		return err
	}
	s.awaitEndedRuns(ctx)
	return nil
}

// awaitEndedRuns returns once every CLI that has been told to end has gone.
func (s *Session) awaitEndedRuns(ctx context.Context) {
	result := make(chan []*link, 1)
	s.inbox.Put(runsGone{result})
	links, _ := receive(ctx, s, result) // A session that has closed has none.
	for _, l := range links {
		if l.ctx.Err() != nil {
			<-l.gone
		}
	}
}

func (s *Session) closeAndSaveElsewhere(ctx context.Context) (path string, err error) {
	result := make(chan error, 1)
	s.inbox.Put(saveElsewhere{result})
	failure, err := receive(ctx, s, result)
	if err = cmp.Or(err, failure); err != nil {
		return "", err
	}
	<-s.closed
	return s.closing.savedAt, nil
}
