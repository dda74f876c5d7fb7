package dialog

import (
	"strings"

	"charm.land/lipgloss/v2"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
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

// A Box is a border, with a title at its top left and a caption at its bottom right. Lip Gloss styles
// the parts, once for each change. Its own borders are not used, since they have no titles and lack our width rule.
type Box struct {
	look              boxLook
	top, side, bottom string
}

type boxLook struct {
	widthRule
	edge           theme.Style
	title, caption string
}

var titleStyle = theme.Bold.Gloss()

// Layout sets the box's width and look. The caption comes styled.
func (b *Box) Layout(width int, edge theme.Style, title, caption string) {
	look := boxLook{widthRule{width, cells.AmbiguousWide()}, edge, title, caption}
	if look == b.look {
		return
	}
	parts, style := border(), edge.Gloss()
	labelled := func(text string, style lipgloss.Style) (label, rule string) {
		if text != "" {
			label = " " + style.Render(cells.Cut(text, CaptionWidth(width))) + " "
		}
		return label, strings.Repeat(parts.Top, max(width-3-cells.Width(label), 0))
	}
	title, topRule := labelled(title, titleStyle)
	caption, bottomRule := labelled(caption, lipgloss.NewStyle())
	*b = Box{
		look: look, side: style.Render(parts.Left),
		top:    style.Render(parts.TopLeft+parts.Top) + title + style.Render(topRule+parts.TopRight),
		bottom: style.Render(parts.BottomLeft+bottomRule) + caption + style.Render(parts.Bottom+parts.BottomRight),
	}
}

// Draw puts the border round some content.
func (b *Box) Draw(content Frame) Frame {
	inner := max(b.look.width-Margin(), 0)
	box := Frame{Rows: []string{b.top}}
	for _, row := range content.Rows {
		box.AddRows(b.side + " " + cells.Pad(row, inner) + " " + b.side)
	}
	box.AddRows(b.bottom)
	if content.Cursor != nil {
		box.Cursor = &Point{content.Cursor.X + Margin()/2, content.Cursor.Y + 1}
	}
	return box
}

// Inside turns a cell of a Box into that of its content, as for a click.
func Inside(x, y int) Point { return Point{x - Margin()/2, y - 1} }
