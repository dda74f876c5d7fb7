//go:build unix

package screen

import (
	"bytes"
	"fmt"
	"image/color"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// frameTimeout is how long a synchronized update may stay open before it shows anyway.
const frameTimeout = time.Second

// A Cell is one character on the screen. X and Y count from zero.
type Cell struct {
	X, Y  int
	Text  string
	Width int
	// Each is an ansi.BasicColor, an ansi.IndexedColor or an RGB colour; nil is the terminal's own.
	Fg, Bg                                        color.Color
	Bold, Dim, Italic, Underline, Strike, Reverse bool
	Link                                          string
}

// betweenFrames reads the terminal between frames, so that it never sees half of one.
func betweenFrames[T any](s *Screen, read func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	for deadline := time.Now().Add(frameTimeout); s.modes[ansi.ModeSynchronizedOutput] && time.Now().Before(deadline); {
		changed := s.changed
		s.mu.Unlock()
		select {
		case <-changed:
		case <-time.After(time.Until(deadline)):
		}
		s.mu.Lock()
	}
	return read()
}

// cells returns the characters of a row. A wide one is there once.
func (t *terminal) cells(y int) []Cell {
	row := make([]Cell, 0, t.emulator.Width())
	for x := 0; x < t.emulator.Width(); {
		c := t.cellAt(x, y)
		has := func(attribute uint8) bool { return c.Style.Attrs&attribute != 0 }
		row = append(row, Cell{
			X: x, Y: y, Text: c.Content, Width: c.Width, Fg: c.Style.Fg, Bg: c.Style.Bg, Link: restoreTerminators(c.Link.URL),
			Bold: has(uv.AttrBold), Dim: has(uv.AttrFaint), Italic: has(uv.AttrItalic), Reverse: has(uv.AttrReverse),
			Strike: has(uv.AttrStrikethrough), Underline: c.Style.Underline != uv.UnderlineNone,
		})
		x += c.Width
	}
	return row
}

func (t *terminal) cellAt(x, y int) *uv.Cell {
	if c := t.emulator.CellAt(x, y); c != nil && c.Width > 0 {
		return c
	}
	return &uv.EmptyCell
}

func (t *terminal) rows() []string {
	rows := make([]string, t.emulator.Height())
	var row []byte
	for y := range rows {
		row = row[:0]
		for x := 0; x < t.emulator.Width(); {
			c := t.cellAt(x, y)
			row, x = append(row, c.Content...), x+c.Width
		}
		rows[y] = string(bytes.TrimRight(row, " "))
	}
	return rows
}

// Rows returns every row of the screen, without the spaces at its end.
func (s *Screen) Rows() []string { return betweenFrames(s, s.rows) }

// Text returns the rows as lines.
func (s *Screen) Text() string { return strings.Join(s.Rows(), "\n") }

// Find returns the first cell of the first place where text stands within a row.
func (s *Screen) Find(text string) (Cell, bool) {
	found := betweenFrames(s, func() Cell {
		for y, row := range s.rows() {
			at := strings.Index(row, text)
			if at < 0 {
				continue
			}
			for _, c := range s.cells(y) {
				at -= len(c.Text)
				if at < 0 {
					return c
				}
			}
		}
		return Cell{}
	})
	return found, found.Width > 0
}

// Cursor returns the cell of the terminal's own cursor.
func (s *Screen) Cursor() (x, y int, visible bool) {
	visible = betweenFrames(s, func() bool {
		at := s.emulator.CursorPosition()
		x, y = at.X, at.Y
		return !s.emulator.CursorHidden()
	})
	return x, y, visible
}

// Raw returns all that the program has written.
func (s *Screen) Raw() string { return betweenFrames(s, func() string { return string(s.output) }) }

// Title returns the window's title.
func (s *Screen) Title() string { return betweenFrames(s, func() string { return s.title }) }

// Clipboard returns the text that the program last copied with OSC 52.
func (s *Screen) Clipboard() string { return betweenFrames(s, func() string { return s.clipboard }) }

// Bells returns how often the bell has rung.
func (s *Screen) Bells() int { return betweenFrames(s, func() int { return s.bells }) }

// Mode reports whether the program has turned a mode on, such as ansi.ModeBracketedPaste.
func (s *Screen) Mode(mode ansi.Mode) bool {
	return betweenFrames(s, func() bool { return s.modes[mode] })
}

// WaitFor waits until text is on the screen.
func (s *Screen) WaitFor(text string) error {
	return s.wait(fmt.Sprintf("%q", text), func(screen string) bool { return strings.Contains(screen, text) })
}

// WaitGone waits until text is not on the screen.
func (s *Screen) WaitGone(text string) error {
	return s.wait(fmt.Sprintf("%q to go", text), func(screen string) bool { return !strings.Contains(screen, text) })
}

// WaitUntil waits until a condition holds. It is checked now and after each output, and may call the Screen's methods.
func (s *Screen) WaitUntil(holds func(screenText string) bool) error {
	return s.wait("a condition", holds)
}

func (s *Screen) wait(what string, holds func(string) bool) error {
	timeout := time.After(s.Timeout)
	for ended := false; ; {
		changed := betweenFrames(s, func() chan struct{} { return s.changed })
		if holds(s.Text()) {
			return nil
		}
		if ended {
			return s.failure(fmt.Sprintf("the program ended (%v) during the wait for %s", s.cmd.ProcessState, what))
		}
		select {
		case <-changed:
		case <-s.done:
			ended = true
		case <-timeout:
			return s.failure(fmt.Sprintf("waited %v for %s", s.Timeout, what))
		}
	}
}

// Watch gives the time at which the output arrived that makes a condition hold.
// The condition may not call the Screen's methods. It replaces an earlier Watch.
func (s *Screen) Watch(holds func(screenText string) bool) <-chan time.Time {
	shown := make(chan time.Time, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watch = func() {
		if holds(strings.Join(s.rows(), "\n")) {
			shown <- s.arrived
			s.watch = nil
		}
	}
	s.checkWatch()
	return shown
}

func (s *Screen) checkWatch() {
	if s.watch != nil && !s.modes[ansi.ModeSynchronizedOutput] {
		s.watch()
	}
}

func (s *Screen) failure(what string) error {
	if err := betweenFrames(s, func() error { return s.writeErr }); err != nil {
		what += fmt.Sprintf(" (earlier: %v)", err)
	}
	return fmt.Errorf("%s; the screen:\n│%s", what, strings.Join(s.Rows(), "\n│"))
}
