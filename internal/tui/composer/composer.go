// Package composer is the editor of a message: typed text with chips in it. It
// handles no keys; whoever owns the bindings calls its methods. Only the rows
// near the cursor are laid out, so a large text edits as fast as a small one.
package composer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tasuki/internal/chat"
)

// maxWord is the length in bytes of the longest word that Word gives: no path is longer.
const maxWord = 4096

// A Model is one editor.
type Model struct {
	layout // It holds the content, and wraps it into rows.

	cursor   int // A byte offset in the text.
	top      int // An offset in the first row in view.
	inView   []row
	column   int // The cell that a run of Up and Down keeps to.
	lastStep stepKind
	killed   fragment // What Yank puts back.
	history  history
	rev      int
	selected span // It is drawn in reverse, for vim's visual modes.
}

// A span is some bytes of the text.
type span struct{ from, to int }

// A stepKind says what an edit or a move was. The next one continues it if it is of the same kind, and that is not other.
type stepKind int

const (
	other stepKind = iota
	typing
	erasing
	killing
	movingByRow
)

// New returns an editor that starts out with the segments, the cursor at their end.
func New(segments ...chat.Segment) *Model {
	content := fragmentOf(segments...)
	return &Model{layout: layout{fragment: content, width: defaultWidth}, cursor: len(content.text)}
}

// Segments returns the content. Neighbouring text is one segment.
func (m *Model) Segments() []chat.Segment { return m.segments() }

// Empty reports whether there is no content at all.
func (m *Model) Empty() bool { return m.text == "" }

// Rev rises with each change of content.
func (m *Model) Rev() int { return m.rev }

// Set replaces the content, as a step that Undo takes back, and puts the cursor at its end.
func (m *Model) Set(segments []chat.Segment) {
	m.history.endGroup()
	m.replace(0, len(m.text), fragmentOf(segments...), other)
}

// Type puts plain text at the cursor.
func (m *Model) Type(text string) {
	if first, _ := utf8.DecodeRuneInString(text); unicode.IsSpace(first) {
		m.lastStep = other // Undo goes back a word at a time.
	}
	m.replace(m.cursor, m.cursor, fragmentOf(chat.Text(text)), typing)
}

// Newline breaks the line at the cursor.
func (m *Model) Newline() { m.Type("\n") }

// Insert puts a segment at the cursor. Any kind but text is a chip.
func (m *Model) Insert(s chat.Segment) { m.replace(m.cursor, m.cursor, fragmentOf(s), other) }

// Chip returns the chip just before the cursor, or else the one just after it.
func (m *Model) Chip() (chat.Segment, bool) {
	at, ok := m.nearChip()
	if !ok {
		return chat.Segment{}, false
	}
	return m.chipAt(at).Segment, true
}

// ReplaceChip puts s in the place of the chip that Chip returns.
func (m *Model) ReplaceChip(s chat.Segment) {
	if at, ok := m.nearChip(); ok {
		m.replace(at, at+len(chipMark), fragmentOf(s), other)
	}
}

func (m *Model) nearChip() (at int, ok bool) {
	if strings.HasSuffix(m.text[:m.cursor], chipMark) {
		return m.cursor - len(chipMark), true
	}
	return m.cursor, strings.HasPrefix(m.text[m.cursor:], chipMark)
}

// Word returns the typed run before the cursor, back to white space or a chip.
func (m *Model) Word() string {
	recent := m.text[max(m.cursor-maxWord-1, 0):m.cursor]
	typed := recent[strings.LastIndex(recent, chipMark)+1:]
	upToWord := strings.TrimRightFunc(typed, func(r rune) bool { return !unicode.IsSpace(r) })
	word := typed[len(upToWord):]
	if len(word) > maxWord {
		return ""
	}
	return word
}

// ReplaceWord puts the segments in the place of what Word returns.
func (m *Model) ReplaceWord(with ...chat.Segment) {
	m.replace(m.cursor-len(m.Word()), m.cursor, fragmentOf(with...), other)
}

// Backspace deletes the character or chip before the cursor.
func (m *Model) Backspace() { m.replace(m.before(m.cursor), m.cursor, fragment{}, erasing) }

// Delete deletes the character or chip after the cursor.
func (m *Model) Delete() { m.replace(m.cursor, m.after(m.cursor), fragment{}, erasing) }

// KillWordLeft cuts back to the start of a word.
func (m *Model) KillWordLeft() { m.kill(m.wordStart(), m.cursor) }

// KillWordRight cuts up to the end of a word.
func (m *Model) KillWordRight() { m.kill(m.cursor, m.wordEnd()) }

// KillToStart cuts back to the start of the line. At the start, it cuts the line break.
func (m *Model) KillToStart() { m.kill(min(m.lineStart(m.cursor), m.before(m.cursor)), m.cursor) }

// KillToEnd cuts up to the end of the line. At the end, it cuts the line break.
func (m *Model) KillToEnd() { m.kill(m.cursor, max(m.lineEnd(m.cursor), m.after(m.cursor))) }

// Yank puts back what the last run of kills cut, chips included.
func (m *Model) Yank() { m.replace(m.cursor, m.cursor, m.killed, other) }

func (m *Model) kill(from, to int) {
	if from == to {
		return
	}
	switch cut := m.slice(from, to); {
	case m.lastStep != killing:
		m.killed = cut
	case from < m.cursor:
		m.killed = cut.plus(m.killed)
	default:
		m.killed = m.killed.plus(cut)
	}
	m.replace(from, to, fragment{}, killing)
}

// replace makes every edit. It records the change for Undo, and leaves the cursor after the new content.
func (m *Model) replace(from, to int, with fragment, kind stepKind) {
	if from == to && with.text == "" {
		return
	}
	c := change{at: from, removed: m.slice(from, to), added: with, cursor: m.cursor}
	continues := kind == m.lastStep && kind != other
	m.history.record(c, continues)
	m.apply(from, to, with)
	m.lastStep = kind
}

func (m *Model) apply(from, to int, with fragment) {
	m.splice(from, to, with)
	m.rev++
	m.move(from + len(with.text))
}
