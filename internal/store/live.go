package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// hostsFolder has, for each session that a process holds, its socket and what it says of itself.
const hostsFolder = "hosts"

// HostsDir returns the path of hostsFolder, which it makes and keeps private.
func (s *Store) HostsDir() (string, error) {
	dir := filepath.Join(s.dir, hostsFolder)
	if private(dir) {
		return dir, nil
	}
	if err := errors.Join(os.MkdirAll(dir, folderMode), os.Chmod(dir, folderMode)); err != nil {
		return "", notSaved(dir, err)
	}
	if !private(dir) {
		return "", i18n.StoreNotPrivate.Err(dir)
	}
	return dir, nil
}

// SocketPath returns where the process that holds the session listens.
func (f *Folder) SocketPath() string { return filepath.Join(f.store.dir, hostsFolder, f.ID+".sock") }

func (f *Folder) livePath() string { return filepath.Join(f.store.dir, hostsFolder, f.ID+".json") }

// SetLive tells other processes how the session is. It is not synced, since it means nothing after a power cut.
func (l *Lock) SetLive(live chat.Live) error {
	data, err := json.Marshal(live)
	if _, dirErr := l.store.HostsDir(); err != nil || dirErr != nil {
		return errors.Join(err, dirErr)
	}
	temp := l.livePath() + ".tmp"
	if err := os.WriteFile(temp, data, fileMode); err != nil {
		return err
	}
	return os.Rename(temp, l.livePath())
}

// Live returns what the process that holds the session says of it, or nil if there is none.
func (f *Folder) Live() *chat.Live {
	live, err := load[*chat.Live](f.store.disk, f.livePath())
	if err != nil || !f.InUse() {
		return nil
	}
	return live
}

// LiveSessions returns the sessions that a process holds, by their ids.
func (s *Store) LiveSessions() map[string]chat.Live {
	sessions := map[string]chat.Live{}
	files, _ := os.ReadDir(filepath.Join(s.dir, hostsFolder))
	for _, file := range files {
		if id, found := strings.CutSuffix(file.Name(), ".json"); found {
			if live := s.Session(id).Live(); live != nil {
				sessions[id] = *live
			}
		}
	}
	return sessions
}

// WatchLive yields LiveSessions at once, and again when that changes, until ctx ends.
// Where the folder cannot be watched, it yields once.
func (s *Store) WatchLive(ctx context.Context) iter.Seq[map[string]chat.Live] {
	return func(yield func(map[string]chat.Live) bool) {
		dir, dirErr := s.HostsDir()
		watcher, err := fsnotify.NewWatcher()
		if err == nil {
			defer func() { _ = watcher.Close() }() // Nothing is lost with it.
			err = cmp.Or(dirErr, watcher.Add(dir))
		}
		for last := s.LiveSessions(); yield(last) && err == nil; {
			for before := last; maps.Equal(last, before); last = s.LiveSessions() {
				select {
				case <-watcher.Events:
				case lost := <-watcher.Errors: // Lost events are made up for by looking again.
					slog.Debug("watching the hosts failed", "error", lost)
				case <-ctx.Done():
					return
				}
			}
		}
	}
}

// launchWait is how long a start or a probe of an agent waits for another.
const launchWait = 20 * time.Second

// Launching keeps a probe of an agent apart from any other launch of it, in any
// process, until done is called. Starts do not wait for each other.
func (s *Store) Launching(ctx context.Context, agent string, probe bool) (done func()) {
	dir, err := s.HostsDir()
	if err != nil {
		return func() {}
	}
	lock := flock.New(filepath.Join(dir, digest([]byte(agent))[:idPart]+".launch"))
	ctx, cancel := context.WithTimeout(ctx, launchWait)
	defer cancel()
	if probe {
		_, _ = lock.TryLockContext(ctx, sharedLockPoll) // After that long, it is worth the risk.
	} else {
		_, _ = lock.TryRLockContext(ctx, sharedLockPoll)
	}
	return func() { lock.Close() }
}
