package cells

import "strings"

// Link makes styled text a hyperlink. The target must be clean, and on one line.
func Link(target, styled string) string { return linkPrefix + target + "\x1b\\" + styled + linkEnd }

// Mark draws the bytes from:to of Plain(styled) with the given SGR parameters alone.
func Mark(styled string, from, to int, parameters string) string {
	start, end := styledOffset(styled, from), styledOffset(styled, to)
	if start >= end {
		return styled
	}
	return styled[:start] + activeStyle{}.after(styled[:start]).closing() +
		"\x1b[" + parameters + "m" + Plain(styled[start:end]) + reset +
		activeStyle{}.after(styled[:end]).opening() + styled[end:]
}

// Under puts a style under the whole of one line of styled text, which keeps its own styles on top.
func Under(styled, parameters string) string {
	return Highlight(styled, parameters, "", nil)
}

// Highlight is Under with another style under some spans of Plain(styled), which are in order.
// Each stretch gets its whole style in one sequence, so that a colour can be suited to its background.
func Highlight(styled, parameters, inSpans string, spans []Span) string {
	var out strings.Builder
	own, plain := "", 0
	for styled != "" {
		if styled[0] == esc {
			sequence := styled[:sequenceLen(styled)]
			switch {
			case isReset(sequence):
				own = ""
			case strings.HasPrefix(sequence, "\x1b["):
				own += ";" + sequence[2:len(sequence)-1]
			default:
				out.WriteString(sequence)
			}
			styled = styled[len(sequence):]
			continue
		}
		for len(spans) > 0 && spans[0].To <= plain {
			spans = spans[1:]
		}
		text, _, _ := strings.Cut(styled, "\x1b")
		under := parameters
		if len(spans) > 0 {
			edge := spans[0].From
			if edge <= plain {
				under, edge = inSpans, spans[0].To
			}
			text = text[:styledOffset(text, edge-plain)]
		}
		out.WriteString("\x1b[" + under + own + "m" + text + reset)
		styled, plain = styled[len(text):], plain+len(text)
	}
	return out.String()
}

func isReset(sequence string) bool { return sequence == reset || sequence == "\x1b[0m" }

// styledOffset finds the first cluster of styled at or after an offset in its plain text.
func styledOffset(styled string, plain int) int {
	at := 0
	for at < len(styled) && plain > 0 {
		size, _ := next(styled[at:])
		if styled[at] != esc {
			plain -= size
		}
		at += size
	}
	return at
}

// An activeStyle is the sequences that are in force at some point of styled text.
type activeStyle struct{ style, link string }

func (a activeStyle) after(styled string) activeStyle {
	for {
		at := strings.IndexByte(styled, esc)
		if at < 0 {
			return a
		}
		end := at + sequenceLen(styled[at:])
		switch sequence := styled[at:end]; {
		case isReset(sequence):
			a.style = ""
		case sequence == linkEnd:
			a.link = ""
		case strings.HasPrefix(sequence, linkPrefix):
			a.link = sequence
		default:
			a.style += sequence
		}
		styled = styled[end:]
	}
}

func (a activeStyle) opening() string { return a.link + a.style }

func (a activeStyle) closing() (sequences string) {
	if a.style != "" {
		sequences = reset
	}
	if a.link != "" {
		sequences += linkEnd
	}
	return sequences
}
