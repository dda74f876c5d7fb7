//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"tasuki/internal/e2e/standin"
)

func completeFile(b *bench) {
	stages := b.sizes("%d files", 1000, 10_000, 100_000)
	for _, s := range stages {
		s.repository(s.size)
	}
	interleave(b, stages, func(s sized) {
		w := s.open()
		s.record(figure{"`@` until files show", "ms", ""}, w.send("@", shows(sourceFile(0))))
		s.settle()
		s.record(figure{"A query until its file shows", "ms", ""}, w.send(fmt.Sprint("handler_", s.size-1), shows(sourceFile(s.size-1))))
		w.send(ctrlU, lacks("handler_"))
		w.quit()
	})
}

func diffAndUndo(b *bench) {
	stages := b.sizes("%d lines", 100, 1000, 10_000)
	for _, s := range stages {
		s.repository(1000)
	}
	interleave(b, stages, func(s sized) {
		path := filepath.Join(s.Dir, sourceFile(0))
		w := s.open("--mode", "full")
		w.turn(s.task(standin.Reply{}, standin.Run{Command: fmt.Sprintf("seq -f 'const total%%g = price * count' %d > %s", s.size, path)}))
		s.record(figure{"`/diff` until it shows", "ms", ""}, w.enter("/diff", shows("const total1 ")))
		pause()
		s.record(figure{"Scroll it a page", "ms", ""}, w.timed(func() { w.Press("pgdown") }, lacks("const total1 ")))
		w.send(escape, lacks("Changes in"))
		s.record(figure{"`/undo` until its plan shows", "ms", ""}, w.enter("/undo", shows("Undo files and conversation")))
		time.Sleep(enterPause)
		s.record(figure{"Accept it, until the conversation is undone", "ms", ""}, w.send("\r", shows("\n Idle")))
		if w.settle(); must(os.Stat(path)).Size() > 0 {
			panic("the file was not put back:\n" + w.Text())
		}
		w.quit()
	})
}

func editChip(b *bench) {
	interleave(b, b.sizes("%d KB", 10, 100, 1000), func(s sized) {
		w := s.open()
		w.send(pasted(s.size*kilobyte), shows("[Clipboard"))
		s.settle()
		s.record(figure{"Open a chip", "ms", ""}, w.send(ctrlO, shows("as plain text")))
		s.record(figure{"Key echo in it", "ms", ""}, w.echoes()...)
		time.Sleep(enterPause)
		s.record(figure{"Save it", "ms", ""}, w.send("\r", lacks("as plain text")))
		w.quit()
	})
}
