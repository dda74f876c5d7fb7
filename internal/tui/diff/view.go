package diff

import (
	"iter"
	"math"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
)

const (
	down = 1
	up   = -1

	heading = -1 // in place of a piece, and of an offset

	cachedPieces = 64
)

// A Change is one file of a View.
type Change struct {
	chat.FileChange
	Note string // styled, after the file's title
}

// A Row is a row of a View. Its At is an offset in its file's diff, or negative in a heading.
type Row struct {
	cells.Row
	File int // an index in the View's changes
	Line Line
}

// A View scrolls through the changes of many files, and lays out only the rows in view.
// Each method that moves it also lays it out, so that Rows changes nothing.
type View struct {
	// Above and Below are styled text that scrolls with the diff, before and after it. Set them before SetSize.
	Above string
	Below func(width int) string

	wrap          func(styled string, width int) []cells.Row
	changes       []Change
	files         map[int]*File // those that have been in view
	pieces        map[pieceID][]cells.Row
	width, height int
	ambiguousWide bool
	top           place
	rows          []Row
}

type pieceID struct{ file, piece int }

// A place is a row at the present width.
type place struct {
	pieceID
	row int
}

var start = place{pieceID: pieceID{0, heading}}

// NewView returns a View at the start of the changes. It has no rows until SetSize.
func NewView(changes []Change) *View {
	return &View{changes: changes, wrap: cells.Rows, files: map[int]*File{}, pieces: map[pieceID][]cells.Row{}, top: start}
}

// SetSize sets the size in cells, and keeps the first line in view.
func (v *View) SetSize(width, height int) {
	rewrap := width != v.width || cells.AmbiguousWide() != v.ambiguousWide
	if !rewrap && height == v.height {
		return
	}
	v.width, v.height, v.ambiguousWide = width, height, cells.AmbiguousWide()
	if rewrap {
		clear(v.pieces)
	}
	if rewrap && len(v.rows) > 0 {
		v.Show(v.rows[0].File, v.rows[0].At)
		return
	}
	v.moveTo(v.top)
}

// Rows returns the rows in view. They are fewer than the height only if that is the whole diff.
func (v *View) Rows() []Row { return v.rows }

// Scroll moves down by rows, or up if that is negative.
func (v *View) Scroll(rows int) { v.moveTo(v.step(v.top, rows)) }

// ShowFile puts a file's heading at the top.
func (v *View) ShowFile(file int) { v.Show(file, heading) }

// Show puts at the top the row that holds an offset in a file's diff, such as that of a match.
func (v *View) Show(file, offset int) {
	if file < 0 || file >= len(v.changes) {
		return
	}
	at := place{pieceID{file, heading}, min(file, 1)} // The space above it stays out of view.
	if f := v.file(file); offset >= 0 && f.Len() > 0 {
		at = place{pieceID: pieceID{file, f.pieceAt(offset)}}
		for y, row := range v.layOut(at.pieceID) {
			if row.At <= offset {
				at.row = y
			}
		}
	}
	v.moveTo(at)
}

// Bottom goes to the end.
func (v *View) Bottom() {
	v.Show(len(v.changes)-1, math.MaxInt32)
	v.Scroll(math.MaxInt32) // Only the text Below is left to pass.
}

// StepHunk puts the next hunk at the top or, if direction is negative, the one before.
// A file's first hunk comes with its heading.
func (v *View) StepHunk(direction int) {
	if len(v.rows) == 0 {
		return
	}
	file, at := v.rows[0].File, v.rows[0].At
	diff := v.changes[file].Diff
	if direction > 0 {
		from := max(at, 0)
		if next := strings.Index(diff[from:], "\n@@"); next >= 0 {
			v.Show(file, from+next+1)
		} else {
			v.ShowFile(file + 1)
		}
		return
	}
	if at < 0 && file > 0 {
		file--
		diff, at = v.changes[file].Diff, len(v.changes[file].Diff)
	}
	if last := strings.LastIndex(diff[:min(max(at+1, 0), len(diff))], "\n@@"); last >= 0 {
		v.Show(file, last+1)
	} else {
		v.ShowFile(file)
	}
}

