package session

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
	"tasuki/internal/store"
)

const (
	quickRetries = 5 // of an unreadable journal, before the user is warned
	slowRetry    = 2 * time.Second
)

type (
	openJournal    struct{}
	trustedByFound []string
)

// load takes the lock, if the session lacks it, and reads the journal.
func (s *Session) load() (page store.Page, err error) {
	j := &s.journal
	if j.lock == nil {
		j.lock, err = s.folder.Lock()
		if err != nil {
			return page, err
		}
	}
	j.writer, page, err = j.lock.Load()
	return page, err
}

// open takes up the stored session, and tries again until it has.
func (s *Session) open() {
	if s.closing.begun {
		return
	}
	j := &s.journal
	page, err := s.load()
	if _, missing := s.folder.State(); err != nil && s.launch.New && missing != nil {
		err = nil // It has nothing to read, and is created once it can be.
	}
	j.failure = nil
	switch {
	case errors.Is(err, store.ErrNewer):
		s.handle(machine.NotLoaded{Access: api.ReadOnly, State: page.State})
	case err != nil:
		s.retryOpen(err)
	default:
		s.loaded(page)
	}
}

func (s *Session) retryOpen(why error) {
	j := &s.journal
	j.attempts++
	if j.attempts <= quickRetries {
		s.after(retryAfter, openJournal{})
		return
	}
	j.failure = why
	s.handle(machine.NotLoaded{Access: api.Unreadable})
	s.after(slowRetry, openJournal{})
}

func (s *Session) loaded(page store.Page) {
	place := cmp.Or(page.State.Place, s.launch.Place)
	trust, err := s.manager.trust(place.Project)
	s.alert(allClients, err)
	s.journal.loaded, s.journal.outboxFailure, s.clients.reload = true, nil, true
	s.guard.SetFolders(page.State.Folders)
	s.handle(machine.Loaded{Page: page.Page, State: page.State, Trust: trust, Missing: missingFolder(place)})
	s.saveOutbox(false)
	s.findDetached()
	if trust != api.Trusted {
		s.background(func() error {
			s.inbox.Put(trustedByFound(s.guard.TrustedBy(place)))
			return nil
		})
	}
	if s.files.hasUnfinishedUndo() {
		s.finishUndo()
	}
}

// missingFolder returns the folder of a place that is not there, or "".
func missingFolder(place chat.Place) string {
	for _, dir := range []string{place.Project, place.Dir} {
		if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
			return dir
		}
	}
	return ""
}
