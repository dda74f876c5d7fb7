package session_test

import (
	"os"
	"testing"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
)

func (r *rig) giveAnnAKit() {
	r.ann.kit = []kit.Piece{
		{Kind: kit.KindInstructions, Name: "RULES.md", Agent: "ann", Real: "rules", Text: "Always rhyme."},
		{Kind: kit.KindCommand, Name: "fix", Agent: "ann", Real: "fix", Text: "Mend $ARGUMENTS."},
		{Kind: kit.KindHook, Name: "Stop", Agent: "ann", Real: "hook"},
	}
}

func given(p *process) (names []string) {
	for _, piece := range p.options.Kit {
		names = append(names, piece.Name)
	}
	return names
}

func TestAMessageWaitsForTheAnswerAboutSharing(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.giveAnnAKit()
		w.turn(r.ann, "one", "first")
		equal(r, "the question on the kit's own agent", len(w.ToShare), 0)
		w.switchTo(r.bob)
		w.send("/fix 7")
		equal(r, "hold, pieces, prompts", []any{w.Hold, len(w.ToShare), len(r.bob.run().prompts)}, []any{api.SharingUnanswered, 2, 0})
		equal(r, "what bob has before the answer", given(r.bob.run()), nil)

		w.do(func() { w.command(api.ShareKit{Shared: true}) })
		equal(r, "what bob has after it", given(r.bob.run()), []string{"RULES.md", "fix"})
		r.got(r.bob, "Mend 7.")
		blocks := w.blocks()
		equal(r, "what the switch left", blocks[2].Left, []chat.KitItem{{Kind: chat.KitHook, Name: "Stop", Agent: "ann"}})
		equal(r, "the body beside the message", blocks[3].Text, "Mend 7.")

		r.bob.run().finish("done")
		w.switchTo(r.cat)
		equal(r, "the question, a second time", len(w.ToShare), 0)
		equal(r, "what cat has", given(r.cat.run()), []string{"RULES.md", "fix"})
	})
}

func TestWorkThatNobodyWatchesGoesOnWithNothingShared(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.giveAnnAKit()
		w.switchTo(r.bob)
		w.send("one")
		w.leave()
		r.got(r.bob, "one")
		equal(r, "what bob has", given(r.bob.run()), nil)
	})
	simulate(t, func(r *rig) {
		r.giveAnnAKit()
		r.settings.Fallback = []string{"bob"}
		r.start().send("one")
		r.ann.run().reply("half").runOut()
		r.got(r.bob, machine.PromptGoOn)
		equal(r, "what bob has", given(r.bob.run()), nil)
	})
}

func TestACLIRunsItsOwnCommandUnlessAHandoffIsOwed(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.giveAnnAKit()
		w.command(api.ShareKit{})
		offer := agents.Commands{Offered: []agents.Command{{Name: "fix"}, {Name: "context"}}}
		w.do(w.Warm)
		r.ann.run().say(offer)
		sent := func(message string) []any {
			w.send(message)
			prompt := r.ann.run().prompt()
			r.ann.run().finish("ok")
			return []any{prompt.Kind, prompt.Text}
		}
		equal(r, "the user's command", sent("/FIX 7"), []any{agents.PromptCommand, "/fix 7"})
		equal(r, "a built-in one in a message", sent("/context is broken"), []any{agents.PromptMessage, "/context is broken"})
		equal(r, "the user's, after its agent", sent("/ann:fix 7"), []any{agents.PromptCommand, "/fix 7"})
		equal(r, "a built-in one, after its agent", sent("/ann:context"), []any{agents.PromptCommand, "/context"})
		equal(r, "a path", sent("/fix/it fails"), []any{agents.PromptMessage, "/fix/it fails"})

		w.turn(r.bob, "two", "second")
		w.switchTo(r.ann)
		r.ann.run().say(offer)
		r.holds(sent("/fix 8")[1], "second", "Mend 8.")
	})
}

