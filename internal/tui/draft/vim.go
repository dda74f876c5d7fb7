package draft

import (
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
)

// UseVim turns vim keys on or off. They start in insert mode.
func (d *Draft) UseVim(on bool) {
	switch {
	case on && d.vim == nil:
		d.vim = composer.NewVim(d.Model)
		d.vim.Above, d.vim.Below = d.Earlier, d.Later
	case !on && d.vim != nil:
		d.vim.Release()
		d.vim = nil
	}
}

// TakesEscape reports whether Esc would end a mode or a command of vim's, and do nothing else.
func (d *Draft) TakesEscape() bool {
	return d.vim != nil && (d.vim.Mode() != composer.Normal || d.vim.Pending() != "")
}

// VimKey takes a key that types no text, by its name, and reports whether vim has a use for it.
func (d *Draft) VimKey(name string) bool {
	switch {
	case name == "esc" && d.TakesEscape():
		d.vim.Escape()
	case d.vim == nil || d.vim.Mode() == composer.Insert:
		return false
	case name == "ctrl+r":
		d.Redo()
	case name == "backspace":
		d.vim.Key("h")
	case name == "delete":
		d.vim.Key("x")
	default:
		return false
	}
	return true
}

// VimText takes typed text as commands, and reports whether it has. What starts a command or a shell line is always typed.
func (d *Draft) VimText(text string) bool {
	if d.vim == nil || d.vim.Mode() == composer.Insert {
		return false
	}
	if d.vim.Pending() == "" && isCommandSign(text) && d.onlyMadeChips() {
		d.vim.Key("i")
		return false
	}
	if cells.Cluster(text) == len(text) { // Several characters at once come from an IME, and must not run as commands.
		d.vim.Key(text)
	}
	return true
}

var vimModes = map[composer.Mode]i18n.Text{
	composer.Insert: i18n.VimInsert, composer.Normal: i18n.VimNormal, composer.Visual: i18n.VimVisual, composer.VisualLines: i18n.VimLines,
}

func (d *Draft) vimTitle() string {
	if d.vim == nil {
		return ""
	}
	return strings.TrimSpace(vimModes[d.vim.Mode()].String() + " " + cells.Line(d.vim.Pending()))
}
