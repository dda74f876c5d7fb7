//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

func (b *bench) megabytes() []sized { return b.sizes("%d MB", 1, 10, 100) }

func largeSession(b *bench) {
	stages := b.megabytes()
	for _, s := range stages {
		s.seedMegabytes(s.size)
	}
	interleave(b, stages, func(s sized) {
		w, took := s.timeToShow(seedEnd, "--continue")
		s.record(figure{"Reopen a session until its end shows", "ms", "under 2×"}, took)
		s.settle()
		s.record(figure{"Peak memory of that", "MB", "under 60 MB"}, peakMB(w.Pid()))
		w.quit()
	})
}

// manyMessages first searches back to the start, so that the whole history has been loaded.
func manyMessages(b *bench) {
	const same = "the same"
	windows := each(b.sizes("%d messages", 10, 100, 10_000), func(s sized) *window {
		s.seed("Many messages", s.size/2, 2*kilobyte)
		w := s.open("--continue")
		featureTable.record(figure{"`/find` a Japanese word in the first message", "ms", ""}, s.column, w.enter("/find 最初", shows(seedStart)))
		w.send(escape, lacks("Find in"))
		w.turn(w.shortTask())
		return w
	})
	interleave(b, windows, func(w *window) {
		w.record(figure{"Key echo", "ms", same}, w.echoes()...)
		for _, page := range slices.Repeat([]string{"pgup", "pgup", "pgdown", "pgdown"}, 2) {
			pause()
			before := w.Text()
			w.record(figure{"Scroll a page", "ms", same}, w.timed(func() { w.Press(page) }, func(screen string) bool { return screen != before }))
		}
		for _, width := range []int{110, 100, 90, 105, 115, columns} {
			pause()
			w.record(figure{"Resize", "ms", same}, w.timed(func() { w.Resize(width, rows) }, composerSpans(width)))
		}
		own, _ := w.streamCPU(time.Second)
		w.record(figure{"CPU to show 3.5 KB streamed over 1 s", "ms", same}, own)
	})
}

func composerSpans(width int) condition {
	return func(screen string) bool {
		border := strings.Split(screen, "\n")[rows-2]
		return strings.HasSuffix(border, "╯") && utf8.RuneCountInString(border) == width
	}
}

func manySessions(b *bench) {
	const title = "請求書の丸めを直す"
	stages := b.sizes("%d sessions", 5, 50, 5000)
	for _, s := range stages {
		for i := range s.size {
			s.seed(fmt.Sprint(title, " ", i), 3, 2*kilobyte)
		}
		took, _ := execute(s.command(s.program, "sessions", "ledger"))
		featureTable.record(figure{"`tasuki sessions QUERY`, building the index", "ms", ""}, s.column, took)
	}
	interleave(b, stages, func(s sized) {
		w := s.start()
		s.record(figure{"Launch until a typed key shows", "ms", "under 2×"}, w.firstKey())
		w.erase() // or the draft would be the newest session
		w.quit()

		w, took := s.timeToShow(seedEnd, "--continue")
		s.record(figure{"`--continue` until the end shows", "ms", "under 2×"}, took)
		for _, line := range []string{"/sessions", "/sessions ledger", "/sessions 質問"} {
			s.settle()
			s.record(figure{"`" + line + "` until its first rows show", "ms", "50 ms"}, w.enter(line, shows(title)))
			w.send(escape, lacks(title))
		}
		w.quit()
	})
}

// switchAgent takes a new session each round, since only a first handoff covers all of one.
func switchAgent(b *bench) {
	interleave(b, b.megabytes(), func(s sized) {
		id := s.seedMegabytes(s.size)
		w := s.open("--resume", id)
		s.record(figure{"A switch shows", "ms", "at once"}, w.enter("/agent codex", shows("Codex from here")))
		t := s.shortTask()
		w.draft(t.prompt)
		began := time.Now()
		w.send("\r", shows("Message Codex"))
		echoes := []float64{w.echo()}
		for len(t.asked) == 0 && time.Since(began) < patience {
			echoes = append(echoes, w.echo())
		}
		s.record(figure{"Enter until the model has the handoff", "ms", ""}, ms(w.await(t.asked).Sub(began)))
		s.record(figure{"Key echo meanwhile", "ms", "not blocked"}, echoes...)
		s.record(figure{"Slowest key echo meanwhile", "ms", "not blocked"}, slices.Max(echoes))
		w.quit()
		check(s.store().Session(id).Delete(nil))
	})
}

func exportAndImport(b *bench) {
	interleave(b, b.megabytes(), func(s sized) {
		run := func(name string, args ...string) {
			took, peak := execute(s.command(s.program, args...))
			s.record(figure{name, "ms", "linear: 100×"}, took)
			s.record(figure{name + ", peak memory", "MB", "bounded"}, peak)
		}
		run("Import from Claude Code", "import", "claude", s.seedClaude(s.size))
		id := must(s.store().Latest(s.Dir))
		run("Export as Markdown", "export", id)
		run("Export as JSON", "export", id, "--format", "json")
		check(os.RemoveAll(filepath.Join(s.Home, ".claude/projects")))
	})
}

func eightSessions(b *bench) {
	w, streaming := b.stage("").open(), 0
	for _, count := range []int{1, 4, 8} {
		for ; streaming < count; streaming++ {
			if streaming > 0 {
				w.enter("/new", shows("One conversation"))
			}
			w.startStream(10 * time.Minute)
		}
		for range b.rounds {
			b.record(figure{"Key echo while sessions stream", "ms", "16 ms"}, fmt.Sprint(count, " at once"), w.echoes()...)
		}
	}
}

// soak switches agent after every fifth turn. Threads stand in for goroutines, which do not show from outside.
func soak(b *bench) {
	const flat = "the same"
	for range b.rounds {
		w := b.stage("").open()
		for turn := 1; turn <= 1000; turn++ {
			t := w.shortTask()
			w.enter(t.prompt, shows(t.end))
			check(w.WaitFor("\n Completed"))
			if turn == 25 || turn == 250 || turn == 1000 { // all on the same agent
				w.settle()
				column := fmt.Sprintf("%d turns", turn)
				b.record(figure{"Resident memory, with a switch every 5 turns", "MB", flat}, column, residentMB(w.Pid()))
				b.record(figure{"Threads", "", flat}, column, threads(w.Pid()))
				b.record(figure{"Open files", "", flat}, column, openFiles(w.Pid()))
				b.record(figure{"Processes", "", flat}, column, float64(len(w.Strays())))
			}
			if turn%5 == 0 {
				w.enter("/agent "+vendors[turn/5%len(vendors)].name, shows("\n Idle"))
			}
		}
		w.quit()
	}
}
