package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"tasuki/internal/chat"
)

const (
	stateEvery     = 1 << 20 // bytes of journal between state records, at most
	replacedSuffix = ".replaced-"
)

// A Writer appends to a journal that has been read. None exists for one that is
// unreadable or Newer. It is for one goroutine at a time.
type Writer struct {
	*Lock

	file       *source
	end        int64 // where the backlog goes
	torn       bool  // the journal lacks a last newline
	nameSynced bool  // the journal's name has been synced

	backlog      bytes.Buffer // encoded, and not known to be stored
	maybeWritten int          // how much of it a failed write may have stored
	text         chat.Record  // streamed text that can still grow, after the backlog
	pieces       []byte       // its Text
	unsynced     bool
	encodeErr    error // why a record could not be encoded

	state      chat.State // after the backlog
	savedSeq   int64      // of the last record before it
	sinceState int64
}

// Acquire is Lock and Load in one step, for a caller that gives up if either
// fails. With ErrNewer the page is still good to show.
func (f *Folder) Acquire() (*Writer, Page, error) {
	lock, err := f.Lock()
	if err != nil {
		return nil, Page{}, err
	}
	w, page, err := lock.Load()
	if err != nil {
		lock.Close()
	}
	return w, page, err
}

// Load reads the journal's Tail, creating an empty journal if there is none.
// After *UnreadableError it can be tried again; with ErrNewer the page is still
// good to show. It may run beside the lock's other methods.
func (l *Lock) Load() (*Writer, Page, error) {
	file, err := l.store.disk.openToWrite(l.Path(journalFile))
	if err != nil {
		return nil, Page{}, err
	}
	var page Page
	if err = l.takeBackUnsaved(file); err == nil {
		page, err = file.tail(true)
	}
	if err == nil && page.Newer {
		err = ErrNewer
	}
	if err != nil {
		file.Close()
		return nil, page, err
	}
	return &Writer{Lock: l, file: file, end: page.End, torn: page.torn, state: page.State, savedSeq: page.State.Seq, sinceState: page.sinceState}, page, nil
}

// Add takes a record into memory. The caller has set its Time, and a Seq above every earlier one.
func (w *Writer) Add(r chat.Record) {
	if r.Type == chat.RecordText && w.text.Type == chat.RecordText && w.text.Ref == r.Ref {
		w.text.Seq, w.pieces = r.Seq, append(w.pieces, r.Text...)
		return
	}
	w.encodeText()
	if r.Type == chat.RecordText {
		w.text, w.pieces = r, append(w.pieces[:0], r.Text...)
	} else {
		w.encodeRecord(r)
	}
}

func (w *Writer) encodeText() {
	if w.text.Type == chat.RecordText {
		w.text.Text = string(w.pieces)
		w.encodeRecord(w.text)
		w.text, w.pieces = chat.Record{}, nil
	}
}

// encodeRecord encodes a record, and a state record after it when one is due. That
// carries the same seq, so that the caller's numbering is its own.
func (w *Writer) encodeRecord(r chat.Record) {
	r.V = Version
	before := w.backlog.Len()
	if err := encode(&w.backlog, r); err != nil {
		w.encodeErr = err
		return
	}
	if r.Type == chat.RecordState {
		w.sinceState = 0
		return
	}
	w.state.Apply(r)
	w.sinceState += int64(w.backlog.Len() - before)
	// The one after the header keeps the session's folder known if the header is damaged.
	if r.Type == chat.RecordTurnEnd || r.Type == chat.RecordSession || w.sinceState >= stateEvery {
		w.encodeRecord(chat.Record{Seq: r.Seq, Type: chat.RecordState, State: &w.state})
	}
}

// State returns the state after the last record that was added.
func (w *Writer) State() chat.State {
	w.encodeText()
	return w.state
}

// SavedSeq returns the seq of the last record that is known to be in the file.
func (w *Writer) SavedSeq() int64 { return w.savedSeq }

