package dialog

import (
	"strings"

	"charm.land/lipgloss/v2"

	"tasuki/internal/cells"
)

// BorderRows is how many rows of a box its border takes.
const BorderRows = 2

// Margin is how many cells of a box's width its border and padding take.
func Margin() int { return 2 * cells.Width(border().Left+" ") }

// border is in ASCII where the terminal draws box characters two cells wide, since those cannot fill every width.
func border() lipgloss.Border {
	if cells.AmbiguousWide() {
		return lipgloss.ASCIIBorder()
	}
	return lipgloss.RoundedBorder()
}

// A Frame is drawn rows, with the place of the terminal's cursor if it has one.
type Frame struct {
	Rows   []string
	Cursor *Point
}

// A Point is a cell of a Frame.
type Point struct{ X, Y int }

// Add puts another frame below this one.
func (f *Frame) Add(below Frame) {
	if below.Cursor != nil {
		f.Cursor = &Point{below.Cursor.X, below.Cursor.Y + len(f.Rows)}
	}
	f.Rows = append(f.Rows, below.Rows...)
}

// AddRows puts rows below the frame.
func (f *Frame) AddRows(rows ...string) { f.Rows = append(f.Rows, rows...) }

// CaptionWidth is the room that a box has for a title or a caption.
func CaptionWidth(width int) int { return max(width-5, 1) }

// Box draws a border round the content, with a title at its top left and a caption at its bottom right.
// Lip Gloss styles the border but does not fit it, since it has no titles and does not know our width rule.
func Box(content Frame, width int, style lipgloss.Style, title, caption string) Frame {
	b := border()
	edge := func(label string) (string, string) {
		if label != "" {
			label = " " + cells.Cut(label, CaptionWidth(width)) + " "
		}
		return label, strings.Repeat(b.Top, max(width-3-cells.Width(label), 0))
	}
	title, top := edge(title)
	caption, bottom := edge(caption)
	side, inner := style.Render(b.Left), max(width-Margin(), 0)

	box := Frame{Rows: []string{style.Render(b.TopLeft+b.Top) + title + style.Render(top+b.TopRight)}}
	for _, row := range content.Rows {
		box.Rows = append(box.Rows, side+" "+cells.Pad(row, inner)+" "+side)
	}
	box.Rows = append(box.Rows, style.Render(b.BottomLeft+bottom)+caption+style.Render(b.Bottom+b.BottomRight))
	if content.Cursor != nil {
		box.Cursor = &Point{content.Cursor.X + Margin()/2, content.Cursor.Y + 1}
	}
	return box
}

// Inside turns a cell of a Box into that of its content, as for a click.
func Inside(x, y int) Point { return Point{x - Margin()/2, y - 1} }
