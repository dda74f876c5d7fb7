package input

import (
	"bytes"
	"slices"
	"time"

	"tasuki/internal/chat"
)

const (
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
	standIn    = pasteStart + pasteEnd
	// escapeKey is Esc in a form that Bubble Tea need not wait on a second time.
	escapeKey = "\x1b[27u"
)

const (
	// escapeGap is the silence after which ESC is a key and not the start of a marker.
	escapeGap = 50 * time.Millisecond
	// enterGap is the silence after which text that ends in Enter was typed.
	enterGap = 10 * time.Millisecond
	// burstGap is the silence that ends a paste with no markers.
	burstGap = 75 * time.Millisecond
	// A paste whose end marker is lost is ended by typing after stallGap, or by Ctrl+C after interruptGap.
	stallGap     = 2 * time.Second
	interruptGap = 250 * time.Millisecond
)

type state int

const (
	typing    state = iota
	bursting        // in text that came too fast to be typed, and may be a paste
	bracketed       // after a start marker
)

// A scanner sorts what the terminal sends into keys and pastes. It does no I/O.
type scanner struct {
	keys   bytes.Buffer // for Bubble Tea, with a stand-in for each paste
	pastes []PasteMsg

	state    state
	body     bytes.Buffer // of the paste or burst so far
	refused  bool         // it is too large, and the rest is discarded
	held     []byte       // the end of the last read, which may begin a marker
	lapsed   []byte       // the same, but already sent on as a key
	lastRead time.Time
}

// feed takes one read.
func (s *scanner) feed(read []byte, now time.Time) {
	silence := now.Sub(s.lastRead)
	s.lastRead = now
	data := read
	if len(s.held) > 0 {
		data, s.held = slices.Concat(s.held, read), nil
	}
	if n := len(s.lapsed); n > 0 && bytes.HasPrefix(read, []byte(pasteStart[n:])) {
		data = slices.Concat(s.lapsed, read)
	}
	s.lapsed = nil

	abandoned := silence >= stallGap && looksTyped(read) || silence >= interruptGap && isInterrupt(read)
	if s.state == bracketed && abandoned && !bytes.Contains(data, []byte(pasteEnd)) {
		s.gather(data[:len(data)-len(read)])
		s.finish()
		data = read
	}
	for len(data) > 0 {
		data = s.scan(data)
	}
}

// scan takes data up to and including the next marker, and returns the rest.
func (s *scanner) scan(data []byte) []byte {
	marker := pasteStart
	if s.state == bracketed {
		marker = pasteEnd
	}
	before, rest, found := bytes.Cut(data, []byte(marker))
	if !found {
		cut := len(before) - partialMarker(before)
		before, s.held = before[:cut], bytes.Clone(before[cut:])
	}
	if s.state == bracketed {
		s.gather(before)
		if found {
			s.finish()
		}
		return rest
	}
	// An end marker here is that of a paste given up on.
	s.unmarked(bytes.ReplaceAll(before, []byte(pasteEnd), nil))
	if found {
		s.endBurst()
		s.state = bracketed
	}
	return rest
}

// partialMarker returns the length of the unfinished marker that data ends in.
func partialMarker(data []byte) int {
	for n := min(len(data), len(pasteEnd)-1); n > 0; n-- {
		if tail := string(data[len(data)-n:]); tail == pasteStart[:n] || tail == pasteEnd[:n] {
			return n
		}
	}
	return 0
}

// unmarked takes input from outside the markers.
func (s *scanner) unmarked(data []byte) {
	if len(data) == 0 {
		return
	}
	if looksTyped(data) && !isText(data) {
		s.endBurst()
	}
	if s.state == typing && !startsBurst(data) {
		s.keys.Write(data)
		return
	}
	s.state = bursting
	s.gather(data)
}

func (s *scanner) gather(data []byte) {
	switch {
	case s.refused:
	case s.body.Len()+len(data) > chat.MaxPaste:
		s.refused, s.body = true, bytes.Buffer{}
		s.deliver(PasteMsg{TooLarge: true})
	default:
		s.body.Write(data)
	}
}

// finish ends a paste.
func (s *scanner) finish() {
	if !s.refused {
		s.deliver(pasteOf(s.body.String()))
	}
	s.state, s.body, s.refused = typing, bytes.Buffer{}, false
}

func (s *scanner) deliver(paste PasteMsg) {
	s.pastes = append(s.pastes, paste)
	s.keys.WriteString(standIn)
}

func (s *scanner) endBurst() {
	switch {
	case s.state != bursting:
	case s.burstIsPaste():
		s.finish()
	default:
		s.keys.Write(s.body.Bytes())
		s.state, s.body = typing, bytes.Buffer{}
	}
}

func (s *scanner) burstIsPaste() bool {
	return s.refused || s.body.Len() >= longBurst || hasLines(s.body.Bytes())
}

// patience is how long to wait for more input before calling settle.
func (s *scanner) patience() time.Duration {
	switch {
	case s.state == bursting && s.burstIsPaste():
		return burstGap
	case s.state != bracketed && len(s.held) > 0:
		return escapeGap
	case s.state == bursting:
		return enterGap
	default:
		return 0
	}
}

// settle decides what was waiting on silence.
func (s *scanner) settle() {
	if s.state == bracketed {
		return
	}
	s.endBurst()
	switch string(s.held) { // anything longer is no key, so it waits for its end
	case "\x1b":
		s.keys.WriteString(escapeKey)
	case "\x1b[":
		s.keys.Write(s.held)
	default:
		return
	}
	s.lapsed, s.held = s.held, nil
}