// Backlog returns about how many bytes wait for Flush.
func (w *Writer) Backlog() int { return w.backlog.Len() + len(w.pieces) }

// Flush is the journal's one save path. On failure the backlog stays, and the
// next Flush writes the same bytes at the same offset: that completes a torn
// line, repeats no record, and does not trust pages that a failed sync gave up.
func (w *Writer) Flush(sync bool) error {
	w.encodeText()
	err := w.write(sync)
	if err == nil {
		err, w.encodeErr = w.encodeErr, nil
	}
	return notSaved(w.Path(journalFile), err)
}

func (w *Writer) write(sync bool) error {
	if w.backlog.Len() == 0 && (!sync || !w.unsynced) {
		return nil
	}
	if err := w.checkFile(); err != nil {
		return err
	}
	if w.torn {
		if _, err := w.file.WriteAt([]byte("\n"), w.end); err != nil {
			return err
		}
		w.end, w.torn = w.end+1, false
	}
	w.maybeWritten, w.unsynced = w.backlog.Len(), true
	if _, err := w.file.WriteAt(w.backlog.Bytes(), w.end); err != nil {
		return err
	}
	if w.maybeWritten > 0 {
		w.markRecent()
	}
	if sync {
		if err := w.sync(); err != nil {
			return err
		}
	}
	w.end += int64(w.maybeWritten)
	w.backlog, w.maybeWritten, w.savedSeq = bytes.Buffer{}, 0, w.state.Seq
	return nil
}

func (w *Writer) sync() error {
	if err := w.file.Sync(); err != nil {
		return err
	}
	if !w.nameSynced {
		syncFolder(w.Path(""))
		syncFolder(filepath.Dir(w.Path("")))
	}
	w.unsynced, w.nameSynced = false, true
	return nil
}

// checkFile notices what another program has done to the journal.
func (w *Writer) checkFile() error {
	info, err := os.Stat(w.file.path)
	if err != nil || !os.SameFile(info, w.file.info) {
		return w.restore()
	}
	if size := info.Size(); size < w.end || size > w.end+int64(w.maybeWritten) {
		// It was edited in place. Carry on after whatever it holds now, and restate what may be gone.
		w.end, w.maybeWritten, w.torn = size, 0, size > 0
		w.encodeRecord(chat.Record{Seq: w.state.Seq, Type: chat.RecordState, State: &w.state})
	}
	return nil
}

// restore copies a journal that was deleted or replaced back from our open
// handle. A file that has taken its place is quarantined, unless it is unreadable.
func (w *Writer) restore() error {
	d, path := w.store.disk, w.file.path
	if err := w.renew(); err != nil {
		return err
	}
	other, err := d.open(path, os.O_RDONLY)
	if err == nil {
		other.Close()
		err = d.quarantine(path, replacedSuffix)
	}
	if err != nil && !errors.Is(err, ErrMissing) {
		return err
	}
	if err := d.replace(path, io.NewSectionReader(w.file, 0, w.end)); err != nil {
		return err
	}
	file, err := d.openToWrite(path)
	if err != nil {
		return err
	}
	w.file.Close()
	w.file, w.maybeWritten = file, 0
	return nil
}

// SetUpdated sets the time that the session is listed by, until the next write.
func (w *Writer) SetUpdated(t time.Time) error {
	if err := w.Flush(true); err != nil {
		return err
	}
	w.store.distrustMarks()
	return notSaved(w.file.path, os.Chtimes(w.file.path, t, t))
}

// Close flushes, and lets go of the lock whether or not that worked. It removes
// a session that holds nothing.
func (w *Writer) Close() error {
	if w.file == nil {
		return nil
	}
	err := w.Flush(!w.state.Empty())
	w.file.Close()
	w.file = nil
	if err == nil && !w.state.Empty() && w.flock.Locked() { // The file itself looks empty while another program rewrites it.
		return w.release()
	}
	return errors.Join(err, w.Lock.Close())
}
