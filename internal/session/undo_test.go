package session_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
)

// atGate shows a command to the session, as a CLI does before it runs one.
func atGate(id, line string) agents.Calling {
	return agents.Calling{Call: chat.Request{ToolID: id, Kind: chat.RequestCommand, Command: line}}
}

// run has the agent run a command that does some work.
func (p *process) run(id string, work func()) *process {
	p.say(command(id, "make", chat.ToolRunning), atGate(id, "make"))
	work()
	return p.say(command(id, "make", chat.ToolDone))
}

// edit has an agent write a file by a shell command.
func (w *window) edit(a *scripted, message, name, text string) {
	w.switchTo(a)
	w.send(message)
	a.run().deliver().run(message, func() { w.r.write(filepath.Join(w.State.Dir, name), text) }).finish("wrote " + name)
}

func (w *window) planUndo(message string) *api.UndoPlan {
	i := slices.IndexFunc(w.blocks(), func(b *chat.Block) bool { return chat.Labels(b.Segments) == message })
	return w.ask(api.PlanUndo{Message: w.blocks()[i].ID}).Undo
}

// files is the default choice of files, with any others that are ticked.
func files(plan *api.UndoPlan, ticked ...string) api.Undo {
	undo := api.Undo{Plan: plan.ID}
	for i, step := range plan.Steps {
		if step.Caution == chat.NoCaution || slices.Contains(ticked, step.Path) {
			undo.Steps = append(undo.Steps, i)
		}
	}
	return undo
}

func both(plan *api.UndoPlan) api.Undo {
	undo := files(plan)
	undo.Conversation = true
	return undo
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

func (w *window) diff(since int64) (changes []string) {
	for _, f := range w.ask(api.ShowDiff{Range: api.Range{Since: since}}).Diff.Files {
		changes = append(changes, f.Path+" by "+strings.Join(f.Agents, ","))
	}
	return changes
}

func TestDiffNamesEachAgent(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		w = w.reopen()
		equal(r, "diffs", [][]string{w.diff(0), w.diff(w.State.Message)}, [][]string{{"a by ann", "b by bob"}, {"b by bob"}})
	})
}

func TestWhatIsSavedOutsideACallIsCreditedToNobody(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		w.send("three")
		p := r.bob.run().deliver()
		r.write("thinking", "user\n")
		asked := approval("1", "make")
		asked.Request.ToolID = "call"
		p.say(command("call", "make", chat.ToolRunning), atGate("call", "make"), asked)
		r.write("waiting", "user\n")
		w.answer(allow, api.Once)
		r.write("running", "agent\n")
		p.say(command("call", "make", chat.ToolBackground))
		r.write("background", "anyone\n")
		p.finish("ok")
		equal(r, "diff", w.diff(w.State.Message), []string{"running by bob", "background by ", "thinking by ", "waiting by "})
	})
}

func TestUndoAndRedoOfBoth(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		w.ask(both(w.planUndo("one")))
		r.files("old missing user")
		w.shows()
		equal(r, "draft", w.draft, typed("one"))

		w = w.reopen()
		w.ask(both(w.ask(api.PlanRedo{}).Undo))
		r.files("ann bob user")
		r.holds(w.turn(r.ann, "three", "ok"), "!wrote a", `!- "a"`, "wrote b", `- "b"`)
		plan := w.ask(api.PlanRedo{}).Undo
		equal(r, "what is left to take back, and what can be chosen", []any{plan.Of.Ref, len(plan.Others)}, []any{int64(0), 2})
	})
}

func TestRedoAfterLaterMessages(t *testing.T) {
	for _, messages := range []bool{false, true} {
		withEdits(t, func(r *rig, w *window) {
			w.ask(both(w.planUndo("two")))
			w.turn(r.bob, "three", "ok")
			plan := w.reopen().ask(api.PlanRedo{}).Undo
			w = r.windows[0]
			equal(r, "label, late, messages", []any{plan.Of.Label, plan.Late, plan.Messages}, []any{"two", true, true})
			redo := files(plan)
			redo.Conversation = messages
			w.ask(redo)
			r.files("ann bob user")
			equal(r, "Bob is told of the turn", strings.Contains(w.turn(r.bob, "four", "ok"), "wrote b"), messages)
		})
	}
}

