// Package dialog is the one box that every dialog is made of: a body that
// scrolls, a field, a list and a note, each of them optional. It handles no
// keys and does no I/O; its owner calls its methods and supplies its callbacks.
package dialog

import (
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/theme"
)

// A Dialog is a box with a title. All its text is clean, and may be styled.
type Dialog struct {
	Title  string
	Border theme.Style
	Tall   bool // it takes all the height, so that it stays still while its content changes

	Body func(width int) []string // asked once for each width, until Refresh
	// Where the body does not fit, it starts with the first row that Matters in view, and Subject says what it is of.
	Matters func(row string) bool
	Subject string

	Field       *composer.Model
	Placeholder string
	Multiline   bool              // the field takes the height that is left
	Secret      bool              // the field shows no text
	OnChange    func(text string) // the field was edited
	OnSubmit    func(text string) // Enter, when there are no items

	Items  []Item
	Empty  string // stands for the list while it has no items
	Note   string
	Whole  bool   // a selected item that is cut shows in full, in place of the note
	OnMove func() // another item was selected

	Actions  []Action
	OnClose  func() // it was closed without a choice
	OnUpdate func() // a session has changed

	selected, firstItem int
	scroll              int
	scrolled            bool // by the user
	body                []string
	bodyFor             bodyKey
	fieldRev            int
	layout              layout
}

// A bodyKey is what a body was drawn for.
type bodyKey struct {
	width         int
	ambiguousWide bool
}

// An Item is one row of the list.
type Item struct {
	Key   string // tells items apart when the list is replaced
	Text  string
	Aside string // at the right, where there is room
	Run   func()
}

// An Action is a key of the dialog's own, by the name of its binding.
type Action struct {
	Name string
	Hint i18n.Text
	Run  func()
}

// Refresh has the body drawn anew.
func (d *Dialog) Refresh() { d.bodyFor = bodyKey{} }

// SetItems replaces the list, and keeps the selection on its item if that is still there.
func (d *Dialog) SetItems(items []Item) {
	key := d.Selected().Key
	d.Items, d.selected = items, 0
	d.Select(key)
}

// Remove takes the item with that key off the list.
func (d *Dialog) Remove(key string) {
	d.Items = slices.DeleteFunc(d.Items, func(item Item) bool { return item.Key == key })
	d.selected = max(min(d.selected, len(d.Items)-1), 0)
}

// Overflows reports whether part of the body was out of the last Layout.
func (d *Dialog) Overflows() bool { return len(d.body) > d.layout.bodyRows }

// Select moves to the item with that key, if there is one.
func (d *Dialog) Select(key string) {
	for i, item := range d.Items {
		if key != "" && item.Key == key {
			d.selected = i
		}
	}
}

// Selected returns the item under the cursor, or the zero Item.
func (d *Dialog) Selected() Item {
	if d.selected >= len(d.Items) {
		return Item{}
	}
	return d.Items[d.selected]
}

// Move steps through the list, or else the field's rows or the body.
func (d *Dialog) Move(delta int) {
	switch {
	case len(d.Items) > 0:
		d.moveTo(max(min(d.selected+delta, len(d.Items)-1), 0))
	case d.Multiline:
		for range max(delta, 0) {
			d.Field.Down()
		}
		for range max(-delta, 0) {
			d.Field.Up()
		}
	default:
		d.scroll += delta
	}
}

// Cycle is Move that goes round from one end of the list to the other.
func (d *Dialog) Cycle(delta int) {
	if n := len(d.Items); n > 0 {
		delta = (d.selected+delta+n)%n - d.selected
	}
	d.Move(delta)
}

// Scroll moves the body by rows if it is cut, and otherwise is Move.
func (d *Dialog) Scroll(rows int) {
	if d.Overflows() {
		d.scroll, d.scrolled = d.scroll+rows, true
	} else if d.Body == nil {
		d.Move(rows)
	}
}

// Page is Scroll by what is in view.
func (d *Dialog) Page(direction int) {
	rows := d.layout.itemRows
	if d.Body != nil {
		rows = d.layout.bodyRows - 1
	}
	d.Scroll(direction * max(rows, 1))
}

// Click selects the item on a row of the last Layout. It reports whether that item was selected already.
func (d *Dialog) Click(row int) (again bool) {
	row = Inside(0, row).Y - d.layout.itemsTop()
	if row < 0 || row >= d.layout.itemRows || d.firstItem+row >= len(d.Items) {
		return false
	}
	again = d.selected == d.firstItem+row
	d.moveTo(d.firstItem + row)
	return again
}

// ClickField places the field's cursor at a cell of the last Layout, and reports whether the cell is in the field.
func (d *Dialog) ClickField(x, y int) bool {
	at := Inside(x, y)
	row := at.Y - d.layout.fieldTop()
	if row < 0 || row >= len(d.layout.field.Rows) {
		return false
	}
	d.Field.Click(at.X, row)
	return true
}

func (d *Dialog) moveTo(item int) {
	d.selected = item
	if d.OnMove != nil {
		d.OnMove()
	}
}

// Text returns what the field holds.
func (d *Dialog) Text() string {
	if d.Field == nil {
		return ""
	}
	return chat.Flatten(d.Field.Segments())
}

// Accept runs the selected item, or submits the field.
func (d *Dialog) Accept() {
	if run := d.Selected().Run; run != nil {
		run()
	} else if d.OnSubmit != nil {
		d.OnSubmit(d.Text())
	}
}

// Edited calls OnChange if the field has changed since the last call.
func (d *Dialog) Edited() {
	if d.OnChange != nil && d.Field.Rev() != d.fieldRev {
		d.fieldRev = d.Field.Rev()
		d.OnChange(d.Text())
	}
}

// Action returns the dialog's action of that name, or nil.
func (d *Dialog) Action(name string) func() {
	for _, a := range d.Actions {
		if a.Name == name {
			return a.Run
		}
	}
	return nil
}
