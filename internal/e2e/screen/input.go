//go:build unix

package screen

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"
)

const (
	// escapePause follows a bare Esc, which with the next key would read as Alt.
	escapePause = 150 * time.Millisecond
	// unreadTimeout is how long input waits for the program to read what came before it.
	unreadTimeout = 2 * time.Second
)

// Write sends bytes at once and as they are. If that fails, the next wait that fails says so.
func (s *Screen) Write(raw string) {
	_ = s.master.SetWriteDeadline(time.Now().Add(s.Timeout))
	_, err := s.master.WriteString(raw)
	_ = s.master.SetWriteDeadline(time.Time{})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writeErr = errors.Join(s.writeErr, err)
}

// sendAlone sends one key, paste or click. It waits until the program has read
// the one before, so that several in a row do not look like a paste.
func (s *Screen) sendAlone(raw string) {
	for deadline := time.Now().Add(unreadTimeout); s.hasUnread() && time.Now().Before(deadline); {
		time.Sleep(100 * time.Microsecond) // The kernel has no event for an emptied queue.
	}
	s.mu.Lock()
	pause := time.Until(s.escapedAt.Add(escapePause))
	if raw == "\x1b" {
		s.escapedAt = time.Now().Add(max(pause, 0))
	}
	s.mu.Unlock()
	time.Sleep(pause)
	s.Write(raw)
}

func (s *Screen) hasUnread() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.exited {
		return false
	}
	input := []unix.PollFd{{Fd: int32(s.slaveFd), Events: unix.POLLIN}}
	_, err := unix.Poll(input, 0)
	return errors.Is(err, unix.EINTR) || input[0].Revents == unix.POLLIN
}

// Type sends text in one write, as an input method does.
func (s *Screen) Type(text string) { s.sendAlone(text) }

// Paste pastes text, between the markers if the program has asked for them.
func (s *Screen) Paste(text string) {
	if s.Mode(ansi.ModeBracketedPaste) {
		text = ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	s.sendAlone(text)
}

// Press presses keys by their names in Bubble Tea, such as "enter", "y" or "ctrl+alt+left". An unknown name panics.
func (s *Screen) Press(keys ...string) {
	for _, key := range keys {
		s.sendAlone(betweenFrames(s, func() string { return s.encode(key) }))
	}
}

// Focus tells a program that has asked whether its window is in front.
func (s *Screen) Focus(focused bool) {
	if !s.Mode(ansi.ModeFocusEvent) {
		return
	}
	if focused {
		s.sendAlone(ansi.Focus)
	} else {
		s.sendAlone(ansi.Blur)
	}
}

// The buttons of SGR mouse reports.
const (
	leftButton = 0
	leftMotion = 32
	wheelUp    = 64
	wheelDown  = 65
)

// Click clicks a cell.
func (s *Screen) Click(x, y int) {
	s.mouse(leftButton, x, y, false)
	s.mouse(leftButton, x, y, true)
}

// Drag holds the button down from one cell to another.
func (s *Screen) Drag(fromX, fromY, toX, toY int) {
	s.mouse(leftButton, fromX, fromY, false)
	s.mouse(leftMotion, toX, toY, false)
	s.mouse(leftButton, toX, toY, true)
}

// Wheel turns the wheel over a cell: down, or up for a negative number of notches.
func (s *Screen) Wheel(x, y, notches int) {
	for range notches {
		s.mouse(wheelDown, x, y, false)
	}
	for range -notches {
		s.mouse(wheelUp, x, y, false)
	}
}

func (s *Screen) mouse(button byte, x, y int, release bool) {
	if betweenFrames(s, s.reportsMouse) {
		s.sendAlone(ansi.MouseSgr(button, x, y, release))
	}
}

// The modifiers, as their bits in a key's code.
const (
	shift = 1 << iota
	alt
	ctrl
)

var (
	modifierBits  = map[string]int{"shift": shift, "alt": alt, "ctrl": ctrl}
	characterKeys = map[string]rune{"enter": '\r', "tab": '\t', "esc": '\x1b', "backspace": '\x7f', "space": ' '}
	letterKeys    = map[string]byte{"up": 'A', "down": 'B', "right": 'C', "left": 'D', "home": 'H', "end": 'F', "f1": 'P', "f2": 'Q', "f4": 'S'}
	tildeKeys     = map[string]int{
		"insert": 2, "delete": 3, "pgup": 5, "pgdown": 6,
		"f3": 13, "f5": 15, "f6": 17, "f7": 18, "f8": 19, "f9": 20, "f10": 21, "f11": 23, "f12": 24,
	}
)

// encode returns what the terminal sends for a key in its present modes.
func (t *terminal) encode(key string) string {
	name, modifiers := key, 0
	for {
		prefix, rest, found := strings.Cut(name, "+")
		if !found || modifierBits[prefix] == 0 {
			break
		}
		name, modifiers = rest, modifiers|modifierBits[prefix]
	}
	char, named := characterKeys[name]
	switch letter, number := letterKeys[name], tildeKeys[name]; {
	case letter != 0 && modifiers != 0:
		return fmt.Sprintf("\x1b[1;%d%c", modifiers+1, letter)
	case letter >= 'P', letter != 0 && t.modes[ansi.ModeCursorKeys]: // From P on, they are function keys.
		return fmt.Sprintf("\x1bO%c", letter)
	case letter != 0:
		return fmt.Sprintf("\x1b[%c", letter)
	case number != 0 && modifiers != 0:
		return fmt.Sprintf("\x1b[%d;%d~", number, modifiers+1)
	case number != 0:
		return fmt.Sprintf("\x1b[%d~", number)
	case utf8.RuneCountInString(name) == 1:
		char, _ = utf8.DecodeRuneInString(name)
	case !named:
		panic(fmt.Sprintf("screen: no key is named %q", key))
	}
	ambiguous := modifiers&(alt|ctrl) != 0 || char == '\x1b' || modifiers != 0 && unicode.IsControl(char)
	if ambiguous && t.kittyFlags() != 0 {
		return fmt.Sprintf("\x1b[%d;%du", char, modifiers+1)
	}
	return legacyKey(char, modifiers)
}

func legacyKey(char rune, modifiers int) string {
	switch {
	case modifiers&alt != 0:
		return "\x1b" + legacyKey(char, modifiers&^alt)
	case modifiers == shift && char == '\t':
		return "\x1b[Z"
	case modifiers&ctrl != 0 && char == '\x7f':
		return "\b"
	case modifiers&ctrl != 0 && (char >= '@' || char == ' '):
		return string(char & 0x1f)
	case modifiers&shift != 0:
		return string(unicode.ToUpper(char))
	default:
		return string(char)
	}
}