func TestUndoOfTheConversationAlone(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		w.ask(api.Undo{Plan: w.planUndo("two").ID, Conversation: true})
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
		w.ask(files(w.planUndo("one")))
		r.files("edited missing user")
		r.holds(w.turn(r.bob, "three", "ok"), "put back", `"b"`)
		w.ask(files(w.planUndo("one"), "a"))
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
		equal(r, "outside git", plan.NoRepository, true)
		w.ask(both(plan))
		w.queues("[four]")
		w.switchTo(r.ann)
		equal(r, "what Ann holds", r.ann.run().native.memory, []string{"one", "first"})
		w.ask(both(w.ask(api.PlanRedo{}).Undo))
		r.holds(w.turn(r.ann, "five", "ok"), "three")
	})
}

func TestUndoRefusesWhileTheSessionMovesOn(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		old, plan := w.planUndo("one"), w.planUndo("one")
		r.holds(w.refused(both(old)), "moved on")
		w.send("two")
		r.holds(w.refused(both(plan)), "is working")
		r.ann.run().finish("second")
		r.holds(w.refused(both(plan)), "moved on")
		equal(r, "the next prompt", w.turn(r.ann, "three", "ok"), "three")
	})
}

func TestAnUndoThatIsRefusedLeavesTheMessageToo(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		plan, before := w.planUndo("two"), w.State
		r.write("b", "mine\n")
		r.holds(w.refused(both(plan)), "no file was touched")
		equal(r, "state, draft", []any{w.State, w.draft}, []any{before, []chat.Segment(nil)})
	})
}

func TestAnUndoThatWasKilledIsFinishedAtTheReopen(t *testing.T) {
	for _, journalled := range []bool{false, true} {
		withEdits(t, func(r *rig, w *window) {
			plan := w.planUndo("one")
			restoreJournal := r.freeze(w.Folder.Path(""), "drafts")
			restoreLog := w.obstruct("checkpoints.jsonl") // The undo gets as far as its last step.
			r.holds(w.refused(both(plan)), "checkpoints.jsonl")
			pending := r.read(w.Folder.Path("undo.json"))
			w.kill()
			restoreLog()
			if !journalled {
				restoreJournal()
				r.must(os.RemoveAll(w.Folder.Path("drafts")))
				r.write(w.Folder.Path("undo.json"), pending)
				r.write("a", "ann\n")
			}
			w = r.open(w.Folder.ID, options{})
			r.files("old missing user")
			equal(r, "draft, notices", []any{w.draft, len(w.blocks()) == 0}, []any{typed("one"), journalled})
			w.ask(both(w.ask(api.PlanRedo{}).Undo))
			r.files("ann bob user")
		})
	}
}

func TestTheCheckpointComesBeforeTheFirstCall(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		r.bob.sent = func() { r.write("a", "at once\n") }
		w.send("three")
		r.bob.run().deliver().say(command("no gate saw it", "sh", chat.ToolDone)).finish("ok")
		w.ask(both(w.planUndo("three")))
		r.files("ann bob user")
	})
}

func TestCheckpointsBeginWhenTheFolderBecomesARepository(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.edit(r.ann, "one", "a", "first\n")
		r.commit()
		w.edit(r.ann, "two", "a", "second\n")
		equal(r, "which turns are unchecked", []bool{w.planUndo("one").Unchecked, w.planUndo("two").Unchecked}, []bool{true, false})
		w.ask(both(w.planUndo("two")))
		r.files("first missing missing")
	})
}

func TestAForkDoesNotTakeItsTurnsForOnesWithNoChanges(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		fork := r.open(w.ask(api.Fork{}).Session, options{})
		equal(r, "unchecked", fork.planUndo("two").Unchecked, true)
	})
}

func TestDeletingASessionFreesItsCheckpoints(t *testing.T) {
	withEdits(t, func(r *rig, w *window) {
		w.quit()
		r.must(w.manager.Delete(r.Context(), w.Folder.ID, chat.Loss{}))
		equal(r, "sizes", w.manager.Store.Sizes(), store.Sizes{})
	})
}
