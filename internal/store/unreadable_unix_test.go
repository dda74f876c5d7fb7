//go:build unix

package store

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tasuki/internal/chat"
)

func systemObstacles() map[string]obstacle {
	standIn := func(create func(path string) error) obstacle {
		return func(t tester, path string) func() {
			check(t, os.Rename(path, path+".away"))
			check(t, create(path))
			return func() {
				same(t, "the obstacle was replaced", must(os.Lstat(path)).Mode().IsRegular(), false)
				check(t, os.Rename(path+".away", path))
			}
		}
	}
	return map[string]obstacle{
		"a looping link":  standIn(func(path string) error { return os.Symlink(path, path) }),
		"a dangling link": standIn(func(path string) error { return os.Symlink(path+".unmounted", path) }),
		"a named pipe":    standIn(func(path string) error { return syscall.Mkfifo(path, fileMode) }),
	}
}

func TestAWriterNoticesWhatIsDoneToItsJournal(t *testing.T) {
	for name, meddle := range map[string]func(sc *script){
		"deleted":        func(sc *script) { check(t, os.Remove(sc.Path(journalFile))) },
		"folder deleted": func(sc *script) { check(t, os.RemoveAll(sc.Path(""))) },
		"edited in place": func(sc *script) {
			write(t, sc.Path(journalFile), strings.ReplaceAll(read(sc.Path(journalFile)), "\n", "\r\n"))
		},
		"replaced": func(sc *script) {
			write(t, sc.Path("synced"), "from another machine\n")
			check(t, os.Rename(sc.Path("synced"), sc.Path(journalFile)))
		},
		"unreadable for a while": func(sc *script) {
			restore := obstruct(t, sc.Path(journalFile))
			wantUnreadable(t, sc.turn("meanwhile", "held").Flush(false))
			restore()
		},
	} {
		s := newStore(t)
		sc := begin(t, s, project).turn("one", "first")
		check(t, sc.Flush(true))
		meddle(sc)
		check(t, sc.turn("two", "second").Flush(true))
		same(t, name+": still locked", sc.InUse(), true)
		same(t, name, collect(sc.done().Records()), sc.records)
		same(t, name+": the stranger is kept", len(holding(s, "another machine")) == 1, name == "replaced")
	}
}

func TestARealWriteFailureKeepsTheBacklog(t *testing.T) {
	// The limit is on the whole process, where it would also stop the log that go test keeps.
	if os.Getenv("STORE_TEST_ALONE") == "" {
		alone := exec.Command(must(os.Executable()), "-test.v", "-test.run=^"+t.Name()+"$")
		alone.Env = append(os.Environ(), "STORE_TEST_ALONE=1")
		if output, err := alone.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	sc := begin(t, newStore(t), project).turn("one", "first")
	check(t, sc.Flush(true))
	var usual syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := sc.turn("two", strings.Repeat("長", 400_000)).Flush(false)
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if err == nil || !strings.Contains(err.Error(), "too large") {
		t.Fatalf("with no room: %v", err)
	}
	records, tail := pages(sc.turn("three", "third").done())
	same(t, "journal", []any{records, tail.Damaged}, []any{sc.records, 0})
}

func TestEverythingIsPrivate(t *testing.T) {
	s := newStore(t)
	sc := begin(t, s, project).turn("one", "first")
	paste := []chat.Segment{chat.Paste(1, strings.Repeat("x", 2*maxInline))}
	check(t, sc.SaveOutbox(Outbox{Draft: paste}))
	must(sc.Attach("shot.png", []byte("png")))
	check(t, s.Remember(sc.done().ID, paste))
	check(t, s.SetTrust(project, true))
	finds(t, s, "one", sc.Folder)
	check(t, filepath.Walk(s.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
}

func TestAFolderIsTheSameThroughALink(t *testing.T) {
	s, dir, link := newStore(t), t.TempDir(), filepath.Join(t.TempDir(), "link")
	check(t, os.Symlink(dir, link))
	f := begin(t, s, link).turn("one", "first").done()
	check(t, s.SetTrust(link, true))
	trusted, _, _ := s.Trust(dir)
	same(t, "by its real path", []any{must(s.Latest(dir)), trusted}, []any{f.ID, true})

	check(t, os.Remove(link))
	check(t, os.Symlink(t.TempDir(), link))
	_, answered, _ := s.Trust(link)
	same(t, "a link that now leads elsewhere is answered for", answered, false)
}
