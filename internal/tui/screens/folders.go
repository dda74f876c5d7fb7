package screens

import (
	"context"

	"tasuki/internal/agents/kit"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
)

func addFolder(c *Chat, typed string) error {
	if typed == "" {
		listFolders(c)
		return nil
	}
	find := func(context.Context) (string, error) {
		path, err := c.Manager.FindFolder(typed)
		if words := kit.Words(typed); err != nil && len(words) == 1 { // A folder that is dropped on the terminal comes in quotes.
			return c.Manager.FindFolder(words[0])
		}
		return path, err
	}
	fetch(c, find, func(path string) {
		c.Session.Query(api.AddFolder{Path: path}, func(api.Reply) { c.Flash.Say(i18n.FolderAdded.F(format.Path(path))) })
	})
	return nil
}

func listFolders(c *Chat) {
	d := &dialog.Dialog{
		Title: i18n.FoldersTitle.String(), Empty: i18n.FoldersNone.String(),
		Actions: []dialog.Action{{Name: keymap.Accept, Hint: i18n.HintTakeOff}},
	}
	for _, path := range c.state().Folders {
		d.Items = append(d.Items, dialog.Item{Key: path, Text: format.Path(path), Run: func() {
			c.Session.Do(api.RemoveFolder{Path: path})
			d.Remove(path)
		}})
	}
	c.Dialogs.Open(d)
}
