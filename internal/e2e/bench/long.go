//go:build linux

package main

import (
	"slices"
	"time"

	"tasuki/internal/e2e/standin"
)

// A history is a kind of stored session, in a small size and a large one.
type history struct {
	name, label  string
	small, large int
	seed         func(s *stage, size int) (id string)
}

var (
	manyTurns   = history{"many turns", "%s MB", 1, 110, (*stage).seedMegabytes}
	oneExchange = history{"one exchange", "%s calls", 500, 10_000, (*stage).seedCalls}
)

// longSession takes a stored session through what a user does with one. Each
// round has a fresh copy, since only a first handoff covers all of a session.
func longSession(h history) func(*bench) {
	return func(b *bench) {
		stages, originals := b.sizes(h.label, h.small, h.large), map[int]string{}
		for _, s := range stages {
			s.repository(20, source(b.rounds))
			originals[s.size] = h.seed(s.stage, s.size)
		}
		edits := map[int]int{}
		interleave(b, stages, func(s sized) {
			id := s.copySession(originals[s.size])
			h.reopen(s.stage, "Reopen", id, seedEnd)
			w := s.open("--resume", id, "--mode", "edits")
			h.jump(w)
			t := s.task(standin.Reply{}, s.edit(0, edits[s.size]))
			edits[s.size]++
			h.switchAgent(w, t)
			h.review(w)
			w.quit()
			h.reopen(s.stage, "Reopen after a further turn", id, t.end)
			check(s.store().Session(id).Delete(nil))
		})
	}
}

func (h history) figure(name, unit string, required goal) figure {
	return figure{growthTable, name + ", " + h.name, unit, required}
}

func (h history) reopen(s *stage, name, id, end string) {
	for range 3 {
		w, took := s.timeToShow(end, "--resume", id)
		s.record(h.figure(name, "ms", under(2)), took)
		s.settle()
		s.record(h.figure("Peak memory of reopening", "MB", below(60, "MB")), s.sum(peakMB).own)
		w.quit()
	}
}

func (h history) jump(w *window) {
	for range 3 {
		pause()
		w.record(h.figure("Home", "ms", under(2)), w.timed(func() { w.Press("home") }, shows(seedStart)))
		pause()
		w.record(h.figure("End", "ms", under(2)), w.timed(func() { w.Press("end") }, shows(seedEnd)))
	}
}

func (h history) switchAgent(w *window, t *task) {
	for range 3 {
		w.record(h.figure("`/agent` until it has sized the handoff", "ms", under(2)), w.enter("/agent", shows(" KB")))
		w.send(escape, lacks("Switch agent"))
		w.settle()
	}
	w.enter("/agent codex", shows("Codex from here"))
	w.draft(t.prompt)
	began := time.Now()
	w.send("\r", shows(t.end))
	w.record(h.figure("Enter until the model has the handoff", "ms", under(2)), ms(w.await(t.asked).Sub(began)))
	w.settleWithin(patience) // The record is written meanwhile.
	w.record(h.figure("Peak memory of Home and a switch", "MB", below(80, "MB")), w.sum(peakMB).own)
}

func (h history) review(w *window) {
	for _, command := range slices.Repeat([][2]string{{"/diff", diffTitle}, {"/diff session", diffTitle}, {"/undo", undoChoice}}, 2) {
		w.record(h.figure("`"+command[0]+"`", "ms", under(2)), w.enter(command[0], shows(command[1])))
		w.send(escape, lacks(command[1]))
	}
}
