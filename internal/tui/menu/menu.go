// Package menu completes what is being typed in a draft: a /command or an @file.
package menu

import (
	"strings"
	"unicode"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/draft"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/loop"
)

// MaxRows is the height of a menu with many matches.
const MaxRows = 10

// Options are what a Menu works with.
type Options struct {
	Loop     *loop.Loop
	Draft    *draft.Draft
	Commands func(query string) []Command
	Files    func(trackedOnly bool) []string // It may block.
	Submit   func()                          // It runs the command that the draft now holds.
}

// A Menu follows one draft.
type Menu struct {
	opts Options
	rev  int         // The draft's revision at the last Follow.
	open *completion // It is nil unless the cursor is at something to complete.
}

// A completion lasts for as long as one word is typed.
type completion struct {
	list      *dialog.Dialog
	query     string
	dismissed bool
	search    *fileSearch // It is nil when a command is being completed.
}

// New returns a menu that is closed.
func New(opts Options) *Menu { return &Menu{opts: opts} }

// Dialog returns the list of matches, or nil if there is none.
func (m *Menu) Dialog() *dialog.Dialog {
	if m.open == nil || len(m.open.list.Items) == 0 {
		return nil
	}
	return m.open.list
}

// Follow opens, fills or closes the menu. Call it whenever the draft or its cursor may have changed.
func (m *Menu) Follow() {
	d := m.opts.Draft
	edited := d.Rev() != m.rev
	m.rev = d.Rev()
	if !edited && m.open == nil {
		return
	}
	path, isFile := mention(d.Word())
	name, isCommand := commandName(d.Segments())
	switch {
	case d.Replaced() || !isFile && !isCommand:
		m.open = nil
	case !edited && m.open.search != nil && path != m.open.query: // The cursor has left the word.
		m.open = nil
	case !edited:
	case isFile:
		m.complete(path, true)
	default:
		m.complete(name, false)
	}
}

// Refresh lists the commands again, after they have changed.
func (m *Menu) Refresh() {
	if m.open != nil && m.open.search == nil {
		m.complete(m.open.query, false)
	}
}

// mention returns what follows an @ that starts a word.
func mention(word string) (path string, found bool) {
	return strings.CutPrefix(strings.Replace(word, "＠", "@", 1), "@")
}

// commandName reads a draft of one word that starts with a slash. A middle dot counts too, since that is what the
// slash key types in an IME's kana mode. It is also Japanese's bullet, so only this menu makes a command of it.
func commandName(segments []chat.Segment) (name string, found bool) {
	if len(segments) != 1 || strings.ContainsFunc(segments[0].Text, unicode.IsSpace) {
		return "", false
	}
	word, _ := draft.FirstWord(segments)
	if rest, dotted := strings.CutPrefix(word, "・"); dotted {
		return rest, true
	}
	return strings.CutPrefix(word, "/")
}

func (m *Menu) complete(query string, files bool) {
	if m.open == nil || files != (m.open.search != nil) {
		m.open = m.newCompletion(files)
	}
	c := m.open
	c.query = query
	switch {
	case c.dismissed:
	case files:
		m.searchFiles(c)
	default:
		c.list.ResetItems(m.commandItems(query))
	}
}

func (m *Menu) newCompletion(files bool) *completion {
	c := &completion{list: &dialog.Dialog{}}
	c.list.OnClose = func() { c.dismissed, c.list.Items = true, nil }
	complete := func() { m.setCommand(c.list.Selected().Key + " ") }
	if files {
		c.search, complete = &fileSearch{}, func() { m.completeFile(c) }
		m.listFiles(c, true)
	}
	c.list.Actions = []dialog.Action{{Name: keymap.Complete, Hint: i18n.HintComplete, Run: complete}}
	return c
}
