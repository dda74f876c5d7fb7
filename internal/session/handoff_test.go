package session_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/handoff"
	"tasuki/internal/store"
)

const (
	repeats = "Repeats are not new orders"
	tagged  = "<tasuki-handoff"
)

func TestTheHandoffGoesOnceAndIsNeverShown(t *testing.T) {
	simulate(t, func(r *rig) {
		r.bob.info.Instructions = []string{"AGENTS.md"}
		r.write("CLAUDE.md", "")
		r.write("AGENTS.md", "")
		w := r.start()
		equal(r, "the first prompt", w.turn(r.ann, "one", "first"), "one")
		preview := w.ask(api.PreviewHandoff{Agent: "bob"}).Handoff
		equal(r, "the prompt", w.turn(r.bob, "two", "second"), preview.Text+"two")
		r.holds(preview.Text, "one", "first", "CLAUDE.md", "!AGENTS.md", "!"+repeats)
		equal(r, "the size shown", *w.blocks()[3].HandoffSize, chat.HandoffSize{Messages: 2, Bytes: len(preview.Text), Whole: true})
		w = w.reopen()
		equal(r, "the next prompt", w.turn(r.bob, "three", "third"), "three")
		w.shows("> one", "ann: first", "switch bob", "> two", "bob: second", "> three", "bob: third")
		equal(r, "title", w.State.Title, "one")
		equal(r, "handoffs in the next", strings.Count(w.turn(r.cat, "four", "ok"), tagged), 1)
	})
}

func TestNoConversationNoHandoff(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.do(w.Warm)
		equal(r, "prompt", w.turn(r.bob, "one", "ok"), "one")
	})
}

func TestTheHandoffIsOwedUntilProof(t *testing.T) {
	for name, mishap := range map[string]func(*window, *process) *window{
		"interrupt":  func(w *window, _ *process) *window { w.do(w.Interrupt); return w },
		"crash":      func(w *window, p *process) *window { p.die(); return w },
		"logged out": func(w *window, p *process) *window { p.fail(chat.NoticeLoggedOut); return w },
		"quit":       func(w *window, _ *process) *window { return w.reopen() },
		"kill":       func(w *window, _ *process) *window { return w.after((*window).kill) },
	} {
		for _, proved := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", proved), func(t *testing.T) {
				withWindow(t, func(r *rig, w *window) {
					w.turn(r.ann, "one", "first")
					w.switchTo(r.bob)
					w.send("two")
					p := r.bob.run().say(agents.Delivered{Prompt: "another prompt"})
					if proved {
						p.deliver()
					}
					w = mishap(w, p)
					if prompt := w.turn(r.bob, "three", "ok"); proved {
						equal(r, "prompt", prompt, "three")
					} else {
						r.holds(prompt, "first", "two", repeats)
					}
					equal(r, "the next prompt", w.turn(r.bob, "four", "ok"), "four")
				})
			})
		}
	}
}

func TestAnAgentThatComesBack(t *testing.T) {
	for name, doubt := range map[string]func(*window, *process){
		"no doubt": nil,
		"compaction": func(_ *window, p *process) {
			p.say(agents.Noted{Notice: chat.Notice{Kind: chat.NoticeCompacted}}).end(nil)
		},
		"model change": func(w *window, p *process) {
			p.end(nil)
			w.do(func() { w.command(api.SetModel{Model: "small", Effort: ""}) })
		},
		"interrupt": func(w *window, _ *process) { w.do(w.Interrupt) },
		"crash":     func(_ *window, p *process) { p.die() },
		"new id": func(_ *window, p *process) {
			p.agent.natives["ann-x"] = p.native
			p.say(agents.Opened{NativeID: "ann-x"}).end(nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			withWindow(t, func(r *rig, w *window) {
				w.send("one")
				if p := r.ann.run().reply("own words"); doubt == nil {
					p.end(nil)
				} else {
					doubt(w, p)
				}
				w.turn(r.bob, "two", "missed")
				if prompt := w.turn(r.ann, "three", "ok"); doubt == nil {
					r.holds(prompt, `First instruction: "one"`, "two", "missed", "!own words", "!"+repeats)
				} else {
					r.holds(prompt, "two", "missed", "own words", repeats)
				}
				w.turn(r.bob, "four", "missed again")
				r.holds(w.turn(r.ann, "five", "ok"), "missed again", "!own words")
			})
		})
	}
}

func TestALostNativeSessionIsReplaced(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w = w.reopen()
		clear(r.ann.natives)
		r.ann.exitsEarly = true // as a CLI does that cannot find its session
		r.ann.starting = make(chan struct{})
		w.send("two")
		w.do(func() { r.ann.starting <- struct{}{} })
		r.ann.exitsEarly = false
		w.do(func() { close(r.ann.starting) })
		r.holds(r.ann.run().prompt().Text, "first", "!"+repeats)
		w.shows("> one", "ann: first", "! session_lost", "> two")
		equal(r, "native ids", w.State.Natives, []string{"ann-1", "ann-3"})
	})
}