// moveTo lays the view out from a place on, or from as far before it as fills the view.
func (v *View) moveTo(top place) {
	places := v.take(top, down)
	if n := len(places); n > 0 && n < v.height {
		places = v.take(places[n-1], up)
		slices.Reverse(places)
	}
	v.top, v.rows = top, make([]Row, len(places))
	for y, at := range places {
		v.rows[y] = Row{Row: v.layOut(at.pieceID)[at.row], File: at.file, Line: Line{Kind: Heading}}
		if at.piece != heading && at.piece < v.file(at.file).Len() {
			v.rows[y].Line = v.file(at.file).LineAt(v.rows[y].At)
		}
	}
	if len(places) > 0 {
		v.top = places[0]
	}
}

// take returns as many places of a walk as fill the view.
func (v *View) take(from place, direction int) (places []place) {
	for at := range v.walk(from, direction) {
		if len(places) >= v.height {
			break
		}
		places = append(places, at)
	}
	return places
}

// step returns the place some rows from another, or the nearest.
func (v *View) step(from place, rows int) place {
	direction := down
	if rows < 0 {
		direction, rows = up, -rows
	}
	for at := range v.walk(from, direction) {
		from = at
		if rows == 0 {
			break
		}
		rows--
	}
	return from
}

// walk yields the places from one on, that one included, laying pieces out as it comes to them.
func (v *View) walk(at place, direction int) iter.Seq[place] {
	return func(yield func(place) bool) {
		for at.file >= 0 && at.file < len(v.changes) {
			rows := len(v.layOut(at.pieceID))
			if direction == up {
				at.row = min(at.row, rows-1)
			}
			for ; at.row >= 0 && at.row < rows; at.row += direction {
				if !yield(at) {
					return
				}
			}
			at = v.nextPiece(at.pieceID, direction)
		}
	}
}

// nextPiece returns where a walk enters the piece after id, or the one before.
func (v *View) nextPiece(id pieceID, direction int) place {
	switch {
	case direction == down && id.piece+1 < v.pieceCount(id.file):
		return place{pieceID{id.file, id.piece + 1}, 0}
	case direction == down:
		return place{pieceID{id.file + 1, heading}, 0}
	case id.piece > heading:
		return place{pieceID{id.file, id.piece - 1}, math.MaxInt}
	case id.file > 0:
		return place{pieceID{id.file - 1, v.file(id.file-1).Len() - 1}, math.MaxInt}
	default:
		return place{pieceID: pieceID{file: -1}}
	}
}

// pieceCount takes the text Below as one more piece of the last file.
func (v *View) pieceCount(file int) int {
	if v.Below != nil && file == len(v.changes)-1 {
		return v.file(file).Len() + 1
	}
	return v.file(file).Len()
}

func (v *View) file(i int) *File {
	if v.files[i] == nil {
		v.files[i] = NewFile(v.changes[i].FileChange)
		v.files[i].wrap = v.wrap
	}
	return v.files[i]
}

func (v *View) layOut(id pieceID) []cells.Row {
	if rows, ok := v.pieces[id]; ok {
		return rows
	}
	if len(v.pieces) >= cachedPieces+v.height {
		clear(v.pieces)
	}
	switch {
	case id.piece == heading:
		v.pieces[id] = v.textRows(v.heading(id.file), heading)
	case id.piece == v.file(id.file).Len():
		v.pieces[id] = v.textRows(v.Below(v.width), len(v.changes[id.file].Diff))
	default:
		v.pieces[id] = v.file(id.file).Rows(id.piece, v.width)
	}
	return v.pieces[id]
}

func (v *View) heading(file int) string {
	text := strings.TrimSuffix(Title(v.changes[file].FileChange)+"  "+v.changes[file].Note, "  ")
	switch {
	case file > 0:
		return "\n" + text
	case v.Above != "":
		return v.Above + "\n\n" + text
	default:
		return text
	}
}

func (v *View) textRows(text string, at int) []cells.Row {
	if text == "" {
		return nil
	}
	rows := v.wrap(text, v.width)
	for y := range rows {
		rows[y].At = at
	}
	return rows
}
