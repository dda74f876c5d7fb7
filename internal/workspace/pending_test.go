//go:build unix

package workspace

import (
	"errors"
	"testing"

	"tasuki/internal/chat"
)

func TestApplyRefusesAPathThatChangedSinceThePlan(t *testing.T) {
	for _, edit := range []string{"echo mine >a", "echo b >.git/info/exclude; git rm -q --cached b; echo mine >b", "echo mine >new/deep/d"} {
		s := newSession(t, repository(t, oneCommit))
		plan := s.plan(s.turn("grok", changeFiles))
		sh(t, s.dir, edit)
		want := contents(t, s.dir)
		refused(t, s.Apply(ctx, plan, plan.Default(), chat.Record{}, ""), "changed after the undo was listed")
		sameContents(t, edit, contents(t, s.dir), want)
		equal(t, "an undo is pending", exists(s.pendingPath()), false)
	}
}

func TestAnUndoThatFailsHalfWayIsTakenBack(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	plan := s.plan(s.turn("grok", changeFiles+"; echo 2 >sub/c"))
	sh(t, s.dir, "mkdir sub/"+tempName+"; touch sub/"+tempName+"/x") // The last step cannot write.
	want := contents(t, s.dir)
	refused(t, s.Apply(ctx, plan, plan.Default(), chat.Record{}, ""), "nothing was undone: cannot restore sub/c")
	sameContents(t, "files", contents(t, s.dir), want)
	equal(t, "an undo is pending", exists(s.pendingPath()), false)
}

func TestAnUndoThatWasKilledIsFinished(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	plan := s.plan(s.turn("grok", changeFiles+"; echo 2 >sub/c"))
	check(t, s.Apply(ctx, plan, plan.Default(), chat.Record{ID: "the undo"}, ""))
	sh(t, s.dir, "rm b; echo half >"+tempName+"; echo mine >sub/c") // as if it had got as far as b
	s.restart()
	unfinished, err := s.Unfinished()
	check(t, err)
	equal(t, "unfinished", unfinished, &Unfinished{chat.Record{ID: "the undo"}, []string{"a", "b", "new/deep/d", "sub/c"}})
	check(t, errors.Join(s.Finish(ctx), s.Commit(9)))
	equal(t, "files", sh(t, s.dir, "echo $(ls -A) $(cat a b sub/c)"), ".git a b sub 1 1 mine")
	s.redo(9)
	equal(t, "redone", sh(t, s.dir, "echo * $(cat a sub/c)"), "a new sub 1 2 mine")
}

func TestWhatAnUndoReplacedComesBackAfterLaterTurns(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	turn := s.turn("grok", "echo agent | tee a >made")
	s.user("echo mine >>a")
	undo := s.undo(turn, "a")
	s.turn("grok", "echo later | tee a >b")
	check(t, Sweep(ctx, s.paths.Store, func() ([]string, error) { return []string{s.paths.Session}, nil }))
	redo := s.redo(undo, "a")
	equal(t, "files", sh(t, s.dir, "echo $(cat a b made)"), "agent mine later agent")
	s.redo(redo)
	equal(t, "what the redo replaced", sh(t, s.dir, "echo $(cat a)"), "later")
}

func TestRedoNeedsNoCheckpointOfTheWholeFolder(t *testing.T) {
	s := newSession(t, repository(t, oneCommit))
	undo := s.undo(s.turn("grok", "echo deps >.gitignore; mkdir deps; for n in $(seq 103); do truncate -s 10M deps/$n; done"))
	refused(t, s.OpenTurn(ctx, Turn{Ref: undo + 1}), "untracked files")
	s.seq++
	s.redo(undo)
	equal(t, ".gitignore", sh(t, s.dir, "cat .gitignore"), "deps")
}
