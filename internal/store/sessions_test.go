package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"tasuki/internal/chat"
)

func TestListIsNewestFirstAndKnowsEachStatus(t *testing.T) {
	s := newStore(t)
	finished := age(t, begin(t, s, project).turn("finished", "yes").done(), 5*time.Hour)
	crashed := begin(t, s, project)
	crashed.ask(chat.Text("crashed"))
	age(t, crashed.done(), 4*time.Hour)
	drafted := begin(t, s, project)
	check(t, drafted.SaveOutbox(Outbox{Draft: typed("only a\ndraft")}))
	age(t, drafted.done(), 3*time.Hour)
	running := begin(t, s, project)
	defer running.done()
	running.ask(chat.Text("running"))
	check(t, running.SetUpdated(time.Now().Add(-2*time.Hour)))
	elsewhere := age(t, begin(t, s, "/projects/other").turn("elsewhere", "yes").done(), time.Hour)
	justOpened := begin(t, s, project)
	defer justOpened.done()
	check(t, justOpened.Flush(false))
	write(t, filepath.Join(s.dir, sessionsFolder, ".DS_Store"), "")

	var rows []string
	for row := range must(s.List(project)) {
		rows = append(rows, fmt.Sprintf("%s|%s|%s|%s", row.Title, row.Status, row.Agent, row.Dir))
	}
	same(t, "rows", rows, []string{
		"running|running|claude|" + project, "only a draft|idle|claude|" + project,
		"crashed|interrupted|claude|" + project, "finished|completed|claude|" + project,
	})
	same(t, "all folders", ids(s.List("")), []string{elsewhere.ID, running.ID, drafted.ID, crashed.ID, finished.ID})
	same(t, "latest", must(s.Latest(project)), running.ID)
	if _, err := s.Latest("/projects/none"); !errors.Is(err, ErrNoSession) {
		t.Errorf("a folder with no session: %v", err)
	}
}

func TestAnUnreadableSessionsFolderIsNotAnEmptyOne(t *testing.T) {
	s := newStore(t)
	same(t, "a new store", ids(s.List("")), []string{})
	write(t, filepath.Join(s.dir, sessionsFolder), "")
	wantUnreadable(t, failure(s.Latest(project)), failure(s.Resolve("a")))
}

func TestResolve(t *testing.T) {
	s := newStore(t)
	for _, id := range []string{"abc11111-00000000", "abd22222-00000000"} {
		write(t, s.Session(id).Path(journalFile), "")
	}
	same(t, "a prefix", must(s.Resolve("ABC")), "abc11111-00000000")
	if _, err := s.Resolve("ab"); err == nil || !strings.Contains(err.Error(), "2 session ids") {
		t.Errorf("ambiguous: %v", err)
	}
	for _, prefix := range []string{"", "x", ".", "..", "../sessions/abc11111-00000000", "abc11111-00000000/", "*"} {
		if _, err := s.Resolve(prefix); !errors.Is(err, ErrNoSession) {
			t.Errorf("Resolve(%q): %v", prefix, err)
		}
		if err := s.Session(prefix).Delete(); !errors.Is(err, ErrNoSession) {
			t.Errorf("Delete(%q): %v", prefix, err)
		}
	}
}

func TestCloseRemovesOnlyASessionThatHoldsNothing(t *testing.T) {
	for name, use := range map[string]func(sc *script){
		"nothing":   func(sc *script) { sc.put(chat.Record{Type: chat.RecordSwitch, Agent: "codex"}) },
		"a message": func(sc *script) { sc.ask(chat.Text("hi")) },
		"an undone message": func(sc *script) {
			sc.put(chat.Record{Type: chat.RecordUndo, Undo: &chat.Undo{From: sc.ask(chat.Text("hi")), Conversation: true}})
		},
		"an opinion": func(sc *script) { sc.put(chat.Record{Type: chat.RecordOpinion, Agent: "grok", Text: "yes"}) },
		"a draft":    func(sc *script) { check(t, sc.SaveOutbox(Outbox{Draft: typed("hi")})) },
		"a queue":    func(sc *script) { check(t, sc.SaveOutbox(Outbox{Queue: []chat.Message{{ID: "a"}}})) },
		"damage":     func(sc *script) { write(t, sc.Path(journalFile), "once a message\n") },
	} {
		sc := begin(t, newStore(t), project)
		use(sc)
		same(t, "removed with "+name, absent(sc.done().Path("")), name == "nothing")
		check(t, sc.Close())
	}
}

func TestTakingOver(t *testing.T) {
	office := begin(t, newStore(t), project).turn("one", "first")
	home := Open(office.store.dir).Session(office.ID)
	if _, _, err := home.Acquire(); !errors.Is(err, ErrInUse) || !errors.Is(home.Delete(), ErrInUse) {
		t.Fatalf("beside the holder: %v", err)
	}
	wanted := office.Wanted()
	check(t, home.AskFor())
	<-wanted
	office.done()
	check(t, home.AskFor()) // so that a slow machine cannot outlast the reservation
	if _, err := office.Folder.Lock(); !errors.Is(err, ErrInUse) {
		t.Fatalf("the first window took the lock back: %v", err)
	}

	sc := resume(t, home)
	same(t, "what the first window had not flushed", sc.seq, office.seq)
	same(t, "the old request", read(sc.Path(wantedFile)), "")
	sc.done()
	resume(t, office.Folder).done()
}