func TestAScriptNamesACommandAfterItsAgent(t *testing.T) {
	simulate(t, func(r *rig) {
		r.giveAnnAKit()
		r.unattended, r.settings.ShareKit = true, new(true)
		w := r.startWith(options{Agent: "bob", Trust: true})
		r.holds(w.turn(r.bob, "/ann:fix 7", "ok"), "Mend 7.")
		w.send("/ann:context")
		w.queues("[/ann:context]")
		r.holds(w.alerts, "no command /ann:context")
	})
}

func TestAFolderIsAddedWithoutEndingAnyWork(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		lib := r.path("../lib")
		r.must(os.MkdirAll(lib, 0o700))
		w.send("one")
		first := r.ann.run()
		w.do(func() { w.command(api.AddFolder{Path: lib}) })
		equal(r, "closed, folders in mid-turn", []any{first.closed, len(w.State.Folders)}, []any{false, 0})

		first.say(agents.Tasks{Running: []agents.Task{{ID: "build"}}}).finish("first")
		equal(r, "closed, folders beside a task", []any{first.closed, w.State.Folders}, []any{false, []string{lib}})
		first.say(agents.Tasks{})
		equal(r, "the next run's folders", r.ann.run().options.Folders, []string{lib})

		r.must(os.Remove(lib))
		w = w.reopen()
		w.send("two")
		equal(r, "kept, and given once it has gone", []int{len(w.State.Folders), len(r.ann.run().options.Folders)}, []int{1, 0})
	})
}

func TestTheOfferPrefersAnAgentWithRoom(t *testing.T) {
	for _, c := range []struct {
		bob, cat int
		next     string
	}{{50, 10, "bob"}, {95, 10, "cat"}, {95, 99, "bob"}, {100, 95, "cat"}, {100, 100, ""}} {
		withWindow(t, func(r *rig, w *window) {
			r.bob.quota, r.cat.quota = c.bob, c.cat
			w.send("one")
			r.ann.run().deliver().runOut()
			r.pass(time.Second) // The two quotas take turns at one file.
			equal(r, "the agent offered", w.Offer.Next, c.next)
		})
	}
}

func TestAHandoffDoesNotAskForAFileThatTheAgentIsGiven(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.write("CLAUDE.md", "Always rhyme.")
		r.ann.kit = []kit.Piece{{Kind: kit.KindInstructions, Name: "CLAUDE.md", Agent: "ann", Project: r.project, Real: "rules", Text: "Always rhyme."}}
		w.command(api.ShareKit{})
		w.turn(r.ann, "one", "first")
		r.holds(w.turn(r.bob, "two", "second"), "CLAUDE.md")
		w.command(api.ShareKit{Shared: true})
		r.holds(w.turn(r.cat, "three", "third"), "!CLAUDE.md")
	})
}

func TestACommandIsReadWhenItIsRun(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.giveAnnAKit()
		w.command(api.ShareKit{Shared: true})
		w.turn(r.bob, "/fix 1", "done")
		r.ann.kit[1].Text = "Repair $ARGUMENTS."
		w.send("/fix 2")
		r.got(r.bob, "Mend 1.", "Repair 2.")
	})
}

func TestACommandThatIsNotSharedIsHeld(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.giveAnnAKit()
		w.switchTo(r.bob)
		w.send("/fix 7")
		w.do(func() { w.command(api.ShareKit{}) })
		equal(r, "hold, prompts", []any{w.Hold, len(r.bob.run().prompts)}, []any{api.HeldByUser, 0})
		r.holds(w.alerts, "/fix was written for Ann")
	})
}

func TestWhatAnotherChatStopsSharingGoesBeforeTheNextTurn(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		r.giveAnnAKit()
		w.command(api.ShareKit{Shared: true})
		w.turn(r.bob, "one", "first")
		r.must(w.manager.Store.ShareFiles(false))
		w.send("two")
		equal(r, "what bob has, and his prompt", []any{given(r.bob.run()), r.bob.run().prompt().Text}, []any{[]string(nil), "two"})
	})
}

func TestAServerThatFailsIsNamedOnce(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		for _, a := range []*scripted{r.bob, r.ann, r.bob} {
			w.switchTo(a)
			a.run().say(agents.Servers{All: []agents.Server{{Name: "db", State: agents.ServerFailed}}})
		}
		w.shows("switch bob", "! from_agent", "switch ann", "! from_agent", "switch bob")
	})
}
