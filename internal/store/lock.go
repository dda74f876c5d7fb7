package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"

	"tasuki/internal/i18n"
)

// reservedFor is how long a lock that was asked for is kept for the window that asked.
const reservedFor = 3 * time.Second

// A Lock is the right to write one session. It dies with the process. It can
// save the outbox even while the journal is unreadable; Load gives the Writer.
type Lock struct {
	*Folder

	flock  *flock.Flock
	pastes pasteFiles

	watch  sync.Once
	wanted chan struct{}
	closed chan struct{}
}

// Lock takes the session, creating its folder if need be, or fails at once with ErrInUse.
func (f *Folder) Lock() (*Lock, error) {
	if f.reserved() {
		return nil, ErrInUse
	}
	held, err := f.takeLock()
	if err != nil {
		return nil, err
	}
	// Without this file the lock cannot be asked for, which is no reason to refuse it.
	_ = os.WriteFile(f.Path(wantedFile), nil, fileMode)
	return &Lock{
		Folder: f, flock: held, pastes: f.pasteFiles(),
		wanted: make(chan struct{}, 1), closed: make(chan struct{}),
	}, nil
}

func (f *Folder) takeLock() (*flock.Flock, error) {
	if !filepath.IsLocal(f.ID) || filepath.Base(f.ID) != f.ID || f.ID == "." {
		return nil, ErrNoSession
	}
	lock, taken := flock.New(f.Path(lockFile)), false
	err := f.store.disk.retry(func() (err error) {
		if err = os.MkdirAll(f.Path(""), folderMode); err != nil {
			return err
		}
		if taken, err = lock.TryLock(); err != nil || taken && current(lock) || !taken && f.InUse() {
			return err
		}
		// Another window was only looking at the lock, or has just removed the folder.
		return errors.Join(ErrInUse, lock.Unlock())
	})
	switch {
	case err != nil && !errors.Is(err, ErrInUse):
		return nil, i18n.StoreNotLocked.Err(lock.Path(), bare(err))
	case err != nil || !taken:
		return nil, ErrInUse
	}
	return lock, nil
}

// current reports whether the lock's path still leads to the file that is locked.
func current(lock *flock.Flock) bool {
	held, err := lock.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(lock.Path())
	return err == nil && os.SameFile(held, named)
}

// renew takes the lock again if its file was deleted under it.
func (l *Lock) renew() error {
	if current(l.flock) {
		return nil
	}
	held, err := l.takeLock()
	if err != nil {
		return err
	}
	l.flock, held = held, l.flock
	return held.Unlock()
}

// InUse reports whether a live window holds the session.
func (f *Folder) InUse() bool {
	probe := newProbe(f)
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// newProbe never creates the lock's file.
func newProbe(f *Folder) *flock.Flock { return flock.New(f.Path(lockFile), flock.SetFlag(os.O_RDONLY)) }

// AskFor asks the holder to let go. For a few seconds, no other Store can then take the lock.
func (f *Folder) AskFor() error {
	return notSaved(f.Path(wantedFile), os.WriteFile(f.Path(wantedFile), []byte(f.store.window()), fileMode))
}

func (s *Store) window() string { return fmt.Sprintf("%d %p", os.Getpid(), s) }

// reserved keeps the window that has just let go from taking the lock straight back.
func (f *Folder) reserved() bool {
	info, err := os.Stat(f.Path(wantedFile))
	if err != nil || info.Size() == 0 || time.Since(info.ModTime()).Abs() > reservedFor {
		return false
	}
	asker, err := f.store.disk.read(f.Path(wantedFile))
	return err == nil && string(asker) != f.store.window()
}

// Wanted fires when another window has called AskFor. The first call starts the watch, in the background.
func (l *Lock) Wanted() <-chan struct{} {
	l.watch.Do(func() { go l.watchWanted() })
	return l.wanted
}

// watchWanted gives up quietly: the other window still takes over when this one ends.
func (l *Lock) watchWanted() {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return
	}
	defer watcher.Close()
	path := l.Path(wantedFile)
	if watcher.Add(path) != nil {
		return
	}
	for {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			select {
			case l.wanted <- struct{}{}:
			default:
			}
		}
		select {
		case <-watcher.Events:
		case <-watcher.Errors: //nolint:errcheck // lost events are made up for by looking again
		case <-l.closed:
			return
		}
	}
}

// Close lets go of the lock. It removes a session that has no message, no draft and no queue.
func (l *Lock) Close() error {
	if !l.flock.Locked() {
		return nil
	}
	if current(l.flock) && l.vacant() {
		return l.remove()
	}
	return l.release()
}

func (l *Lock) release() error {
	close(l.closed)
	return l.flock.Unlock()
}

// remove deletes the folder while it is still locked, so that nobody opens half of it.
func (l *Lock) remove() error {
	err := os.RemoveAll(l.Path(""))
	unlocked := l.release()
	if err != nil { // Windows keeps a file while it is locked
		err = l.store.disk.retry(func() error {
			os.Remove(l.Path(lockFile))
			if err := os.Remove(l.Path("")); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return nil
		})
	}
	if err != nil {
		return i18n.StoreNotDeleted.Err(l.Path(""), bare(err))
	}
	return unlocked
}
