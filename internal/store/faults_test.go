package store

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

var errInjected = errors.New("injected fault")

// faults fails a run of a store's file operations, counted from 0.
type faults struct {
	count, from, length int
	random              *rand.Rand
}

func (f *faults) strike() error {
	f.count++
	if f.from < f.count && f.count <= f.from+f.length {
		return errInjected
	}
	return nil
}

func (f *faults) install(s *Store) {
	healthy := realDisk()
	s.disk.openFile = func(path string, flag int) (handle, error) {
		if err := f.strike(); err != nil {
			return nil, err
		}
		file, err := healthy.openFile(path, flag)
		return &faultyFile{handle: file, faults: f}, err
	}
	s.disk.rename = func(from, to string) error {
		if err := f.strike(); err != nil {
			return err
		}
		return healthy.rename(from, to)
	}
}

type faultyFile struct {
	handle
	*faults
	lastOffset, lastLength int64
}

func (f *faultyFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.strike(); err != nil {
		return 0, err
	}
	return f.handle.ReadAt(p, offset)
}

// WriteAt stores a random part of what it fails to write, as a full disk does.
func (f *faultyFile) WriteAt(p []byte, offset int64) (int, error) {
	if err := f.strike(); err != nil {
		n, _ := f.handle.WriteAt(p[:f.random.IntN(len(p)+1)], offset)
		return n, err
	}
	f.lastOffset, f.lastLength = offset, int64(len(p))
	return f.handle.WriteAt(p, offset)
}

// Sync drops the last write when it fails, as Linux may. It spares the real disk otherwise.
func (f *faultyFile) Sync() error {
	err := f.strike()
	if err != nil {
		_, _ = f.handle.WriteAt(make([]byte, f.lastLength), f.lastOffset)
	}
	f.lastLength = 0
	return err
}

func (f *faultyFile) Stat() (fs.FileInfo, error) {
	if err := f.strike(); err != nil {
		return nil, err
	}
	return f.handle.Stat()
}

// persist tries again after each failure, as a session does.
func persist(t *testing.T, op func() error) {
	t.Helper()
	var err error
	for range 20 {
		if err = op(); err == nil {
			return
		}
	}
	t.Fatalf("it never recovered: %v", err)
}

// dayOfUse opens an existing session and goes through every kind of save.
func dayOfUse(t *testing.T, f *faults) {
	s := newStore(t)
	check(t, os.CopyFS(s.dir, os.DirFS("testdata/v1")))
	write(t, filepath.Join(s.dir, grantsFile), fmt.Sprintf(`{%q:["old"]}`, fspath.Canonical(project)))
	folder := s.Session(must(s.Resolve("sample")))
	records, outbox := collect(folder.Records()), must(folder.Outbox())
	paste := []chat.Segment{chat.Paste(3, strings.Repeat("x", 2*maxInline))}
	f.install(s)

	sc := &script{t: t, records: records}
	persist(t, func() (err error) {
		var page Page
		sc.Writer, page, err = folder.Acquire()
		sc.seq = page.State.Seq
		return err
	})
	var loaded Outbox
	persist(t, func() (err error) { loaded, err = folder.Outbox(); return err })
	loaded.Queue = append(loaded.Queue, chat.Message{ID: "new", Segments: paste})
	persist(t, func() error { return sc.SaveOutbox(loaded) })
	sc.send(paste...)
	persist(t, func() error { return sc.Flush(true) })
	reply := sc.put(chat.Record{Type: chat.RecordReply, Agent: "claude"})
	for _, word := range []string{"一", "二", "三"} {
		sc.put(chat.Record{Type: chat.RecordText, Ref: reply, Text: word})
		_ = sc.Flush(false) // A stream does not wait for the disk.
	}
	sc.put(chat.Record{Type: chat.RecordTurnEnd, Agent: "claude", Status: chat.StatusCompleted})
	persist(t, func() error { return sc.Flush(true) })
	persist(t, func() error { return s.AddGrant(project, "new") })
	persist(t, func() error { return s.Remember(folder.ID, paste) })
	sc.done()

	s.disk = realDisk()
	got, tail := pages(folder)
	same(t, "journal", []any{got, tail.Damaged, tail.State}, []any{sc.records, 0, foldState(sc.records)})
	same(t, "outbox", must(folder.Outbox()), Outbox{Draft: outbox.Draft, Queue: append(outbox.Queue, chat.Message{ID: "new", Segments: paste})})
	same(t, "grants", must(s.Grants(project)), []string{"old", "new"})
	same(t, "inputs", must(s.Inputs()), [][]chat.Segment{paste})
}

