package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

// hold opens a file as a scanner does, sharing only what it is told to.
func hold(t tester, path string, access, share uint32) (release func()) {
	name := must(windows.UTF16PtrFromString(path))
	h, err := windows.CreateFile(name, access, share, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	check(t, err)
	return func() { check(t, windows.CloseHandle(h)) }
}

func systemObstacles() map[string]obstacle {
	return map[string]obstacle{
		"an exclusive handle": func(t tester, path string) func() { return hold(t, path, windows.GENERIC_READ, 0) },
	}
}

// releaseAtLastWait lets go of a handle just before the store's last try.
func releaseAtLastWait(s *Store, release func()) (released *bool) {
	released = new(bool)
	s.disk.sleep = func(wait time.Duration) {
		if wait == (tries-1)*retryStep {
			release()
			*released = true
		}
	}
	return released
}

func TestABriefExclusiveHandleIsOutlasted(t *testing.T) {
	s := newStore(t)
	sc := begin(t, s, project).turn("one", "first")
	f := sc.done()
	released := releaseAtLastWait(s, hold(t, f.Path(journalFile), windows.GENERIC_READ, 0))
	same(t, "records", []any{must(f.Tail()).Records, *released}, []any{sc.records, true})
}

func TestARenameThatAHandleBlocksIsTriedAgain(t *testing.T) {
	s := newStore(t)
	check(t, s.SetLastAgent("claude"))
	released := releaseAtLastWait(s, hold(t, filepath.Join(s.dir, agentFile), windows.GENERIC_READ, windows.FILE_SHARE_READ))
	check(t, s.SetLastAgent("codex"))
	same(t, "agent", []any{s.LastAgent(), *released}, []any{"codex", true})
}

func TestOurHandlesShareReadWriteAndDelete(t *testing.T) {
	sc := begin(t, newStore(t), project).turn("one", "first")
	check(t, sc.Flush(true))
	const all = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	release := hold(t, sc.Path(journalFile), windows.GENERIC_READ|windows.GENERIC_WRITE|windows.DELETE, all)
	same(t, "beside another handle", must(sc.Tail()).Records, sc.records)
	release()

	check(t, os.Rename(sc.Path(journalFile), sc.Path("moved")))
	same(t, "after it was moved away", collect(sc.turn("two", "second").done().Records()), sc.records)
}
