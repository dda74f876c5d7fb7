package dialog

import (
	"fmt"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

// Margin is how many cells of a box's width its border and padding take. Some
// East Asian terminals draw a border's characters two cells wide.
func Margin() int { return 2 * cells.Width("│ ") }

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

// Box draws a border round the content, with a title at its top left and a caption at its bottom right.
func Box(content Frame, width int, border theme.Style, title, caption string) Frame {
	edge := func(label string) (string, string) {
		if label != "" {
			label = " " + cells.Cut(label, max(width-cells.Width("╭─  ╮"), 1)) + " "
		}
		return label, cells.Rule(width - cells.Width("╭─╮"+label))
	}
	title, top := edge(title)
	caption, bottom := edge(caption)
	side, inner := border.Paint("│"), max(width-Margin(), 0)

	box := Frame{Rows: []string{border.Paint("╭─") + title + border.Paint(top+"╮")}}
	for _, row := range content.Rows {
		box.Rows = append(box.Rows, side+" "+cells.Pad(row, inner)+" "+side)
	}
	box.Rows = append(box.Rows, border.Paint("╰"+bottom)+caption+border.Paint("─╯"))
	if content.Cursor != nil {
		box.Cursor = &Point{content.Cursor.X + Margin()/2, content.Cursor.Y + 1}
	}
	return box
}

// Focus says whether a dialog has the keyboard.
type Focus int

// The kinds of focus.
const (
	Focused  Focus = iota
	Waiting        // its list shows with nothing selected
	Arriving       // its list does not show yet
)

// View draws the dialog in at most height rows, of which the border takes two.
func (d *Dialog) View(width, height int, focus Focus) Frame {
	inner, room := max(width-Margin(), 1), max(height-2, 1)
	if d.Body != nil && d.bodyWidth != inner {
		d.body, d.bodyWidth = d.Body(inner), inner
	}
	items := len(d.Items)
	if items == 0 && d.Empty != "" {
		items = 1
	}
	if focus == Arriving || focus == Waiting && len(d.body)+items > room {
		items = 0 // what is asked matters more than choices that cannot be taken yet
	}
	var note []string
	if text := d.Selected().Text; d.Whole && focus == Focused && cells.Width(cursor+text) > inner {
		note = cells.Wrap(text, inner)
	} else if d.Note != "" {
		note = cells.Wrap(theme.Dim.Paint(d.Note), inner)
	}

	// Rows go first to what is needed most; take hands them out.
	take := func(rows int) int {
		rows = max(min(rows, room), 0)
		room -= rows
		return rows
	}
	field := d.viewField(inner, room-min(len(d.body), 2))
	take(len(field.Rows))
	itemRows, bodyRows := take(min(items, 1)), take(min(len(d.body), 2))
	itemRows += take(min(items, 5) - itemRows)
	note = note[:take(len(note))]
	itemRows += take(items - itemRows)
	gap := take(min(bodyRows, itemRows+len(field.Rows), 1, room-2))
	bodyRows += take(len(d.body) - bodyRows)

	if d.Matters != nil && !d.scrolled {
		if d.scroll = slices.IndexFunc(d.body, d.Matters); d.scroll < bodyRows-1 {
			d.scroll = 0
		}
	}
	d.scroll = max(min(d.scroll, len(d.body)-bodyRows), 0)
	var content Frame
	content.Add(Frame{Rows: d.body[d.scroll : d.scroll+bodyRows]})
	content.Add(Frame{Rows: make([]string, gap)})
	content.Add(field)
	d.drawn.bodyRows, d.drawn.itemsTop, d.drawn.itemRows = bodyRows, len(content.Rows)+1, itemRows
	content.Add(Frame{Rows: d.viewItems(inner, itemRows, focus)})
	if d.Tall {
		content.Add(Frame{Rows: make([]string, room)})
	}
	content.Add(Frame{Rows: note})

	border := d.Border
	if border == "" || focus != Focused {
		border = theme.Dim
	}
	return Box(content, width, border, theme.Bold.Paint(d.Title), theme.Dim.Paint(d.position()))
}

// position says how much is out of view.
func (d *Dialog) position() string {
	switch {
	case d.Overflows():
		return strings.TrimSpace(fmt.Sprintf("%s ↕ %d–%d/%d", cells.Cut(d.Subject, 20), d.scroll+1, d.scroll+d.drawn.bodyRows, len(d.body)))
	case len(d.Items) > d.drawn.itemRows && d.drawn.itemRows > 0:
		return fmt.Sprintf("%d/%d", d.selected+1, len(d.Items))
	default:
		return ""
	}
}

func (d *Dialog) viewField(width, room int) Frame {
	if d.Field == nil {
		return Frame{}
	}
	if !d.Multiline {
		room = 1
	}
	rows, x, y := d.Field.View(width, max(room, 1))
	if d.Field.Empty() {
		rows = []string{theme.Dim.Paint(d.Placeholder)}
	} else if d.Secret {
		rows = []string{strings.Repeat("*", cells.Width(rows[0]))}
	}
	return Frame{Rows: rows, Cursor: &Point{x, y}}
}

const cursor = "❯ "

// minText is the width that an item's text keeps before its aside is dropped.
const minText = 28

func (d *Dialog) viewItems(width, count int, focus Focus) []string {
	if count == 0 {
		return nil
	}
	if len(d.Items) == 0 {
		return []string{theme.Dim.Paint(d.Empty)}
	}
	d.firstItem = max(min(d.firstItem, d.selected, len(d.Items)-count), d.selected-count+1, 0)
	rows := make([]string, count)
	for i := range rows {
		item := d.Items[d.firstItem+i]
		rows[i] = "  " + item.Text
		if d.firstItem+i == d.selected && focus == Focused {
			rows[i] = theme.Focus.And(theme.Bold).Paint(cursor) + item.Text
		}
		if left := width - cells.Width(item.Aside) - 1; item.Aside != "" && left >= min(minText, cells.Width(rows[i])) {
			rows[i] = cells.Pad(rows[i], left) + " " + theme.Dim.Paint(item.Aside)
		}
	}
	return rows
}
