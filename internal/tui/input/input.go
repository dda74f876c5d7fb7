// Package input stands between the terminal and Bubble Tea and takes the pastes
// out of the stream. Bubble Tea would decode a paste as keys, which is slow,
// drops colour codes and can swallow what is typed next. Here a paste is kept
// byte for byte, an empty one goes on in its place, and Filter swaps them back.
package input

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/chat"
)

// maxReads is how many reads one Read makes before Bubble Tea gets a chance to cancel.
const maxReads = 64

// A PasteMsg is one paste, in its place among the keys.
type PasteMsg struct {
	Text     string // It has been through chat.Normalize.
	TooLarge bool   // The paste was over chat.MaxPaste, and Text is empty.
}

func pasteOf(raw string) PasteMsg {
	text := chat.Normalize(decodeKeys(raw))
	if len(text) > chat.MaxPaste {
		return PasteMsg{TooLarge: true}
	}
	return PasteMsg{Text: text}
}

// A Reader is the terminal, for tea.WithInput. It embeds the file, by whose
// descriptor Bubble Tea sets raw mode and waits for input.
type Reader struct {
	*os.File
	OnGone func() // It is called when the terminal has closed, unless it is nil.

	reading sync.Mutex // A cancelled Read may still be running when the next begins.
	scanner scanner

	mu     sync.Mutex
	pastes []PasteMsg // Each waits here until its placeholder reaches Filter.
}

// New returns the reader of a terminal.
func New(terminal *os.File) *Reader { return &Reader{File: terminal} }

// Read gives the keys. Bubble Tea calls it only when the terminal has input, so
// it keeps back nothing that is due unless more input is already there. In the
// middle of a paste it returns no bytes and no error.
func (r *Reader) Read(p []byte) (int, error) {
	r.reading.Lock()
	defer r.reading.Unlock()
	s := &r.scanner
	for range maxReads {
		// Among keys, leave room for placeholders and for what the last read held back.
		room := (len(p) + 1) / 2
		if s.state == bracketed {
			room = max(room, len(p)-len(placeholder))
		}
		n, err := r.File.Read(p[:room])
		if r.OnGone != nil && (errors.Is(err, io.EOF) || errors.Is(err, syscall.EIO)) {
			r.OnGone()
		}
		if err != nil {
			return 0, err
		}
		s.feed(p[:n], time.Now())
		if !readable(r.File, s.timeout()) {
			s.timedOut()
			break
		}
		if s.keys.Len() > 0 {
			break
		}
	}
	r.mu.Lock()
	r.pastes, s.pastes = append(r.pastes, s.pastes...), nil
	r.mu.Unlock()
	return copy(p, s.keys.Next(len(p))), nil
}

// Filter is for tea.WithFilter, and gives the model a PasteMsg for each paste.
// It also names each key as the bindings do, whatever the keyboard's layout.
func (r *Reader) Filter(_ tea.Model, msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case tea.PasteStartMsg, tea.PasteEndMsg:
		return nil
	case tea.KeyPressMsg:
		return forBindings(msg)
	case tea.PasteMsg:
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.pastes) == 0 {
			return pasteOf(msg.Content) // Bubble Tea reads a Windows console itself.
		}
		paste := r.pastes[0]
		r.pastes[0] = PasteMsg{} // Otherwise the slice's array would keep a large text alive.
		r.pastes = r.pastes[1:]
		return paste
	default:
		return msg
	}
}
