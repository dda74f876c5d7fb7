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
	// placeholder is the empty paste that Bubble Tea gets in place of a real one.
	placeholder = pasteStart + pasteEnd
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
	bursting        // Text has come too fast to be typed, and may be a paste.
	bracketed       // A start marker has come, and its end marker has not.
)

// A scanner sorts what the terminal sends into keys and pastes. It does no I/O.
type scanner struct {
	keys   bytes.Buffer // This goes to Bubble Tea, and has a placeholder for each paste.
	pastes []PasteMsg

	state    state
	body     bytes.Buffer // The paste or burst so far.
	tooLarge bool         // The body went over the limit, so the rest of it is discarded.
	held     []byte       // The end of the last read, which may begin a marker.
	sentOn   []byte       // What was held until it timed out and went on as a key. It may still begin a marker.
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
	if n := len(s.sentOn); n > 0 && bytes.HasPrefix(read, []byte(pasteStart[n:])) {
		data = slices.Concat(s.sentOn, read)
	}
	s.sentOn = nil

	if s.state == bracketed && givesUpOnPaste(read, silence) && !bytes.Contains(data, []byte(pasteEnd)) {
		s.gather(data[:len(data)-len(read)])
		s.finish()
		data = read
	}
	for len(data) > 0 {
		data = s.scan(data)
	}
}

// givesUpOnPaste reports whether a read after such a silence is the user's, and so shows that an end marker was lost.
func givesUpOnPaste(read []byte, silence time.Duration) bool {
	if isInterrupt(read) {
		return silence >= interruptGap
	}
	return looksTyped(read) && silence >= stallGap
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
	// An end marker here is the late end of a paste that feed has already finished.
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

// gather adds to the body. A paste that grows too large is reported at once, and not when it ends.
func (s *scanner) gather(data []byte) {
	switch {
	case s.tooLarge:
	case s.body.Len()+len(data) > chat.MaxPaste:
		s.tooLarge, s.body = true, bytes.Buffer{}
		s.deliver(PasteMsg{TooLarge: true})
	default:
		s.body.Write(data)
	}
}

// finish ends a paste.
func (s *scanner) finish() {
	if !s.tooLarge {
		s.deliver(pasteOf(s.body.String()))
	}
	s.state, s.body, s.tooLarge = typing, bytes.Buffer{}, false
}

func (s *scanner) deliver(paste PasteMsg) {
	s.pastes = append(s.pastes, paste)
	s.keys.WriteString(placeholder)
}

// endBurst passes a burst on, as a paste or as keys.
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
	return s.tooLarge || s.body.Len() >= longBurst || hasLines(s.body.Bytes())
}

// timeout is how long to wait for more input before calling timedOut.
func (s *scanner) timeout() time.Duration {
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

// timedOut ends a burst and sends a held ESC on as a key, since no more input has come.
func (s *scanner) timedOut() {
	if s.state == bracketed {
		return
	}
	s.endBurst()
	switch string(s.held) { // Anything longer than these is not a key, so it waits for the rest of its marker.
	case "\x1b":
		s.keys.WriteString(escapeKey)
	case "\x1b[":
		s.keys.Write(s.held)
	default:
		return
	}
	s.sentOn, s.held = s.held, nil
}
