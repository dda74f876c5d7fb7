package composer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/chat"
)

const byteOrderMark = "\uFEFF"

// Edit gives the text of a message for an outside editor, with each chip as its
// label, and the function that turns the edited text back into segments.
func Edit(segments []chat.Segment) (text string, restore func(edited string) []chat.Segment) {
	segments = slices.Clone(segments)
	parts := editorTexts(segments)
	text = strings.Join(parts, "")
	return text, func(edited string) []chat.Segment {
		// An editor may add a byte order mark and a last line break, which the user has not typed.
		edited = chat.Normalize(edited)
		if !strings.HasPrefix(text, byteOrderMark) {
			edited = strings.TrimPrefix(edited, byteOrderMark)
		}
		if !strings.HasSuffix(text, "\n") {
			edited = strings.TrimSuffix(edited, "\n")
		}
		return restoreChips(edited, segments, parts)
	}
}

// restoreChips splits edited text into segments, with each chip in the place of its label in parts.
func restoreChips(edited string, segments []chat.Segment, parts []string) (restored []chat.Segment) {
	// Each label becomes its segment's index between two marks, so that a split at the marks gives text and indexes in turn.
	var replacements []string
	for i, s := range segments {
		if s.Kind != chat.SegmentText {
			replacements = append(replacements, chat.Normalize(parts[i]), chipMark+strconv.Itoa(i)+chipMark)
		}
	}
	marked := strings.NewReplacer(replacements...).Replace(edited)
	for i, part := range strings.Split(marked, chipMark) {
		if i%2 == 1 {
			index, _ := strconv.Atoi(part)
			restored = append(restored, segments[index])
		} else if part != "" {
			restored = append(restored, chat.Text(part))
		}
	}
	return restored
}

// editorTexts returns the text that stands for each segment. A chip whose label is
// also elsewhere in the message, typed or on another chip, gets a number in front.
func editorTexts(segments []chat.Segment) []string {
	parts := make([]string, len(segments))
	for i, s := range segments {
		parts[i] = s.Label()
	}
	whole, n := strings.Join(parts, ""), 0
	for i, s := range segments {
		if s.Kind == chat.SegmentText || strings.Count(whole, parts[i]) == 1 {
			continue
		}
		for label := parts[i]; strings.Contains(whole, parts[i]); {
			n++
			parts[i] = fmt.Sprintf("%s(%d)%s", label[:1], n, label[1:])
		}
	}
	return parts
}
