package screens

import (
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/keymap"
)

// EditPaste opens the paste whose chip the draft's cursor is at.
func EditPaste(c *Chat, paste chat.Segment) {
	d := &dialog.Dialog{Title: paste.Label(), Tall: true, Multiline: true, Field: composer.New(chat.Text(paste.Text))}
	d.Field.Top()
	keep := func(edited chat.Segment) {
		c.Dialogs.Close(d)
		if edited.Text == "" { // A chip with nothing in it goes.
			edited = chat.Text("")
		}
		c.Draft.ReplaceChip(edited)
	}
	d.OnSubmit = func(text string) {
		paste.Text = text
		keep(paste)
	}
	d.Actions = []dialog.Action{
		{Name: keymap.Accept, Hint: i18n.HintSave},
		{Name: keymap.AsText, Hint: i18n.HintAsText, Run: func() { keep(chat.Text(d.Text())) }},
		{Name: keymap.Newline, Hint: i18n.HintNewline},
	}
	c.Dialogs.Open(d)
}
