package draft

import (
	"slices"
	"strings"
	"unicode"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
)

// Command reads a draft that starts with a typed slash, of either width. The name is folded.
func Command(segments []chat.Segment) (name string, arguments []chat.Segment, ok bool) {
	word, arguments := FirstWord(segments)
	name, ok = strings.CutPrefix(word, "/")
	return name, arguments, ok
}

// FirstWord splits off the first typed word, and folds its case and width.
func FirstWord(segments []chat.Segment) (word string, rest []chat.Segment) {
	if len(segments) == 0 || segments[0].Kind != chat.SegmentText {
		return "", segments
	}
	word, rest = segments[0].Text, segments[1:]
	if end := strings.IndexFunc(word, unicode.IsSpace); end >= 0 {
		after := strings.TrimLeftFunc(word[end:], unicode.IsSpace)
		if after != "" {
			rest = slices.Concat([]chat.Segment{chat.Text(after)}, rest)
		}
		word = word[:end]
	}
	return cells.Fold(chat.Head(word, 256)), rest
}

// ShellLine returns the command of a draft that is a typed "!command".
func ShellLine(segments []chat.Segment) (line string, ok bool) {
	if len(segments) == 0 || segments[0].Kind != chat.SegmentText || !strings.HasPrefix(segments[0].Text, "!") {
		return "", false
	}
	line = segments[0].Text[1:] + chat.Flatten(segments[1:])
	return line, strings.TrimSpace(line) != ""
}
