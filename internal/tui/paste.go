package tui

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/desktop"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/input"
)

func (c *chatView) paste(msg input.PasteMsg) {
	switch {
	case msg.TooLarge:
		c.fail(i18n.ScreenPasteTooLarge.Err(chat.MaxPaste >> 20))
	case msg.Text == "" || !c.takeText():
	case c.modal() != nil && c.modal().Multiline:
		c.editor().Type(msg.Text)
	case c.modal() != nil:
		c.editor().Type(strings.Join(strings.Fields(msg.Text), " "))
	default:
		c.pasteInDraft(msg.Text)
	}
}

func (c *chatView) pasteInDraft(text string) {
	asText := func() {
		// As a chip, pasted text that starts with ! cannot pass for a typed shell command.
		if chat.NeedsChip(text, c.manager.Settings.ChipChars) || strings.HasPrefix(text, "!") {
			c.draft.Insert(chat.Paste(c.nextPaste(), text))
		} else {
			c.draft.Type(text)
		}
		c.draftEdited()
	}
	path, isImage := desktop.ImagePath(text, c.State.Dir)
	if !isImage {
		asText()
		return
	}
	c.await(func() func() {
		data, err := desktop.ReadImage(path)
		if err != nil {
			return asText
		}
		return c.attach(filepath.Base(path), data)
	})
}

func (c *chatView) pasteImage() {
	c.await(func() func() {
		data, text, err := desktop.ReadClipboard(c.ctx)
		if err != nil {
			return c.report(err)
		}
		if data == nil {
			return func() { c.paste(input.PasteMsg{Text: text}) }
		}
		return c.attach("clipboard.png", data)
	})
}

// attach keeps an image with the session, off the drawing path, and then adds its chip.
func (c *chatView) attach(name string, data []byte) func() {
	reply, err := c.sender.client.Do(c.ctx, api.Attach{Name: name, Data: data})
	if err != nil {
		return c.report(err)
	}
	return func() {
		c.draft.Insert(chat.Segment{Kind: chat.SegmentImage, Path: reply.Path})
		c.draftEdited()
	}
}

// openChip opens the paste at the cursor. With none there, it opens or folds every tool card.
func (c *chatView) openChip() {
	chip, found := c.draft.Chip()
	if !found || chip.Kind != chat.SegmentPaste {
		c.scrollback.ToggleAll()
		return
	}
	d := &dialog.Dialog{Title: chip.Label(), Tall: true, Multiline: true, Field: composer.New(chat.Text(chip.Text))}
	d.Field.Top()
	keep := func(edited chat.Segment) {
		c.close(d)
		if edited.Text == "" {
			edited = chat.Text("")
		}
		c.draft.ReplaceChip(edited)
	}
	d.OnSubmit = func(text string) { keep(chat.Paste(chip.N, text)) }
	d.Actions = []dialog.Action{
		{Name: keyAccept, Hint: i18n.HintSave},
		{Name: keyUnchip, Hint: i18n.HintAsText, Run: func() { keep(chat.Text(d.Text())) }},
		{Name: keyNewline, Hint: i18n.HintNewline},
	}
	c.open(d)
}

// read shows plain text of any size.
func (c *chatView) read(title, text string) {
	d := c.open(&dialog.Dialog{Title: title, Tall: true, Body: func(width int) []string {
		return cells.Wrap(cells.Clean(text), width)
	}})
	d.Actions = []dialog.Action{{Name: keyComplete, Hint: i18n.HintCopy, Run: func() { c.copy(text) }}}
}

// editDraft hands the draft to $EDITOR. What that has saved is kept, however it ends.
func (c *chatView) editDraft() {
	text, withChips := composer.Edit(c.draft.Segments())
	c.query(api.BeginEdit{Text: text}, func(reply api.Reply) {
		var edited []byte
		var readErr error
		c.away(func() error {
			editor := desktop.Editor(reply.Path)
			editor.Stdin, editor.Stdout, editor.Stderr = os.Stdin, os.Stdout, os.Stderr
			err := editor.Run()
			edited, readErr = os.ReadFile(reply.Path)
			return err
		}, func(err error) {
			if readErr == nil && string(edited) != text {
				c.draft.Set(withChips(string(edited)))
				c.draftEdited()
			}
			if err := cmp.Or(err, readErr); err != nil {
				c.fail(i18n.ScreenEditorFailed.Err(err))
			}
			if edited != nil {
				c.do(api.EndEdit{})
			}
		})
	})
}
