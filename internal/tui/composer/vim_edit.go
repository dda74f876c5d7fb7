package composer

import (
	"slices"
	"strings"
	"unicode"
)

const indent = "  "

// maxRepeated is how many bytes a count may add to the text.
const maxRepeated = 1 << 20

var lineBreak = fragment{text: "\n"}

// A target is what an operator works on. Whole lines are without their last line break.
type target struct {
	span
	linewise bool
}

func (m *Model) lines(from, to int) target {
	return target{span{m.lineStart(from), m.lineEnd(to)}, true}
}

func (f fragment) repeated(times int) fragment {
	times = min(times, max(maxRepeated/max(f.size(), 1), 1))
	return fragment{strings.Repeat(f.text, times), slices.Repeat(f.chips, times)}
}

// mapped changes the typed text, and keeps the chips.
func (f fragment) mapped(change func(string) string) fragment {
	parts := strings.Split(f.text, chipMark)
	for i, part := range parts {
		parts[i] = change(part)
	}
	return fragment{strings.Join(parts, chipMark), f.chips}
}

func swapCase(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, text)
}

var caseChanges = map[string]func(string) string{"~": swapCase, "u": strings.ToLower, "U": strings.ToUpper}

func (v *Vim) operate(c command, t target) {
	m := v.m
	content, register := m.slice(t.from, t.to), v.register
	if isOneOf(c.operator, "dcyp") && (content.text != "" || t.linewise) {
		v.register, v.linewise = content, t.linewise
	}
	switch c.operator {
	case "y":
		if !t.linewise || m.lineStart(m.cursor) != t.from {
			m.move(t.from)
		}
	case "c":
		m.replace(t.from, t.to, fragment{}, other)
		v.insert(c, t.from)
	case "d":
		v.delete(t)
	case "p":
		m.replace(t.from, t.to, register, other)
		m.move(m.before(m.cursor))
	case "<", ">":
		v.shift(m.lines(t.from, t.to), c.operator == ">")
	default:
		m.replace(t.from, t.to, content.mapped(caseChanges[c.operator]), other)
		m.move(t.from)
	}
}

func (v *Vim) delete(t target) {
	m := v.m
	switch {
	case !t.linewise:
		m.replace(t.from, t.to, fragment{}, other)
		return
	case t.to < len(m.text): // Whole lines take one line break along: the one after them, or else the one before.
		t.to++
	case t.from > 0:
		t.from--
	}
	m.replace(t.from, t.to, fragment{}, other)
	m.move(m.firstNonBlank(m.cursor))
}

func (v *Vim) shift(t target, right bool) {
	content := v.m.slice(t.from, t.to)
	lines := strings.Split(content.text, "\n")
	for i, line := range lines {
		switch {
		case right && line != "":
			lines[i] = indent + line
		case strings.HasPrefix(line, "\t"):
			lines[i] = line[1:]
		default:
			lines[i] = strings.TrimPrefix(strings.TrimPrefix(line, " "), " ")
		}
	}
	v.m.replace(t.from, t.to, fragment{strings.Join(lines, "\n"), content.chips}, other)
	v.m.move(v.m.firstNonBlank(t.from))
}

// edit carries out a change that has no operator.
func (v *Vim) edit(c command) {
	m := v.m
	start, end := m.lineStart(m.cursor), m.lineEnd(m.cursor)
	switch c.name {
	case "i":
		v.insert(c, m.cursor)
	case "a":
		v.insert(c, min(m.after(m.cursor), end))
	case "I":
		v.insert(c, m.firstNonBlank(start))
	case "A":
		v.insert(c, end)
	case "o":
		m.replace(end, end, lineBreak, other)
		v.insert(c, end+1)
	case "O":
		m.replace(start, start, lineBreak, other)
		v.insert(c, start)
	case "p", "P":
		v.put(c)
	case "r":
		if to, steps := m.stepRight(m.cursor, c.times()); steps == c.times() {
			m.replace(m.cursor, to, fragment{text: c.argument}.repeated(steps), other)
			m.Left()
		}
	case "~":
		to, _ := m.stepRight(m.cursor, c.times())
		m.replace(m.cursor, to, m.slice(m.cursor, to).mapped(swapCase), other)
	case "J":
		for range max(c.count-1, 1) {
			v.join()
		}
	}
}

func (v *Vim) put(c command) {
	m, at := v.m, v.m.cursor
	switch {
	case v.linewise && c.name == "p":
		at = m.lineEnd(at)
		m.replace(at, at, lineBreak.plus(v.register).repeated(c.times()), other)
		m.move(m.firstNonBlank(at + 1))
	case v.linewise:
		at = m.lineStart(at)
		m.replace(at, at, v.register.plus(lineBreak).repeated(c.times()), other)
		m.move(m.firstNonBlank(at))
	case v.register.text != "":
		if c.name == "p" {
			at, _ = m.stepRight(at, 1)
		}
		m.replace(at, at, v.register.repeated(c.times()), other)
		m.Left()
	}
}

func (v *Vim) join() {
	m := v.m
	end := m.lineEnd(m.cursor)
	if end == len(m.text) {
		return
	}
	next, space := m.firstNonBlank(end+1), fragment{text: " "}
	eitherIsBlank := next == m.lineEnd(next) || m.emptyLine(end)
	if eitherIsBlank || m.text[end-1] == ' ' {
		space = fragment{}
	}
	m.replace(end, next, space, other)
	m.move(end)
}
