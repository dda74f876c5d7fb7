package tui

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
)

// A scope is where a binding applies. The keyboard is in several at once, tried in order.
type scope int

const (
	inChat scope = iota
	inTranscript
	inDialog
	inText
	anywhere
)

var scopeTitles = [...]i18n.Text{i18n.KeysChat, i18n.KeysTranscript, i18n.KeysDialog, i18n.KeysText, i18n.KeysAnywhere}

// A binding is one row of the table behind the keys, the hints, /help and docs/keys.md.
type binding struct {
	scope  scope
	action string // its name in the settings
	keys   []string
	help   i18n.Text
	run    func(*chatView)
	when   func(*chatView) bool // nil for always
}

// The actions that hints and dialogs name.
const (
	keySend      = "send"
	keySteer     = "steer"
	keyInterrupt = "interrupt"
	keyCancel    = "cancel"
	keyAnswer    = "answer"
	keyMode      = "mode"
	keyChip      = "open_chip"
	keyQueue     = "queue"
	keyBrowse    = "browse"
	keyWaiting   = "waiting_session"
	keyPass      = "pass_opinion"
	keyNewline   = "newline"
	keyExpand    = "expand"
	keyCopy      = "copy"
	keyLeave     = "leave_transcript"
	keyFind      = "find"
	keyAccept    = "accept"
	keyClose     = "close"
	keyUp        = "previous"
	keyDown      = "next"
	keyPage      = "page_down"
	keyComplete  = "complete"
	keyToggle    = "toggle"
	keyPreview   = "preview"
	keyLogin     = "sign_in"
	keyRename    = "rename"
	keyDelete    = "remove"
	keyUnchip    = "as_text"
)

func defaultBindings() []binding {
	return slices.Concat(chatBindings(), transcriptBindings(), dialogBindings(), textBindings(), []binding{
		{anywhere, keyCancel, keys("ctrl+c"), i18n.KeyCancel, (*chatView).cancel, nil},
		{anywhere, keyWaiting, keys("ctrl+]"), i18n.KeyWaiting, (*chatView).showWaiting, nil},
		{anywhere, "page_up", keys("pgup"), i18n.KeyPageUp, func(c *chatView) { c.page(-1) }, nil},
		{anywhere, keyPage, keys("pgdown"), i18n.KeyPageDown, func(c *chatView) { c.page(1) }, nil},
		{anywhere, "scroll_up", keys("shift+up"), i18n.KeyScrollUp, func(c *chatView) { c.scroll(-1) }, nil},
		{anywhere, "scroll_down", keys("shift+down"), i18n.KeyScrollDown, func(c *chatView) { c.scroll(1) }, nil},
		{anywhere, keyMode, keys("shift+tab"), i18n.KeyMode, (*chatView).cycleMode, func(c *chatView) bool { return c.modal() == nil }},
		{anywhere, "redraw", keys("ctrl+l"), i18n.KeyRedraw, (*chatView).redraw, nil},
		{anywhere, "suspend", keys("ctrl+z"), i18n.KeySuspend, (*chatView).suspend, nil},
	})
}

