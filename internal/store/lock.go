package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"tasuki/internal/i18n"
)

// A Lock is the right to write one session. It dies with the process. It can
// save the outbox even while the journal is unreadable; Load gives the Writer.
type Lock struct {
	*Folder
	flock  *flock.Flock
	outbox messageFiles
}

// Lock takes the session, creating its folder if need be, or fails at once with ErrInUse.
func (f *Folder) Lock() (*Lock, error) {
	held, err := f.takeLock()
	if err != nil {
		return nil, err
	}
	return &Lock{Folder: f, flock: held, outbox: f.messageFiles("")}, nil
}

func (f *Folder) takeLock() (*flock.Flock, error) {
	if !filepath.IsLocal(f.ID) || filepath.Base(f.ID) != f.ID || f.ID == "." {
		return nil, ErrNoSession
	}
	lock, taken := flock.New(f.Path(lockFile)), false
	err := f.store.disk.retry(func() (err error) {
		if err = f.makeFolder(""); err != nil {
			return err
		}
		taken, err = lock.TryLock()
		if err != nil || taken && isCurrent(lock) || !taken && f.InUse() {
			return err
		}
		// Another process was only looking at the lock, or has just removed the folder.
		return errors.Join(ErrInUse, lock.Unlock())
	})
	switch {
	case err != nil && !errors.Is(err, ErrInUse):
		return nil, i18n.StoreNotLocked.Err(lock.Path(), withoutPath(err))
	case err != nil || !taken:
		return nil, ErrInUse
	}
	return lock, nil
}

// isCurrent reports whether the lock's path still leads to the file that is locked.
func isCurrent(lock *flock.Flock) bool {
	held, err := lock.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(lock.Path())
	return err == nil && os.SameFile(held, named)
}

// renew takes the lock again if its file was deleted under it.
func (l *Lock) renew() error {
	if isCurrent(l.flock) {
		return nil
	}
	held, err := l.takeLock()
	if err != nil {
		return err
	}
	l.flock, held = held, l.flock
	return held.Unlock()
}

// InUse reports whether a live process holds the session.
func (f *Folder) InUse() bool {
	probe := newProbe(f)
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// newProbe never creates the lock's file.
func newProbe(f *Folder) *flock.Flock { return flock.New(f.Path(lockFile), flock.SetFlag(os.O_RDONLY)) }

// Close lets go of the lock. It removes a session that holds nothing.
func (l *Lock) Close() error {
	if !l.flock.Locked() {
		return nil
	}
	if isCurrent(l.flock) && l.holdsNothing() {
		return l.remove()
	}
	return l.release()
}

func (l *Lock) release() error {
	_ = os.Remove(l.livePath()) // What is left of these counts for nothing without the lock.
	_ = os.Remove(l.SocketPath())
	return l.flock.Unlock()
}

func (l *Lock) remove() error { return l.keepingMarks(l.removeFolder) }

// removeFolder deletes the folder while it is still locked, so that nobody opens half of it.
func (l *Lock) removeFolder() error {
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
		return i18n.StoreNotDeleted.Err(l.Path(""), withoutPath(err))
	}
	return unlocked
}
