// Package chat is the vocabulary that every other package shares: messages and
// their segments, transcript blocks, tool calls, requests and statuses. It
// imports nothing of ours. The JSON tags are part of the journal format.
package chat

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxPaste is the size in bytes of the largest paste.
const MaxPaste = 32 << 20

// SegmentKind says where a part of a message came from.
type SegmentKind string

// The kinds of segment.
const (
	SegmentText  SegmentKind = "text"
	SegmentPaste SegmentKind = "paste"
	SegmentFile  SegmentKind = "file"
	SegmentImage SegmentKind = "image"
)

// A Segment is one part of a message. Every kind but text is drawn as a chip.
type Segment struct {
	Kind SegmentKind `json:"kind"`
	Text string      `json:"text,omitempty"` // text and paste
	N    int         `json:"n,omitempty"`    // a paste's number in its session
	Name string      `json:"name,omitempty"` // of a paste that is not from the clipboard, for its label
	Path string      `json:"path,omitempty"` // file: relative to the folder; image: absolute
}

// A Message is what the user sends. Its ID, a UUID, keeps it from being sent twice.
type Message struct {
	ID       string    `json:"id"`
	Segments []Segment `json:"segments"`
	// Instead says that it was written after an unfinished turn had stopped, and so takes the place of going on with that.
	Instead bool `json:"instead,omitempty"`
}

// Text returns a typed segment.
func Text(text string) Segment { return Segment{Kind: SegmentText, Text: text} }

// Paste returns paste number n, holding text that has been through Normalize.
func Paste(n int, text string) Segment { return Segment{Kind: SegmentPaste, N: n, Text: text} }

// Normalize turns CR and CRLF into LF, and bytes that are not UTF-8 into U+FFFD,
// so that the journal gives back exactly what the agent was sent.
func Normalize(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// NeedsChip reports whether pasted text becomes a chip: it has several lines, a
// tab, or more than maxChars characters.
func NeedsChip(text string, maxChars int) bool {
	return countLines(text) > 1 || strings.Contains(text, "\t") || utf8.RuneCountInString(text) > maxChars
}

func countLines(text string) int {
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}

// Label is what the screen shows for the segment. It reads the whole of a paste.
func (s Segment) Label() string {
	switch s.Kind {
	case SegmentPaste:
		return fmt.Sprintf("[%s #%d | %d chars, %d lines]", cmp.Or(s.Name, "Clipboard"), s.N, utf8.RuneCountInString(s.Text), countLines(s.Text))
	case SegmentFile:
		return "@" + s.Path
	case SegmentImage:
		return "[Image " + filepath.Base(s.Path) + "]"
	default:
		return s.Text
	}
}

// Flatten makes the string that an agent gets: each segment's content in its
// place, and nothing added. The content of a file or an image is its path.
func Flatten(segments []Segment) string {
	return join(segments, func(s Segment) string { return s.Text + s.Path })
}

// Labels is the message as the screen shows it, with each chip's label in its place.
func Labels(segments []Segment) string { return join(segments, Segment.Label) }

func join(segments []Segment, part func(Segment) string) string {
	parts := make([]string, len(segments))
	for i, s := range segments {
		parts[i] = part(s)
	}
	return strings.Join(parts, "")
}

// Blank reports whether the segments hold nothing worth sending.
func Blank(segments []Segment) bool {
	for _, s := range segments {
		if s.Kind != SegmentText || strings.TrimSpace(s.Text) != "" {
			return false
		}
	}
	return true
}

// Join makes one message of two, on lines of their own.
func Join(first, second []Segment) []Segment {
	if Blank(first) {
		return second
	} else if Blank(second) {
		return first
	}
	return slices.Concat(first, []Segment{Text("\n")}, second)
}

// LastPaste returns the highest paste number among the segments, or 0.
func LastPaste(segments []Segment) int {
	last := 0
	for _, s := range segments {
		last = max(last, s.N)
	}
	return last
}

const maxTitleChars = 80

// Title names a session after a message: its typed text on one line or, if
// nothing was typed, the start of its first chip's content.
func Title(segments []Segment) string {
	title := join(segments, func(s Segment) string {
		if s.Kind == SegmentText {
			return s.Text
		}
		return " " + s.Path + " "
	})
	if strings.TrimSpace(title) == "" {
		title = Flatten(segments)
	}
	chars := []rune(strings.Join(strings.Fields(Head(strings.TrimSpace(title), 1024)), " "))
	return string(chars[:min(len(chars), maxTitleChars)])
}

// TitleOf is the Title of typed text.
func TitleOf(text string) string { return Title([]Segment{Text(text)}) }

// Head returns at most the first n bytes of text, never cutting a character.
func Head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n = max(n, 0); n > 0 && !utf8.RuneStart(text[n]); {
		n--
	}
	return text[:n]
}

// Tail returns at most the last n bytes of text, never cutting a character.
func Tail(text string, n int) string {
	from := max(len(text)-max(n, 0), 0)
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	return text[from:]
}
