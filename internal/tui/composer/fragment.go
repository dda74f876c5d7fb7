package composer

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
)

// chipMark stands for a chip in a fragment's text. UTF-8 never has this byte, so
// nothing typed can pass for a chip and no edit can take half of one.
const chipMark = "\xff"

// A fragment is a run of content: the whole of it, or what an edit added or removed.
type fragment struct {
	text  string
	chips []chip // There is one for each chipMark, in order.
}

// A chip keeps its label, since making one reads the whole paste.
type chip struct {
	chat.Segment
	label string
}

func fragmentOf(segments ...chat.Segment) fragment {
	var chips []chip
	parts := make([]string, len(segments))
	for i, s := range segments {
		if s.Kind == chat.SegmentText {
			parts[i] = strings.ToValidUTF8(s.Text, "\uFFFD")
			continue
		}
		parts[i] = chipMark
		chips = append(chips, chip{s, cells.Line(s.Label())})
	}
	return fragment{strings.Join(parts, ""), chips}
}

func (f fragment) segments() []chat.Segment {
	var segments []chat.Segment
	for i, text := range strings.Split(f.text, chipMark) {
		if i > 0 {
			segments = append(segments, f.chips[i-1].Segment)
		}
		if text != "" {
			segments = append(segments, chat.Text(text))
		}
	}
	return segments
}

func (f fragment) chipsBefore(at int) int {
	if len(f.chips) == 0 {
		return 0
	}
	return strings.Count(f.text[:at], chipMark)
}

func (f fragment) chipAt(at int) chip { return f.chips[f.chipsBefore(at)] }

// slice copies, so that a few bytes in the history do not keep a large text alive.
func (f fragment) slice(from, to int) fragment {
	return fragment{strings.Clone(f.text[from:to]), slices.Clone(f.chips[f.chipsBefore(from):f.chipsBefore(to)])}
}

func (f fragment) plus(next fragment) fragment { return f.with(len(f.text), len(f.text), next) }

// with returns f with part in the place of the bytes between from and to.
func (f fragment) with(from, to int, part fragment) fragment {
	return fragment{
		f.text[:from] + part.text + f.text[to:],
		slices.Concat(f.chips[:f.chipsBefore(from)], part.chips, f.chips[f.chipsBefore(to):]),
	}
}

func (f fragment) size() int {
	size := len(f.text)
	for _, c := range f.chips {
		size += len(c.Text)
	}
	return size
}

func (f fragment) lineStart(at int) int { return strings.LastIndexByte(f.text[:at], '\n') + 1 }

func (f fragment) lineEnd(at int) int {
	rest, _, _ := strings.Cut(f.text[at:], "\n")
	return at + len(rest)
}
