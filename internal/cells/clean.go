package cells

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"tasuki/internal/chat"
)

const (
	esc = '\x1b'
	bel = '\a'

	maxLineBytes = 4096 // more than any screen shows on one row
)

// Clean makes outside text safe to draw. It keeps newlines and tabs, and takes
// out escape sequences and all other controls, bidirectional ones included. Text
// after a carriage return replaces its line, as a progress meter means it to.
//
// A stream is cleaned as far as it has come, not chunk by chunk: a sequence that
// is still open shows nothing. No sequence outlasts its line.
func Clean(text string) string {
	if !strings.ContainsFunc(text, suspect) {
		return text
	}
	out := make([]byte, 0, len(text))
	returned := false
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == esc:
			size = sequenceLen(text)
		case r == '\r':
			returned = true
		case !control(r):
			if returned && r != '\n' {
				out = out[:bytes.LastIndexByte(out, '\n')+1]
			}
			out, returned = utf8.AppendRune(out, r), false
		}
		text = text[size:]
	}
	return string(out)
}

// Reveal is for text that the user has to judge, such as a command to approve,
// where Clean could hide a part. It spells out each control and each invisible
// format character but the joiners, as in \x1b or \u202e.
func Reveal(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return suspect(r) || invisible(r) }) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case !control(r) && !invisible(r):
			out.WriteRune(r)
		case r < utf8.RuneSelf:
			fmt.Fprintf(&out, `\x%02x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

// Line is Clean on one line. It reads no more than the first 4 KB.
func Line(text string) string {
	var parts []string
	for part := range strings.FieldsFuncSeq(Clean(chat.Head(text, maxLineBytes)), func(r rune) bool { return r == '\n' || r == '\t' }) {
		part = strings.Trim(part, " ")
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}

func suspect(r rune) bool { return control(r) || r == utf8.RuneError }

func invisible(r rune) bool {
	return r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r)
}

func control(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return r == '\u2028' || r == '\u2029' || unicode.Is(unicode.Bidi_Control, r)
}

// sequenceLen measures the escape sequence that text starts with (ECMA-48).
func sequenceLen(text string) int {
	if len(text) == 1 {
		return 1
	}
	end, lastParameter := 1, byte('/')
	switch text[1] {
	case ']', 'P', 'X', '^', '_':
		stop := strings.IndexAny(text[2:], "\a\x1b\n") + 2
		switch {
		case stop < 2:
			return len(text)
		case text[stop] == bel:
			return stop + 1
		case strings.HasPrefix(text[stop:], "\x1b\\"):
			return stop + 2
		}
		return stop
	case '[':
		end, lastParameter = 2, '?'
	}
	for end < len(text) && text[end] >= ' ' && text[end] <= lastParameter {
		end++
	}
	if end < len(text) && text[end] > lastParameter && text[end] <= '~' {
		end++
	}
	return end
}
