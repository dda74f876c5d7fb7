package tui

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/history"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/store"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
)

// The list shows its first rows at once, and then grows in larger steps.
const (
	firstRows = 50
	laterRows = 500
)

// A sessionList is the /sessions dialog.
type sessionList struct {
	*chatView
	dialog     *dialog.Dialog
	everywhere bool
	found      []store.Summary
	stopSearch context.CancelFunc
}

func (c *chatView) openSessions(query string) {
	l := &sessionList{chatView: c, stopSearch: func() {}}
	l.dialog = c.open(&dialog.Dialog{
		Tall: true, Field: composer.New(chat.Text(query)), Placeholder: i18n.TypeToSearch.String(),
		OnChange: func(string) { l.search() }, OnClose: func() { l.stopSearch() },
		Actions: []dialog.Action{
			{Name: keyAccept, Hint: i18n.HintOpen},
			{Name: keyComplete, Hint: i18n.HintFolders, Run: func() {
				l.everywhere = !l.everywhere
				l.search()
			}},
			{Name: keyRename, Hint: i18n.HintRename, Run: l.onSelected(l.renameRow)},
			{Name: keyDelete, Hint: i18n.HintDelete, Run: l.onSelected(l.deleteRow)},
		},
	})
	c.live(l.dialog, l.fill)
	l.search()
}

func (l *sessionList) search() {
	l.stopSearch()
	ctx, cancel := context.WithCancel(l.ctx)
	l.stopSearch = cancel
	project, heading := l.manager.Project, i18n.SessionsHere
	if l.everywhere {
		project, heading = "", i18n.SessionsEverywhere
	}
	l.dialog.Title = heading.String()

	batches, query := make(chan []store.Summary), l.dialog.Text()
	var failure error
	crash.Go(func() {
		defer close(batches)
		failure = findSessions(ctx, l.manager.Store, project, query, batches)
	})
	var found []store.Summary
	stream(l.app, batches, func(batch []store.Summary) {
		if ctx.Err() == nil {
			found = append(found, batch...)
			l.found, l.dialog.Empty = found, i18n.NothingFound.String()
			l.fill()
		}
	}, func() {
		if failure != nil && ctx.Err() == nil {
			l.fail(failure)
		}
	})
}

func findSessions(ctx context.Context, s *store.Store, project, query string, batches chan<- []store.Summary) error {
	summaries, err := s.Search(ctx, project, query)
	if err != nil {
		return err
	}
	var batch []store.Summary
	size := firstRows
	for summary := range summaries {
		if ctx.Err() != nil {
			return nil
		}
		if batch = append(batch, summary); len(batch) == size {
			batches <- batch
			batch, size = nil, laterRows
		}
	}
	batches <- batch
	return nil
}

// fill draws the rows. An open session shows its state in this window, which is newer than the disk's.
func (l *sessionList) fill() {
	items, now := make([]dialog.Item, len(l.found)), time.Now()
	for i, s := range l.found {
		if open := l.openChat(s.ID); open != nil && open.Access == session.Writing {
			s.Status, s.Todos, s.Agent, s.Title = open.Status, open.State.Todos, open.State.Agent, cmp.Or(open.State.Title, s.Title)
		}
		aside := cells.Pad(title(s.Agent), 8) + " " + cells.Pad(i18n.Ago(now.Sub(s.Updated)), 6)
		if l.everywhere {
			aside = cells.Pad(cells.Line(filepath.Base(s.Dir)), 14) + " " + aside
		}
		items[i] = dialog.Item{Key: s.ID, Text: badge(s.Status, s.Todos) + " " + cells.Line(cmp.Or(s.Title, s.ID)), Aside: aside, Run: func() {
			l.stopSearch()
			l.close(l.dialog)
			l.openSession(s.ID)
		}}
	}
	l.dialog.SetItems(items)
}

func (l *sessionList) onSelected(act func(store.Summary)) func() {
	return func() {
		if i := slices.IndexFunc(l.found, func(s store.Summary) bool { return s.ID == l.dialog.Selected().Key }); i >= 0 {
			act(l.found[i])
		}
	}
}

func (l *sessionList) renameRow(s store.Summary) {
	l.prompt(i18n.RenameTitle.String(), s.Title, func(title string) {
		if open := l.openChat(s.ID); title == "" {
			return
		} else if open != nil {
			open.rename(title)
			return
		}
		l.changeStore(func() error { return history.Rename(l.manager.Store, s.ID, title) })
	})
}

func (l *sessionList) changeStore(change func() error) {
	l.await(func() func() {
		if err := change(); err != nil {
			return func() { l.chat.fail(err) }
		}
		return l.search
	})
}

func (l *sessionList) deleteRow(s store.Summary) {
	open := l.openChat(s.ID)
	ours := open != nil && open.Access != session.Following
	fetch(l.chatView, func(ctx context.Context) ([]string, error) {
		if err := history.Deletable(l.manager.Store, s.ID, ours); err != nil {
			return nil, err
		}
		return l.manager.Unmerged(ctx, s.ID)
	}, func(unmerged []string) {
		body := cmp.Or(s.Title, s.ID)
		if len(unmerged) > 0 {
			body += "\n" + i18n.DeleteUnmerged.String() + "\n" + strings.Join(unmerged, "\n")
		}
		l.confirm(i18n.DeleteTitle.String(), body, i18n.DeleteYes, func() {
			if open == l.chat {
				l.adopt(l.manager.New(session.Options{}))
				l.chatView = l.chat
			}
			l.release(open)
			l.changeStore(func() error {
				if open != nil {
					_ = l.manager.Close(open.session) // what it could not save is about to be deleted
				}
				return l.manager.Delete(l.ctx, s.ID)
			})
		})
	})
}

func (a *app) openChat(id string) *chatView {
	for _, c := range a.chats {
		if c.session.Folder.ID == id {
			return c
		}
	}
	return nil
}

func (a *app) openSession(id string) {
	if c := a.openChat(id); c != nil {
		a.show(c)
	} else {
		a.adopt(a.manager.Open(id, session.Options{}))
	}
}
