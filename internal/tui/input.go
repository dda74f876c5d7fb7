package tui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/input"
	"tasuki/internal/tui/keymap"
)

// scopes returns where a key is looked up, in order.
func (c *chatView) scopes() []keymap.Scope {
	switch c.keyboard.focus {
	case onDialog:
		return []keymap.Scope{keymap.InReview, keymap.InDialog, keymap.InText, keymap.Anywhere}
	case onPanel:
		return []keymap.Scope{keymap.InDialog, keymap.InChat, keymap.Anywhere}
	case onMenu:
		return []keymap.Scope{keymap.InDialog, keymap.InChat, keymap.InText, keymap.Anywhere}
	case onTranscript:
		return []keymap.Scope{keymap.InTranscript, keymap.InChat, keymap.InText, keymap.Anywhere}
	default:
		return []keymap.Scope{keymap.InChat, keymap.InText, keymap.Anywhere}
	}
}

// focusedDialog returns the dialog, panel or menu that has the focus, or nil.
func (c *chatView) focusedDialog() *dialog.Dialog {
	switch c.keyboard.focus {
	case onDialog:
		return c.dialogs.Top()
	case onPanel:
		return c.panel.Dialog()
	case onMenu:
		return c.menu.Dialog()
	default:
		return nil
	}
}

// editor returns the text that keys edit, and whether it takes several lines. In a dialog without a field it is nil.
func (c *chatView) editor() (text *composer.Model, multiline bool) {
	if c.keyboard.focus == onDialog {
		return c.dialogs.Top().Field, c.dialogs.Top().Multiline
	}
	return c.draft.Model, true
}

// needsMenu reports whether a key would choose from a menu that is behind what was typed.
func (c *chatView) needsMenu(msg tea.Msg) bool {
	key, isKey := msg.(tea.KeyPressMsg)
	if !isKey || !c.menu.Behind() {
		return false
	}
	for _, action := range c.screens.Keys.Match(key, keymap.InDialog) {
		if action == keymap.Accept || action == keymap.Complete {
			return true
		}
	}
	return false
}

// beginInput ends what lasts only until the next key.
func (c *chatView) beginInput() {
	c.keyboard.count++
	c.flash.Clear()
	c.transcript.Deselect()
}

// takeText returns the editor for text that has arrived, if there is one. Text takes the
// focus from a request, since what an IME is composing cannot be seen before it arrives.
func (c *chatView) takeText(now time.Time) (text *composer.Model, multiline bool) {
	if c.keyboard.focus != onDialog {
		c.keyboard.leavePanel(now)
		c.transcript.Blur()
	}
	return c.editor()
}

func (c *chatView) typeText(text string, now time.Time) {
	if text == "" {
		return
	}
	editor, _ := c.takeText(now)
	if taken := editor == c.draft.Model && c.draft.VimText(text); taken || editor == nil {
		return
	}
	if editor == c.draft.Model {
		c.draft.ParkFor(text)
	}
	editor.Type(text)
	if text == `\` {
		c.keyboard.backslashAt = c.keyboard.count
	}
}

func (c *chatView) paste(msg input.PasteMsg, now time.Time) {
	if msg.TooLarge {
		c.flash.Fail(i18n.ScreenPasteTooLarge.Err(chat.MaxPaste >> 20))
	}
	if msg.TooLarge || msg.Text == "" {
		return
	}
	editor, multiline := c.takeText(now)
	switch {
	case editor == nil:
	case editor == c.draft.Model:
		c.draft.Paste(msg.Text)
	case multiline:
		editor.Type(msg.Text)
	default:
		editor.Type(strings.Join(strings.Fields(msg.Text), " "))
	}
}
