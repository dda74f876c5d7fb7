package dialog

import (
	"fmt"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

const cursor = "❯ "

// minText is the width that an item's text keeps before its aside is dropped.
const minText = 28

// View is Layout and then Draw.
func (d *Dialog) View(width, height int, focus Focus) Frame {
	d.Layout(width, height, focus)
	return d.Draw()
}

// Draw returns the dialog as it was last laid out. It changes nothing, and calls none of the dialog's functions.
func (d *Dialog) Draw() Frame {
	l := d.layout
	var content Frame
	content.Add(Frame{Rows: d.body[l.firstRow:][:l.bodyRows]})
	content.Add(Frame{Rows: make([]string, l.gapRows)})
	content.Add(l.field)
	content.Add(Frame{Rows: d.drawItems()})
	content.Add(Frame{Rows: make([]string, l.spareRows)})
	content.Add(Frame{Rows: l.note})

	style := d.Border
	if style == "" || l.focus != Focused {
		style = theme.Dim
	}
	return Box(content, l.width, style, theme.Bold.Paint(d.Title), theme.Dim.Paint(d.position()))
}

// position says how much is out of view.
func (d *Dialog) position() string {
	switch l := d.layout; {
	case d.Overflows():
		return strings.TrimSpace(fmt.Sprintf("%s ↕ %d–%d/%d", cells.Cut(d.Subject, 20), l.firstRow+1, l.firstRow+l.bodyRows, len(d.body)))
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

// Row draws an item. A selected one is marked along its whole length, and has a cursor for where there is no colour.
func (item Item) Row(width int, selected bool) string {
	row := "  " + item.Text
	if selected {
		row = theme.Focus.And(theme.Bold).Paint(cursor) + item.Text
	}
	if left := width - cells.Width(item.Aside) - 1; item.Aside != "" && left >= min(minText, cells.Width(row)) {
		row = cells.Pad(row, left) + " " + theme.Dim.Paint(item.Aside)
	}
	if selected {
		return theme.Selected.Fill(row, width)
	}
	return row
}
