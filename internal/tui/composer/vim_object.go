package composer

import "strings"

// brackets has each opening bracket at an even index, and its partner straight after it.
const brackets = "()[]{}<>"

func bracketPair(either byte) (left, right byte) {
	i := strings.IndexByte(brackets, either)
	i -= i % 2
	return brackets[i], brackets[i+1]
}

// object returns the text object that a command names, such as iw or a".
func (v *Vim) object(c command) (s span, found bool) {
	m, around := v.m, c.name == "a"
	kind := strings.NewReplacer("b", "(", "B", "{").Replace(c.argument)
	switch {
	case isOneOf(kind, "wW"):
		return m.wordObject(kind == "W", around, c.times()), !m.emptyLine(m.cursor)
	case isOneOf(kind, "\"'`"):
		s, found = m.quoted(kind[0])
		if found && around {
			return m.withBlanks(s), true
		}
	case isOneOf(kind, brackets):
		left, right := bracketPair(kind[0])
		s, found = m.enclosed(left, right, c.times())
	}
	if found && !around {
		s = span{s.from + 1, s.to - 1}
	}
	return s, found
}

func (m *Model) wordObject(big, around bool, count int) span {
	s, end := m.wordAt(m.cursor, big), m.lineEnd(m.cursor)
	onBlank := m.classAt(m.cursor, big) == blank
	if around && onBlank && s.to < end {
		s.to = m.wordAt(s.to, big).to
	}
	for ; count > 1 && s.to < end; count-- {
		if around && m.classAt(s.to, big) == blank {
			s.to = m.wordAt(s.to, big).to
		}
		if s.to < end {
			s.to = m.wordAt(s.to, big).to
		}
	}
	if around && !onBlank {
		return m.withBlanks(s)
	}
	return s
}

// withBlanks widens a span by the blanks that follow it or, if there are none, by those before it.
func (m *Model) withBlanks(s span) span {
	if after := len(m.text) - len(strings.TrimLeft(m.text[s.to:], " \t")); after > s.to {
		return span{s.from, after}
	}
	return span{len(strings.TrimRight(m.text[:s.from], " \t")), s.to}
}

// quoted returns the line's first quotation that does not end before the cursor, with its marks.
func (m *Model) quoted(quote byte) (s span, found bool) {
	line, open := m.lines(m.cursor, m.cursor), -1
	for at := line.from; at < line.to; at++ {
		switch {
		case m.text[at] == '\\':
			at++
		case m.text[at] != quote:
		case open < 0:
			open = at
		case at >= m.cursor:
			return span{open, at + 1}, true
		default:
			open = -1
		}
	}
	return s, false
}

// enclosed returns the pair of brackets so many levels out from the cursor, or else the next on its line.
func (m *Model) enclosed(left, right byte, levels int) (s span, found bool) {
	at, rest := m.cursor, m.text[m.cursor:m.lineEnd(m.cursor)]
	if rest != "" && rest[0] == left {
		at++
	}
	for ; levels > 0 && at >= 0; levels-- {
		at = m.unmatched(at-1, -1, left, right)
	}
	if next := strings.IndexByte(rest, left); at < 0 && next >= 0 {
		at = m.cursor + next
	}
	if at < 0 {
		return s, false
	}
	end := m.unmatched(at+1, 1, right, left)
	return span{at, end + 1}, end >= 0
}

// unmatched returns the first bracket in a direction that has no partner on the way, or -1.
func (m *Model) unmatched(at, direction int, wanted, partner byte) int {
	for depth := 0; at >= 0 && at < len(m.text); at += direction {
		switch {
		case m.text[at] == partner:
			depth++
		case m.text[at] == wanted && depth == 0:
			return at
		case m.text[at] == wanted:
			depth--
		}
	}
	return -1
}

// matchingBracket is the motion %.
func (m *Model) matchingBracket() (to int, kind motionKind, found bool) {
	next := strings.IndexAny(m.text[m.cursor:m.lineEnd(m.cursor)], "()[]{}")
	if next < 0 {
		return m.cursor, inclusive, false
	}
	at := m.cursor + next
	left, right := bracketPair(m.text[at])
	if m.text[at] == left {
		to = m.unmatched(at+1, 1, right, left)
	} else {
		to = m.unmatched(at-1, -1, left, right)
	}
	return max(to, 0), inclusive, to >= 0
}
