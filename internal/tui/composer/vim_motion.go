package composer

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"tasuki/internal/cells"
)

// A motionKind says how much an operator takes at the end of a motion.
type motionKind int

const (
	exclusive  motionKind = iota // It stops before the character there.
	inclusive                    // It takes that character too.
	wholeLines                   // It takes the lines at both ends whole.
)

// The kinds of character that cells.Class lacks. A chip is a word of its own.
const (
	blank cells.Class = -1 - iota
	chipClass
)

// classAt returns the kind of character at an offset. With big, all but blanks are of one kind, as they are for W and B.
func (m *Model) classAt(at int, big bool) cells.Class {
	r, _ := utf8.DecodeRuneInString(m.text[at:])
	switch {
	case at == len(m.text) || unicode.IsSpace(r):
		return blank
	case big:
		return cells.Letters
	case strings.HasPrefix(m.text[at:], chipMark):
		return chipClass
	case cells.ClassOf(r) == cells.Joining: // It is a mark such as the ー in サーバー.
		before, _ := utf8.DecodeLastRuneInString(m.text[:at])
		if cells.ClassOf(before) == cells.Hiragana {
			return cells.Hiragana
		}
		return cells.Katakana
	default:
		return cells.ClassOf(r)
	}
}

// wordAt returns the word, or the blanks within a line, that an offset is in.
func (m *Model) wordAt(at int, big bool) span {
	class, s := m.classAt(at, big), span{at, m.after(at)}
	same := func(at int) bool { return class != chipClass && m.text[at] != '\n' && m.classAt(at, big) == class }
	for s.from > 0 && same(m.before(s.from)) {
		s.from = m.before(s.from)
	}
	for s.to < len(m.text) && same(s.to) {
		s.to = m.after(s.to)
	}
	return s
}

func (m *Model) emptyLine(at int) bool { return m.lineStart(at) == at && m.lineEnd(at) == at }

func (m *Model) nextWord(at int, big bool) int {
	if m.classAt(at, big) == blank {
		at = m.after(at)
	} else {
		at = m.wordAt(at, big).to
	}
	for at < len(m.text) && m.classAt(at, big) == blank && !m.emptyLine(at) {
		at = m.after(at)
	}
	return at
}

func (m *Model) endOfWord(at int, big bool) int {
	next := m.after(at)
	for next < len(m.text) && m.classAt(next, big) == blank {
		next = m.after(next)
	}
	if next == len(m.text) {
		return m.lastCharacter(next)
	}
	return m.before(m.wordAt(next, big).to)
}

func (m *Model) previousWord(at int, big bool) int {
	at = m.before(at)
	for at > 0 && m.classAt(at, big) == blank && !m.emptyLine(at) {
		at = m.before(at)
	}
	if m.classAt(at, big) == blank {
		return at
	}
	return m.wordAt(at, big).from
}

func (m *Model) firstNonBlank(at int) int {
	end := m.lineEnd(at)
	return end - len(strings.TrimLeft(m.text[m.lineStart(at):end], " \t"))
}

// stepRight goes at most so many characters along a line, and returns how many it went.
func (m *Model) stepRight(at, most int) (to, steps int) {
	for end := m.lineEnd(at); steps < most && at < end; steps++ {
		at = m.after(at)
	}
	return at, steps
}

// lineBy returns the start of the line so many down or up, or of the nearest that there is.
func (m *Model) lineBy(at, lines int) int {
	for at = m.lineStart(at); lines > 0 && m.lineEnd(at) < len(m.text); lines-- {
		at = m.lineEnd(at) + 1
	}
	for ; lines < 0 && at > 0; lines++ {
		at = m.lineStart(at - 1)
	}
	return at
}

// paragraphEdge returns the next empty line after some text, or the end.
func (m *Model) paragraphEdge(at, direction int) int {
	passedText := false
	for {
		passedText = passedText || !m.emptyLine(at)
		next := m.lineBy(at, direction)
		noMoreLines := next == m.lineStart(at)
		switch {
		case noMoreLines && direction > 0:
			return len(m.text)
		case noMoreLines, passedText && m.emptyLine(next):
			return next
		}
		at = next
	}
}