func TestLookingAtALockDoesNotTakeIt(t *testing.T) {
	s := newStore(t)
	f := begin(t, s, project).turn("one", "first").done()
	look := newProbe(f)
	must(look.TryRLock())
	s.disk.sleep = func(time.Duration) { check(t, look.Close()) }
	resume(t, f).done()
}

func TestWindowsLoseNothingOfEachOthers(t *testing.T) {
	s := newStore(t)
	var windows sync.WaitGroup
	for i := range 4 {
		windows.Go(func() {
			own := Open(s.dir)
			id := begin(t, own, project).turn("hello", "hi").done().ID
			for j := range 3 {
				name := fmt.Sprint(i, j)
				if err := errors.Join(own.AddGrant(project, name), own.Remember(id, typed(name))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	windows.Wait()
	same(t, "sessions, grants and inputs", []int{len(ids(s.List(project))), len(must(s.Grants(project))), len(must(s.Inputs()))}, []int{4, 12, 12})
}

func TestALargePasteIsWrittenOnce(t *testing.T) {
	s := newStore(t)
	sc := begin(t, s, project)
	defer sc.done()
	paste, bytes := chat.Paste(1, strings.Repeat("x", 1<<20)), measure(s)
	for _, text := range []string{"a", "ab", "abc"} {
		check(t, sc.SaveOutbox(Outbox{Draft: []chat.Segment{paste, chat.Text(text)}}))
	}
	if bytes.written > len(paste.Text)+1000 {
		t.Errorf("wrote %d bytes", bytes.written)
	}
	check(t, os.RemoveAll(sc.Path(pastesFolder)))
	same(t, "with the paste's file gone", must(sc.Outbox()), Outbox{Draft: typed("abc"), Damaged: true})
	check(t, sc.SaveOutbox(Outbox{Draft: []chat.Segment{paste}}))
	same(t, "saved again", must(sc.Outbox()).Draft[0] == paste, true)
	check(t, sc.SaveOutbox(Outbox{}))
	same(t, "files left behind", len(holding(s, "xxxx")), 0)
}

func TestAttachmentsStayInTheirFolder(t *testing.T) {
	f := newStore(t).Session(NewID(project))
	paths := map[string]bool{}
	for i, name := range []string{"shot.png", "shot.png", "../../journal.jsonl", "..", ""} {
		content := fmt.Sprint("image ", i)
		path := must(f.Attach(name, []byte(content)))
		data, found, err := f.Attached(path)
		same(t, name, []any{string(data), found, err, paths[path]}, []any{content, true, nil, false})
		paths[path] = true
	}
	_, found, _ := f.Attached(sampleJournal)
	same(t, "a file from elsewhere is found", found, false)
}

func TestTrustAndGrantsAreForOneFolder(t *testing.T) {
	s := newStore(t)
	check(t, s.SetTrust("/projects", true))
	check(t, s.SetTrust("/projects/evil", false))
	for dir, want := range map[string][]bool{"/projects/": {true, true}, "/projects/evil": {false, true}, project: {false, false}} {
		trusted, answered, err := s.Trust(dir)
		check(t, err)
		same(t, dir, []bool{trusted, answered}, want)
	}
	for _, grant := range []string{"go test", "ls", "go test", "make"} {
		check(t, s.AddGrant(project, grant))
	}
	check(t, s.RemoveGrant(project, "ls"))
	same(t, "grants", [][]string{must(s.Grants(project)), must(s.Grants("/projects"))}, [][]string{{"go test", "make"}, nil})
}

func TestRecallKeepsPastesAndStaysWithinItsLimits(t *testing.T) {
	s := newStore(t)
	pasted := []chat.Segment{chat.Text("see "), chat.Paste(1, strings.Repeat("line\n", 5000))}
	for _, input := range [][]chat.Segment{pasted, typed("two"), typed(" "), pasted} {
		check(t, s.Remember("id", input))
	}
	same(t, "after a restart", must(Open(s.dir).Inputs()), [][]chat.Segment{pasted, typed("two")})

	check(t, s.Remember("id", []chat.Segment{chat.Paste(2, strings.Repeat("x", MaxInputBytes-3))}))
	same(t, "inputs and paste files beside a huge one", []int{len(must(s.Inputs())), len(must(os.ReadDir(s.inputPastes().folder)))}, []int{2, 1})

	check(t, s.changeInputs(func([]storedInput) ([]storedInput, error) { return make([]storedInput, MaxInputs), nil }))
	check(t, s.Remember("id", typed("newest")))
	inputs := must(s.Inputs())
	same(t, "at the limit", []any{len(inputs), inputs[0]}, []any{MaxInputs, typed("newest")})
}

func TestDirs(t *testing.T) {
	home, other := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("TASUKI_HOME", "")
	t.Setenv("XDG_DATA_HOME", other)
	t.Setenv("XDG_CONFIG_HOME", "in/the/repository")
	data, config := Dirs()
	same(t, "XDG", []string{data, config}, []string{filepath.Join(other, "tasuki"), filepath.Join(home, ".config", "tasuki")})
	t.Setenv("TASUKI_HOME", other)
	data, config = Dirs()
	same(t, "TASUKI_HOME", []string{data, config}, []string{other, other})
}
