//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"tasuki/internal/e2e/screen"
	"tasuki/internal/e2e/standin"
)

const (
	columns, rows = 120, 40
	patience      = 2 * time.Minute

	// key is what gets typed. No program and no text here shows it otherwise.
	key = "Z"
	// enterPause keeps Enter from being taken for part of a paste.
	enterPause = 150 * time.Millisecond
)

// What /diff and /undo show once they are ready.
const diffTitle, undoChoice = "Changes in", "Undo files and conversation"

const ctrlO, ctrlU, escape, backspace = "\x0f", "\x15", "\x1b", "\x7f"

// A window is a stage's program in a terminal. Its times are in milliseconds.
type window struct {
	*screen.Screen
	*stage
}

type condition = func(screen string) bool

func shows(text string) condition {
	return func(screen string) bool { return strings.Contains(screen, text) }
}

func lacks(text string) condition {
	return func(screen string) bool { return !strings.Contains(screen, text) }
}

func (s *stage) start(args ...string) *window {
	terminal := must(screen.Start(s.command(s.program, slices.Concat(s.flags, args)...), columns, rows, screen.NoEcho))
	terminal.Timeout = patience
	s.b.later(terminal.Close)
	return &window{terminal, s}
}

// open starts the program, and leaves it at rest with an empty draft.
func (s *stage) open(args ...string) *window {
	w := s.start(args...)
	w.firstKey()
	w.settle()
	w.erase()
	return w
}

// quit closes the terminal, and waits until what the program leaves behind is quiet.
func (w *window) quit() {
	w.Close()
	w.settle()
}

// timeToShow times a launch until the text shows.
func (s *stage) timeToShow(text string, args ...string) (*window, float64) {
	w := s.start(args...)
	return w, ms(w.await(w.Watch(shows(text))).Sub(w.Started))
}

// firstKey types a key straight after the launch, and times it from the launch.
// It waits in the pty until the program reads, and none of these programs drops it.
func (w *window) firstKey() float64 {
	shown := w.Watch(shows(key))
	w.Write(key)
	return ms(w.await(shown).Sub(w.Started))
}

func (w *window) await(event <-chan time.Time) time.Time {
	select {
	case at := <-event:
		return at
	case <-time.After(patience):
		panic(fmt.Sprintf("%s: waited %v in vain; the screen:\n%s", w.column, patience, w.Text()))
	}
}

// timed returns how long an act takes to make a condition hold.
func (w *window) timed(act func(), holds condition) float64 {
	shown := w.Watch(holds)
	if len(shown) > 0 {
		panic("what was to be timed is already on the screen:\n" + w.Text())
	}
	began := time.Now()
	act()
	return ms(w.await(shown).Sub(began))
}

func (w *window) send(input string, holds condition) float64 {
	return w.timed(func() { w.Write(input) }, holds)
}

// pause is a typist's, and uneven so that it keeps step with nobody's frames.
func pause() { time.Sleep(40*time.Millisecond + rand.N(40*time.Millisecond)) }

// echo times one key.
func (w *window) echo() float64 {
	pause()
	before := strings.Count(w.Text(), key)
	return w.send(key, func(screen string) bool { return strings.Count(screen, key) > before })
}

// echoes times a dozen keys, and takes them out again.
func (w *window) echoes() (times []float64) {
	for range 12 {
		times = append(times, w.echo())
	}
	w.erase()
	return times
}

func (w *window) erase() { w.send(ctrlU, lacks(key)) }

// draft types a line, up to the moment for Enter.
func (w *window) draft(line string) {
	typed := line
	if w.isOurs() {
		typed = "│ " + line // The hints name commands too.
	}
	w.send(line, shows(typed))
	time.Sleep(enterPause)
}

// enter types a line, and times it from Enter on.
func (w *window) enter(line string, holds condition) float64 {
	w.draft(line)
	return w.send("\r", holds)
}

// turn sends a task, and waits until all is at rest after its answer.
func (w *window) turn(t *task) {
	w.enter(t.prompt, shows(t.end))
	w.settle()
}

// startTask sends a task. What it returns waits for the end to show, and gives the CPU time from Enter until all is at rest.
func (w *window) startTask(t *task) (finish func() use) {
	w.draft(t.prompt)
	used, shown := w.meter(cpuMS), w.Watch(shows(t.end))
	w.Write("\r")
	return func() use {
		w.await(shown)
		w.settle()
		return used()
	}
}

// startStream sends a task whose answer takes a while, and returns once it is showing.
func (w *window) startStream(duration time.Duration) *task {
	reply := streamed(duration, 70)
	opening := fmt.Sprint("opening", rand.Uint32())
	reply.Text = opening + "\n\n" + reply.Text
	t := w.task(reply)
	w.enter(t.prompt, shows(opening))
	return t
}

// streamed is Markdown at 3.5 KB a second, in pieces of so many characters.
func streamed(duration time.Duration, piece int) standin.Reply {
	const perSecond = 3500
	return standin.Reply{Text: markdown(int(duration.Seconds() * perSecond)), Chunk: piece, Pace: time.Duration(piece) * time.Second / perSecond}
}
