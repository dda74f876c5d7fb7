package screens

import (
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/keymap"
)

// A finder is the dialog of /find.
type finder struct {
	chat   *Chat
	dialog *dialog.Dialog
}

func find(c *Chat, query string) error {
	Find(c, query)
	return nil
}

// Find searches the conversation from its end, as the query is typed.
func Find(c *Chat, query string) {
	f := &finder{chat: c}
	f.dialog = &dialog.Dialog{
		Title: i18n.FindTitle.String(), Field: composer.New(chat.Text(query)), Placeholder: i18n.TypeToSearch.String(),
		OnChange: func(string) { f.restart() }, OnSubmit: func(string) { f.earlier() }, OnClose: f.end,
		Actions: []dialog.Action{
			{Name: keymap.Accept, Hint: i18n.HintEarlier},
			{Name: keymap.Complete, Hint: i18n.HintLater, Run: f.later},
			{Name: keymap.Previous, Run: f.earlier},
			{Name: keymap.Next, Run: f.later},
		},
	}
	c.Dialogs.Open(f.dialog)
	f.earlier()
}

func (f *finder) end() { f.chat.Transcript.Search("", true, func(bool) {}) }

func (f *finder) restart() {
	f.end()
	f.chat.Transcript.Bottom()
	f.earlier()
}

func (f *finder) earlier() { f.search(true) }
func (f *finder) later()   { f.search(false) }

func (f *finder) search(backward bool) {
	query := f.dialog.Text()
	f.dialog.Note = i18n.FindSearching.String()
	f.chat.Transcript.Search(query, backward, func(found bool) {
		f.dialog.Note = ""
		if !found && query != "" {
			f.dialog.Note = i18n.FindNoMore.String()
		}
	})
}
