package screens

import (
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

func rename(c *Chat, typed string) error {
	setTitle := func(title string) { c.Session.Do(api.Rename{Title: chat.TitleOf(title)}) }
	if typed == "" {
		promptTitle(c, c.state().Title, setTitle)
	} else {
		setTitle(typed)
	}
	return nil
}

// promptTitle does nothing with an empty answer.
func promptTitle(c *Chat, title string, then func(string)) {
	c.Dialogs.Prompt(i18n.RenameTitle.String(), title, func(title string) {
		if title != "" {
			then(title)
		}
	})
}
