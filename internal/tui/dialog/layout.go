package dialog

import (
	"slices"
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

// A layout is how a dialog's rows are shared out, from the top down.
type layout struct {
	width int
	focus Focus

	firstRow          int // of the body
	bodyRows, gapRows int
	field             Frame
	itemRows          int
	spareRows         int
	note              []string
}

func (l layout) inner() int    { return max(l.width-Margin(), 1) }
func (l layout) fieldTop() int { return l.bodyRows + l.gapRows }
func (l layout) itemsTop() int { return l.fieldTop() + len(l.field.Rows) }

// Layout fits the dialog into at most height rows, of which the border takes two.
// Call it after every change, and before Draw.
func (d *Dialog) Layout(width, height int, focus Focus) {
	l := layout{width: width, focus: focus}
	inner, room := l.inner(), max(height-2, 1)
	if key := (bodyKey{inner, cells.AmbiguousWide()}); d.Body != nil && d.bodyFor != key {
		d.body, d.bodyFor = d.Body(inner), key
	}
	items := len(d.Items)
	if items == 0 && d.Empty != "" {
		items = 1
	}
	if focus == Arriving || focus == Waiting && len(d.body)+items > room {
		items = 0 // What is asked matters more than choices that cannot be taken yet.
	}
	if text := d.Selected().Text; d.Whole && focus == Focused && cells.Width(cursor+text) > inner {
		l.note = cells.Wrap(text, inner)
	} else if d.Note != "" {
		l.note = cells.Wrap(theme.Dim.Paint(d.Note), inner)
	}

	// Rows go first to what is needed most; take hands them out.
	take := func(rows int) int {
		rows = max(min(rows, room), 0)
		room -= rows
		return rows
	}
	l.field = d.layOutField(inner, room-min(len(d.body), 2))
	take(len(l.field.Rows))
	l.itemRows, l.bodyRows = take(min(items, 1)), take(min(len(d.body), 2))
	l.itemRows += take(min(items, 5) - l.itemRows)
	l.note = l.note[:take(len(l.note))]
	l.itemRows += take(items - l.itemRows)
	l.gapRows = take(min(l.bodyRows, l.itemRows+len(l.field.Rows), 1, room-2))
	l.bodyRows += take(len(d.body) - l.bodyRows)
	if d.Tall {
		l.spareRows = room
	}
	d.layout = l
	d.scrollIntoView()
}

// scrollIntoView keeps the body within its ends, and the selected item on the screen.
func (d *Dialog) scrollIntoView() {
	l := d.layout
	if d.Matters != nil && !d.scrolled {
		d.scroll = slices.IndexFunc(d.body, d.Matters)
		if d.scroll < l.bodyRows-1 {
			d.scroll = 0
		}
	}
	d.scroll = max(min(d.scroll, len(d.body)-l.bodyRows), 0)
	d.layout.firstRow = d.scroll
	if l.itemRows > 0 {
		d.firstItem = max(min(d.firstItem, d.selected, len(d.Items)-l.itemRows), d.selected-l.itemRows+1, 0)
	}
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
