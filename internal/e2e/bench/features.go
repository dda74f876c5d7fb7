//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tasuki/internal/e2e/standin"
)

func manyFiles(b *bench) {
	windows := each(b.sizes("%s files", 1000, 100_000), func(s sized) *window {
		s.repository(s.size, source(b.rounds+1))
		w := s.open("--mode", "edits")
		w.turn(s.task(standin.Reply{}, s.edit(0, b.rounds))) // This turn takes the first checkpoint.
		w.settleWithin(patience)
		return w
	})
	edits := map[*window]int{}
	interleave(b, windows, func(w *window) {
		w.record(figure{growthTable, "`@` until files show", "ms", below(100, "ms")}, w.send("@", shows(sourceFile(1))))
		w.settle()
		w.record(figure{featureTable, "A query after `@` until its file shows", "ms", goal{}}, w.send("handler_999.go", shows(sourceFile(999))))
		w.send(ctrlU, lacks("handler_999"))
		w.settle()

		edit := w.edit(0, edits[w])
		edits[w]++
		t := w.task(standin.Reply{}, edit)
		finish := w.startTask(t)
		began := time.Now()
		w.record(figure{growthTable, "Enter to the model's request", "ms", adds(100)}, ms(w.await(t.asked).Sub(began)))
		w.record(figure{featureTable, "CPU for a turn of one edit, with its checkpoints", "ms", goal{}}, finish().own)
		wantMade(edit)
	})
}

func diffAndUndo(b *bench) {
	stages := b.sizes("%s lines", 100, 10_000)
	for _, s := range stages {
		s.repository(1000, "")
	}
	interleave(b, stages, func(s sized) {
		path := filepath.Join(s.Dir, sourceFile(0))
		w := s.open("--mode", "full")
		w.turn(s.task(standin.Reply{}, standin.Run{Command: fmt.Sprintf("seq -f 'const total%%g = price * count' %d > %s", s.size, path)}))
		s.record(figure{featureTable, "`/diff` until it shows", "ms", goal{}}, w.enter("/diff", shows("const total1 ")))
		pause()
		s.record(figure{featureTable, "Scroll it a page", "ms", goal{}}, w.timed(func() { w.Press("pgdown") }, lacks("const total1 ")))
		w.send(escape, lacks(diffTitle))
		s.record(figure{featureTable, "`/undo` until its plan shows", "ms", goal{}}, w.enter("/undo", shows(undoChoice)))
		time.Sleep(enterPause)
		s.record(figure{featureTable, "Accept it, until the conversation is undone", "ms", goal{}}, w.send("\r", shows("\n Idle")))
		w.settle()
		if must(os.Stat(path)).Size() > 0 {
			panic("the file was not put back:\n" + w.Text())
		}
		w.quit()
	})
}

// wideDiff reviews 100,000 uncommitted lines, in a few files and spread over many.
func wideDiff(b *bench) {
	const lines = 100_000
	stages := b.sizes("%s files", 10, 20_000)
	for _, s := range stages {
		s.repository(s.size, "")
		for i := range s.size {
			text := strings.Repeat("const total = price * count\n", lines/s.size)
			check(os.WriteFile(filepath.Join(s.Dir, sourceFile(i)), []byte(text), 0o600))
		}
	}
	interleave(b, stages, func(s sized) {
		w := s.open()
		s.record(figure{featureTable, "`/diff uncommitted` of 100,000 lines until it shows", "ms", goal{}}, w.enter("/diff uncommitted", shows("const total")))
		s.settleWithin(patience)
		w.send(escape, lacks("const total"))
		s.record(figure{featureTable, "`/commit` of them until its dialog shows", "ms", goal{}}, w.enter("/commit", shows("enter commit")))
		s.record(figure{featureTable, "Peak memory of both", "MB", goal{}}, s.sum(peakMB).own)
		w.quit()
	})
}

func editChip(b *bench) {
	interleave(b, b.sizes("%s KB", 10, 1000), func(s sized) {
		w := s.open()
		w.send(pasted(s.size*kilobyte), shows("[Clipboard"))
		s.settle()
		s.record(figure{featureTable, "Open a chip", "ms", goal{}}, w.send(ctrlO, shows("as plain text")))
		s.record(figure{featureTable, "Key echo in it", "ms", goal{}}, w.echoes()...)
		time.Sleep(enterPause)
		s.record(figure{featureTable, "Save it", "ms", goal{}}, w.send("\r", lacks("as plain text")))
		w.quit()
	})
}
