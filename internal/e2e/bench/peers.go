//go:build linux

package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/e2e/standin"
)

func launch(b *bench) {
	all := b.contestants()
	for _, c := range all {
		c.open().quit() // A first launch sets things up.
	}
	interleave(b, all, func(c contestant) {
		w := c.start()
		c.record(figure{peerTable, "Launch until a typed key shows", "ms", ahead(4)}, w.firstKey())
		w.quit()
	})
}

func launchWithPrompt(b *bench) {
	all := b.pairs()
	firstWord := func(c contestant) float64 {
		t := c.shortTask()
		w, took := c.timeToShow(t.end, t.prompt)
		w.settle()
		w.quit()
		return took
	}
	each(all, firstWord) // A first launch sets things up.
	interleave(b, all, func(c contestant) {
		c.record(figure{vendorTable, "Launch with a prompt until its reply shows", "ms", aheadOnEach("level: 0.95×", 0.95, 0.95, 0.95)}, firstWord(c))
	})
}

func reopen(b *bench) {
	all, end := b.contestants(), ""
	windows := each(all, func(c contestant) *window { return c.open() })
	for range 22 {
		reply := standin.Reply{Text: markdown(36 * kilobyte)}
		for _, w := range windows { // Each ends its turn while the others take theirs.
			t := w.task(reply)
			w.enter(t.prompt, shows(t.end))
			end = t.end
		}
	}
	for _, w := range windows {
		w.settle()
		w.quit()
	}
	reopened := figure{peerTable, "Reopen 22 replies, 0.8 MB, until the end shows", "ms", ahead(20)}
	attached := figure{peerTable, "Attach to that while it streams, against their reopening", "ms", ahead(10)}
	interleave(b, all, func(c contestant) {
		w, took := c.timeToShow(end, c.resume...)
		c.record(reopened, took)
		if !c.isOurs() {
			c.record(attached, took)
		}
		w.quit()
	})

	const word = "streaming"
	c := all[0]
	t := c.task(standin.Reply{Text: strings.Repeat("It is still "+word+".\n\n", 10_000), Chunk: 7, Pace: 2 * time.Millisecond})
	c.open(c.resume...).enter(t.prompt, shows(word))
	for range b.rounds {
		pause()
		w, took := c.timeToShow(word, c.resume...)
		c.record(attached, took)
		w.Close()
	}
}

// memory runs one program at a time, since those that share a binary would share its pages too.
func memory(b *bench) {
	interleave(b, b.pairs(), func(c contestant) {
		w := c.afterOneTurn()
		time.Sleep(time.Second)
		used := w.sum(proportionalMB)
		w.record(figure{vendorTable, "Memory after one turn", "MB", goal{}}, used.all)
		w.record(figure{peerTable, "Memory after one turn", "MB", ahead(4)}, used.own)
		w.quit()
	})
}

// rest watches all the contestants over the same seconds.
func rest(b *bench) {
	const calm, span = 5 * time.Second, 10 * time.Second
	windows := each(b.contestants(), contestant.afterOneTurn)
	time.Sleep(calm)
	for range b.rounds {
		meters := each(windows, func(w *window) func() use { return w.meter(switches()) })
		time.Sleep(span)
		for i, w := range windows {
			w.record(figure{peerTable, "Wake-ups in 10 s at rest", "", never}, meters[i]().own)
		}
	}
}

func pasted(size int) string {
	text := strings.ReplaceAll(markdown(size)[:size], "\n", "\r") // Terminals send a paste's newlines this way.
	return ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
}

func paste(b *bench) {
	input := pasted(megabyte) + key
	interleave(b, b.contestants(), func(c contestant) {
		w := c.open()
		c.record(figure{peerTable, "Paste of 1 MB until the next key shows", "ms", ahead(1)}, w.send(input, shows(key)))
		w.send(backspace, lacks(key)) // A draft would show on the next first screen.
		w.quit()
	})
}

func echo(b *bench) {
	interleave(b, each(b.contestants(), contestant.afterOneTurn), func(w *window) {
		w.record(figure{peerTable, "Key echo at rest", "ms", ahead(2.5)}, w.echoes()...)
		t := w.startStream(2 * time.Second)
		w.record(figure{peerTable, "Key echo while streaming", "ms", ahead(2.5)}, w.echoes()...)
		check(w.WaitFor(t.end))
		w.settle()
	})
}

// streamIn measures 35 KB over ten seconds. Each vendor's client shows it in the same seconds as tasuki on that CLI.
func streamIn(pieces int) func(*bench) {
	name := fmt.Sprintf("CPU to show 35 KB streamed in %s pieces", thousands(pieces))
	return func(b *bench) {
		interleave(b, vendors, func(v vendor) {
			windows := each(b.pair(v), contestant.afterOneTurn)
			reply := streamed(10*time.Second, 35*kilobyte/pieces)
			ends := each(windows, func(w *window) func() use { return w.startTask(w.task(reply)) })
			for i, w := range windows {
				used := ends[i]()
				w.record(figure{vendorTable, name, "ms", aheadOnEach("0.9× on Claude, else 1×", 0.9, 1, 1)}, used.all)
				w.record(figure{peerTable, name, "ms", ahead(3.5)}, used.own)
			}
			b.cleanUp()
		})
	}
}

// manyEdits is a turn in a repository. It edits each of 20 files ten times.
func manyEdits(b *bench) {
	const name, files, edits = "CPU for a turn of 200 edits, with their diffs", 20, 200
	interleave(b, vendors, func(v vendor) {
		for _, c := range b.pair(v) {
			var last standin.Edit
			calls := make([]standin.Call, edits)
			for i := range calls {
				last = c.edit(i%files, i/files)
				calls[i] = last
				if v.name == "claude" && i >= files { // The stand-in would have it read the file again before each edit.
					calls[i] = standin.Tool{Name: "Edit", Input: map[string]string{"file_path": last.Path, "old_string": last.Old, "new_string": last.New}}
				}
			}
			c.repository(files, source(edits/files))
			c.flags = append(c.flags, c.allowEdits...)
			w := c.afterOneTurn()
			used := w.startTask(w.task(standin.Reply{}, calls...))()
			wantMade(last)
			w.record(figure{vendorTable, name, "ms", goal{}}, used.all)
			w.record(figure{peerTable, name, "ms", ahead(3)}, used.own)
			w.quit()
		}
	})
}
