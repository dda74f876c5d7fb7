package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"tasuki/internal/chat"
)

const project = "/projects/shop"

// tester is what testing.TB and rapid.T have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// newStore returns a store that does not wait between tries.
func newStore(t testing.TB) *Store {
	s := Open(filepath.Join(t.TempDir(), "data"))
	s.disk.sleep = func(time.Duration) {}
	return s
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// must panics, which fails the test with the line of the call.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func collect[T any](items iter.Seq2[T, error]) (all []T) {
	for item, err := range items {
		all = append(all, must(item, err))
	}
	return all
}

// same compares by JSON, which is all that the store promises to keep.
func same(t tester, what string, got, want any) {
	t.Helper()
	if g, w := string(must(json.Marshal(got))), string(must(json.Marshal(want))); g != w {
		t.Fatalf("%s:\n got %s\nwant %s", what, chat.Head(g, 2000), chat.Head(w, 2000))
	}
}

func write(t tester, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), folderMode))
	check(t, os.WriteFile(path, []byte(content), fileMode))
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func typed(text string) []chat.Segment { return []chat.Segment{chat.Text(text)} }

// A script writes a session as the live one does, and remembers what it wrote.
type script struct {
	*Writer
	t       tester
	seq     int64
	records []chat.Record
}

func begin(t tester, s *Store, dir string) *script {
	t.Helper()
	sc := resume(t, s.Session(NewID(dir)))
	sc.put(chat.Record{Type: chat.RecordSession, Agent: "claude", Place: &chat.Place{Project: dir, Dir: dir}})
	return sc
}

func resume(t tester, f *Folder) *script {
	t.Helper()
	w, page, err := f.Acquire()
	check(t, err)
	return &script{Writer: w, t: t, seq: page.State.Seq}
}

func (s *script) put(r chat.Record) int64 {
	s.seq++
	r.V, r.Seq, r.Time = Version, s.seq, time.Unix(1_800_000_000+s.seq%1e6, 0).UTC()
	s.Add(r)
	s.records = append(s.records, r)
	return r.Seq
}

func (s *script) send(segments ...chat.Segment) int64 {
	id := fmt.Sprint("message-", s.seq)
	seq := s.put(chat.Record{Type: chat.RecordUserInput, ID: id, Segments: segments})
	s.put(chat.Record{Type: chat.RecordTurnStart, Agent: "claude", ID: id})
	return seq
}

func (s *script) turn(message, reply string) *script {
	s.send(chat.Text(message))
	block := s.put(chat.Record{Type: chat.RecordReply, Agent: "claude", Text: chat.Head(reply, 3)})
	s.put(chat.Record{Type: chat.RecordText, Ref: block, Text: reply[len(chat.Head(reply, 3)):]})
	s.put(chat.Record{Type: chat.RecordTurnEnd, Agent: "claude", Status: chat.StatusCompleted})
	return s
}

// fill adds turns of some 10 KB until they come to the size.
func (s *script) fill(size int) *script {
	for n := 0; n < size; n += 10_000 {
		s.turn(fmt.Sprint("question ", s.seq), strings.Repeat("An answer that takes up fifty bytes on one line. \n", 200))
		check(s.t, s.Flush(false))
	}
	return s
}

func (s *script) done() *Folder {
	s.t.Helper()
	check(s.t, s.Close())
	return s.Folder
}

func foldState(records []chat.Record) (state chat.State) {
	for _, r := range records {
		state.Apply(r)
	}
	return state
}

// pages reads a journal as the screen does: its tail, then backwards.
func pages(f *Folder) (records []chat.Record, tail Page) {
	tail = must(f.Tail())
	records = tail.Records
	for cursor := tail.Older; cursor != (chat.Cursor{}); {
		page := must(f.Older(cursor))
		records, cursor = append(page.Records, records...), page.Older
	}
	return records, tail
}

func ids(summaries iter.Seq[chat.Summary], err error) []string {
	all := []string{}
	for summary := range must(summaries, err) {
		all = append(all, summary.ID)
	}
	return all
}

func age(t tester, f *Folder, by time.Duration) *Folder {
	t.Helper()
	then := time.Now().Add(-by)
	check(t, os.Chtimes(f.Path(journalFile), then, then))
	return f
}

// obstruct puts a folder in a file's place, which not even root can read.
func obstruct(t tester, path string) (restore func()) {
	t.Helper()
	check(t, os.Rename(path, path+".away"))
	check(t, os.Mkdir(path, folderMode))
	return func() {
		check(t, os.Remove(path)) // which fails if anything was written into it
		check(t, os.Rename(path+".away", path))
	}
}

// holding lists the store's files that hold the text.
func holding(s *Store, text string) (paths []string) {
	_ = filepath.WalkDir(s.dir, func(path string, _ os.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// meter counts the bytes that a store reads and writes.
type meter struct {
	handle
	bytes *traffic
}

type traffic struct {
	mu            sync.Mutex // a search reads on several goroutines
	read, written int
}

func (m meter) ReadAt(p []byte, offset int64) (int, error) {
	m.bytes.mu.Lock()
	m.bytes.read += len(p)
	m.bytes.mu.Unlock()
	return m.handle.ReadAt(p, offset)
}

func (m meter) WriteAt(p []byte, offset int64) (int, error) {
	m.bytes.mu.Lock()
	m.bytes.written += len(p)
	m.bytes.mu.Unlock()
	return m.handle.WriteAt(p, offset)
}

func measure(s *Store) *traffic {
	bytes, open := &traffic{}, s.disk.openFile
	s.disk.openFile = func(path string, flag int) (handle, error) {
		file, err := open(path, flag)
		return meter{file, bytes}, err
	}
	return bytes
}
