package session

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tasuki/internal/chat"
)

var both = UndoChoice{Files: true, Conversation: true}

// edit has an agent write a file by a shell command.
func (w *window) edit(a *scripted, message, name, text string) {
	w.switchTo(a)
	w.send(message)
	w.r.write(filepath.Join(w.State.Dir, name), text)
	a.run().deliver().say(command(message, "sh", chat.ToolDone)).finish("wrote " + name)
}

func (w *window) planUndo(message string) UndoPlan {
	i := slices.IndexFunc(w.blocks(), func(b *chat.Block) bool { return chat.Labels(b.Segments) == message })
	plan, err := w.PlanUndo(w.r.Context(), w.blocks()[i])
	w.r.must(err)
	return plan
}

func (w *window) undo(plan UndoPlan, choice UndoChoice) {
	w.do(func() { w.r.must(w.Undo(w.r.Context(), plan, choice)) })
}

// withEdits has Ann change a file, and then Bob make one.
func withEdits(t *testing.T, test func(*rig, *window)) {
	simulate(t, func(r *rig) {
		r.write("a", "old\n")
		r.commit()
		w := r.start()
		w.edit(r.ann, "one", "a", "ann\n")
		w.edit(r.bob, "two", "b", "bob\n")
		r.write("mine", "user\n")
		test(r, w)
	})
}

func (r *rig) files(want string) {
	r.Helper()
	equal(r, "files", strings.Join(strings.Fields(r.read("a")+" "+r.read("b")+" "+r.read("mine")), " "), want)
}

func (w *window) diff(since int64) (changes []string, shared bool) {
	diff, err := w.Diff(w.r.Context(), since)
	w.r.must(err)
	for _, f := range diff.Files {
		changes = append(changes, f.Path+" by "+strings.Join(f.Agents, ","))
	}
	return changes, diff.Shared
}

func TestDiffNamesEachAgent(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		w = w.reopen()
		whole, shared := w.diff(0)
		last, _ := w.diff(w.State.Message)
		equal(r, "diffs", []any{whole, last, shared}, []any{[]string{"a by ann", "b by bob"}, []string{"b by bob"}, false})
	})
}

func TestUndoAndRedoOfBoth(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		w.undo(w.planUndo("one"), both)
		r.files("old missing user")
		w.shows()
		equal(r, "draft", w.draft, typed("one"))

		w = w.reopen()
		plan, err := w.PlanRedo(r.Context())
		r.must(err)
		w.undo(plan, both)
		r.files("ann bob user")
		r.holds(w.turn(r.ann, "three", "ok"), "wrote a", "wrote b")
		_, err = w.PlanRedo(r.Context())
		r.holds(err, "no undo to take back")
	})
}

func TestUndoOfTheConversationAlone(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		w.undo(w.planUndo("two"), UndoChoice{Conversation: true})
		r.files("ann bob user")
		r.holds(w.turn(r.bob, "three", "ok"), "wrote a", "!two", "!wrote b")
		equal(r, "Bob remembers the undone turn", r.bob.run().native.holds("two"), false)
		w.switchTo(r.ann)
		equal(r, "Ann, who never saw it, resumes", r.ann.run().options.Resume, "ann-1")
	})
}

func TestUndoOfTheFilesAlone(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		r.write("a", "edited\n")
		w.undo(w.planUndo("one"), UndoChoice{Files: true})
		r.files("edited missing user")
		r.holds(w.turn(r.bob, "three", "ok"), "put back", `"b"`)
		w.undo(w.planUndo("one"), UndoChoice{Files: true, Edited: true})
		r.files("old missing user")
	})
}

func TestUndoReachesAPromptThatWasNeverProved(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w.send("two")
		r.ann.run().fail(chat.NoticeServerError)
		w.switchTo(r.bob)
		w.send("three", "four")
		r.bob.run().fail(chat.NoticeServerError)
		plan := w.planUndo("two")
		r.holds(plan.NoFiles, "repository")
		w.undo(plan, both)
		w.queues("[four]")
		w.switchTo(r.ann)
		equal(r, "resume", r.ann.run().options.Resume, "")
	})
}

