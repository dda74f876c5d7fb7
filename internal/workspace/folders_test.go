//go:build unix

package workspace

import (
	"os"
	"testing"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

func planOfAll(t *testing.T, f Folders, since int64) (plans Plans, paths []string) {
	t.Helper()
	h, err := f.History(ctx, since, noJournal)
	check(t, err)
	plans, err = h.PlanUndo(ctx)
	check(t, err)
	for _, step := range plans.Steps {
		if step.Caution == chat.NoCaution {
			paths = append(paths, step.Path)
		}
	}
	return plans, paths
}

func TestAnUndoOfSeveralFoldersIsWholeOrNotAtAll(t *testing.T) {
	outer, beside, plain := repository(t, oneCommit), repository(t, oneCommit), fspath.Real(t.TempDir())
	s := newSession(t, outer+"/sub")
	f := NewFolders(s.paths, outer, beside, plain)
	check(t, f.OpenTurn(ctx, Turn{Ref: 2, Agent: "claude"}))
	check(t, f.StartCall(ctx, Call{ID: "edit", Paths: []string{beside + "/a", outer + "/sub/c"}}))
	sh(t, outer, "echo 2 | tee sub/c '"+beside+"/a'")
	check(t, f.EndCall(ctx, "edit", time.Now(), true))
	check(t, f.StartCall(ctx, Call{ID: "command"}))
	sh(t, outer, "echo 2 >b")
	check(t, f.EndCall(ctx, "command", time.Now(), true))
	closed, err := f.CloseTurn(ctx, time.Now())
	check(t, err)
	equal(t, "what changed", closed.Changed, chat.Changed{Files: 3, Paths: []string{"c", outer + "/b", beside + "/a"}, Added: 3, Removed: 3})

	plans, paths := planOfAll(t, f, 1)
	equal(t, "what is left out", plans.LeftOut, []chat.Omission{{Path: plain + "/", Reason: chat.OmitNoRepository}})
	files := func() string { return sh(t, outer, "cat sub/c b '"+beside+"/a' | xargs") }
	sh(t, outer, "echo mine >sub/c")
	refused(t, f.Apply(ctx, plans, paths, chat.Record{}, ""), "no file was touched")
	equal(t, "the files after a refusal", files(), "mine 2 2")

	sh(t, outer, "echo 2 >sub/c")
	check(t, f.Apply(ctx, plans, paths, chat.Record{}, ""))
	check(t, f.Commit(3))
	equal(t, "the files", files(), "1 1 1")

	check(t, Sweep(ctx, s.paths.Store, func() ([]string, error) { return []string{s.paths.Session}, nil }))
	plans, paths = planOfAll(t, f, 3)
	check(t, f.Apply(ctx, plans, paths, chat.Record{Ref: 3}, ""))
	equal(t, "the files after a sweep and a redo", files(), "2 2 2")
}

func TestCallsThatAreLearntAfterwardsOwnOnlyTheirChanges(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	f := NewFolders(s.paths)
	check(t, f.OpenTurn(ctx, Turn{Ref: 2, Agent: "claude"}))
	s.user("echo 2 >a")
	began := time.Now()
	s.user("echo 2 >b")
	ended := time.Now()
	time.Sleep(50 * time.Millisecond)
	check(t, os.WriteFile(s.dir+"/mine", nil, 0o600))
	check(t, f.Reopen(Turn{Ref: 5}, []PastCall{{Paths: []string{s.dir + "/a"}}, {From: began, To: ended}}))
	_, err := f.CloseTurn(ctx, time.Now())
	check(t, err)
	_, paths := planOfAll(t, f, 4)
	equal(t, "the agent's", paths, []string{"a", "b"})
}