func TestFailingEachFileOperationInTurnLosesNothing(t *testing.T) {
	clean := &faults{}
	dayOfUse(t, clean)
	if clean.count < 30 {
		t.Fatalf("only %d operations went through the seam", clean.count)
	}
	for from := range clean.count {
		for _, length := range []int{1, tries + 1} { // One is within the retries, and one beyond them.
			t.Run(fmt.Sprintf("%d+%d", from, length), func(t *testing.T) {
				dayOfUse(t, &faults{from: from, length: length, random: rand.New(rand.NewPCG(1, uint64(from)))})
			})
		}
	}
}

func TestReadsAndRenamesAreTriedFourTimes(t *testing.T) {
	s := newStore(t)
	var waits []time.Duration
	s.disk.sleep = func(wait time.Duration) { waits = append(waits, wait/time.Millisecond) }
	path := filepath.Join(s.dir, "file")

	if _, err := s.disk.read(path); !errors.Is(err, ErrMissing) || len(waits) > 0 {
		t.Fatalf("a missing file gave %v after waits of %v", err, waits)
	}
	(&faults{from: 3, length: 3}).install(s) // Open, write and sync come first.
	check(t, s.disk.replace(path, strings.NewReader("{")))
	same(t, "waits of a blocked rename", waits, []int{15, 30, 45})

	(&faults{length: 3}).install(s)
	if _, err := load[Outbox](s.disk, path); !isDamaged(err) {
		t.Fatalf("the fourth try gave %v", err)
	}
	waits = nil
	(&faults{length: 4}).install(s)
	if _, err := s.disk.read(path); !IsUnreadable(err) {
		t.Fatalf("four failures gave %v", err)
	}
	same(t, "waits of a read", waits, []int{15, 30, 45})
}

const victimVariable = "STORE_TEST_VICTIM"

// writeUntilKilled is the test binary as another window. It prints the seq of each message that it has synced.
func writeUntilKilled(dir string) {
	s := Open(dir)
	sc := resume(&testing.T{}, s.Session(must(s.Latest(project))))
	for {
		sc.turn("message", strings.Repeat("返", 1000))
		seq := sc.send(chat.Text("next"))
		if sc.Flush(true) != nil {
			os.Exit(1)
		}
		fmt.Println(seq)
		if sc.SaveOutbox(Outbox{Draft: []chat.Segment{chat.Paste(1, strings.Repeat(fmt.Sprint(seq), maxInline+1))}}) != nil {
			os.Exit(1)
		}
	}
}

func TestAKilledWindowLosesNothingAndLeavesNoLock(t *testing.T) {
	s := newStore(t)
	f := begin(t, s, project).turn("one", "first").done()
	for round := range 5 {
		victim := exec.Command(must(os.Executable()))
		victim.Env = append(os.Environ(), victimVariable+"="+s.dir)
		output := bufio.NewReader(must(victim.StdoutPipe()))
		check(t, victim.Start())
		var synced int64
		for range round + 2 {
			must(fmt.Fscanln(output, &synced))
		}
		_, _, err := f.Acquire()
		status := f.Summary().Status
		check(t, victim.Process.Kill())
		_ = victim.Wait() // It reports the kill.
		if !errors.Is(err, ErrInUse) || status == chat.StatusInterrupted {
			t.Fatalf("beside a live window: %s, %v", status, err)
		}

		w, page, err := f.Acquire()
		check(t, err)
		outbox := must(f.Outbox())
		if page.State.Message < synced || outbox.Damaged || len(outbox.Draft) != 1 {
			t.Fatalf("message %d of %d, and %d segments of the draft", page.State.Message, synced, len(outbox.Draft))
		}
		check(t, w.Close())
	}
}
