package diff

import (
	"iter"
	"math"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/theme"
)

const (
	down = 1
	up   = -1

	// heading stands in place of a piece's index or an offset, for a file's heading.
	heading = -1
	// aboveHeading stands in place of an offset, for the rows above a heading.
	aboveHeading = -2

	cachedPieces = 64
)

// A Change is one file of a View.
type Change struct {
	chat.FileChange
	Note string // It is styled, and follows the file's title.
}

// A Row is a row of a View. Its At is an offset in its file's diff, or negative in a heading.
type Row struct {
	cells.Row
	File int // An index in the View's changes.
}

// A View scrolls through the changes of many files, and lays out only the rows in view.
// Each method that moves it also lays it out.
type View struct {
	// Above and Below are styled text that scrolls with the diff, before and after it. Set them before SetSize.
	Above string
	Below func(width int) string
	// Annotation returns styled text to show under a line or a file's heading, or nothing.
	Annotation func(file int, line Line) string

	wrap          func(styled string, width int) []cells.Row
	changes       []Change
	files         map[int]*File // It has only the files that have been in view.
	pieces        map[pieceID][]cells.Row
	width, height int
	ambiguousWide bool
	top           place
	rows          []Row // The rows in view. They are fewer than the height only if that is the whole diff.
}

type pieceID struct{ file, piece int }

// A place is a row at the present width.
type place struct {
	pieceID
	row int
}

var firstPlace = place{pieceID: pieceID{0, heading}}

// NewView returns a View at the start of the changes. It has no rows until SetSize.
func NewView(changes []Change) *View {
	return &View{changes: changes, wrap: cells.Rows, files: map[int]*File{}, pieces: map[pieceID][]cells.Row{}, top: firstPlace}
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

// Scroll moves down by rows, or up if that is negative.
func (v *View) Scroll(rows int) { v.moveTo(v.step(v.top, rows)) }

// ShowFile puts a file's heading at the top.
func (v *View) ShowFile(file int) { v.Show(file, heading) }

// Show puts at the top the row that holds an offset in a file's diff, such as that of a match.
func (v *View) Show(file, offset int) {
	if file >= 0 && file < len(v.changes) {
		v.moveTo(v.placeOf(file, offset))
	}
}

func (v *View) placeOf(file, offset int) place {
	f := v.file(file)
	if offset < 0 || f.Len() == 0 {
		return place{pieceID{file, heading}, min(file, 1)} // The space above it stays out of view.
	}
	at := place{pieceID: pieceID{file, f.pieceAt(offset)}}
	rows := v.layOut(at.pieceID)
	for y, row := range rows {
		if row.At <= offset && row.At > rows[at.row].At {
			at.row = y
		}
	}
	return at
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
		v.rows[y] = Row{Row: v.layOut(at.pieceID)[at.row], File: at.file}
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

// pieceCount counts the text Below as one more piece of the last file.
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
		v.pieces[id] = v.headingRows(id.file)
	case id.piece == v.file(id.file).Len():
		v.pieces[id] = v.textRows(v.Below(v.width), len(v.changes[id.file].Diff))
	default:
		v.pieces[id] = v.withAnnotations(id.file, v.file(id.file).Rows(id.piece, v.width))
	}
	return v.pieces[id]
}

func (v *View) headingRows(file int) (rows []cells.Row) {
	if file == 0 {
		rows = v.textRows(v.Above, aboveHeading)
	}
	if file > 0 || len(rows) > 0 {
		rows = append(rows, cells.Row{At: aboveHeading})
	}
	title := strings.TrimSuffix(Title(v.changes[file].FileChange)+"  "+v.changes[file].Note, "  ")
	return slices.Concat(rows, v.textRows(title, heading), v.annotationRows(file, Line{Kind: Heading}, heading))
}

// withAnnotations adds each line's annotation after its last row.
func (v *View) withAnnotations(file int, rows []cells.Row) (all []cells.Row) {
	if v.Annotation == nil {
		return rows
	}
	f := v.file(file)
	for y, row := range rows {
		all = append(all, row)
		part := f.partAt(row.At)
		lastOfPart := y == len(rows)-1 || f.partAt(rows[y+1].At) != part
		lineGoesOn := part+1 < len(f.parts) && f.parts[part+1].continued
		if lastOfPart && !lineGoesOn {
			all = append(all, v.annotationRows(file, f.LineAt(row.At), row.At)...)
		}
	}
	return all
}

func (v *View) annotationRows(file int, line Line, at int) []cells.Row {
	if v.Annotation == nil {
		return nil
	}
	text, bar := v.Annotation(file, line), "  "+theme.Chip.Paint("┃")+" "
	if text == "" {
		return nil
	}
	return allAt(cells.Indent(v.wrap(text, max(v.width-cells.Width(bar), 1)), bar, bar), at)
}

func (v *View) textRows(text string, at int) []cells.Row {
	if text == "" {
		return nil
	}
	return allAt(v.wrap(text, v.width), at)
}

// allAt gives every row the same offset, for text that is not a part of the diff.
func allAt(rows []cells.Row, at int) []cells.Row {
	for y := range rows {
		rows[y].At = at
	}
	return rows
}
