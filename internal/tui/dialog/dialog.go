// Package dialog is the one box that every dialog is made of: a body that scrolls,
// a field, a list, a preview and a note, each of them optional. It reads no keys
// and does no I/O; its owner calls its methods and supplies its callbacks.
package dialog

import (
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

// A Dialog is a box with a title. All its text is clean, and may be styled.
type Dialog struct {
	Title  string
	Border theme.Style // while it has the keyboard; theme.Focus if empty
	Tall   bool        // It takes all the height, so that it stays still while its content changes.

	Body Body

	Field       *composer.Model
	Placeholder string
	Multiline   bool              // the field takes the height that is left
	Secret      bool              // the field shows no text
	OnChange    func(text string) // the field was edited
	OnSubmit    func(text string) // Enter, when there are no items

	Items   []Item
	Empty   string  // stands for the list while it has no items
	NoWrap  bool    // A step past an end of the list stays there.
	Preview Preview // of the selected item, below the list of a Tall dialog that has room
	Note    string
	Whole   bool   // A selected item that is cut shows in full, in place of the note.
	OnMove  func() // Another item was selected.

	Actions  []Action
	OnClose  func() // It was closed without a choice.
	OnUpdate func() // It has just opened, or a session has changed.

	selected, firstItem int
	fieldRev            int
	layout              layout
	box                 Box
}

// An Item is one row of the list.
type Item struct {
	Key    string // tells items apart when the list is replaced
	Text   string
	Detail string // after the text; if that cuts it, it shows above the note while the item is selected
	Aside  string // at the right, where there is room
	// Tag gives what stands before the aside, in about so many cells. It shows however little room there is.
	Tag func(room int) string
	Run func()
}

// An Action is a key of the dialog's own. Without Run, it only words the hint of a usual one.
type Action struct {
	Name keymap.Action
	Hint i18n.Text
	Run  func()
}

// SetItems replaces the list, and keeps the selection on its item if that is still there.
func (d *Dialog) SetItems(items []Item) {
	key := d.Selected().Key
	d.ResetItems(items)
	d.Select(key)
}

// ResetItems replaces the list, and selects its first item.
func (d *Dialog) ResetItems(items []Item) { d.Items, d.selected = items, 0 }

// Remove takes the item with that key off the list.
func (d *Dialog) Remove(key string) {
	d.Items = slices.DeleteFunc(d.Items, func(item Item) bool { return item.Key == key })
	d.selected = max(min(d.selected, len(d.Items)-1), 0)
}

// Overflows reports whether part of the body was out of the last Layout.
func (d *Dialog) Overflows() bool { return d.layout.position != "" }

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
	case d.Body != nil:
		d.Body.Scroll(delta)
	}
}

// Step is Move that goes round from one end of the list to the other, unless NoWrap is set.
func (d *Dialog) Step(delta int) {
	if n := len(d.Items); n > 0 && !d.NoWrap {
		delta = (d.selected+delta+n)%n - d.selected
	}
	d.Move(delta)
}

// Scroll moves the body by rows if it is cut, and otherwise is Move.
func (d *Dialog) Scroll(rows int) {
	if d.Overflows() {
		d.Body.Scroll(rows)
	} else if d.Body == nil {
		d.Move(rows)
	}
}

// Page is Scroll by what is in view.
func (d *Dialog) Page(direction int) {
	rows := d.layout.itemRows
	if d.Body != nil {
		rows = len(d.layout.body) - 1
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

// ClickBody passes a click at a cell of the last Layout to a body that takes clicks.
func (d *Dialog) ClickBody(x, y int) {
	body, takes := d.Body.(interface{ Click(x, y int) })
	if at := Inside(x, y); takes && at.Y >= 0 && at.Y < len(d.layout.body) {
		body.Click(at.X, at.Y)
	}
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
func (d *Dialog) Action(name keymap.Action) func() {
	for _, a := range d.Actions {
		if a.Name == name {
			return a.Run
		}
	}
	return nil
}
