// Package review is the body of /diff: the list of files beside or above their
// changes, and the comments that are made there. It reads no keys and does no I/O.
package review

import (
	"fmt"
	"path"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/tui/diff"
	"tasuki/internal/tui/theme"
)

const (
	sideFrom    = 104 // From this width on, the list stands beside the changes.
	maxSide     = 48
	aboveFrom   = 12 // On a narrower screen, it stands above them from this height on.
	maxListRows = 6
)

// A Body is a dialog.Body on at least one change.
type Body struct {
	*diff.Reader
	changes  []diff.Change
	counts   []string // Each file's Counts, once they have been needed.
	comments Comments

	// These say where the last Layout put the list, and the top left corner of the changes.
	firstListed, listRows int
	left, top             int
}

// New returns a Body at the first change. The caveats are styled, and stand above it.
func New(changes []diff.Change, caveats string) *Body {
	b := &Body{Reader: diff.NewReader(changes), changes: changes, counts: make([]string, len(changes))}
	b.Above, b.Annotation = caveats, b.commentsAt
	return b
}

// SetComments shows each comment under its last line.
func (b *Body) SetComments(comments Comments) {
	b.comments = comments
	b.Refresh()
}

func (b *Body) commentsAt(file int, line diff.Line) string {
	var rows []string
	for _, c := range b.comments {
		if c.EndsAt(b.changes[file].Path, line) {
			for row := range strings.SplitSeq(cells.Clean(c.Text), "\n") {
				rows = append(rows, theme.Chip.Paint(row))
			}
		}
	}
	return strings.Join(rows, "\n")
}

// Height implements dialog.Body. It takes all that there is, so that the screen stays still.
func (b *Body) Height(_, most int) int { return most }

// Position implements dialog.Body.
func (b *Body) Position() string {
	at := b.Cursor()
	name := diff.ShortName(b.changes[at.File].Path)
	return fmt.Sprintf("%s %d/%d", name, at.File+1, len(b.changes))
}

// Layout implements dialog.Body.
func (b *Body) Layout(width, height int) []string {
	b.left, b.top, b.listRows = 0, 0, 0
	var rows []string
	switch {
	case len(b.changes) == 1:
	case width >= sideFrom:
		return b.sideBySide(width, height)
	case height >= aboveFrom:
		rows = append(b.list(width, min(len(b.changes), maxListRows, height/4)), theme.Dim.Paint(cells.Rule(width)))
		b.top = len(rows)
	}
	rows = append(rows, b.Reader.Layout(width, height-b.top)...)
	return append(rows, make([]string, height-len(rows))...)
}

func (b *Body) sideBySide(width, height int) []string {
	side, rule := min(width/3, maxSide), " "+theme.Dim.Paint("│")
	b.left = side + cells.Width(rule)
	rows, changes := make([]string, height), make([]string, height)
	copy(changes, b.Reader.Layout(width-b.left, height))
	copy(rows, b.list(side, min(height, len(b.changes))))
	for y := range rows {
		rows[y] = cells.Pad(rows[y], side) + rule + changes[y]
	}
	return rows
}

// list keeps the cursor's file in view, and the next one too.
func (b *Body) list(width, height int) []string {
	current := b.Cursor().File
	b.listRows = height
	b.firstListed = max(min(max(b.firstListed, current+2-height), current, len(b.changes)-height), 0)
	rows := make([]string, height)
	for y := range rows {
		file, mark := b.firstListed+y, ""
		if file == current {
			mark = "▸"
		}
		rows[y] = cells.Pad(mark, 2) + b.fileRow(file, width-2)
		if file == current {
			rows[y] = theme.Selected.Fill(rows[y], width)
		}
	}
	return rows
}

// fileRow is a file's row in the list. Where room is short it drops the folders first, and then the note.
func (b *Body) fileRow(file, width int) string {
	change := b.changes[file]
	name, right := cells.Line(change.Path), b.Counts(file)
	if both := strings.TrimSpace(change.Note + " " + right); cells.Width(path.Base(name)+both)+3 <= width {
		right = both
	}
	room := max(width-cells.Width(right)-1, 1)
	return cells.Pad(dropFolders(name, room), room) + " " + right
}

// dropFolders puts … in the place of a path's first folders, until it fits or has none left.
func dropFolders(file string, width int) string {
	shown, rest := file, file
	for cells.Width(shown) > width && strings.Contains(rest, "/") {
		_, rest, _ = strings.Cut(rest, "/")
		shown = "…/" + rest
	}
	return shown
}

// Counts is a file's "+3 −1".
func (b *Body) Counts(file int) string {
	if b.counts[file] == "" {
		b.counts[file] = diff.Counts(b.changes[file].Counts())
	}
	return b.counts[file]
}

// Click goes to the file or the line at a cell.
func (b *Body) Click(x, y int) {
	switch {
	case x >= b.left && y >= b.top:
		b.Reader.Click(y - b.top)
	case y < b.listRows:
		b.GoToFile(b.firstListed + y)
	}
}
