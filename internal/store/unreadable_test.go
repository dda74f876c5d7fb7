package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tasuki/internal/chat"
)

// An obstacle makes a real file unreadable until it is restored. Each system adds its own.
type obstacle func(t tester, path string) (restore func())

func eachObstacle(t *testing.T, test func(t *testing.T, s *Store, block func(path string) (restore func()))) {
	obstacles := systemObstacles()
	obstacles["a folder"] = obstruct
	for name, block := range obstacles {
		t.Run(name, func(t *testing.T) {
			test(t, newStore(t), func(path string) func() {
				before, restore := read(path), block(t, path)
				return func() {
					restore()
					same(t, path+" is unchanged", read(path) == before, true)
				}
			})
		})
	}
}

func wantUnreadable(t *testing.T, errs ...error) {
	t.Helper()
	for i, err := range errs {
		if !IsUnreadable(err) || errors.Is(err, ErrNoSession) {
			t.Errorf("call %d gave %v", i, err)
		}
	}
}

func failure[T any](_ T, err error) error { return err }

func TestAnUnreadableJournalIsNeverTakenForNoSession(t *testing.T) {
	eachObstacle(t, func(t *testing.T, s *Store, block func(string) func()) {
		older := age(t, begin(t, s, project).turn("older", "yes").done(), time.Hour)
		sc := begin(t, s, project).turn("latest", "yes")
		f := sc.done()
		restore := block(f.Path(journalFile))

		same(t, "latest", must(s.Latest(project)), f.ID)
		same(t, "list", ids(s.List(project)), []string{f.ID, older.ID})
		same(t, "status", f.Summary().Status, chat.StatusUnreadable)
		_, _, err := f.Acquire()
		wantUnreadable(t, err, failure(f.Tail()), failure(f.Older(chat.Cursor{Seq: 2})))
		for _, err := range f.Blocks() {
			wantUnreadable(t, err)
		}

		// What is typed meanwhile survives a quit.
		held := Outbox{Queue: []chat.Message{{ID: "held", Segments: typed("meanwhile")}}}
		lock := must(f.Lock())
		check(t, lock.SaveOutbox(held))
		check(t, lock.Close())

		lock = must(f.Lock())
		_, _, err = lock.Load()
		wantUnreadable(t, err)
		restore()
		w, page, err := lock.Load()
		check(t, err)
		same(t, "once it is back", []any{page.Records, must(w.Outbox())}, []any{sc.records, held})
		check(t, w.Close())
	})
}

func TestAnOutboxThatWasNotReadIsNotWrittenOver(t *testing.T) {
	eachObstacle(t, func(t *testing.T, s *Store, block func(string) func()) {
		sc := begin(t, s, project)
		saved := Outbox{Draft: typed("precious")}
		check(t, sc.SaveOutbox(saved))
		restore := block(sc.Path(outboxFile))
		wantUnreadable(t, sc.SaveOutbox(Outbox{}), failure(sc.Outbox()))
		sc = resume(t, sc.done())
		restore()

		wantUnreadable(t, sc.SaveOutbox(Outbox{}))
		same(t, "outbox", must(sc.Outbox()), saved)
		check(t, sc.SaveOutbox(Outbox{}))
		sc.done()
	})
}

func TestUnreadableSharedFilesAreNotWrittenOver(t *testing.T) {
	eachObstacle(t, func(t *testing.T, s *Store, block func(string) func()) {
		f := begin(t, s, project).turn("one", "first").done()
		for name, calls := range map[string][]func() error{
			trustFile:  {func() error { return s.SetTrust(project, true) }, func() error { _, _, err := s.Trust(project); return err }},
			grantsFile: {func() error { return s.AddGrant(project, "ls") }, func() error { return failure(s.Grants(project)) }},
			inputsFile: {func() error { return s.Remember("id", typed("hi")) }, func() error { return failure(s.Inputs()) }, func() error { return f.Delete(nil) }},
			agentFile:  {func() error { return s.SetLastAgent("codex") }},
		} {
			check(t, calls[0]())
			restore := block(filepath.Join(s.dir, name))
			for _, call := range calls {
				wantUnreadable(t, call())
			}
			restore()
		}
	})
}

func TestAJournalThatAnotherHandleIsWritingReadsFine(t *testing.T) {
	sc := begin(t, newStore(t), project).turn("one", "first")
	f := sc.done()
	other := must(os.OpenFile(f.Path(journalFile), os.O_WRONLY|os.O_APPEND, 0))
	defer other.Close()
	same(t, "records", must(f.Tail()).Records, sc.records)
	resume(t, f).turn("two", "second").done()
}

func TestDamagedFilesAreKept(t *testing.T) {
	s := newStore(t)
	sc := begin(t, s, project)
	check(t, sc.SaveOutbox(Outbox{Draft: []chat.Segment{chat.Paste(1, strings.Repeat("pasted ", maxInline))}}))
	write(t, sc.Path(outboxFile), `{"draft":[{"text":"half a thou`)
	write(t, filepath.Join(s.dir, trustFile), `{"/half/a/fol`)

	same(t, "outbox", must(sc.Outbox()), Outbox{Damaged: true})
	check(t, sc.SaveOutbox(Outbox{}))
	check(t, s.SetTrust(project, true))
	sc.done()
	for _, text := range []string{"half a thou", "pasted pasted", "/half/a/fol"} {
		if paths := holding(s, text); len(paths) != 1 || !strings.Contains(paths[0], damagedSuffix) {
			t.Errorf("%q is in %v", text, paths)
		}
	}
}