func TestJapanesePastesMakeWayForEveryInstruction(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		var instructions, pastes []string
		for i := range 11 {
			instructions = append(instructions, fmt.Sprintf("指示その%dです。", i))
			pastes = append(pastes, strings.Repeat(fmt.Sprintf("請求書の明細%02d行目を確認\n", i), 834))
			w.do(func() { w.Send([]chat.Segment{chat.Text(instructions[i]), chat.Paste(i+1, pastes[i])}) })
			r.ann.run().finish("確認しました")
		}
		equal(r, "330 KB", len(strings.Join(pastes, "")) >= 330_000, true)
		text := strings.TrimSuffix(w.turn(r.bob, "続けて", "ok"), "続けて")
		equal(r, "within budget, and valid", len(text) <= handoff.Budget && utf8.ValidString(text), true)
		path := r.bob.run().options.Readable
		r.holds(text, append(instructions, path, pastes[10], "[Clipboard #1 |")...)
		r.holds(strings.ReplaceAll(w.record(), "> ", ""), append(instructions, strings.Repeat("請求書の明細00行目を確認\n", 200))...)
	})
}

func TestTheHandoffShrinksUnderAnInputLimit(t *testing.T) {
	simulate(t, func(r *rig) {
		r.bob.info.MaxChars, r.cat.info.MaxChars = 8000, 8000
		w := r.start()
		for _, age := range []string{"oldest", "middle", "newest"} {
			w.turn(r.ann, "go", age+strings.Repeat(" reply", 400))
		}
		prompt := w.turn(r.bob, strings.Repeat("x", 3000), "ok")
		r.holds(prompt, "newest reply", "!oldest reply", "left out")
		equal(r, "within the limit", len(prompt) <= 8000, true)

		full := strings.Repeat("y", 7900)
		equal(r, "a prompt with no room", w.turn(r.cat, full, "ok"), full)
		equal(r, "notice", w.blocks()[len(w.blocks())-2].Notice.Kind, chat.NoticeNoRoom)
		r.holds(w.turn(r.cat, "short", "ok"), tagged, repeats)
	})
}

func TestAnOverflowNeverRepeatsForEver(t *testing.T) {
	for _, fresh := range []bool{true, false} {
		withWindow(t, func(r *rig, w *window) {
			const context = 10_000
			for range 4 {
				w.turn(r.ann, "go", strings.Repeat("word ", 5000))
			}
			a := r.ann
			if fresh {
				a = r.bob
			}
			w.switchTo(a)
			w.send("the message")
			for tries := 0; len(strings.Join(a.run().deliver().native.memory, "")) > context; tries++ {
				equal(r, "tries left", tries < 5, true)
				a.run().fail(chat.NoticeOverflow)
				w.do(w.Resume)
			}
			r.holds(a.run().prompt().Text, "the message", tagged)
		})
	}
}

// record returns the text of all the record's files.
func (w *window) record() string {
	var all strings.Builder
	dir := store.Open(w.r.data).Session(w.ID).Path("record")
	w.r.must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all.WriteString(w.r.read(path))
		}
		return err
	}))
	return all.String()
}

func output(id, line, text string) agents.ToolChanged {
	changed := command(id, line, chat.ToolDone)
	changed.Output = text
	return changed
}

func TestTheWorkGoesAlongAndTheRecordFollowsAnUndo(t *testing.T) {
	simulate(t, func(r *rig) {
		r.write(".gitignore", ".env\n")
		r.write(".env", "TOKEN=zQ8x2LmP4vR7nK1w\n")
		r.commit()
		w := r.start()
		w.edit(r.ann, "one", "by-sed.txt", "a\nb\n")
		equal(r, "how the turn ended", w.blocks()[2].Ended.Changed, chat.Changed{Files: 1, Paths: []string{"by-sed.txt"}, Added: 2})
		w.send("two")
		r.ann.run().deliver().say(output("1", "make env", "TOKEN=zQ8x2LmP4vR7nK1w and a fact")).finish("second")
		r.holds(w.turn(r.bob, "three", "third"), `- "by-sed.txt"`, "TOKEN=[masked] and a fact")
		r.holds(w.record(), "by-sed.txt", "TOKEN=[masked] and a fact", "second")
		w.ask(both(w.planUndo("two")))
		r.holds(w.record(), "by-sed.txt", "!a fact", "!second")
		w.ask(both(w.ask(api.PlanRedo{}).Undo))
		r.holds(w.record(), "a fact", "third")
	})
}

