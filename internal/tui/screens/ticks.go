package screens

import (
	"slices"

	"tasuki/internal/i18n"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/keymap"
)

// tickList lets the user tick rows one by one, and calls done when it closes.
func tickList(c *Chat, title i18n.Text, ticked []bool, row func(int) string, done func()) {
	d := &dialog.Dialog{Title: title.String(), ExpandsCutItem: true, Items: make([]dialog.Item, len(ticked)), OnClose: done}
	set := func(i int, to bool) {
		ticked[i] = to
		d.Items[i].Text = row(i)
	}
	for i := range d.Items {
		d.Items[i] = dialog.Item{Text: row(i), Run: func() { set(i, !ticked[i]) }}
	}
	toggleAll := func() {
		anyUnticked := slices.Contains(ticked, false)
		for i := range d.Items {
			set(i, anyUnticked)
		}
	}
	d.Actions = []dialog.Action{
		{Name: keymap.Accept, Hint: i18n.HintToggle},
		{Name: keymap.Toggle, Run: d.Accept},
		{Name: keymap.Close, Hint: i18n.HintDone},
		{Name: keymap.Complete, Hint: i18n.HintToggleAll, Run: toggleAll},
	}
	c.Dialogs.Open(d)
}
