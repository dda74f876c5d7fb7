package dialog

import (
	"fmt"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

const cursor = "❯ "

// minText is the width that an item's text keeps before its RightText is dropped.
const minText = 28

// Draw returns the dialog as it was last laid out. It changes nothing, and calls none of the dialog's functions.
func (d *Dialog) Draw() Frame {
	l := d.layout
	var content Frame
	content.AddRows(l.body...)
	if l.gapRows > 0 && d.Field != nil && l.itemRows == 0 { // What is typed must not pass for a part of the body.
		content.AddRows(theme.Dim.Paint(cells.Rule(l.inner())))
	} else {
		content.AddRows(make([]string, l.gapRows)...)
	}
	content.Add(l.field)
	content.AddRows(d.drawItems()...)
	content.AddRows(l.preview...)
	content.AddRows(make([]string, l.spareRows)...)
	content.AddRows(l.note...)
	return d.box.Draw(content)
}

// ItemRow returns a row of Draw if an item is on it, and otherwise nothing.
func (d *Dialog) ItemRow(y int) string {
	if _, inList := d.layout.listRow(y); !inList {
		return ""
	}
	return d.Draw().Rows[y]
}

// position says how much is out of view.
func (d *Dialog) position() string {
	switch l := d.layout; {
	case d.Overflows():
		return l.position
	case len(d.Items) > l.itemRows && l.itemRows > 0:
		return fmt.Sprintf("%d/%d", d.selected+1, len(d.Items))
	default:
		return ""
	}
}

func (d *Dialog) drawItems() []string {
	rows := make([]string, d.layout.itemRows)
	if len(d.Items) == 0 && len(rows) > 0 {
		rows[0] = theme.Dim.Paint(d.Empty)
	}
	for y := range min(len(rows), len(d.Items)-d.firstItem) {
		i := d.firstItem + y
		rows[y] = d.Items[i].Row(d.layout.inner(), i == d.selected && d.layout.focus == Focused)
	}
	return rows
}

// Row draws an item. A selected one is marked along its whole length, and has a cursor for terminals with no colour.
func (item Item) Row(width int, selected bool) string {
	row := "  " + item.Text + item.Detail
	if selected {
		row = theme.Focus.And(theme.Bold).Paint(cursor) + item.Text + item.Detail
	}
	right := ""
	if item.Tag != nil {
		right = " " + item.Tag(width/3)
	}
	withText := right + " " + theme.Dim.Paint(item.RightText)
	fits := width-cells.Width(withText) >= min(minText, cells.Width(row))
	if item.RightText != "" && fits {
		right = withText
	}
	if right != "" {
		row = cells.Pad(row, max(width-cells.Width(right), 0)) + right
	}
	if selected {
		return theme.Selected.Fill(row, width)
	}
	return row
}

// ItemWidth is the room that an item's text has, where the body has width.
func ItemWidth(width int) int { return width - cells.Width(cursor) }

// Tick is the box in front of an item that can be ticked.
func Tick(ticked bool) string {
	if ticked {
		return "[x] "
	}
	return "[ ] "
}
