//go:build linux

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/e2e/screen"
)

// A window is tasuki in a terminal. Its methods are a user's steps.
type window struct {
	*screen.Screen
	s *scene
}

// open starts tasuki in a trusted folder, and waits for the composer.
func (s *scene) open(args ...string) *window {
	s.Helper()
	w := s.launch(100, 30, append([]string{"--trust"}, args...))
	w.ready()
	return w
}

func (s *scene) launch(cols, rows int, args []string, options ...screen.Option) *window {
	s.Helper()
	terminal, err := screen.Start(s.command(args...), cols, rows, options...)
	s.must(err)
	terminal.Timeout = 30 * time.Second
	s.Cleanup(terminal.Close)
	return &window{terminal, s}
}

// ready waits for the composer's caption, which shows once the session is known.
func (w *window) ready() {
	w.s.Helper()
	w.until(func(string) bool {
		rows := w.Rows()
		return strings.Contains(rows[len(rows)-2], " · ")
	})
}

func (w *window) until(holds func(text string) bool) {
	w.s.Helper()
	w.s.must(w.WaitUntil(holds))
}

// see waits until all the texts are on the screen together.
func (w *window) see(texts ...string) {
	w.s.Helper()
	err := w.WaitUntil(func(screen string) bool {
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
	if err != nil {
		w.s.Fatalf("waiting for %q: %v", texts, err)
	}
}

func (w *window) gone(text string) {
	w.s.Helper()
	w.s.must(w.WaitGone(text))
}

// status waits for the badge.
func (w *window) status(badge string) {
	w.s.Helper()
	err := w.WaitUntil(func(string) bool {
		rows := w.Rows()
		return strings.HasPrefix(rows[len(rows)-1], " "+badge)
	})
	if err != nil {
		w.s.Fatalf("waiting for the badge %q: %v", badge, err)
	}
}

// enter types a message or a command, and presses Enter. It waits for each to
// show, since lines that arrive in one burst are a paste.
func (w *window) enter(line string) {
	w.s.Helper()
	w.Type(line)
	typed := func(string) bool {
		_, y, _ := w.Cursor()
		row := w.Rows()[y]
		return strings.HasPrefix(row, "│") && strings.Contains(row, chat.Tail(line, 10))
	}
	w.until(typed)
	before := w.Text()
	w.Press("enter")
	w.until(func(screen string) bool { return screen != before })
}

// say sends a message that the scene has no script for, and waits for the whole answer.
func (w *window) say(message string) {
	w.s.Helper()
	w.enter(message)
	w.see(" heard " + message + ".")
	w.status("Completed")
}

// An item is the selected row of a dialog. Its place is how far down the dialog it is, and how far its list has scrolled.
type item struct{ text, place string }

func (w *window) selected() (found item) {
	rows := w.Rows()
	for y, row := range slices.Backward(rows) {
		text, isSelected := strings.CutPrefix(row, "│ ❯ ")
		if !isSelected {
			continue
		}
		top, bottom := y, y
		for top > 0 && strings.HasPrefix(rows[top], "│") {
			top--
		}
		for bottom < len(rows)-1 && strings.HasPrefix(rows[bottom], "│") {
			bottom++
		}
		return item{text, fmt.Sprint(y-top, rows[bottom])}
	}
	return found
}

// choose moves down a dialog's list to the item that starts with text, and presses Enter.
func (w *window) choose(text string) {
	w.s.Helper()
	w.until(func(screen string) bool { return strings.Contains(screen, text) && w.selected().text != "" })
	const longestList = 200
	for was, steps := w.selected(), 0; !strings.HasPrefix(was.text, text); was, steps = w.selected(), steps+1 {
		if steps == longestList {
			w.s.Fatalf("no item starts with %q:\n%s", text, w.Text())
		}
		w.Press("down")
		w.until(func(string) bool { // A row's text may change by itself, as an agent's does.
			now := w.selected()
			return now.text != "" && now.place != was.place
		})
	}
	before := w.Text()
	w.Press("enter")
	w.until(func(screen string) bool { return screen != before })
}

// escape presses Esc and waits for its effect, since a key straight after it would read as Alt.
func (w *window) escape(untilGone string) {
	w.s.Helper()
	w.see(untilGone)
	w.Press("esc")
	w.gone(untilGone)
}

// exit leaves by /exit, and checks that the terminal is as it was.
func (w *window) exit() {
	w.s.Helper()
	w.enter("/exit")
	w.ended(0)
}

func (w *window) ended(code int) {
	w.s.Helper()
	got, err := w.Wait()
	w.s.must(err)
	w.s.equal("the exit code", got, code)
	w.s.must(w.Restored())
}

// once checks that each text is on the screen exactly once.
func (w *window) once(texts ...string) {
	w.s.Helper()
	w.see(texts...)
	screen := w.Text()
	for _, text := range texts {
		if n := strings.Count(screen, text); n != 1 {
			w.s.Fatalf("%q is on the screen %d times:\n%s", text, n, screen)
		}
	}
}
