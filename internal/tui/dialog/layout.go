package dialog

import (
	"cmp"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

// Focus says whether a dialog has the keyboard.
type Focus int

// The kinds of focus.
const (
	Focused  Focus = iota
	Waiting        // The dialog lacks the keyboard, so its list shows with nothing selected.
	Arriving       // The dialog is about to get the keyboard, and its list does not show yet.
)

// minPreview is the fewest rows that a preview is worth, its rule included.
const minPreview = 6

// A layout is how a dialog's rows are shared out, from the top down.
type layout struct {
	width int
	focus Focus

	body      []string
	position  string // It says where the body has scrolled to, and is empty if all of the body shows.
	gapRows   int
	field     Frame
	itemRows  int
	preview   []string
	spareRows int
	note      []string
}

func (l layout) inner() int    { return max(l.width-Margin(), 1) }
func (l layout) fieldTop() int { return len(l.body) + l.gapRows }
func (l layout) itemsTop() int { return l.fieldTop() + len(l.field.Rows) }

// listRow turns a row of the whole box into one of the list, and reports whether the list has that row.
func (l layout) listRow(y int) (row int, inList bool) {
	row = Inside(0, y).Y - l.itemsTop()
	return row, row >= 0 && row < l.itemRows
}

// Height is the number of rows of the last Layout.
func (d *Dialog) Height() int {
	l := d.layout
	return BorderRows + l.itemsTop() + l.itemRows + len(l.preview) + l.spareRows + len(l.note)
}

// Layout fits the dialog into at most height rows. Call it after every change, and before Draw.
func (d *Dialog) Layout(width, height int, focus Focus) {
	d.layout = d.shareRows(width, height, focus)
	if rows := d.layout.itemRows; rows > 0 { // The selected item stays in view.
		d.firstItem = max(min(d.firstItem, d.selected, len(d.Items)-rows), d.selected-rows+1, 0)
	}
	edge := cmp.Or(d.Border, theme.Focus)
	if focus != Focused {
		edge = theme.Dim
	}
	d.box.Layout(width, edge, d.Title, theme.Dim.Paint(d.position()))
}

// A budget is the rows that are left.
type budget int

// take hands out as many of the wanted rows as there are.
func (b *budget) take(wanted int) int {
	rows := max(min(wanted, int(*b)), 0)
	*b -= budget(rows)
	return rows
}

// shareRows gives rows first to what is needed most.
func (d *Dialog) shareRows(width, height int, focus Focus) layout {
	l := layout{width: width, focus: focus}
	inner, room := l.inner(), budget(max(height-BorderRows, 1))
	body, items := 0, len(d.Items)
	if d.Body != nil {
		body = d.Body.Height(inner, int(room)+1)
	}
	if items == 0 && d.Empty != "" {
		items = 1
	}
	crowded := body+items > int(room)
	if focus == Arriving || focus == Waiting && crowded {
		items = 0 // What is asked matters more than choices that cannot be taken yet.
	}

	l.field = d.layOutField(inner, int(room)-min(body, 2))
	room.take(len(l.field.Rows))
	l.itemRows = room.take(min(items, 1))
	bodyRows := room.take(min(body, 2))
	l.itemRows += room.take(min(items, 5) - l.itemRows)
	l.note = d.noteRows(inner, focus)
	l.note = l.note[:room.take(len(l.note))]
	forPreview := 0
	if d.Preview != nil && d.Tall && room >= minPreview {
		forPreview = room.take(max(int(room)/2, minPreview))
	}
	l.itemRows += room.take(items - l.itemRows)
	hasBothSides := bodyRows > 0 && l.itemRows+len(l.field.Rows) > 0
	if hasBothSides && room > 2 {
		l.gapRows = room.take(1)
	}
	bodyRows += room.take(body - bodyRows)

	if d.Body != nil {
		l.body = d.Body.Layout(inner, bodyRows)
	}
	if body > bodyRows {
		l.position = d.Body.Position()
	}
	if forPreview > 0 { // The preview also gets the rows that a short list leaves.
		room += budget(forPreview)
		l.preview = append([]string{theme.Dim.Paint(cells.Rule(inner))}, d.Preview.Layout(inner, int(room)-1)...)
		room.take(len(l.preview))
	}
	if d.Tall {
		l.spareRows = int(room)
	}
	return l
}

func (d *Dialog) noteRows(width int, focus Focus) (rows []string) {
	item := d.Selected()
	cut := focus == Focused && cells.Width(item.Text+item.Detail) > ItemWidth(width)
	switch {
	case cut && d.ExpandsCutItem:
		return cells.Wrap(item.Text+item.Detail, width)
	case cut && item.Detail != "":
		rows = cells.Wrap(item.Detail, width)
	}
	if d.Note != "" {
		rows = append(rows, cells.Wrap(theme.Dim.Paint(d.Note), width)...)
	}
	return rows
}

func (d *Dialog) layOutField(width, room int) Frame {
	if d.Field == nil {
		return Frame{}
	}
	if !d.Multiline {
		room = 1
	}
	d.Field.Layout(width, max(room, 1))
	rows, x, y := d.Field.Draw()
	if d.Field.Empty() {
		rows = []string{Placeholder(d.Placeholder, width)}
	} else if d.Secret {
		rows = []string{strings.Repeat("*", cells.Width(rows[0]))}
	}
	return Frame{Rows: rows, Cursor: &Point{x, y}}
}
