// Package secrets keeps keys and passwords out of the text that tasuki passes
// from one agent to another. It does no I/O, and its time is linear in the text.
package secrets

import (
	"cmp"
	"slices"
	"strings"
)

// Placeholder stands where a secret was.
const Placeholder = "[masked]"

// A Masker knows the shapes that secrets have, and the values in one project's .env files. A nil
// Masker knows only the shapes. It is safe for concurrent use.
type Masker struct{ values *valueIndex }

// New makes a Masker from the texts of files, by their names. It takes only those that IsEnvFile accepts.
func New(files map[string]string) *Masker {
	var values []string
	for name, text := range files {
		if IsEnvFile(name) {
			values = append(values, envValues(text)...)
		}
	}
	return &Masker{values: indexValues(values)}
}

// A span is the bytes from start up to end.
type span struct{ start, end int }

// Mask returns the text with Placeholder for each secret, and their number.
// A secret that has been cut may not be known, so mask a text before cutting it.
func (m *Masker) Mask(text string) (masked string, count int) {
	spans := findShapes(text)
	if m != nil && m.values != nil {
		spans = append(spans, m.values.find(text)...)
	}
	if len(spans) == 0 {
		return text, 0
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, s := range spans {
		if s.start >= done {
			out.WriteString(text[done:s.start])
			out.WriteString(Placeholder)
			count++
		}
		done = max(done, s.end)
	}
	out.WriteString(text[done:])
	return out.String(), count
}

// transitions counts how often a text goes between letters and digits, and from lower case to upper case.
func transitions(text string) (ofKind, ofCase int) {
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if isDigit(a) && isLetter(b) || isLetter(a) && isDigit(b) {
			ofKind++
		} else if isLower(a) && isUpper(b) {
			ofCase++
		}
	}
	return ofKind, ofCase
}

// looksRandom tells a generated value from words, names and version numbers.
func looksRandom(text string) bool {
	ofKind, ofCase := transitions(text)
	return ofKind >= 3 || (ofKind+ofCase)*5 > len(text)
}

// isMixed reports whether a text has a digit, or letters of both cases.
func isMixed(text string) bool {
	has := func(is func(byte) bool) bool { return slices.ContainsFunc([]byte(text), is) }
	return has(isDigit) || has(isLower) && has(isUpper)
}

func isDigit(b byte) bool  { return b-'0' < 10 }
func isLower(b byte) bool  { return b-'a' < 26 }
func isUpper(b byte) bool  { return b-'A' < 26 }
func isLetter(b byte) bool { return isLower(b) || isUpper(b) }
