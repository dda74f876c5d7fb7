package store

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tasuki/internal/chat"
)

// editorFile, in a draft's folder, is the text that an outside editor has.
const editorFile = "message.md"

// A Draft is the folder for what one window has written and not yet handed to
// the session. The window holds it under a lock, and any window may claim one that nobody holds.
type Draft struct {
	session *Folder
	folder  string // relative to the session's
	files   messageFiles
	lock    *flock.Flock
}

// NewDraft returns a draft with a name of its own, without I/O. Names sort by age.
func (f *Folder) NewDraft() *Draft {
	return f.draft(filepath.Join(draftsFolder, time.Now().UTC().Format("20060102T150405.000-")+rand.Text()[:6]))
}

func (f *Folder) draft(folder string) *Draft {
	return &Draft{f, folder, f.messageFiles(folder), flock.New(f.Path(filepath.Join(folder, lockFile)))}
}

func (f *Folder) draftFolders() (folders []string, err error) {
	found, err := os.ReadDir(f.Path(draftsFolder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range found {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(draftsFolder, entry.Name()))
		}
	}
	return folders, err
}

// LeaveDraft keeps a message that has come back, for a window to claim.
func (f *Folder) LeaveDraft(segments []chat.Segment) error {
	d := f.NewDraft()
	return errors.Join(d.Save(Outbox{Draft: segments}), d.Close())
}

// A Claimed draft is one that nobody held, with what was in it.
type Claimed struct {
	*Draft
	Outbox
	Edited *string // what an outside editor had saved, if one was open
}

// ClaimDrafts takes the drafts that nobody holds, oldest first. One that cannot be read is left alone, and named in the error.
func (f *Folder) ClaimDrafts() (claimed []Claimed, failures error) {
	folders, failures := f.draftFolders()
	for _, folder := range folders {
		c := Claimed{Draft: f.draft(folder)}
		// A draft is locked before anything is written to it, so one with no outbox may be about to be.
		if absent(c.files.path) {
			continue
		}
		if taken, _ := c.lock.TryLock(); !taken {
			continue
		}
		var err error
		c.Outbox, err = c.files.read()
		text, textErr := f.store.disk.read(c.editorPath())
		if textErr == nil {
			c.Edited = new(string(text))
		} else if IsUnreadable(textErr) {
			err = textErr
		}
		if err != nil {
			failures = errors.Join(failures, err, c.Close())
		} else {
			claimed = append(claimed, c)
		}
	}
	return claimed, failures
}

func (d *Draft) editorPath() string { return d.session.Path(filepath.Join(d.folder, editorFile)) }

// Save replaces the draft, whole or not at all.
func (d *Draft) Save(outbox Outbox) error {
	if !d.lock.Locked() || !isCurrent(d.lock) {
		err := errors.Join(d.lock.Unlock(), d.session.makeFolder(d.folder))
		if err == nil {
			_, err = d.lock.TryLock()
		}
		if err != nil {
			return notSaved(d.files.path, err)
		}
	}
	return d.files.write(outbox)
}

// BeginEdit writes the text for an outside editor beside the saved draft, and returns its path.
func (d *Draft) BeginEdit(text string) (string, error) {
	return d.editorPath(), d.session.store.disk.replace(d.editorPath(), strings.NewReader(text))
}

// EndEdit removes the editor's text, once the saved draft has it.
func (d *Draft) EndEdit() { _ = os.Remove(d.editorPath()) }

// Close leaves the draft for a window to claim.
func (d *Draft) Close() error { return d.lock.Close() }

// Remove deletes the draft. If any of it is damaged, that is kept in the session's folder.
func (d *Draft) Remove() error {
	path := d.session.Path(d.folder)
	quarantined, _ := filepath.Glob(filepath.Join(path, "*"+damagedSuffix+"*"))
	if outbox, _ := d.files.read(); outbox.Damaged || len(quarantined) > 0 {
		return errors.Join(d.Close(), os.Rename(path, d.session.Path("draft"+damagedSuffix+filepath.Base(path))))
	}
	_ = os.Remove(d.files.path) // It goes first, so that nobody claims it once the lock has gone.
	return errors.Join(d.Close(), os.RemoveAll(path))
}
