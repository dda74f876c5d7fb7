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
	Border theme.Style // The border's colour while the dialog has the keyboard. If it is empty, that is theme.Focus.
	Tall   bool        // The dialog takes all the height, so that it stays still while its content changes.

	Body Body

	Field       *composer.Model
	Placeholder string
	Multiline   bool              // The field takes line breaks, and grows into the height that is left.
	Secret      bool              // The field shows asterisks.
	OnChange    func(text string) // It is called when the field has been edited.
	OnSubmit    func(text string) // It is called for Enter, when there are no items.

	Items          []Item
	Empty          string  // It stands for the list while that has no items.
	StopsAtEnds    bool    // A step past an end of the list does not go round to the other.
	ExpandsCutItem bool    // A selected item that is cut shows in full, in place of the note.
	Preview        Preview // It shows below the list, if the dialog is Tall and has room.
	Note           string
	OnMove         func() // It is called when the user selects another item.

	Actions  []Action
	OnClose  func() // It is called when the dialog is closed without a choice.
	OnUpdate func() // It is called when the dialog opens, and whenever a session has changed.

	selected, firstItem int
	fieldRev            int
	layout              layout
	box                 Box
}

// An Item is one row of the list.
type Item struct {
	Key       string // It tells items apart when the list is replaced.
	Text      string
	Detail    string // It follows the text. If it is cut there, it shows above the note while the item is selected.
	RightText string // It stands at the right, and is dropped where there is no room.
	// Tag returns what stands before the RightText, in about so many cells. It shows however little room there is.
	Tag func(room int) string
	Run func()
}

// An Action is a key of the dialog's own. Without Run, the key does what it does in any dialog, and only its hint differs.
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

// Overflows reports whether the last Layout left part of the body out of view.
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

// Step is Move that goes round from one end of the list to the other, unless StopsAtEnds is set.
func (d *Dialog) Step(delta int) {
	if n := len(d.Items); n > 0 && !d.StopsAtEnds {
		delta = (d.selected+delta+n)%n - d.selected
	}
	d.Move(delta)
}

// Scroll moves the body by rows if it is cut. In a dialog with no body, it is Move.
func (d *Dialog) Scroll(rows int) {
	if d.Overflows() {
		d.Body.Scroll(rows)
	} else if d.Body == nil {
		d.Move(rows)
	}
}

// Page is Scroll by as many rows as are in view.
func (d *Dialog) Page(direction int) {
	rows := d.layout.itemRows
	if d.Body != nil {
		rows = len(d.layout.body) - 1
	}
	d.Scroll(direction * max(rows, 1))
}

// Click selects the item on a row of the last Layout. It reports whether that item was selected already.
func (d *Dialog) Click(y int) (again bool) {
	row, inList := d.layout.listRow(y)
	if !inList || d.firstItem+row >= len(d.Items) {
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
	body, takesClicks := d.Body.(interface{ Click(x, y int) })
	at := Inside(x, y)
	if takesClicks && at.Y >= 0 && at.Y < len(d.layout.body) {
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
