package screens

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
)

// askToDelete names all that would go with a session, and starts on Cancel.
func (l *sessionList) askToDelete(s chat.Summary) {
	c := l.chat
	open := chatOf(c.Window.Chats(), s.ID)
	ours := open != nil && open.Session.Snapshot().Access != api.Watching
	plan := func(ctx context.Context) (chat.Loss, error) { return c.Manager.PlanDelete(ctx, s.ID, ours) }
	fetch(c, plan, func(loss chat.Loss) {
		lines := slices.Concat(
			[]string{cells.Line(cmp.Or(s.Title, s.ID))},
			section(theme.Warning, i18n.DeleteUnmerged, slices.Concat(loss.Commits, loss.Files)),
			section(theme.Warning, i18n.DeleteIgnored, loss.Ignored),
		)
		c.Dialogs.Open(&dialog.Dialog{
			Title: i18n.DeleteTitle.String(), Body: dialog.Text(strings.Join(lines, "\n")),
			Items: []dialog.Item{
				c.Dialogs.CancelChoice(),
				c.Dialogs.Choice("", i18n.DeleteYes.String(), func() { l.delete(s.ID, loss) }),
			},
		})
	})
}

// delete closes the session's chat first. If that is the chat that the list is in, the list moves to a new chat.
func (l *sessionList) delete(id string, agreed chat.Loss) {
	window, manager := l.chat.Window, l.chat.Manager
	open, leave := chatOf(window.Chats(), id), func() error { return nil }
	isListsOwn := open == l.chat
	if isListsOwn {
		open.Dialogs.Close(l.dialog)
	}
	if open != nil {
		open.Session.Do(api.Stop{})
		leave = window.Remove(open)
	}
	if isListsOwn {
		l.chat = window.Show(manager.NewLaunch(""))
		l.chat.Dialogs.Open(l.dialog)
	}
	l.chat.Session.Await(func(ctx context.Context) (func(), error) {
		_ = leave() // What it could not save is about to be deleted.
		return l.search, manager.Delete(ctx, id, agreed)
	})
}
