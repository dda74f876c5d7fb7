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
	crashed.send(chat.Text("crashed"))
	age(t, crashed.done(), 4*time.Hour)
	drafted := begin(t, s, project)
	check(t, drafted.SaveOutbox(Outbox{Draft: typed("only a\ndraft")}))
	age(t, drafted.done(), 3*time.Hour)
	running := begin(t, s, project)
	defer running.done()
	running.send(chat.Text("running"))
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
		if err := s.Session(prefix).Delete(nil); !errors.Is(err, ErrNoSession) {
			t.Errorf("Delete(%q): %v", prefix, err)
		}
	}
}

func TestCloseRemovesOnlyASessionThatHoldsNothing(t *testing.T) {
	for name, use := range map[string]func(sc *script){
		"nothing":   func(sc *script) { sc.put(chat.Record{Type: chat.RecordSwitch, Agent: "codex"}) },
		"a message": func(sc *script) { sc.send(chat.Text("hi")) },
		"an undone message": func(sc *script) {
			sc.put(chat.Record{Type: chat.RecordUndo, Undo: &chat.Undo{From: sc.send(chat.Text("hi")), Conversation: true}})
		},
		"an opinion": func(sc *script) { sc.put(chat.Record{Type: chat.RecordOpinion, Agent: "grok", Text: "yes"}) },
		"a draft":    func(sc *script) { check(t, sc.SaveOutbox(Outbox{Draft: typed("hi")})) },
		"a queue": func(sc *script) {
			check(t, sc.SaveOutbox(Outbox{Queue: []chat.Message{{ID: "a", Segments: typed("hi")}}}))
		},
		"damage": func(sc *script) { write(t, sc.Path(journalFile), "once a message\n") },
	} {
		sc := begin(t, newStore(t), project)
		use(sc)
		same(t, "removed with "+name, absent(sc.done().Path("")), name == "nothing")
		check(t, sc.Close())
	}
}

func TestASessionThatIsHeldSaysHowItIs(t *testing.T) {
	holder := begin(t, newStore(t), project).turn("one", "first")
	other := Open(holder.store.dir).Session(holder.ID)
	if _, _, err := other.Acquire(); !errors.Is(err, ErrInUse) || !errors.Is(other.Delete(nil), ErrInUse) {
		t.Fatalf("beside the holder: %v", err)
	}
	live := chat.Live{Status: chat.StatusPermission}
	check(t, errors.Join(holder.Flush(false), holder.SetLive(live)))
	same(t, "live", []any{other.Summary().Status, other.store.LiveSessions()}, []any{live.Status, map[string]chat.Live{holder.ID: live}})
	stale := read(holder.livePath())
	holder.done()
	write(t, holder.livePath(), stale) // as a kill leaves it
	same(t, "once it has gone", []any{other.Summary().Status, len(other.store.LiveSessions())}, []any{chat.StatusCompleted, 0})
}

func TestAMovedSessionKeepsItsIDAndChangesItsList(t *testing.T) {
	f := begin(t, newStore(t), project).turn("one", "first").done()
	counts := func() []int { return []int{len(must(f.store.ids(project))), len(must(f.store.ids("/elsewhere")))} }
	check(t, f.MoveTo("/elsewhere"))
	same(t, "moved", counts(), []int{0, 1})
	check(t, f.MoveTo(project))
	same(t, "moved back", counts(), []int{1, 0})
}

func TestADraftIsClaimedOnceAndOnlyWhenNobodyHoldsIt(t *testing.T) {
	sc := begin(t, newStore(t), project)
	held := sc.NewDraft()
	check(t, errors.Join(held.Save(Outbox{Draft: typed("open")}), sc.LeaveDraft(typed("left"))))
	write(t, must(held.BeginEdit("open")), "edited")
	first := must(sc.ClaimDrafts())
	same(t, "claimed", []any{len(first), first[0].Outbox.Draft, len(must(sc.ClaimDrafts()))}, []any{1, typed("left"), 0})
	check(t, errors.Join(first[0].Remove(), held.Close()))
	same(t, "a draft keeps its session", sc.done().Summary().Title, "open")
	second := must(sc.ClaimDrafts())
	same(t, "what the editor saved", *second[0].Edited, "edited")
	check(t, second[0].Remove())
	same(t, "nothing is left", sc.holdsNothing(), true)
}

func TestWhatWasSavedElsewhereIsTakenBack(t *testing.T) {
	for name, meanwhile := range map[string]func(sc *script, backlog []byte){
		"nothing else was written": func(*script, []byte) {},
		"half of it was": func(sc *script, backlog []byte) {
			write(t, sc.Path(journalFile), read(sc.Path(journalFile))+string(backlog[:40]))
		},
		"the session went on": func(sc *script, _ []byte) { resume(t, Open(sc.store.dir).Session(sc.ID)).turn("other", "other").done() },
	} {
		s := newStore(t)
		s.Spare = []string{os.DevNull, filepath.Join(t.TempDir(), "spare")}
		sc := begin(t, s, project).turn("one", "first")
		check(t, sc.Flush(false))
		waiting := Outbox{Queue: []chat.Message{{ID: "q", Segments: typed("queued")}}, Draft: typed("draft")}
		path, backlog := must(sc.SaveElsewhere(sc.turn("two", "unsaved").Writer, nil, waiting)), sc.unsaved()
		check(t, errors.Join(sc.file.Close(), sc.release()))
		meanwhile(sc, backlog)

		s.TakeBackUnsaved()
		page := must(sc.Tail())
		blocks := chat.Fold(page.Records)
		same(t, name, []any{blocks[len(blocks)-1].Text, page.Damaged, must(sc.Outbox()), absent(path)}, []any{"unsaved", 0, waiting, true})
	}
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

// An editor empties a file before it writes it again.
func TestClosingKeepsASessionWhoseJournalIsBeingRewritten(t *testing.T) {
	sc := begin(t, newStore(t), project).turn("keep this", "yes")
	check(t, sc.Flush(true))
	check(t, os.Truncate(sc.Path(journalFile), 0))
	check(t, sc.Close())
	same(t, "the folder's being gone", absent(sc.Path("")), false)
}
