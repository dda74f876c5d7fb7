package store

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"tasuki/internal/chat"
)

const otherProject = "/projects/other"

// crowdedStore has enough old sessions for Latest to keep marks.
func crowdedStore(t *testing.T) (s *Store, newestFirst []*Folder) {
	s, journal := newStore(t), read(sampleJournal)
	for i := range manySessions + 20 {
		f := s.Session(NewID(project))
		write(t, f.Path(journalFile), journal)
		newestFirst = append(newestFirst, age(t, f, time.Duration(i+1)*time.Hour))
	}
	return s, newestFirst
}

func TestTheLatestOfManySessionsIsTheFirstOfTheList(t *testing.T) {
	s, folders := crowdedStore(t)
	s.Spare = []string{filepath.Join(t.TempDir(), "spare")}
	random := rand.New(rand.NewPCG(1, 2))
	someSession := func() *Folder { return folders[random.IntN(len(folders))] }
	someProject := func() string { return []string{project, otherProject}[random.IntN(2)] }
	steps := map[string]func(){
		"a new session":   func() { folders = append(folders, begin(t, s, someProject()).turn("new", "yes").done()) },
		"a blank session": func() { begin(t, s, someProject()).done() },
		"a turn":          func() { resume(t, someSession()).turn("more", "yes").done() },
		"a look":          func() { resume(t, someSession()).done() },
		"a draft":         func() { check(t, s.Session(NewID(someProject())).LeaveDraft(typed("unsent"))) },
		"work that was saved elsewhere": func() {
			f := someSession()
			title := chat.Record{Seq: must(f.State()).Seq + 1, Type: chat.RecordTitle, Text: "late"}
			must(f.SaveElsewhere(nil, []chat.Record{title}, Outbox{}))
			s.TakeBackUnsaved()
		},
		"a move": func() { check(t, someSession().MoveTo(someProject())) },
		"a deletion": func() {
			last := len(folders) - 1
			check(t, folders[last].Delete(nil))
			folders = folders[:last]
		},
		"an import": func() {
			imported := begin(t, s, someProject()).turn("old", "yes")
			check(t, imported.SetUpdated(time.Now().Add(-30*time.Minute)))
			imported.done()
		},
		"a copy by another program": func() {
			time.Sleep(20 * time.Millisecond) // Some file systems keep times only by the kernel's tick.
			check(t, os.CopyFS(s.Session(NewID(someProject())).Path(""), os.DirFS(someSession().Path(""))))
		},
	}
	names := slices.Sorted(maps.Keys(steps))
	for range 120 {
		name := names[random.IntN(len(names))]
		steps[name]()
		dir := someProject()
		var want chat.Summary
		for want = range must(s.List(dir)) {
			break
		}
		got, err := s.Latest(dir)
		if want.ID == "" {
			same(t, "the error after "+name, err, ErrNoSession)
		} else if !s.Session(got).Updated().Equal(want.Updated) {
			t.Fatalf("after %s, the latest of %s is %s, want %s", name, dir, got, want.ID)
		}
	}
}

func TestSessionsThatComeAndGoLeaveTheMarksTrusted(t *testing.T) {
	s, folders := crowdedStore(t)
	same(t, "the latest", must(s.Latest(project)), folders[0].ID)
	begin(t, s, project).done()
	added := begin(t, s, project).turn("new", "yes").done()

	marks, trusted := s.marks()
	same(t, "trusted", trusted, true)
	same(t, "the marks", slices.Sorted(slices.Values(marks)), slices.Sorted(slices.Values([]string{folders[0].ID, added.ID})))
}