func TestUndoRefusesWhileTheSessionMovesOn(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		plan := w.planUndo("one")
		w.send("two")
		r.holds(w.Undo(r.Context(), plan, both), "is working")
		r.ann.run().finish("second")
		r.holds(w.Undo(r.Context(), plan, both), "moved on")
		equal(r, "the next prompt", w.turn(r.ann, "three", "ok"), "three")
	})
}

func TestTheCheckpointComesBeforeThePrompt(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		r.bob.sent = func() { r.write("a", "at once\n") }
		w.edit(r.bob, "three", "b", "later\n")
		w.undo(w.planUndo("three"), both)
		r.files("ann bob user")
	})
}

func TestCheckpointsBeginWhenTheFolderBecomesARepository(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.edit(r.ann, "one", "a", "first\n")
		r.commit()
		w.edit(r.ann, "two", "a", "second\n")
		w.undo(w.planUndo("two"), both)
		r.files("first missing missing")
	})
}

func TestTwoSessionsInOneFolder(t *testing.T) {
	simulate(t, func(r *rig) {
		r.commit()
		w, other := r.start(), r.start()
		other.edit(r.cat, "before", "c", "cat\n")
		r.pass(time.Second)
		w.edit(r.ann, "one", "a", "ann\n")
		equal(r, "shared, one after the other", w.planUndo("one").Shared, false)
		r.pass(time.Second)
		other.send("meanwhile")
		w.edit(r.ann, "two", "b", "ann\n")
		equal(r, "shared, at the same time", w.planUndo("two").Shared, true)
	})
}

func TestWorktreesMergeThroughAConflict(t *testing.T) {
	simulate(t, func(r *rig) {
		r.write("a", "old\n")
		r.commit()
		ctx, g := r.Context(), r.manager()
		_, err := g.NewWorktree(ctx, Options{})
		r.holds(err, "trusted folder")
		worktree := func() *window {
			s, err := g.NewWorktree(ctx, Options{Agent: "ann", Trust: true})
			r.must(err)
			return r.show(s)
		}
		first, second, unused := worktree(), worktree(), worktree()
		unused.quit()
		equal(r, "an unused worktree", r.read(filepath.Join(unused.State.Dir, "a")), "missing")

		first.edit(r.ann, "one", "a", "ann\n")
		second.edit(r.bob, "two", "a", "bob\n")
		equal(r, "folder after a switch", r.bob.run().options.Dir, second.State.Dir)
		first.do(func() { r.must(first.Merge(ctx)) }, func() { r.must(second.Merge(ctx)) })
		equal(r, "status, checkout", []any{second.Status, r.read("a")}, []any{chat.StatusConflict, "ann\n"})
		work, err := g.Unmerged(ctx, second.Folder.ID)
		r.must(err)
		equal(r, "there is unmerged work", len(work) > 0, true)

		second.do(func() { r.must(second.Resolve(ctx)) })
		r.got(r.bob, "two", promptResolve)
		conflicted := filepath.Join(second.State.Dir, "a")
		r.holds(r.read(conflicted), "<<<<<<<")
		r.write(conflicted, "both\n")
		r.bob.run().finish("resolved")
		second.do(func() { r.must(second.Merge(ctx)) })
		equal(r, "status, checkout", []any{second.Status, r.read("a")}, []any{chat.StatusCompleted, "both\n"})

		equal(r, "an open session is kept", g.Delete(ctx, second.Folder.ID) != nil && r.read(conflicted) == "both\n", true)
		second.quit()
		r.must(g.Delete(ctx, second.Folder.ID))
		equal(r, "deleted", r.read(conflicted)+r.read(second.Folder.Path("journal.jsonl")), "missingmissing")
	})
}

func TestLeavingDoesNotCutAnUndoShort(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		plan := w.planUndo("one")
		left, leave := context.WithCancel(r.Context())
		leave()
		r.must(w.Undo(left, plan, both))
		w.quit()
		r.files("old missing user")
	})
}