// motion returns where a command leads.
func (v *Vim) motion(c command) (to int, kind motionKind, found bool) {
	m, to, big := v.m, v.m.cursor, isOneOf(c.name, "WEB")
	repeat := func(step func(at int) int) int {
		for range c.times() {
			to = step(to)
		}
		return to
	}
	switch c.name {
	case "h":
		return max(repeat(m.before), m.lineStart(m.cursor)), exclusive, true
	case "l", " ":
		to, _ = m.stepRight(to, c.times())
		return to, exclusive, true
	case "0":
		return m.lineStart(to), exclusive, true
	case "^":
		return m.firstNonBlank(to), exclusive, true
	case "$":
		to = m.lineEnd(m.lineBy(to, c.times()-1))
		v.column, v.columnAt = math.MaxInt, m.lastCharacter(to)
		return to, exclusive, true
	case "w", "W":
		return repeat(func(at int) int { return m.nextWord(at, big) }), exclusive, true
	case "e", "E":
		return repeat(func(at int) int { return m.endOfWord(at, big) }), inclusive, true
	case "b", "B":
		return repeat(func(at int) int { return m.previousWord(at, big) }), exclusive, true
	case "}":
		return repeat(func(at int) int { return m.paragraphEdge(at, 1) }), exclusive, true
	case "{":
		return repeat(func(at int) int { return m.paragraphEdge(at, -1) }), exclusive, true
	case "j":
		return v.moveByLines(c.times())
	case "k":
		return v.moveByLines(-c.times())
	case "G", "g":
		if c.name == "G" && c.count == 0 {
			return m.firstNonBlank(len(m.text)), wholeLines, true
		}
		known := c.name == "G" || c.argument == "g"
		return m.firstNonBlank(m.lineBy(0, c.times()-1)), wholeLines, known
	case "%":
		return m.matchingBracket()
	case "f", "F", "t", "T":
		v.lastFind = c
		return m.find(c, false)
	case ";", ",":
		again := v.lastFind
		again.count = c.count
		if c.name == "," {
			again.name = swapCase(again.name)
		}
		return m.find(again, true)
	default:
		return to, exclusive, false
	}
}

// lastCharacter returns where the last character of a line starts, or where an empty line does.
func (m *Model) lastCharacter(at int) int { return max(m.before(m.lineEnd(at)), m.lineStart(at)) }

// moveByLines is j and k.
func (v *Vim) moveByLines(lines int) (to int, kind motionKind, found bool) {
	m := v.m
	if m.cursor != v.columnAt {
		v.column = 0
		for at := m.lineStart(m.cursor); at < m.cursor; at = m.after(at) {
			v.column++
		}
	}
	line := m.lineBy(m.cursor, lines)
	to, _ = m.stepRight(line, v.column)
	v.columnAt = min(to, m.lastCharacter(line))
	return v.columnAt, wholeLines, line != m.lineStart(m.cursor)
}

// find is f, F, t and T. When it is repeated, the latter two pass over the character that they stand beside.
func (m *Model) find(c command, again bool) (to int, kind motionKind, found bool) {
	step, back, kind := m.after, m.before, inclusive
	if isOneOf(c.name, "FT") {
		step, back, kind = m.before, m.after, exclusive
	}
	line, until := m.lines(m.cursor, m.cursor), isOneOf(c.name, "tT")
	for at, left := m.cursor, c.times(); c.argument != "" && step(at) != at; {
		skip := again && until && at == m.cursor
		at = step(at)
		if at < line.from || at >= line.to {
			break
		}
		if strings.HasPrefix(m.text[at:], c.argument) && !skip {
			left--
		}
		if left == 0 && until {
			return back(at), kind, true
		} else if left == 0 {
			return at, kind, true
		}
	}
	return m.cursor, kind, false
}

// target returns what an operator's command works on.
func (v *Vim) target(c command) (target, bool) {
	m, at, big := v.m, v.m.cursor, c.name == "W"
	switch {
	case c.name == c.operator: // A doubled operator, such as dd, works on lines.
		return m.lines(at, m.lineBy(at, c.times()-1)), true
	case isOneOf(c.name, "ia"):
		object, found := v.object(c)
		return target{span: object}, found
	case isOneOf(c.name, "wW") && c.operator == "c" && m.classAt(at, big) != blank: // Unlike dw, cw leaves the blanks after the word.
		end := m.before(m.wordAt(at, big).to)
		for range c.times() - 1 {
			end = m.endOfWord(end, big)
		}
		return target{span: span{at, m.after(end)}}, true
	}
	to, kind, found := v.motion(c)
	t := target{span: span{min(at, to), max(at, to)}}
	switch {
	case kind == wholeLines:
		t = m.lines(t.from, t.to)
	case kind == inclusive:
		t.to = min(m.after(t.to), m.lineEnd(t.to))
	case m.lineStart(t.to) <= t.from: // The motion stays on one line.
	case t.to == m.lineStart(t.to), isOneOf(c.name, "wW") && t.to <= m.firstNonBlank(t.to): // It has only just reached a later line, so the line break stays.
		t.to = m.lineStart(t.to) - 1
	}
	return t, found
}