func chatBindings() []binding {
	empty := func(c *chatView) bool { return c.draft.Empty() }
	return []binding{
		{inChat, keySend, keys("enter"), i18n.KeySend, (*chatView).enter, nil},
		{inChat, keySteer, keys("ctrl+s"), i18n.KeySteer, (*chatView).steer, nil},
		{inChat, keyInterrupt, keys("esc"), i18n.KeyInterrupt, (*chatView).interrupt, nil},
		{inChat, keyAnswer, keys("tab"), i18n.KeyAnswer, func(c *chatView) { c.panel.focused = true }, func(c *chatView) bool { return c.panel.Dialog != nil }},
		{inChat, "up", keys("up", "ctrl+p"), i18n.KeyUp, (*chatView).up, nil},
		{inChat, "down", keys("down", "ctrl+n"), i18n.KeyDown, (*chatView).down, nil},
		{inChat, "search_input", keys("ctrl+r"), i18n.KeySearchInput, (*chatView).searchInputs, nil},
		{inChat, "editor", keys("ctrl+g"), i18n.KeyEditor, (*chatView).editDraft, nil},
		{inChat, keyChip, keys("ctrl+o"), i18n.KeyChip, (*chatView).openChip, nil},
		{inChat, "paste_image", keys("ctrl+v"), i18n.KeyPasteImage, (*chatView).pasteImage, nil},
		{inChat, keyQueue, keys("ctrl+q"), i18n.KeyQueue, (*chatView).openQueue, nil},
		{inChat, keyBrowse, keys("ctrl+t"), i18n.KeyBrowse, func(c *chatView) { c.browse(c.scrollback.FocusStep, -1) }, nil},
		{inChat, "previous_message", keys("ctrl+up", "alt+up"), i18n.KeyPreviousMessage, func(c *chatView) { c.browse(c.scrollback.FocusMessage, -1) }, nil},
		{inChat, "next_message", keys("ctrl+down", "alt+down"), i18n.KeyNextMessage, func(c *chatView) { c.browse(c.scrollback.FocusMessage, 1) }, nil},
		{inChat, keyFind, keys("ctrl+f"), i18n.KeyFind, func(c *chatView) { c.openFind("") }, empty},
		{inChat, "top", keys("home", "ctrl+home"), i18n.KeyTop, func(c *chatView) { c.scrollback.top(c) }, empty},
		{inChat, "bottom", keys("end", "ctrl+end"), i18n.KeyBottom, func(c *chatView) { c.scrollback.Bottom() }, empty},
		{inChat, "quit", keys("ctrl+d"), i18n.KeyQuit, (*chatView).quitTwice, empty},
		{inChat, keyPass, keys("ctrl+x"), i18n.KeyPass, (*chatView).passOpinion, func(c *chatView) bool { return c.opinion() != nil }},
	}
}

func transcriptBindings() []binding {
	return []binding{
		{inTranscript, "previous_block", keys("up", "ctrl+p"), i18n.KeyPreviousBlock, func(c *chatView) { c.scrollback.FocusStep(-1) }, nil},
		{inTranscript, "next_block", keys("down", "ctrl+n"), i18n.KeyNextBlock, func(c *chatView) { c.scrollback.FocusStep(1) }, nil},
		{inTranscript, keyExpand, keys("enter"), i18n.KeyExpand, func(c *chatView) { c.scrollback.Toggle() }, nil},
		{inTranscript, keyCopy, keys("ctrl+y"), i18n.KeyCopy, func(c *chatView) { c.copyBlock(c.scrollback.Focused()) }, nil},
		{inTranscript, keyLeave, keys("esc", "ctrl+t"), i18n.KeyLeave, (*chatView).stopBrowsing, nil},
	}
}

func dialogBindings() []binding {
	// own is a key that only some dialogs have.
	own := func(action string, help i18n.Text, keys ...string) binding {
		return binding{inDialog, action, keys, help,
			func(c *chatView) { c.focused().Action(action)() },
			func(c *chatView) bool { return c.focused().Action(action) != nil }}
	}
	return []binding{
		{inDialog, keyAccept, keys("enter"), i18n.KeyAccept, func(c *chatView) { c.focused().Accept() }, nil},
		{inDialog, keyClose, keys("esc"), i18n.KeyClose, (*chatView).dismiss, nil},
		own(keyComplete, i18n.KeyComplete, "tab"),
		own(keyToggle, i18n.KeyToggle, "space"),
		own(keyPreview, i18n.KeyPreview, "ctrl+p", "p"),
		own(keyLogin, i18n.KeyLogin, "ctrl+l", "l"),
		own(keyRename, i18n.KeyRename, "ctrl+r"),
		own(keyDelete, i18n.KeyDelete, "ctrl+d"),
		own(keyUnchip, i18n.KeyUnchip, "ctrl+t"),
		{inDialog, keyUp, keys("up", "ctrl+p"), i18n.KeyPrevious, func(c *chatView) { c.step(keyUp, -1) }, nil},
		{inDialog, keyDown, keys("down", "ctrl+n"), i18n.KeyNext, func(c *chatView) { c.step(keyDown, 1) }, nil},
	}
}

