package diff

import (
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"tasuki/internal/cells"
)

// Words are marked only in a change of moderate size. In a larger one they would be noise.
const (
	maxComparedLines = 60 // It counts the removed and the added lines together.
	maxComparedBytes = 600
	maxSkipped       = 4 // So many added lines may be passed over, to find the one that a removed line became.
)

// An edit is how a line differs from the one that it replaces, or that replaces it.
type edit struct {
	words  []cells.Span // The spans that differ, in its text as it is shown.
	withCR bool         // Only one of the two ends in CRLF.
}

// edits compares the removed lines among the parts from:to with the added lines that follow them.
func (f *File) edits(from, to int) map[int]edit {
	found := map[int]edit{}
	start := from
	inChange := func(p part) bool { return p.kind != Context && p.kind != HunkStart }
	for start > 0 && from-start <= maxComparedLines && inChange(f.parts[start-1]) { // The change may begin in an earlier piece.
		start--
	}
	for start < to {
		removed, next := f.runOf(Removed, start, to+maxComparedLines)
		added, next := f.runOf(Added, next, to+maxComparedLines)
		if len(removed)+len(added) <= maxComparedLines {
			f.pair(removed, added, found)
		}
		start = max(next, start+1)
	}
	return found
}

// runOf returns the parts of one kind from start on, passing over remarks, and where they end.
func (f *File) runOf(kind Kind, start, limit int) (indexes []int, end int) {
	for end = start; end < min(limit, len(f.parts)); end++ {
		if f.parts[end].kind == kind {
			indexes = append(indexes, end)
		} else if f.parts[end].kind != Remark {
			break
		}
	}
	return indexes, end
}

// pair gives each removed line, in order, the first added line that is like it.
func (f *File) pair(removed, added []int, found map[int]edit) {
	for _, r := range removed {
		for n, a := range added[:min(len(added), maxSkipped+1)] {
			withCR := strings.HasSuffix(f.text(r), "\r") != strings.HasSuffix(f.text(a), "\r")
			if oldSpans, newSpans, alike := changedWords(f.shown(r, withCR), f.shown(a, withCR)); alike {
				found[r], found[a] = edit{oldSpans, withCR}, edit{newSpans, withCR}
				added = added[n+1:]
				break
			}
		}
	}
}

// changedWords returns what differs between two lines, if enough of them is the same for that to help.
func changedWords(before, after string) (oldSpans, newSpans []cells.Span, alike bool) {
	if len(before) > maxComparedBytes || len(after) > maxComparedBytes {
		return nil, nil, false
	}
	oldWords, oldStarts := splitWords(before)
	newWords, newStarts := splitWords(after)
	kept := visibleLen(before)
	for _, d := range lcs.DiffLines(oldWords, newWords) {
		kept -= visibleLen(before[oldStarts[d.Start]:oldStarts[d.End]])
		oldSpans = appendSpan(oldSpans, before, cells.Span{From: oldStarts[d.Start], To: oldStarts[d.End]})
		newSpans = appendSpan(newSpans, after, cells.Span{From: newStarts[d.ReplStart], To: newStarts[d.ReplEnd]})
	}
	return oldSpans, newSpans, enoughKept(kept, visibleLen(before), visibleLen(after))
}

// enoughKept reports whether two lines of these lengths are alike, given how many bytes they share.
// They are if that is all of the shorter, or else half of the shorter and a quarter of the longer.
func enoughKept(kept, before, after int) bool {
	shorter, longer := min(before, after), max(before, after)
	if kept == shorter && kept > 0 {
		return true
	}
	return 2*kept >= shorter && 4*kept >= longer
}

func visibleLen(text string) int {
	return len(text) - strings.Count(text, " ") - strings.Count(text, "\t")
}

// appendSpan joins spans that have only spaces between them, so that a changed phrase is one mark.
func appendSpan(spans []cells.Span, text string, span cells.Span) []cells.Span {
	switch n := len(spans); {
	case span.From == span.To:
		return spans
	case n > 0 && strings.TrimSpace(text[spans[n-1].To:span.From]) == "":
		spans[n-1].To = span.To
		return spans
	default:
		return append(spans, span)
	}
}

// splitWords cuts a line into words and single marks, and returns where each starts, and the end.
func splitWords(line string) (words []string, starts []int) {
	last := cells.Gap
	for at := 0; at < len(line); at += cells.Cluster(line[at:]) {
		r, _ := utf8.DecodeRuneInString(line[at:])
		class := cells.ClassOf(r)
		sameWord := class != cells.Gap && (class == last || class == cells.Joining)
		if at == 0 || !sameWord {
			starts, last = append(starts, at), class
		}
	}
	starts = append(starts, len(line))
	for i := range len(starts) - 1 {
		words = append(words, line[starts[i]:starts[i+1]])
	}
	return words, starts
}
