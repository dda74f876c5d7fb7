package store

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// What a session cannot save in the data folder can be written elsewhere, and
// the next load of that session takes it back in.

type unsavedWork struct {
	Offset  int64 // where Journal belongs
	Seq     int64 // of the record that it follows
	Journal []byte
	Queue   []chat.Message
	Draft   []chat.Segment
}

// SpareDirs returns the folders for what cannot be saved, in the order to try them in.
func SpareDirs() (dirs []string) {
	if cache, err := os.UserCacheDir(); err == nil {
		dirs = append(dirs, filepath.Join(cache, "tasuki-unsaved"))
	}
	name := "tasuki-unsaved-" + strconv.Itoa(os.Getuid())
	dirs = append(dirs, filepath.Join(os.TempDir(), name))
	if runtime.GOOS == "linux" { // It is in memory, so a full disk does not fill it.
		dirs = append(dirs, filepath.Join("/dev/shm", name))
	}
	return dirs
}

func (s *Store) unsavedPrefix() string { return digest([]byte(s.dir))[:idPart] + "-" }

// unsavedFiles returns those of this data folder whose session's id matches a pattern.
func (s *Store) unsavedFiles(id string) (paths []string) {
	for _, dir := range s.Spare {
		if private(dir) {
			names, _ := fs.Glob(os.DirFS(dir), s.unsavedPrefix()+id+".*.json")
			for _, name := range names {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}

// SaveElsewhere writes a writer's backlog, or with no writer the given records,
// and an outbox to the first spare folder that takes them. It returns the file's path.
func (f *Folder) SaveElsewhere(w *Writer, records []chat.Record, outbox Outbox) (path string, err error) {
	work := unsavedWork{Queue: outbox.Queue, Draft: outbox.Draft}
	if w == nil {
		w = &Writer{}
		for _, r := range records {
			w.Add(r)
		}
	}
	work.Offset, work.Seq, work.Journal = w.end, w.savedSeq, w.unsaved()
	data, err := json.Marshal(work)
	if err != nil {
		return "", err
	}
	name := "journal"
	if len(work.Journal)+len(work.Queue) == 0 { // Each window may have a draft.
		name = rand.Text()[:idPart]
	}
	err = i18n.StoreNowhereElse.Err()
	for _, dir := range f.store.Spare {
		_ = os.MkdirAll(dir, folderMode)
		if !private(dir) {
			continue
		}
		path = filepath.Join(dir, f.store.unsavedPrefix()+f.ID+"."+name+".json")
		if err = f.store.disk.replace(path, bytes.NewReader(data)); err == nil {
			return path, nil
		}
	}
	return "", err
}

// TakeBackUnsaved loads each session that has something elsewhere, so that one
// which never reached the data folder is listed. What fails waits for the next time.
func (s *Store) TakeBackUnsaved() {
	for _, path := range s.unsavedFiles("*") {
		id, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(path), s.unsavedPrefix()), ".")
		if w, _, err := s.Session(id).Acquire(); err == nil {
			_ = w.Close()
		}
	}
}

func (f *Folder) dropUnsaved() (err error) {
	for _, path := range f.store.unsavedFiles(f.ID) {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

// takeBackUnsaved fails while the data folder still takes nothing, so that no other record gets the same seq.
func (l *Lock) takeBackUnsaved(journal *source) error {
	for _, path := range l.store.unsavedFiles(l.ID) {
		work, err := load[unsavedWork](l.store.disk, path)
		if IsUnreadable(err) {
			return err
		} else if err != nil {
			continue
		}
		if err := work.appendTo(journal); err != nil {
			return notSaved(journal.path, err)
		}
		l.markRecent()
		outbox, err := l.outbox.read()
		if err != nil {
			return err
		}
		outbox.Queue = slices.DeleteFunc(outbox.Queue, func(old chat.Message) bool {
			return slices.ContainsFunc(work.Queue, func(m chat.Message) bool { return m.ID == old.ID })
		})
		outbox.Queue, outbox.Draft = append(outbox.Queue, work.Queue...), chat.Join(outbox.Draft, work.Draft)
		if err := l.outbox.write(outbox); err != nil {
			return err
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

func (u unsavedWork) appendTo(journal *source) (err error) {
	size := journal.info.Size()
	stored := make([]byte, min(max(size-u.Offset, 0), int64(len(u.Journal))))
	if _, err := journal.ReadAt(stored, u.Offset); err != nil {
		return err
	}
	if size < u.Offset || !bytes.HasPrefix(u.Journal, stored) {
		page, err := journal.state()
		if err != nil {
			return err
		}
		u.Offset, u.Journal = size, u.renumbered(page.State)
	}
	if _, err = journal.WriteAt(u.Journal, u.Offset); err == nil {
		err = journal.Sync()
	}
	if err == nil {
		journal.info, err = journal.Stat()
	}
	return err
}

// renumbered puts the records behind those of a journal that has gone on without them.
func (u unsavedWork) renumbered(state chat.State) []byte {
	w, shift := &Writer{state: state, torn: true}, state.Seq-u.Seq
	for line := range bytes.Lines(u.Journal) {
		if e := decode(line, 0); e.visible() {
			e.Seq += shift
			if e.Ref > u.Seq {
				e.Ref += shift
			}
			w.Add(e.Record)
		}
	}
	return w.unsaved()
}
