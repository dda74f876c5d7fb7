package markdown

import (
	"bytes"
	"strings"
)

// Where a character that Markdown gives a meaning is plainly text, the parser is shown a
// control in its place. Clean text has no controls, and every offset stays as it is.
const (
	masked = `\|+-*=#>_`
	masks  = "\x02\x03\x04\x05\x06\x0e\x0f\x10\x11"
)

func maskOf(c byte) byte { return masks[strings.IndexByte(masked, c)] }

func unmask(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r < ' ' && strings.ContainsRune(masks, r) {
			return rune(masked[strings.IndexRune(masks, r)])
		}
		return r
	}, text)
}

// mask hides from the parser the backslashes that escape nothing, the pipes
// inside code spans, and all the markup of a formula on lines of its own.
func mask(source string) []byte {
	text := []byte(source)
	if !strings.ContainsAny(source, `\|$`) {
		return text
	}
	at, inFormula := 0, false
	for line := range bytes.Lines(text) {
		words := strings.TrimSpace(source[at : at+len(line)])
		at += len(line)
		switch {
		case words == "" || strings.HasPrefix(words, "```") || strings.HasPrefix(words, "~~~") || words == `\]`:
			inFormula = false
		case words == "$$":
			inFormula = !inFormula
		case words == `\[`:
			inFormula = true
		case inFormula:
			maskAll(line)
		}
		maskBackslashes(line)
		maskPipesInCode(line)
	}
	return text
}

func maskAll(text []byte) {
	for i, c := range text {
		if strings.IndexByte(masked, c) >= 0 {
			text[i] = maskOf(c)
		}
	}
}

// maskBackslashes leaves a backslash its meaning only where a path or a formula would
// not have one: before markup at the start of a word, and before the mark that pairs with that.
func maskBackslashes(line []byte) {
	var open byte // the last mark that was escaped at the start of a word
	for i := range line {
		if line[i] != '\\' {
			continue
		}
		var next byte
		if i+1 < len(line) {
			next = line[i+1]
		}
		lead := bytes.TrimLeft(line[:i], " \t")
		startsWord := len(lead) == 0 || strings.IndexByte(" \t(\"'", line[i-1]) >= 0
		switch {
		case startsWord && strings.IndexByte("*_`", next) >= 0:
			open = next
		case next == open && open != 0:
		case len(lead) == 0 && strings.IndexByte("#>-+", next) >= 0:
		case next == '.' && len(lead) > 0 && len(bytes.Trim(lead, "0123456789")) == 0: // 1\. is no list.
		case next == '|' && bytes.HasPrefix(lead, []byte("|")): // It is in a table's cell.
		default:
			line[i] = maskOf('\\')
			if next == '|' {
				line[i+1] = maskOf('|')
			}
		}
	}
}

// maskPipesInCode keeps a table's row from being cut inside a code span.
func maskPipesInCode(line []byte) {
	for bytes.IndexByte(line, '|') >= 0 {
		rest, ticks := afterTicks(line)
		code := rest[:codeLen(rest, ticks)]
		for i, c := range code {
			if c == '|' && (i == 0 || code[i-1] != '\\') {
				code[i] = maskOf('|')
			}
		}
		line = rest[len(code):]
	}
}

// codeLen measures text up to the end of the first run of so many backticks. With no such run it is 0.
func codeLen(text []byte, ticks int) int {
	for rest := text; len(rest) > 0; {
		var n int
		rest, n = afterTicks(rest)
		if n == ticks {
			return len(text) - len(rest)
		}
	}
	return 0
}

// afterTicks returns what follows the first run of backticks, and the length of that run.
func afterTicks(text []byte) (rest []byte, ticks int) {
	at := bytes.IndexByte(text, '`')
	if at < 0 {
		return nil, 0
	}
	rest = bytes.TrimLeft(text[at:], "`")
	return rest, len(text) - at - len(rest)
}
