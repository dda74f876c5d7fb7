package session_test

import (
	"os"
	"path/filepath"
	"testing"

	"tasuki/internal/chat"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/session/handoff"
	"tasuki/internal/session/machine"
)

func (r *rig) worktree() *window {
	launch, err := r.manager().WorktreeLaunch(r.Context(), session.Options{Configure: api.Configure{Agent: "ann", Trust: true}})
	r.must(err)
	return r.show(launch, options{Trust: true})
}

func (w *window) merge() {
	plan := w.ask(api.PlanMerge{}).Merge
	w.ask(api.Merge{Plan: plan.ID, Message: plan.Commit.Message})
}

func TestWorktreesMergeThroughAConflict(t *testing.T) {
	simulate(t, func(r *rig) {
		r.write("a", "old\n")
		r.commit()
		_, err := r.manager().WorktreeLaunch(r.Context(), session.Options{})
		r.holds(err, "trusted folder")
		first, second, unused := r.worktree(), r.worktree(), r.worktree()
		unused.quit()
		equal(r, "an unused worktree", r.read(filepath.Join(unused.State.Dir, "a")), "missing")

		first.edit(r.ann, "one", "a", "ann\n")
		second.edit(r.bob, "two", "a", "bob\n")
		equal(r, "folder after a switch", r.bob.run().options.Dir, second.State.Dir)
		first.merge()
		second.merge()
		equal(r, "status, checkout", []any{second.Status, r.read("a")}, []any{chat.StatusConflict, "ann\n"})

		second.ask(api.Resolve{})
		r.got(r.bob, "two", machine.PromptResolve)
		conflicted := filepath.Join(second.State.Dir, "a")
		r.holds(r.read(conflicted), "<<<<<<<")
		r.write(conflicted, "both\n")
		r.bob.run().finish("resolved")
		second.merge()
		equal(r, "status, checkout", []any{second.Status, r.read("a")}, []any{chat.StatusCompleted, "both\n"})
	})
}

func TestDeleteItselfChecksWhatWouldBeLost(t *testing.T) {
	simulate(t, func(r *rig) {
		r.write(".gitignore", "*.bin\n")
		r.commit()
		w := r.worktree()
		w.edit(r.ann, "one", "model.bin", "weights")
		ctx, g, id, model := r.Context(), w.manager, w.Folder.ID, filepath.Join(w.State.Dir, "model.bin")
		loss, err := g.PlanDelete(ctx, id, true)
		r.must(err)
		equal(r, "ignored", loss.Ignored, []string{"model.bin"})
		r.holds(g.Delete(ctx, id, loss), "in use")
		fork := w.ask(api.Fork{}).Session
		w.quit()
		r.holds(g.Delete(ctx, id, loss), "still works in this session's worktree")
		r.must(g.Delete(ctx, fork, chat.Loss{}))
		r.holds(g.Delete(ctx, id, chat.Loss{}), "more work than was listed: model.bin")
		equal(r, "the file", r.read(model), "weights")
		r.must(g.Delete(ctx, id, loss))
		equal(r, "deleted", r.read(model)+r.read(w.Folder.Path("journal.jsonl")), "missingmissing")
	})
}

func TestASessionFollowsItsProjectToANewName(t *testing.T) {
	for _, open := range []bool{false, true} {
		withEdits(t, func(r *rig, w *window) {
			if !open {
				w.quit()
			}
			r.must(os.Rename(r.project, r.project+" moved"))
			r.project += " moved"
			if !open {
				w = r.open(w.Folder.ID, options{})
			}
			w.send("three")
			equal(r, "hold", w.Hold, api.FolderGone)
			w.ask(api.Move{Project: r.project})
			equal(r, "trust", w.Trust, api.Unanswered)
			w.ask(api.SetTrust{Trusted: true})
			w.do(w.Resume)
			equal(r, "folder, message", []string{r.bob.run().options.Dir, handoff.Strip(r.bob.run().prompt().Text)}, []string{r.project, "three"})
			r.bob.run().finish("ok")
			latest, err := w.manager.Store.Latest(r.project)
			r.must(err)
			equal(r, "the folder's latest session", latest, w.Folder.ID)
			w.ask(both(w.planUndo("two")))
			r.files("ann missing user")
		})
	}
}

func TestAWorktreeIsMadeAgainFromItsBranch(t *testing.T) {
	simulate(t, func(r *rig) {
		r.write("a", "old\n")
		r.commit()
		w := r.worktree()
		w.turn(r.ann, "one", "first")
		w.quit()
		r.must(os.RemoveAll(w.State.Dir))
		w = r.open(w.Folder.ID, options{})
		equal(r, "hold", w.Hold, api.FolderGone)
		w.ask(api.Move{})
		equal(r, "its file, the next prompt", []string{r.read(filepath.Join(w.State.Dir, "a")), w.turn(r.ann, "two", "ok")}, []string{"old\n", "two"})
	})
}
