package review

import (
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/tui/diff"
)

// The comments are kept nowhere but in a chip of the draft, as the text that an agent
// will get. That text is in English, like the handoff, and its first line tells it from other pastes.
const (
	opening     = "Review comments on the changes. Each has its file and lines, and quotes their diff."
	separator   = "\n\n### "
	quoteMark   = "> "
	removedMark = " (removed)"
)

// maxQuoted is how many bytes of a range a comment quotes. The agent can read the rest.
const maxQuoted = 16 << 10

// A Comment is on some lines of a file, or on all of it.
type Comment struct {
	Place string // The file and the lines, as in invoice.go:14-16.
	Quote string // Those lines of the diff, each after a quoteMark.
	Text  string
}

// On returns a comment without text. Its numbers are the new file's, unless all its lines are gone.
func On(path string, lines []diff.Line) Comment {
	c := Comment{Place: diff.RevealPath(path)}
	if len(lines) == 0 {
		return c
	}
	var oldNumbers, newNumbers []int
	var quote strings.Builder
	for _, line := range lines {
		if line.New > 0 {
			newNumbers = append(newNumbers, line.New)
		} else {
			oldNumbers = append(oldNumbers, line.Old)
		}
		if quote.Len() < maxQuoted {
			quote.WriteString(quoted(line))
		}
	}
	c.Quote = quote.String()
	if len(newNumbers) > 0 {
		c.Place += ":" + lineRange(newNumbers)
	} else {
		c.Place += ":" + lineRange(oldNumbers) + removedMark
	}
	return c
}

func lineRange(numbers []int) string {
	first, last := strconv.Itoa(numbers[0]), strconv.Itoa(numbers[len(numbers)-1])
	if first == last {
		return first
	}
	return first + "-" + last
}

func quoted(line diff.Line) string {
	sign := map[diff.Kind]string{diff.Added: "+", diff.Removed: "-", diff.Context: " "}[line.Kind]
	text := strings.ReplaceAll(strings.TrimSuffix(chat.Head(line.Text, maxQuoted), "\r"), "\r", " ")
	return quoteMark + sign + chat.Normalize(text) + "\n"
}

// EndsAt reports whether a line is the last one that the comment's place names, and still reads as it did.
func (c Comment) EndsAt(path string, line diff.Line) bool {
	numbers, inFile := strings.CutPrefix(c.Place, diff.RevealPath(path))
	if !inFile || line.Kind == diff.Heading {
		return inFile && numbers == ""
	}
	number := strconv.Itoa(line.New)
	if line.New == 0 {
		number = strconv.Itoa(line.Old) + removedMark
	}
	isOnlyLine := numbers == ":"+number
	endsRange := strings.HasPrefix(numbers, ":") && strings.HasSuffix(numbers, "-"+number)
	if !isOnlyLine && !endsRange {
		return false
	}
	quoteIsCut := len(c.Quote) >= maxQuoted
	return quoteIsCut || strings.Contains(c.Quote, quoted(line))
}

// Comments are those of one chip, in the order in which they were made.
type Comments []Comment

// Parse reads a chip's text, and reports whether it is one of comments. String gives the same text back.
func Parse(text string) (comments Comments, ok bool) {
	rest, ok := strings.CutPrefix(text, opening+separator)
	if !ok {
		return nil, false
	}
	for block := range strings.SplitSeq(strings.TrimSuffix(rest, "\n"), separator) {
		var c Comment
		c.Place, c.Text, _ = strings.Cut(block, "\n")
		for strings.HasPrefix(c.Text, quoteMark) {
			line, after, _ := strings.Cut(c.Text, "\n")
			c.Quote, c.Text = c.Quote+line+"\n", after
		}
		c.Text = strings.TrimLeft(strings.ReplaceAll("\n"+c.Text, escapedSeparator, separator), "\n")
		comments = append(comments, c)
	}
	return comments, true
}

// escapedSeparator keeps a heading in a comment's own text from starting another comment.
const escapedSeparator = "\n\n\\### "

// String is the text of the chip, or nothing if there are none.
func (comments Comments) String() string {
	if len(comments) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString(opening)
	for _, c := range comments {
		// The blank line goes in front first, so that a heading at the very start is escaped too.
		escaped := strings.ReplaceAll("\n\n"+c.Text, separator, escapedSeparator)
		text.WriteString(separator + c.Place + "\n" + c.Quote + strings.TrimPrefix(escaped, "\n"))
	}
	return text.String() + "\n"
}

// With returns the comments with c added, in the place of any on the same lines. If c has no text, that one is removed.
func (comments Comments) With(c Comment) Comments {
	i := comments.index(c)
	comments = slices.Clone(comments)
	switch {
	case i < 0 && c.Text == "":
		return comments
	case i < 0:
		return append(comments, c)
	case c.Text == "":
		return slices.Delete(comments, i, i+1)
	default:
		comments[i] = c
		return comments
	}
}

// Existing returns the comment that there is on the same lines, or on a range that ends at the one line, or else a new one.
func (comments Comments) Existing(path string, lines []diff.Line) Comment {
	c := On(path, lines)
	i := comments.index(c)
	if i < 0 && len(lines) == 1 {
		i = slices.IndexFunc(comments, func(other Comment) bool { return other.EndsAt(path, lines[0]) })
	}
	if i < 0 {
		return c
	}
	return comments[i]
}

func (comments Comments) index(c Comment) int {
	return slices.IndexFunc(comments, func(other Comment) bool { return other.Place == c.Place && other.Quote == c.Quote })
}
