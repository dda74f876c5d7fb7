//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp/grok" //nolint:depguard // the bare CLI is driven through its adapter
	"tasuki/internal/agents/claude"   //nolint:depguard // likewise
	"tasuki/internal/agents/codex"    //nolint:depguard // likewise
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// A vendor is one of the pinned CLIs.
type vendor struct {
	name            string
	resume, oneShot []string
	adapter         func(agents.Profile) agents.Agent
}

var vendors = []vendor{
	{"claude", []string{"--continue"}, []string{"-p"}, claude.New},
	{"codex", []string{"resume", "--last"}, []string{"exec", "--skip-git-repo-check"}, codex.New},
	{"grok", []string{"--continue"}, []string{"-p"}, grok.New},
}

// Without its daemon, which outlives the TUI and runs an updater, Codex starts from nothing as the others do.
const codexSettings = `projects.%q.trust_level = "trusted"
notice.model_migrations."gpt-5.5" = "gpt-6-sol"
features.daemon_auto_start = false
`

// vendorStage sets a vendor's own program up as if its first-run dialogs had been answered.
func (b *bench) vendorStage(column string, v vendor) *stage {
	s := b.stage(column)
	s.program = pinned(v.name)
	check(s.WriteHome(".claude.json", fmt.Sprintf(`{"hasCompletedOnboarding":true,"projects":{%q:{"hasTrustDialogAccepted":true}}}`, s.Dir)))
	const config = ".codex/config.toml"
	check(s.WriteHome(config, read(filepath.Join(s.Home, config))+fmt.Sprintf(codexSettings, s.Dir)))
	return s
}

type contestant struct {
	*stage
	resume []string
}

// contestants returns tasuki, on Claude Code, and its peers.
func (b *bench) contestants() []contestant {
	return append([]contestant{{b.stage(ours), []string{"--continue"}}}, each(vendors, func(v vendor) contestant {
		return contestant{b.vendorStage(chat.AgentTitle(v.name), v), v.resume}
	})...)
}

// afterOneTurn opens every contestant, and has it carry a short turn.
func (b *bench) afterOneTurn() []*window {
	return each(b.contestants(), func(c contestant) *window {
		w := c.open()
		w.turn(w.shortTask())
		return w
	})
}

// recordUse counts all of a peer's processes, and gives tasuki's own beside its total.
func (w *window) recordUse(f figure, own, all float64) {
	if w.column != ours {
		w.record(f, all)
		return
	}
	w.record(f, own)
	w.b.record(f, withCLI, all)
}

func launch(b *bench) {
	all := b.contestants()
	for _, c := range all {
		c.open().quit() // a first launch sets things up
	}
	interleave(b, all, func(c contestant) {
		w := c.start()
		c.record(figure{"Launch until a typed key shows", "ms", "1.5×"}, w.firstKey())
		w.quit()
	})
}

func reopen(b *bench) {
	all, end := b.contestants(), ""
	windows := each(all, func(c contestant) *window { return c.open() })
	for range 22 {
		reply := standin.Reply{Text: markdown(36 * kilobyte)}
		for _, w := range windows { // each ends its turn while the others take theirs
			t := w.task(reply)
			w.enter(t.prompt, shows(t.end))
			end = t.end
		}
	}
	for _, w := range windows {
		w.settle()
		w.quit()
	}
	interleave(b, all, func(c contestant) {
		w, took := c.timeToShow(end, c.resume...)
		c.record(figure{"Reopen 22 replies, 0.8 MB, until the end shows", "ms", "5×"}, took)
		w.quit()
	})
}

func stream(b *bench) {
	interleave(b, b.afterOneTurn(), func(w *window) {
		own, all := w.streamCPU(10 * time.Second)
		w.recordUse(figure{"CPU to show 35 KB of Markdown streamed over 10 s", "ms", "2×"}, own, all)
	})
}

// rest watches all the contestants over the same seconds.
func rest(b *bench) {
	const calm, span = 5 * time.Second, 10 * time.Second
	windows := b.afterOneTurn()
	time.Sleep(calm)
	for range b.rounds {
		var readings []func()
		for _, w := range windows {
			w.recordUse(figure{"Resident memory after one turn", "MB", "4×"}, residentMB(w.Pid()), w.total(residentMB))
			cpu, switched := w.meter(cpuMS), w.meter(switches())
			readings = append(readings, func() {
				own, all := cpu()
				w.recordUse(figure{"CPU at rest", "%", "no wake-ups"}, 100*own/ms(span), 100*all/ms(span))
				own, all = switched()
				w.recordUse(figure{"Context switches in 10 s at rest", "", "no wake-ups"}, own, all)
			})
		}
		time.Sleep(span)
		for _, take := range readings {
			take()
		}
	}
}

func pasted(size int) string {
	text := strings.ReplaceAll(markdown(size)[:size], "\n", "\r") // as terminals send it
	return ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
}

func paste(b *bench) {
	input := pasted(megabyte) + key
	interleave(b, b.contestants(), func(c contestant) {
		w := c.open()
		c.record(figure{"Paste of 1 MB until the next key shows", "ms", "1×"}, w.send(input, shows(key)))
		w.quit()
	})
}

func echo(b *bench) {
	interleave(b, b.afterOneTurn(), func(w *window) {
		w.record(figure{"Key echo at rest", "ms", "8 ms"}, w.echoes()...)
		t := w.startStream(2 * time.Second)
		w.record(figure{"Key echo while streaming", "ms", "8 ms"}, w.echoes()...)
		check(w.WaitFor(t.end))
		w.settle()
	})
}