func textBindings() []binding {
	edit := func(action string, help i18n.Text, edit func(*composer.Model), keys ...string) binding {
		return binding{inText, action, keys, help, func(c *chatView) { edit(c.editor()) }, nil}
	}
	newline := edit(keyNewline, i18n.KeyNewline, (*composer.Model).Newline, "ctrl+j", "shift+enter", "alt+enter")
	newline.when = func(c *chatView) bool { return c.modal() == nil || c.modal().Multiline }
	return []binding{
		newline,
		edit("left", i18n.KeyLeft, (*composer.Model).Left, "left", "ctrl+b"),
		edit("right", i18n.KeyRight, (*composer.Model).Right, "right", "ctrl+f"),
		edit("word_left", i18n.KeyWordLeft, (*composer.Model).WordLeft, "alt+b", "alt+left", "ctrl+left"),
		edit("word_right", i18n.KeyWordRight, (*composer.Model).WordRight, "alt+f", "alt+right", "ctrl+right"),
		edit("line_start", i18n.KeyLineStart, (*composer.Model).Home, "home", "ctrl+a"),
		edit("line_end", i18n.KeyLineEnd, (*composer.Model).End, "end", "ctrl+e"),
		edit("text_start", i18n.KeyTextStart, (*composer.Model).Top, "ctrl+home", "alt+<"),
		edit("text_end", i18n.KeyTextEnd, (*composer.Model).Bottom, "ctrl+end", "alt+>"),
		edit("backspace", i18n.KeyBackspace, (*composer.Model).Backspace, "backspace", "ctrl+h", "shift+backspace"),
		edit("delete", i18n.KeyDeleteChar, (*composer.Model).Delete, "delete", "ctrl+d"),
		edit("cut_word_left", i18n.KeyCutWordLeft, (*composer.Model).KillWordLeft, "ctrl+w", "alt+backspace", "ctrl+backspace"),
		edit("cut_word_right", i18n.KeyCutWordRight, (*composer.Model).KillWordRight, "alt+d"),
		edit("cut_to_start", i18n.KeyCutToStart, (*composer.Model).KillToStart, "ctrl+u"),
		edit("cut_to_end", i18n.KeyCutToEnd, (*composer.Model).KillToEnd, "ctrl+k"),
		edit("yank", i18n.KeyYank, (*composer.Model).Yank, "ctrl+y"),
		edit("undo", i18n.KeyUndo, (*composer.Model).Undo, "ctrl+_", "ctrl+-", "ctrl+/"),
		edit("redo", i18n.KeyRedo, (*composer.Model).Redo, "alt+_", "alt+/"),
	}
}

func keys(names ...string) []string { return names }

// Actions lists the names that the settings may give keys to.
func Actions() []string {
	var names []string
	for _, b := range defaultBindings() {
		names = append(names, b.action)
	}
	return names
}

// rebind returns the table with the user's keys, which go ahead of any default that they clash with.
func rebind(custom map[string][]string) []binding {
	var own, others []binding
	for _, b := range defaultBindings() {
		if keys, set := custom[b.action]; set {
			b.keys = nil
			for _, key := range keys {
				b.keys = append(b.keys, strings.ToLower(key))
			}
			own = append(own, b)
		} else {
			others = append(others, b)
		}
	}
	return append(own, others...)
}

// key names the first key of an action, for a hint.
func (a *app) key(action string) string {
	for _, b := range a.bindings {
		if b.action == action && len(b.keys) > 0 {
			return b.keys[0]
		}
	}
	return ""
}

// IsKey reports whether a name in the settings is one that a key press can have.
func IsKey(name string) bool {
	name = strings.ToLower(name)
	for _, modifier := range []string{"ctrl+", "alt+", "shift+", "super+"} { // in Bubble Tea's order
		name = strings.TrimPrefix(name, modifier)
	}
	number, err := strconv.Atoi(strings.TrimPrefix(name, "f"))
	named := strings.Fields("enter tab esc space backspace delete insert up down left right home end pgup pgdown")
	return utf8.RuneCountInString(name) == 1 || slices.Contains(named, name) || err == nil && name[0] == 'f' && number >= 1 && number <= 24
}