func TestACallThatNamesTheRecordFindsItUpToDate(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w.turn(r.bob, "two", "second")
		dir := r.bob.run().options.Readable
		r.must(os.RemoveAll(dir))
		w.send("three")
		p := r.bob.run().deliver().say(atGate("look", "grep -r second "+dir))
		equal(r, "the ruling", p.rulings["look"].Verdict, chat.VerdictPass)
		r.holds(w.record(), "first", "second")
	})
}

func TestAfterACompactionTheNextPromptNamesTheRecord(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.send("one")
		r.ann.run().reply("first").say(agents.Noted{Notice: chat.Notice{Kind: chat.NoticeCompacted}}).end(nil)
		prompt := w.turn(r.ann, "two", "second")
		r.holds(prompt, r.ann.run().options.Readable, "!first")
		equal(r, "the message in it", handoff.Strip(prompt), "two")
		r.holds(w.record(), "first")
		equal(r, "the next prompt", w.turn(r.ann, "three", "ok"), "three")
	})
}

func TestACommandGoesByItsBodyAndAReportDoesNotGo(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.command(api.RunCommand{Line: "/fix 412"})
		r.settle()
		p := r.ann.run()
		p.say(agents.Expanded{Prompt: p.prompt().ID, Body: "Mend the bug 412."}, agents.Text{Item: "r", Delta: "12% of context", Report: true}).finish("mended")
		r.holds(w.turn(r.bob, "next", "ok"), "Mend the bug 412.", "mended", "!12% of context")
	})
}

func TestAnUndoKeepsWhatTheAgentHadRead(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w.turn(r.ann, "typo", "wrong")
		original := r.ann.run()
		w.ask(both(w.planUndo("typo")))
		w.ask(both(w.ask(api.PlanRedo{}).Undo))
		equal(r, "the prompt after a redo", w.turn(r.ann, "three", "third"), "three")
		equal(r, "the runs", len(r.ann.runs), 1)

		w.ask(both(w.planUndo("typo")))
		equal(r, "closed before the next send", original.closed, false)
		equal(r, "the prompt after an undo", w.turn(r.ann, "two", "second"), "two")
		equal(r, "what it holds", r.ann.run().native.memory, []string{"one", "first", "two", "second"})
		w = w.reopen()
		equal(r, "the prompt after a reopen", w.turn(r.ann, "four", "ok"), "four")
		w.shows("> one", "ann: first", "> two", "ann: second", "> four", "ann: ok")
	})
}

func TestWhereAnAgentCannotGoBackALineSaysSo(t *testing.T) {
	for _, lost := range []bool{false, true} {
		withWindow(t, func(r *rig, w *window) {
			a := map[bool]*scripted{false: r.cat, true: r.ann}[lost]
			w.turn(a, "one", "first")
			w.turn(a, "typo", "wrong")
			w.ask(both(w.planUndo("typo")))
			clear(a.natives)
			r.holds(w.turn(a, "two", "ok"), tagged, "first", "!wrong")
			equal(r, "the notice", w.blocks()[len(w.blocks())-3].Notice.Kind, chat.NoticeNoRewind)
		})
	}
}

func TestAForkKeepsWhatEachAgentHadRead(t *testing.T) {
	withWindow(t, func(r *rig, w *window) {
		w.turn(r.ann, "one", "first")
		w.turn(r.bob, "two", "second")
		through := w.State.Message
		w.turn(r.bob, "three", "third")
		fork := r.open(w.ask(api.Fork{Through: through}).Session, options{})
		equal(r, "Bob's prompt", fork.turn(r.bob, "other", "ok"), "other")
		equal(r, "what he holds", r.bob.run().native.memory[1:], []string{"second", "other", "ok"})
		r.holds(fork.turn(r.ann, "back", "ok"), "second", "!first\n", "!third")
		equal(r, "the source's natives", [][]string{r.ann.natives["ann-1"].memory, r.bob.natives["bob-1"].memory[1:]}, [][]string{{"one", "first"}, {"second", "three", "third"}})
	})
}

func TestANativeSessionWithAHoleGetsTheConversationOnce(t *testing.T) {
	for name, lose := range map[string][2]int{"the first turn": {0, 2}, "one in the middle": {2, 4}, "the last turn": {4, 6}, "the last reply": {5, 6}} {
		t.Run(name, func(t *testing.T) {
			withWindow(t, func(r *rig, w *window) {
				for _, n := range []string{"one", "two", "three"} {
					w.turn(r.ann, n, "reply "+n)
				}
				n := r.ann.run().native
				n.memory, n.prompts = slices.Delete(n.memory, lose[0], lose[1]), slices.Delete(n.prompts, lose[0], lose[1])
				w = w.reopen()
				r.holds(w.turn(r.ann, "four", "ok"), "reply one", "reply two", "reply three", repeats)
				equal(r, "the notice", w.blocks()[6].Notice.Kind, chat.NoticeSessionGaps)
				equal(r, "the prompt after another reopen", w.reopen().turn(r.ann, "five", "ok"), "five")
			})
		})
	}
}
