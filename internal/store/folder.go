package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"tasuki/internal/fspath"
)

// What a session's folder holds.
const (
	journalFile       = "journal.jsonl"
	outboxFile        = "outbox.json"
	lockFile          = "lock"
	draftsFolder      = "drafts"
	pastesFolder      = "pastes"
	attachmentsFolder = "attachments"
)

// A Folder is one session's place on disk, whether or not it exists yet.
type Folder struct {
	ID string

	store        *Store
	outboxUnread atomic.Bool // the last Outbox failed
}

// Path returns the path of a name in the folder, or of the folder itself for "".
func (f *Folder) Path(name string) string {
	return filepath.Join(f.store.dir, sessionsFolder, f.ID, name)
}

// makeFolder makes a folder in the session's, or for "" that one itself.
func (f *Folder) makeFolder(name string) error {
	create := func() error { return os.MkdirAll(f.Path(name), folderMode) }
	if absent(f.Path("")) {
		return f.keepingMarks(create)
	}
	return create()
}

// Attach keeps an image with the session. The same name and content give the same path.
func (f *Folder) Attach(name string, data []byte) (string, error) {
	name = filepath.Base(name)
	if !filepath.IsLocal(name) || name == "." {
		name = "image"
	}
	path := f.Path(filepath.Join(attachmentsFolder, digest(data)[:16], name))
	if err := f.store.disk.replace(path, bytes.NewReader(data)); err != nil {
		return "", err
	}
	return path, nil
}

// Attached reads a file that Attach gave the path of. For any other path, and
// for one that is gone, found is false.
func (f *Folder) Attached(path string) (data []byte, found bool, err error) {
	if !fspath.Within(f.Path(attachmentsFolder), path) {
		return nil, false, nil
	}
	data, err = f.store.disk.read(path)
	if errors.Is(err, ErrMissing) {
		return nil, false, nil
	}
	return data, err == nil, err
}

// Delete removes the session, and its text from input recall.
// It refuses one that is in use. While it holds the session it first calls check,
// if there is one, whose error keeps the session.
func (f *Folder) Delete(check func() error) error {
	if absent(f.Path("")) {
		return ErrNoSession
	}
	lock, err := f.Lock()
	if err != nil {
		return err
	}
	if check != nil {
		err = check()
	}
	if err == nil { // The copies go first, so that a failure leaves a session to delete again.
		f.store.removeOldIndex()
		err = errors.Join(f.store.forgetInputs(f.ID), f.noteDeleted(), f.dropUnsaved())
	}
	if err != nil {
		return errors.Join(err, lock.release())
	}
	return errors.Join(lock.remove(), f.setProject(""))
}

// holdsNothing reports whether the session is known to hold nothing of the user's. In any doubt it is not.
func (f *Folder) holdsNothing() bool {
	page, err := f.page(func(src *source) (Page, error) {
		if src.info.Size() > pageBytes {
			return Page{}, errors.ErrUnsupported
		}
		return src.tail(true)
	})
	if err != nil && !errors.Is(err, ErrNoSession) || page.Damaged > 0 || page.Newer || !page.State.Empty() {
		return false
	}
	if waiting, sure := f.unsent(); len(waiting) > 0 || !sure {
		return false
	}
	files, err := os.ReadDir(f.Path(""))
	return err == nil && !slices.ContainsFunc(files, func(file os.DirEntry) bool {
		return strings.Contains(file.Name(), damagedSuffix) || strings.Contains(file.Name(), replacedSuffix)
	})
}
