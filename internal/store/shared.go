package store

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
)

// The small files that all windows share.
const (
	trustFile  = "trust.json"  // folder → answer
	grantsFile = "grants.json" // project → grants
	agentFile  = "agent.json"  // the name of the agent last chosen in a chat

	limitsFile  = "limits.json"  // agent → when its usage limit ends
	movedFile   = "moved.json"   // session → the end that a new id has in the project that it has moved to
	deletedFile = "deleted.json" // the ids of deleted sessions, and of the CLIs' own sessions that they had

	sharedLockWait = 5 * time.Second
	sharedLockPoll = 5 * time.Millisecond
)

// loadShared takes a missing or damaged file for an empty one, which trusts and grants nothing.
func loadShared[T any](s *Store, name string) (T, error) {
	value, err := load[T](s.disk, filepath.Join(s.dir, name))
	if !IsUnreadable(err) {
		err = nil
	}
	return value, err
}

// locked runs work while no other window is changing the named file.
func (s *Store) locked(ctx context.Context, name string, work func(path string) error) error {
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(s.dir, folderMode); err != nil {
		return notSaved(path, err)
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, sharedLockPoll); errors.Is(err, context.DeadlineExceeded) {
		return i18n.StoreNotLocked.Err(path, i18n.StoreBusy.Err())
	} else if err != nil {
		return i18n.StoreNotLocked.Err(path, withoutPath(err))
	}
	defer lock.Close()
	return work(path)
}

// lockedBriefly is locked for work that takes a moment, so that a stopped window cannot hang this one.
func (s *Store) lockedBriefly(name string, work func(path string) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), sharedLockWait)
	defer cancel()
	return s.locked(ctx, name, work)
}

// changeMap changes a shared file that holds an object.
func changeMap[T any](s *Store, name string, change func(map[string]T)) error {
	return s.lockedBriefly(name, func(path string) error {
		return rewrite(s.disk, path, func(entries *map[string]T) error {
			if *entries == nil {
				*entries = map[string]T{}
			}
			change(*entries)
			return nil
		})
	})
}

// changeEntry changes what a shared file holds for one folder.
func changeEntry[T any](s *Store, name, dir string, change func(T) T) error {
	key := fspath.Canonical(dir)
	return changeMap(s, name, func(entries map[string]T) { entries[key] = change(entries[key]) })
}

// Trust returns the user's answer for exactly this folder. One for a parent says nothing of it.
func (s *Store) Trust(dir string) (trusted, answered bool, err error) {
	answers, err := loadShared[map[string]bool](s, trustFile)
	trusted, answered = answers[fspath.Canonical(dir)]
	return trusted, answered, err
}

// SetTrust records the user's answer for a folder.
func (s *Store) SetTrust(dir string, trusted bool) error {
	return changeEntry(s, trustFile, dir, func(bool) bool { return trusted })
}

// Grants returns what the user always allows in a project, oldest first.
func (s *Store) Grants(project string) ([]string, error) {
	grants, err := loadShared[map[string][]string](s, grantsFile)
	return grants[fspath.Canonical(project)], err
}

// AddGrant adds a grant, unless the project has it.
func (s *Store) AddGrant(project, grant string) error {
	return changeEntry(s, grantsFile, project, func(grants []string) []string {
		if slices.Contains(grants, grant) {
			return grants
		}
		return append(grants, grant)
	})
}

// RemoveGrant takes a grant back.
func (s *Store) RemoveGrant(project, grant string) error {
	return changeEntry(s, grantsFile, project, func(grants []string) []string {
		return slices.DeleteFunc(grants, func(g string) bool { return g == grant })
	})
}

// LastAgent returns the agent last chosen in a chat, or "".
func (s *Store) LastAgent() string {
	name, _ := loadShared[string](s, agentFile)
	return name
}

// SetLastAgent records the agent last chosen in a chat. It writes only when that changes.
func (s *Store) SetLastAgent(name string) error {
	if s.LastAgent() == name {
		return nil
	}
	return s.lockedBriefly(agentFile, func(path string) error {
		return rewrite(s.disk, path, func(stored *string) error {
			*stored = name
			return nil
		})
	})
}

// Limits returns until when each agent is out of quota. Some of the times may have passed.
func (s *Store) Limits() map[string]time.Time {
	limits, _ := loadShared[map[string]time.Time](s, limitsFile) // Without them, an agent is tried.
	return limits
}

// SetLimit records until when an agent is out. The zero time says that it is back.
func (s *Store) SetLimit(agent string, until time.Time) error {
	if s.Limits()[agent].Equal(until) {
		return nil
	}
	return changeMap(s, limitsFile, func(limits map[string]time.Time) {
		limits[agent] = until
		maps.DeleteFunc(limits, func(_ string, until time.Time) bool { return until.IsZero() })
	})
}

// MoveTo lists the session under another project. Its id stays, since scripts and its own paths hold it.
func (f *Folder) MoveTo(project string) error { return f.setProject(projectSuffix(project)) }

func (f *Folder) setProject(suffix string) error {
	if suffix == "" && absent(filepath.Join(f.store.dir, movedFile)) {
		return nil
	}
	f.store.distrustMarks()
	return changeMap(f.store, movedFile, func(moved map[string]string) {
		moved[f.ID] = suffix
		if suffix == "" || suffix == f.ID[idPart:] {
			delete(moved, f.ID)
		}
	})
}

func (f *Folder) noteDeleted() error {
	state, _ := f.State() // An unreadable session can still be deleted.
	return changeMap(f.store, deletedFile, func(deleted map[string]bool) {
		for _, id := range append(state.Natives, f.ID) {
			deleted[id] = true
		}
	})
}

// Deleted returns the ids of the sessions that the user has deleted, and of the CLIs' own sessions that they had.
func (s *Store) Deleted() (map[string]bool, error) {
	return loadShared[map[string]bool](s, deletedFile)
}
