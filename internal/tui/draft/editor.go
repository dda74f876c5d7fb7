package draft

import (
	"cmp"
	"os"

	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/desktop"
)

// Edit hands the draft to $EDITOR, which withTerminal runs. What the editor has saved is kept, however it ends.
func (d *Draft) Edit(withTerminal func(work func() error, then func(error))) {
	d.Save() // The session keeps the editor's file beside this draft's chips.
	text, withChips := composer.Edit(d.Segments())
	d.opts.Session.Query(api.BeginEdit{Text: text}, func(reply api.Reply) {
		edited := []byte(text) // It stays so if the terminal cannot be lent, and the editor never runs.
		var readErr error
		withTerminal(func() error {
			err := desktop.EditFile(reply.Path)
			edited, readErr = os.ReadFile(reply.Path)
			return err
		}, func(err error) {
			if failure := cmp.Or(err, readErr); failure != nil {
				d.opts.Flash.Fail(i18n.ScreenEditorFailed.Err(failure))
			}
			if readErr != nil {
				return
			}
			if string(edited) != text {
				d.Set(withChips(string(edited)))
				d.Save() // The session has to have the new draft before it removes the editor's file.
			}
			d.opts.Session.Do(api.EndEdit{})
		})
	})
}
