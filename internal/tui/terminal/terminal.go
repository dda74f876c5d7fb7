// Package terminal puts frames on the screen. It stands in for Bubble Tea's
// renderer, which takes every frame apart into cells on a fixed tick. Our frames
// are rows already, so this writes the ones that changed, the moment they do.
package terminal

import (
	"cmp"
	"errors"
	"image/color"
	"io"
	"os"
	"strings"
	"sync"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/crash"
	"tasuki/internal/tui/theme"
)

// The terminal's own title is kept on its stack while ours shows.
const (
	pushTitle = "\x1b[22;2t"
	popTitle  = "\x1b[23;2t"
)

// A Terminal is the full screen. Its methods are safe from any goroutine.
type Terminal struct {
	console uv.Console
	colors  colorprofile.Profile
	modes   []ansi.Mode

	mu         sync.Mutex // guards what waits to be written, and the answers
	next       Frame
	signals    string
	queries    string // They follow the next frame.
	stale      bool
	palette    *theme.Palette // Only the writer uses it.
	background color.Color
	measuring  bool // The width rule has been queried, and has not come yet.
	wake       chan struct{}

	writing sync.Mutex // guards the rest, and the console
	entered bool
	shown   Frame
}

// Open takes the terminal on stdin and stdout over. It sends no query, so no frame waits for an answer.
func Open(mouse bool) (*Terminal, error) {
	t := &Terminal{console: uv.DefaultConsole(), colors: colorsOf(lipgloss.Writer.Profile, os.Getenv), wake: make(chan struct{}, 1)}
	t.palette = t.newPalette()
	t.modes = []ansi.Mode{ansi.ModeAltScreenSaveCursor, ansi.ModeBracketedPaste, ansi.ModeFocusEvent}
	if mouse {
		t.modes = append(t.modes, ansi.ModeMouseButtonEvent, ansi.ModeMouseExtSgr)
	}
	if err := t.enter(); err != nil {
		return nil, err
	}
	crash.Go(func() {
		for range t.wake {
			t.write()
		}
	})
	return t, nil
}

// colorsOf corrects the colours that Lip Gloss has found.
func colorsOf(found colorprofile.Profile, getenv func(string) string) colorprofile.Profile {
	switch {
	case getenv("NO_COLOR") != "": // It heeds only a value such as 1 or true.
		return min(found, colorprofile.ASCII)
	case getenv("STY") != "" && !strings.Contains(getenv("TERM"), "256color"): // GNU screen would reduce them, past reading.
		return min(found, colorprofile.ANSI)
	default:
		return found
	}
}

func (t *Terminal) newPalette() *theme.Palette {
	palette := theme.NewPalette(t.colors, t.background)
	palette.NoItalics = strings.HasPrefix(os.Getenv("TERM"), "screen")
	return palette
}

// Colors is for tea.WithColorProfile. Without it Bubble Tea finds them out again, which inside tmux takes a process.
func (t *Terminal) Colors() colorprofile.Profile { return t.colors }

func (t *Terminal) enter() error {
	t.writing.Lock()
	defer t.writing.Unlock()
	if _, err := t.console.MakeRaw(); err != nil {
		return err
	}
	t.entered, t.shown = true, Frame{}
	// Without wrapping, a row that the terminal measures differently harms no other.
	_, err := io.WriteString(t.console, ansi.SetMode(t.modes...)+ansi.ResetModeAutoWrap+pushTitle+
		ansi.SetModifyOtherKeys2+ansi.PushKittyKeyboard(ansi.KittyDisambiguateEscapeCodes|ansi.KittyReportAlternateKeys))
	return err
}

// Leave puts the terminal back as it was. It may be called again.
func (t *Terminal) Leave() error {
	t.writing.Lock()
	defer t.writing.Unlock()
	if !t.entered {
		return nil
	}
	t.entered = false
	// GNU screen has no alternate screen unless it is told to, and would keep the last frame.
	_, err := io.WriteString(t.console, ansi.CursorHomePosition+ansi.EraseScreenBelow+ansi.PopKittyKeyboard(1)+ansi.ResetModifyOtherKeys+popTitle+
		ansi.SetModeAutoWrap+ansi.ResetMode(t.modes...)+ansi.ShowCursor)
	return errors.Join(err, t.console.Restore())
}

// Size returns the columns and rows, or 80×24 for a terminal that does not know.
func (t *Terminal) Size() (width, height int) {
	width, height, _ = t.console.GetSize()
	return cmp.Or(width, 80), cmp.Or(height, 24)
}

// Show has a frame drawn, and returns at once. A slow terminal skips to the newest frame.
func (t *Terminal) Show(frame Frame) { t.change(func() { t.next = frame }) }

// Signal sends a sequence that draws nothing, such as a bell or a copy.
func (t *Terminal) Signal(sequence string) { t.change(func() { t.signals += sequence }) }

// Forget has the next frame drawn whole, as after a resize.
func (t *Terminal) Forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stale, t.next = true, Frame{}
}

func (t *Terminal) change(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

func (t *Terminal) write() {
	t.writing.Lock()
	defer t.writing.Unlock()
	t.mu.Lock()
	next, signals, stale, palette := t.next, t.signals, t.stale, t.palette
	t.signals, t.stale = "", false
	queries := ""
	if len(next.Rows) > probeRow && t.entered {
		queries, t.queries = t.queries, ""
	}
	t.mu.Unlock()
	if stale {
		t.shown = Frame{}
	}
	out := signals + next.diff(t.shown, palette)
	if queries != "" {
		out += next.withQueries(queries, palette)
	}
	if t.entered && out != "" {
		t.shown = next
		_, _ = io.WriteString(t.console, out) // A terminal that has gone ends the program through its input.
	}
}

// Plain is the terminal for ordinary output, in the theme's colours. Each write has to hold whole sequences.
func (t *Terminal) Plain() io.Writer {
	t.mu.Lock()
	defer t.mu.Unlock()
	return plainWriter{t.console, t.newPalette()}
}

type plainWriter struct {
	console io.Writer
	palette *theme.Palette
}

func (w plainWriter) Write(styled []byte) (int, error) {
	var out strings.Builder
	w.palette.Write(&out, string(styled))
	if _, err := io.WriteString(w.console, out.String()); err != nil {
		return 0, err
	}
	return len(styled), nil
}
