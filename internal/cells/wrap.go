package cells

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"tasuki/internal/chat"
)

// What Japanese typesetting keeps off the start and the end of a row (JIS X 4051).
const (
	neverFirst = "、。，．・：；？！゛゜ヽヾゝゞ々ー）］｝」』】〕〉》〙〗’”…‥〜ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ｡､｣ｰ,.:;?!)]}"
	neverLast  = "（［｛「『【〔〈《〘〖‘“｢([{"
)

// A Row is one row of the screen, with what it takes to get its text back unwrapped.
type Row struct {
	Lead string // styled indent or gutter, which is no part of the text
	Text string // styled, with its tabs; no style stays open past its end
	Tail string // styled decoration after the text
	Gap  string // what stands between the row above and this: a newline, the spaces at a wrap, or nothing
	At   int    // where the row begins, in a measure that is the same at every width
}

// Draw returns the row as the screen shows it.
func (r Row) Draw(width int) string { return Cut(r.Lead+r.Text+r.Tail, width) }

// Draw returns the rows as the screen shows them.
func Draw(rows []Row, width int) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = row.Draw(width)
	}
	return lines
}

// Wrap breaks styled text into at least one line, none wider than width.
func Wrap(styled string, width int) []string { return Draw(Rows(styled, width), width) }

// Rows breaks styled text at newlines, at spaces and between wide characters,
// and inside a word only if that is wider than a row.
func Rows(styled string, width int) []Row { return breakRows(styled, width, next) }

// borderSlack is the cells that a row loses if the borders beside it turn out to be wide.
const borderSlack = 1

// SafeRows is Rows for text that the user has to judge. Its rows fit even if the
// terminal draws every character outside ASCII wide, so that none loses its end.
func SafeRows(styled string, width int) []Row {
	return breakRows(styled, width-borderSlack, nextWidest)
}

// SafeWrap is Wrap with the rows of SafeRows.
func SafeWrap(styled string, width int) []string { return Draw(SafeRows(styled, width), width) }

// A measure is next or nextWidest.
type measure func(styled string) (size, width int)

func breakRows(styled string, width int, measure measure) []Row {
	var (
		rows   []Row
		active activeStyle
		at     int
	)
	for line := range strings.SplitSeq(styled, "\n") {
		for gap := "\n"; gap == "\n" || line != ""; {
			end := rowEnd(line, width, measure)
			text, skipped := line[:end], line[end:end+blankLen(line[end:])]
			rows = append(rows, Row{Text: active.opening() + text + active.after(text).closing(), Gap: gap, At: at})
			end += len(skipped)
			active, gap, at, line = active.after(line[:end]), Plain(skipped), at+end, line[end:]
		}
		at++
	}
	return rows
}

// Indent puts first in front of the first row, and rest in front of the others.
func Indent(rows []Row, first, rest string) []Row {
	var own, joined string // Neighbours tend to have the same Lead, and then share the new one.
	for i := range rows {
		switch {
		case i == 0:
			rows[i].Lead = first + rows[i].Lead
			continue
		case i == 1 || rows[i].Lead != own:
			own, joined = rows[i].Lead, rest+rows[i].Lead
		}
		rows[i].Lead = joined
	}
	return rows
}

// Seam returns where to divide the start of a line that is too long to lay out
// at once: late, before spaces if it can, and not inside a sequence or a cluster.
func Seam(head string) int {
	half := len(head) / 2
	if at := strings.LastIndexByte(head, '\r'); at > half && at < len(head)-1 {
		return at + 1
	}
	seam, spaced := max(len(chat.Head(head, len(head)-1)), half), false
	for at := 0; at < len(head)-utf8.UTFMax; {
		if at > half {
			if r, _ := utf8.DecodeRuneInString(head[at:]); r == ' ' && head[at-1] != ' ' {
				seam, spaced = at, true
			} else if !spaced && !strings.ContainsRune(neverFirst, r) {
				seam = at
			}
		}
		size, _ := next(head[at:])
		at += size
	}
	return seam
}

// AfterSeam divides the rest of such a line into the Gap of its first row, and its text.
func AfterSeam(rest string) (gap, text string) {
	text = strings.TrimLeft(rest, " ")
	return rest[:len(rest)-len(text)], text
}

// rowEnd returns where the first row of line ends, after one cluster at least.
func rowEnd(line string, width int, measure measure) int {
	var (
		good        int  // the last place where the row may end
		before, end int  // the ends of the last two clusters
		last        rune // the start of the last one
		word        bool // the row is more than an indent
	)
	for at := 0; at < len(line); {
		size, w := measure(line[at:])
		if line[at] == esc {
			at += size
			continue
		}
		r, _ := utf8.DecodeRuneInString(line[at:])
		if word && breaksBefore(last, r, line[at:]) {
			good = end
		}
		width -= w
		if width < 0 && end > 0 {
			if good == 0 && word && inseparable(last, r) {
				good = before // One more cluster goes to the next row, so that a full stop does not begin it.
			}
			return cmp.Or(good, end)
		}
		at += size
		before, end, last, word = end, at, r, word || r != ' ' && r != '\t'
	}
	return len(line)
}

// breaksBefore reports whether a row may end after last, and the next begin with
// rest, whose first character is r. The spaces at a break belong to neither row.
func breaksBefore(last, r rune, rest string) bool {
	switch {
	case last == ' ':
		return false
	case r == ' ':
		first, _ := utf8.DecodeRuneInString(rest[blankLen(rest):])
		return first < utf8.RuneSelf || !strings.ContainsRune(neverFirst, first)
	default:
		return last == '\t' || MayBreak(last, r)
	}
}

// MayBreak reports whether a row may end between two characters that have no space
// between them. It may beside a wide one, unless that parts a bracket or a stop from its text.
func MayBreak(before, after rune) bool {
	return max(before, after) >= utf8.RuneSelf && (isWide(before) || isWide(after)) && !inseparable(before, after)
}

func inseparable(before, after rune) bool {
	return strings.ContainsRune(neverLast, before) || strings.ContainsRune(neverFirst, after)
}

// blankLen measures the spaces and escape sequences that styled starts with.
func blankLen(styled string) (n int) {
	for n < len(styled) && (styled[n] == ' ' || styled[n] == esc) {
		size, _ := next(styled[n:])
		n += size
	}
	return n
}
