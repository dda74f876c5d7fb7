package session

import (
	"errors"
	"time"

	"tasuki/internal/store"
)

const (
	quickRetries = 5 // of an unreadable journal, before the user is warned
	slowRetry    = 2 * time.Second
	followEvery  = 200 * time.Millisecond
)

func (s *Session) takeLock() (err error) {
	j := &s.journal
	if j.lock != nil {
		return nil
	}
	if j.lock, err = s.Folder.Lock(); err == nil && !s.m.unattended && !s.manager.unwatched {
		j.wanted = j.lock.Wanted()
	}
	return err
}

// open takes up a stored session, and calls itself again until it has.
func (s *Session) open() {
	j := &s.journal
	if s.m.closing {
		return
	}
	var page store.Page
	err := s.takeLock()
	if errors.Is(err, store.ErrInUse) {
		err = s.follow()
	} else if err == nil {
		j.writer, page, err = j.lock.Load()
	}
	j.failure = nil
	switch {
	case errors.Is(err, store.ErrNewer):
		_ = s.release() // nothing has been written
		s.m.show(ReadOnly, page)
	case err != nil:
		s.retryOpen(err)
	case j.writer == nil:
		s.setTimer(openTimer, followEvery, s.open)
	default:
		s.m.load(page)
		j.outboxFailure = nil
		s.saveOutbox(false)
		s.loadTrust()
	}
	if s.m.access != Opening && s.m.access != Unreadable {
		deferred := s.deferred
		s.deferred = nil
		for _, change := range deferred {
			s.obey(change)
		}
	}
}

func (s *Session) retryOpen(why error) {
	j := &s.journal
	if j.attempts++; j.attempts <= quickRetries {
		s.setTimer(openTimer, retryAfter, s.open)
		return
	}
	s.m.access, j.failure = Unreadable, why
	s.setTimer(openTimer, slowRetry, s.open)
}

// loadTrust reads the user's answer for the folder. One that cannot be read is asked for again.
func (s *Session) loadTrust() {
	trusted, answered, err := s.manager.Store.Trust(s.m.state.Project)
	if err != nil {
		s.m.alert(err)
	}
	if answered || s.m.unattended {
		s.m.trust = trustOf(trusted)
	}
}

// follow shows what the window that holds the session has written.
func (s *Session) follow() error {
	j := &s.journal
	if s.m.access == Following && j.followed > 0 {
		page, err := s.Folder.Since(j.followed)
		if err == nil {
			if j.followed = page.End; len(page.Records) > 0 {
				s.m.state, s.m.out.Records = page.State, append(s.m.out.Records, page.Records...)
			}
			return nil
		}
	}
	page, err := s.Folder.Tail()
	if err == nil {
		s.m.show(Following, page)
		j.followed, j.attempts = page.End, 0
	}
	return err
}

// TakeOver asks the window that holds the session to let go.
func (s *Session) TakeOver() {
	s.tell(func(m *machine) {
		if m.access != Following {
			return
		}
		if err := s.Folder.AskFor(); err != nil {
			m.alert(err)
		}
	})
}

// yield lets another window have the session, with its draft and queue, and follows it.
func (s *Session) yield() {
	if s.journal.lock == nil || s.m.closing || s.m.paused {
		return
	}
	s.m.interrupt()
	s.m.retire()
	s.settle()
	if s.saveOutbox(true); s.flush(true) != nil || s.journal.outboxFailure != nil {
		return // what is not saved would be lost
	}
	s.m.paused = true
	s.afterRuns(func() {
		s.m.paused = false
		if err := s.release(); err != nil {
			s.m.alert(err)
		}
		s.m.access, s.m.queue, s.m.draft = Following, nil, nil
		s.setTimer(openTimer, followEvery, s.open)
	})
}
