// Package diff draws changes to files: numbered lines on tinted rows, with syntax
// colour and the changed words marked. A File is laid out a piece at a time, and
// a View scrolls through many files, so that only what is in view has a cost.
//
// People approve what a diff shows, so controls are spelled out and long lines wrap.
package diff

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/syntax"
)

// The most that is laid out at once. Colouring takes about as long for each line.
const (
	maxPieceLines = 24
	maxPieceBytes = 4096
)

// A Kind is what a line of a diff is.
type Kind uint8

// The kinds of line.
const (
	Context Kind = iota
	Added
	Removed
	HunkStart // The header of a hunk.
	Remark    // Any other line of the diff, such as the mark for a missing newline.
	Heading   // A file's name, which a View puts above its diff.
)

// A Line is one line of a diff.
type Line struct {
	Kind     Kind
	Old, New int    // Its number before and after the change, or 0 where it has none.
	Hunk     int    // The index of its hunk in the file.
	Text     string // It has neither the sign nor the newline.
}

// A part is a line of the diff. A line that is too long to lay out at once is several parts.
type part struct {
	start, old, new, hunk int32 // They are small, since there is one part for each line.
	kind                  Kind
	continued             bool // It is the rest of the line that the part before began.
}

// A File is the diff of one file. Its parts are grouped into pieces, each of which is laid out by itself.
type File struct {
	diff     string
	language string
	wrap     func(styled string, width int) []cells.Row

	parts  []part
	pieces []int // The index of each piece's first part.
	digits int   // The width of the largest line number.
}

// NewFile finds the lines of a change, and lays none of them out.
func NewFile(change chat.FileChange) *File {
	f := &File{diff: change.Diff, language: syntax.LanguageOf(change.Path), wrap: cells.Rows}
	f.parts = make([]part, 0, strings.Count(f.diff, "\n")+1)
	var at, oldLine, newLine, largest int32
	hunk := int32(-1)
	for line := range strings.Lines(f.diff) {
		p := part{start: at, kind: kindOf(line)}
		if p.kind == HunkStart {
			oldLine, newLine, _ = parseHeader(line)
			hunk++
		}
		if oldLine > 0 && (p.kind == Context || p.kind == Removed) {
			p.old, oldLine = oldLine, oldLine+1
		}
		if newLine > 0 && (p.kind == Context || p.kind == Added) {
			p.new, newLine = newLine, newLine+1
		}
		p.hunk, largest = max(hunk, 0), max(largest, p.old, p.new)
		f.add(p, line)
		at += int32(len(line))
	}
	if largest > 0 {
		f.digits = len(strconv.Itoa(int(largest)))
	}
	return f
}

func kindOf(line string) Kind {
	switch {
	case line[0] == '+':
		return Added
	case line[0] == '-':
		return Removed
	case line[0] == ' ' || line[0] == '\n':
		return Context
	case strings.HasPrefix(line, "@@"):
		return HunkStart
	default:
		return Remark
	}
}

// parseHeader reads "@@ -3,7 +3,8 @@ title". A header of another form has no numbers, and is all title.
func parseHeader(line string) (oldStart, newStart int32, title string) {
	ranges, title, _ := strings.Cut(strings.TrimPrefix(line, "@@"), "@@")
	var before, after string
	if _, err := fmt.Sscanf(ranges, " -%s +%s", &before, &after); err != nil {
		return 0, 0, strings.TrimSpace(ranges + title)
	}
	start := func(lines string) int32 {
		first, _, _ := strings.Cut(lines, ",")
		n, _ := strconv.ParseInt(first, 10, 31) // What is not a number gives none.
		return int32(n)
	}
	return start(before), start(after), strings.TrimSpace(title)
}

// add appends the parts of a line, and starts a piece where the last one is full.
func (f *File) add(p part, line string) {
	for line != "" {
		size := len(line)
		if size > maxPieceBytes {
			size = cells.Seam(line[:maxPieceBytes])
		}
		if !f.lastPieceTakes(int(p.start) + size) {
			f.pieces = append(f.pieces, len(f.parts))
		}
		f.parts = append(f.parts, p)
		line, p.start, p.continued = line[size:], p.start+int32(size), true
	}
}

// lastPieceTakes reports whether the last piece has room for one more part, which ends at an offset.
func (f *File) lastPieceTakes(end int) bool {
	if len(f.pieces) == 0 {
		return false
	}
	first := f.pieces[len(f.pieces)-1]
	return len(f.parts)-first < maxPieceLines && end-f.offset(first) <= maxPieceBytes
}

// Len returns the number of pieces.
func (f *File) Len() int { return len(f.pieces) }

// Lines returns the number of lines that have rows.
func (f *File) Lines() (n int) {
	for i, p := range f.parts {
		if !p.continued && f.shows(i) {
			n++
		}
	}
	return n
}

// shows reports whether a part has a row. The first hunk needs no mark, unless it has a title.
func (f *File) shows(i int) bool { return i > 0 || f.parts[i].kind != HunkStart || f.text(i) != "" }

// Source returns the stretch of the diff that a piece is drawn from.
func (f *File) Source(piece int) string {
	from, to := f.partsOf(piece)
	return f.diff[f.offset(from):f.offset(to)]
}

func (f *File) partsOf(piece int) (from, to int) {
	if piece == len(f.pieces)-1 {
		return f.pieces[piece], len(f.parts)
	}
	return f.pieces[piece], f.pieces[piece+1]
}

func (f *File) offset(part int) int {
	if part == len(f.parts) {
		return len(f.diff)
	}
	return int(f.parts[part].start)
}

// text returns a part without its sign and its newline. Of a hunk's header, that is its title.
func (f *File) text(i int) string {
	text := strings.TrimSuffix(f.diff[f.offset(i):f.offset(i+1)], "\n")
	switch p := f.parts[i]; {
	case p.continued || p.kind == Remark || text == "":
		return text
	case p.kind == HunkStart:
		_, _, title := parseHeader(text)
		return title
	default:
		return text[1:]
	}
}

func (f *File) partAt(offset int) int {
	return max(sort.Search(len(f.parts), func(i int) bool { return f.offset(i) > offset })-1, 0)
}

// lineStartAt returns the first part of the line that holds an offset.
func (f *File) lineStartAt(offset int) int {
	i := f.partAt(offset)
	for f.parts[i].continued {
		i--
	}
	return i
}

func (f *File) pieceAt(offset int) int { return sort.SearchInts(f.pieces, f.partAt(offset)+1) - 1 }

// LineAt returns the line at an offset in the diff, such as the At of one of its rows.
func (f *File) LineAt(offset int) Line {
	i := f.lineStartAt(offset)
	p := f.parts[i]
	line := Line{Kind: p.kind, Old: int(p.old), New: int(p.new), Hunk: int(p.hunk), Text: f.text(i)}
	if i+1 < len(f.parts) && f.parts[i+1].continued {
		line.Text, _, _ = strings.Cut(f.diff[f.offset(i+1)-len(line.Text):], "\n")
	}
	return line
}

// firstChange returns the offset of the first line that is added or removed.
func (f *File) firstChange() (offset int, found bool) {
	i := slices.IndexFunc(f.parts, func(p part) bool { return p.kind == Added || p.kind == Removed })
	if i < 0 {
		return 0, false
	}
	return f.offset(i), true
}
