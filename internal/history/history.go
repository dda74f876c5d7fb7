// Package history works on stored sessions: it exports, forks, renames and imports
// them, and keeps each one's record.
package history

import (
	"errors"
	"iter"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/store"
)

// Rename gives a title to a session that is not open. It keeps its place in the list.
func Rename(s *store.Store, id, title string) error {
	title = chat.TitleOf(title)
	if title == "" {
		return i18n.StoreBlankTitle.Err()
	}
	folder := s.Session(id)
	if _, err := folder.State(); err != nil {
		return err
	}
	w, _, err := folder.Acquire()
	if err != nil {
		return err
	}
	updated := folder.Updated()
	add(w, chat.Record{Type: chat.RecordTitle, Time: time.Now(), Text: title})
	return errors.Join(w.SetUpdated(updated), w.Close())
}

// A journal takes records, as a store.Writer does.
type journal interface {
	Records() iter.Seq2[chat.Record, error]
	State() chat.State
	Add(chat.Record)
	Backlog() int
	Flush(sync bool) error
}

// A memoryJournal reads a stored session, and keeps what is added to it in memory.
type memoryJournal struct {
	*store.Folder
	state chat.State
	added []chat.Record
}

func (d *memoryJournal) State() chat.State { return d.state }
func (*memoryJournal) Backlog() int        { return 0 }
func (*memoryJournal) Flush(bool) error    { return nil }

func (d *memoryJournal) Add(r chat.Record) {
	d.state.Apply(r)
	d.added = append(d.added, r)
}

// add appends a record under the next seq.
func add(w journal, r chat.Record) {
	r.Seq = w.State().Seq + 1
	w.Add(r)
}

const batchBytes = 1 << 20

// flushBatch keeps a long copy in bounded memory.
func flushBatch(w journal) error {
	if w.Backlog() < batchBytes {
		return nil
	}
	return w.Flush(false)
}
