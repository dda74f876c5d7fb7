package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/handoff"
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
		equal(r, "the size shown", *w.blocks()[3].Handover, chat.Handover{Messages: 2, Bytes: len(preview.Text), Whole: true})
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
		transcript, err := os.ReadFile(path)
		r.must(err)
		r.holds(string(transcript), append(instructions, pastes...)...)
		beside, err := os.ReadDir(filepath.Dir(path))
		r.must(err)
		equal(r, "files in its folder", len(beside), 1)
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
