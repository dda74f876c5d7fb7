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
	HunkStart // the header of a hunk
	Remark    // anything else, such as the mark for a missing newline
	Heading   // in a View, a file's name, or text around the diff
)

// A Line is one line of a diff.
type Line struct {
	Kind     Kind
	Old, New int    // its number before and after the change, or 0 where it has none
	Hunk     int    // counted from 0 in its file
	Text     string // without its sign and its newline
}

// A part is a line or, of a line too long to lay out at once, a stretch.
type part struct {
	start, old, new, hunk int32 // They are small, since there is one part for each line.
	kind                  Kind
	goesOn                bool // from the part before
}

// A File is the diff of one file.
type File struct {
	diff     string
	language string
	wrap     func(styled string, width int) []cells.Row

	parts  []part
	pieces []int // the first part of each
	digits int   // of the largest line number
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
		n := len(f.pieces)
		if n == 0 || len(f.parts)-f.pieces[n-1] == maxPieceLines || int(p.start-f.parts[f.pieces[n-1]].start)+size > maxPieceBytes {
			f.pieces = append(f.pieces, len(f.parts))
		}
		f.parts = append(f.parts, p)
		line, p.start, p.goesOn = line[size:], p.start+int32(size), true
	}
}

// Len returns the number of pieces.
func (f *File) Len() int { return len(f.pieces) }

// Lines returns the number of lines that have rows.
func (f *File) Lines() (n int) {
	for i, p := range f.parts {
		if !p.goesOn && f.shows(i) {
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
	case p.goesOn || p.kind == Remark || text == "":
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

func (f *File) pieceAt(offset int) int { return sort.SearchInts(f.pieces, f.partAt(offset)+1) - 1 }

// LineAt returns the line at an offset in the diff, such as the At of one of its rows.
func (f *File) LineAt(offset int) Line {
	i := f.partAt(offset)
	for f.parts[i].goesOn {
		i--
	}
	p := f.parts[i]
	line := Line{Kind: p.kind, Old: int(p.old), New: int(p.new), Hunk: int(p.hunk), Text: f.text(i)}
	if i+1 < len(f.parts) && f.parts[i+1].goesOn {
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
