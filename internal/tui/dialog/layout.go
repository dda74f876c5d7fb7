package dialog

import (
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/tui/theme"
)

// Focus says whether a dialog has the keyboard.
type Focus int

// The kinds of focus.
const (
	Focused  Focus = iota
	Waiting        // its list shows with nothing selected
	Arriving       // its list does not show yet
)

// minPreview is the fewest rows that a preview is worth, its rule included.
const minPreview = 6

// A layout is how a dialog's rows are shared out, from the top down.
type layout struct {
	width int
	focus Focus

	body      []string
	position  string // of the body, if it is cut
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

// Height is the number of rows of the last Layout.
func (d *Dialog) Height() int {
	l := d.layout
	return BorderRows + l.itemsTop() + l.itemRows + len(l.preview) + l.spareRows + len(l.note)
}

// Layout fits the dialog into at most height rows. Call it after every change, and before Draw.
func (d *Dialog) Layout(width, height int, focus Focus) {
	l := layout{width: width, focus: focus}
	inner, room := l.inner(), max(height-BorderRows, 1)
	body, items := 0, len(d.Items)
	if d.Body != nil {
		body = d.Body.Height(inner, room+1)
	}
	if items == 0 && d.Empty != "" {
		items = 1
	}
	if focus == Arriving || focus == Waiting && body+items > room {
		items = 0 // What is asked matters more than choices that cannot be taken yet.
	}
	l.note = d.noteRows(inner, focus)

	// Rows go first to what is needed most; take hands them out.
	take := func(rows int) int {
		rows = max(min(rows, room), 0)
		room -= rows
		return rows
	}
	l.field = d.layOutField(inner, room-min(body, 2))
	take(len(l.field.Rows))
	l.itemRows = take(min(items, 1))
	bodyRows := take(min(body, 2))
	l.itemRows += take(min(items, 5) - l.itemRows)
	l.note = l.note[:take(len(l.note))]
	previewRows := 0
	if d.Preview != nil && d.Tall && room >= minPreview {
		previewRows = take(max(room/2, minPreview))
	}
	l.itemRows += take(items - l.itemRows)
	l.gapRows = take(min(bodyRows, l.itemRows+len(l.field.Rows), 1, room-2))
	bodyRows += take(body - bodyRows)

	if d.Body != nil {
		l.body = d.Body.Layout(inner, bodyRows)
	}
	if body > bodyRows {
		l.position = d.Body.Position()
	}
	if previewRows > 0 {
		room += previewRows
		l.preview = append([]string{theme.Dim.Paint(cells.Rule(inner))}, d.Preview.Layout(inner, room-1)...)
		take(len(l.preview))
	}
	if d.Tall {
		l.spareRows = room
	}
	if l.itemRows > 0 { // The selected item stays in view.
		d.firstItem = max(min(d.firstItem, d.selected, len(d.Items)-l.itemRows), d.selected-l.itemRows+1, 0)
	}
	d.layout = l
}

func (d *Dialog) noteRows(width int, focus Focus) (rows []string) {
	item := d.Selected()
	cut := focus == Focused && cells.Width(item.Text+item.Detail) > ItemWidth(width)
	switch {
	case cut && d.Whole:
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
