package store

import (
	"bytes"
	"io/fs"

	"tasuki/internal/chat"
)

// A Snapshot is a writer's journal at one moment, with what it has not been able to
// save yet. Another goroutine can read it while the writer goes on.
type Snapshot struct{ source *source }

// Snapshot returns the journal as it is now, without I/O.
func (w *Writer) Snapshot() Snapshot {
	backlog := w.unsaved()
	joined := withBacklog{w.file.handle, w.end, backlog}
	return Snapshot{&source{handle: joined, disk: w.file.disk, path: w.file.path, info: resized{w.file.info, w.end + int64(len(backlog))}}}
}

// unsaved returns a copy of the bytes that belong at the journal's end.
func (w *Writer) unsaved() []byte {
	w.encodeText()
	if w.torn {
		return append([]byte("\n"), w.backlog.Bytes()...)
	}
	return bytes.Clone(w.backlog.Bytes())
}

// Tail is Folder.Tail as of the snapshot.
func (m Snapshot) Tail() (Page, error) { return m.source.tail(true) }

// Since returns the records after an earlier page's End. It reports false if the journal is no longer that long.
func (m Snapshot) Since(end int64) (records []chat.Record, ok bool, err error) {
	size := m.source.info.Size()
	if end >= size {
		return nil, end == size, nil
	}
	page, err := m.source.readBack(span{end: size, mayBeginAt: func(e entry) bool { return e.start <= end }, from: end, locked: true})
	return page.Records, true, err
}

// withBacklog reads a file up to end, and then the backlog.
type withBacklog struct {
	handle
	end     int64
	backlog []byte
}

func (f withBacklog) ReadAt(p []byte, offset int64) (int, error) {
	stored := int(min(max(f.end-offset, 0), int64(len(p))))
	if n, err := f.handle.ReadAt(p[:stored], offset); err != nil {
		return n, err
	}
	return stored + copy(p[stored:], f.backlog[max(offset-f.end, 0):]), nil
}

type resized struct {
	fs.FileInfo
	size int64
}

func (r resized) Size() int64 { return r.size }
