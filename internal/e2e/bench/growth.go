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

func manyMessages(b *bench) {
	same := under(1.5)
	windows := each(b.sizes("%s messages", 10, 10_000), func(s sized) *window {
		s.seed("Many messages", s.size/2, 2*kilobyte)
		w := s.open("--continue")
		s.record(figure{featureTable, "`/find` a Japanese word in the first message", "ms", goal{}}, w.enter("/find 最初", shows(seedStart)))
		w.send(escape, lacks("Find in"))
		w.turn(w.shortTask())
		return w
	})
	interleave(b, windows, func(w *window) {
		w.record(figure{growthTable, "Key echo", "ms", same}, w.echoes()...)
		for _, page := range slices.Repeat([]string{"pgup", "pgup", "pgdown", "pgdown"}, 2) {
			pause()
			before := w.Text()
			w.record(figure{growthTable, "Scroll a page", "ms", same}, w.timed(func() { w.Press(page) }, func(screen string) bool { return screen != before }))
		}
		for _, width := range []int{110, 100, 90, 105, 115, columns} {
			pause()
			w.record(figure{growthTable, "Resize", "ms", same}, w.timed(func() { w.Resize(width, rows) }, composerSpans(width)))
		}
		used := w.startTask(w.task(streamed(time.Second, 7)))()
		w.record(figure{growthTable, "CPU to show 3.5 KB streamed over 1 s", "ms", same}, used.own)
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
	stages := b.sizes("%s sessions", 5, 5000)
	for _, s := range stages {
		for i := range s.size {
			s.seed(fmt.Sprint(title, " ", i), 3, 2*kilobyte)
		}
		took, _ := execute(s.command(s.program, "sessions", "ledger"))
		s.record(figure{featureTable, "`tasuki sessions QUERY`, the first time", "ms", goal{}}, took)
	}
	interleave(b, stages, func(s sized) {
		w := s.start()
		s.record(figure{growthTable, "Launch until a typed key shows", "ms", under(2)}, w.firstKey())
		w.erase() // A draft would make this the newest session.
		w.quit()

		w, took := s.timeToShow(seedEnd, "--continue")
		s.record(figure{growthTable, "`--continue` until the end shows", "ms", under(2)}, took)
		for _, line := range []string{"/sessions", "/sessions ledger", "/sessions 質問"} {
			s.settle()
			s.record(figure{featureTable, "`" + line + "` until its first rows show", "ms", below(50, "ms")}, w.enter(line, shows(title)))
			w.send(escape, lacks(title))
		}
		w.quit()
	})
}

func exportAndImport(b *bench) {
	interleave(b, b.sizes("%s MB", 1, 30), func(s sized) {
		run := func(name string, args ...string) {
			took, peak := execute(s.command(s.program, args...))
			s.record(figure{featureTable, name + ", for each MB", "ms", under(2)}, took/float64(s.size))
			s.record(figure{featureTable, name + ": peak memory", "MB", below(60, "MB")}, peak)
		}
		run("Import from Claude Code", "import", "claude", s.seedClaude(s.size))
		id := must(s.store().Latest(s.Dir))
		run("Export as Markdown", "export", id)
		check(os.RemoveAll(filepath.Join(s.Home, ".claude/projects")))
	})
}

func eightSessions(b *bench) {
	w, streaming := b.stage("").open(), 0
	for _, count := range []int{1, 8} {
		for ; streaming < count; streaming++ {
			if streaming > 0 {
				w.enter("/new", shows("One conversation"))
			}
			w.startStream(10 * time.Minute)
		}
		for range b.rounds {
			figure{featureTable, "Key echo while sessions stream", "ms", below(16, "ms")}.record(fmt.Sprint(count, " at once"), w.echoes()...)
		}
	}
}

// soak switches agent after every fifth turn. Threads stand in for goroutines, which do not show from outside.
func soak(b *bench) {
	flat := under(1.5)
	for range b.rounds {
		w := b.stage("").open()
		for turn := 1; turn <= 1000; turn++ {
			t := w.shortTask()
			w.enter(t.prompt, shows(t.end))
			check(w.WaitFor("\n Completed"))
			if turn == 25 || turn == 1000 { // Both are on the same agent.
				w.settle()
				w.column = thousands(turn) + " turns"
				w.record(figure{growthTable, "Memory, with a switch every 5 turns", "MB", flat}, w.sum(proportionalMB).own)
				w.record(figure{growthTable, "Threads", "", flat}, w.sum(threads).own)
				w.record(figure{growthTable, "Open files", "", flat}, w.sum(openFiles).own)
				w.record(figure{growthTable, "Processes", "", flat}, float64(len(w.Strays())))
			}
			if turn%5 == 0 {
				w.enter("/agent "+vendors[turn/5%len(vendors)].name, shows("\n Idle"))
			}
		}
		w.quit()
	}
}
