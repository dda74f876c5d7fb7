package dialog

import (
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
)

// A Stack is the open dialogs of one chat. Only the top one shows.
type Stack struct{ open []*Dialog }

// Open puts a dialog on top, and calls its OnUpdate to fill it.
func (s *Stack) Open(d *Dialog) {
	s.open = append(s.open, d)
	if d.OnUpdate != nil {
		d.OnUpdate()
	}
}

// Top returns the dialog that shows, or nil.
func (s *Stack) Top() *Dialog {
	if len(s.open) == 0 {
		return nil
	}
	return s.open[len(s.open)-1]
}

// Holds reports whether a dialog is still open.
func (s *Stack) Holds(d *Dialog) bool { return slices.Contains(s.open, d) }

// Close takes a dialog away, if it is open.
func (s *Stack) Close(d *Dialog) {
	s.open = slices.DeleteFunc(s.open, func(open *Dialog) bool { return open == d })
}

// Dismiss is Close without a choice, so it calls the dialog's OnClose.
func (s *Stack) Dismiss(d *Dialog) {
	s.Close(d)
	if d.OnClose != nil {
		d.OnClose()
	}
}

// Update tells the dialogs that a session has changed.
func (s *Stack) Update() {
	for _, d := range slices.Clone(s.open) {
		if d.OnUpdate != nil {
			d.OnUpdate()
		}
	}
}

// Choice is an item that closes the top dialog before it runs. With a nil run, it only closes.
func (s *Stack) Choice(key, text string, run func()) Item {
	return Item{Key: key, Text: text, Run: func() {
		s.Close(s.Top())
		if run != nil {
			run()
		}
	}}
}

// CancelChoice is the item that closes the top dialog, and does nothing else.
func (s *Stack) CancelChoice() Item { return s.Choice("", i18n.Cancel.String(), nil) }

// Confirm asks before something that cannot be taken back.
func (s *Stack) Confirm(title, body string, yes i18n.Text, then func()) {
	s.Open(&Dialog{
		Title: title, Body: Text(body),
		Items: []Item{s.Choice("", yes.String(), then), s.CancelChoice()},
	})
}

// Prompt asks for one line of text, and returns the dialog for its caller to add to.
func (s *Stack) Prompt(title, text string, then func(string)) *Dialog {
	d := &Dialog{Title: title, Field: composer.New(chat.Text(text))}
	d.OnSubmit = func(text string) {
		s.Close(d)
		then(strings.TrimSpace(text))
	}
	s.Open(d)
	return d
}
