package session

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/history"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/guard"
	"tasuki/internal/session/machine"
)

// A site is where a session works, and whether the project's own rules count there.
type site struct {
	chat.Place
	trusted bool
}

func siteOf(now api.Snapshot) site { return site{now.State.Place, now.Trust == api.Trusted} }

func (s *Session) site() site { return siteOf(s.machine.Snapshot()) }

func (s *Session) outgoing(ctx context.Context, at site) *guard.Outgoing {
	return s.guard.Outgoing(ctx, at.Place, at.trusted)
}

// A recordKeeper keeps the session's record. It writes only when an agent is
// told of the record or is about to look in it, so a session with one agent pays nothing.
type recordKeeper struct {
	*worker
	session    *Session
	freshUntil time.Time // belongs to its own goroutine
}

func (k *recordKeeper) dir() string { return k.session.folder.Path(history.RecordFolder) }

// update brings the record up to date, and makes it if need be.
func (k *recordKeeper) update(at site) { k.enqueue(func() { k.write(at) }) }

// updateIfPresent is update for a record that exists.
func (k *recordKeeper) updateIfPresent(at site) {
	k.enqueue(func() {
		if _, err := os.Stat(k.dir()); err == nil {
			k.write(at)
		}
	})
}

// beforeCall calls then once a call may run: at once, or after an update if it names the record.
func (k *recordKeeper) beforeCall(call chat.Request, at site, then func()) {
	name := filepath.Join(k.session.folder.ID, history.RecordFolder)
	if !slices.ContainsFunc(append(slices.Clip(call.Paths), call.Command, call.Dir), func(text string) bool { return strings.Contains(text, name) }) {
		then()
		return
	}
	k.enqueue(func() {
		if _, err := os.Stat(k.dir()); err != nil || time.Now().After(k.freshUntil) {
			k.write(at)
		}
		then()
	})
}

// write is not given up when the session closes, since an agent has been told that the record is there.
func (k *recordKeeper) write(at site) {
	s, began := k.session, time.Now()
	filter := s.outgoing(context.Background(), at)
	defer filter.Close()
	if err := history.UpdateRecord(s.folder, filter); err != nil {
		s.inbox.Put(machine.Alert{Err: i18n.SessionNoRecord.Err(err)})
	}
	if took := time.Since(began); took > 100*time.Millisecond { // This keeps a huge exchange from being read again for each call in a row.
		k.freshUntil = time.Now().Add(10 * took)
	}
}
