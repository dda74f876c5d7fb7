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
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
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
	found      []chat.Summary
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
	c.live(l.dialog, l.update)
	l.search()
}

func (l *sessionList) search() {
	l.stopSearch()
	ctx, cancel := context.WithCancel(l.ctx)
	l.stopSearch = cancel
	heading, everywhere := i18n.SessionsHere, l.everywhere
	if everywhere {
		heading = i18n.SessionsEverywhere
	}
	l.dialog.Title = heading.String()

	batches, query := make(chan []chat.Summary), l.dialog.Text()
	var failure error
	crash.Go(func() {
		defer close(batches)
		failure = findSessions(ctx, l.manager, query, everywhere, batches)
	})
	var found []chat.Summary
	stream(l.app, batches, func(batch []chat.Summary) {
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

func findSessions(ctx context.Context, manager *session.Manager, query string, everywhere bool, batches chan<- []chat.Summary) error {
	summaries, err := manager.Search(ctx, query, everywhere)
	if err != nil {
		return err
	}
	var batch []chat.Summary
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

// update reads the list again if a session has ended, since only its journal says how.
func (l *sessionList) update() {
	ended := false
	for i, s := range l.found {
		live, held := l.elsewhere[s.ID]
		if held {
			l.found[i].Status, l.found[i].Live = live.Status, &live
		} else if s.Live != nil {
			l.found[i].Live, ended = nil, true
		}
	}
	l.fill()
	if ended {
		l.search()
	}
}

// fill draws the rows. An open session shows its state in this window, which is newer than the disk's.
func (l *sessionList) fill() {
	items, now := make([]dialog.Item, len(l.found)), time.Now()
	for i, s := range l.found {
		if open := l.openChat(s.ID); open != nil && open.Access == api.Writing {
			s.Status, s.Todos, s.Agent, s.Title = open.Status, open.State.Todos, open.State.Agent, cmp.Or(open.State.Title, s.Title)
			if open.Hold == api.WaitingForLimit {
				s.Status = chat.StatusWaiting
			}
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

func (l *sessionList) onSelected(act func(chat.Summary)) func() {
	return func() {
		if i := slices.IndexFunc(l.found, func(s chat.Summary) bool { return s.ID == l.dialog.Selected().Key }); i >= 0 {
			act(l.found[i])
		}
	}
}

func (l *sessionList) renameRow(s chat.Summary) {
	l.prompt(i18n.RenameTitle.String(), s.Title, func(title string) {
		if open := l.openChat(s.ID); title == "" {
			return
		} else if open != nil {
			open.rename(title)
			return
		}
		l.changeStore(func() error { return l.manager.Rename(l.ctx, s.ID, title) })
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

// deleteRow names all that would go with the session, and starts on Cancel.
func (l *sessionList) deleteRow(s chat.Summary) {
	open := l.openChat(s.ID)
	ours := open != nil && open.Access != api.Watching
	fetch(l.chatView, func(ctx context.Context) (chat.Loss, error) { return l.manager.PlanDelete(ctx, s.ID, ours) }, func(loss chat.Loss) {
		lines := []string{cells.Line(cmp.Or(s.Title, s.ID))}
		section := func(heading i18n.Text, items []string) {
			if len(items) > 0 {
				lines = append(lines, theme.Warning.Paint(heading.String()))
			}
			for _, item := range items {
				lines = append(lines, "  "+cells.Line(item))
			}
		}
		section(i18n.DeleteUnmerged, slices.Concat(loss.Commits, loss.Files))
		section(i18n.DeleteIgnored, loss.Ignored)
		l.open(&dialog.Dialog{
			Title: i18n.DeleteTitle.String(), Body: paragraphs(strings.Join(lines, "\n")),
			Items: []dialog.Item{l.choice(i18n.Cancel.String(), nil), l.choice(i18n.DeleteYes.String(), func() { l.delete(s.ID, open, loss) })},
		})
	})
}

func (l *sessionList) delete(id string, open *chatView, agreed chat.Loss) {
	closeChat := func() error { return nil }
	if open != nil {
		open.do(api.Stop{})
		closeChat = l.release(open)
	}
	if open == l.chat {
		l.adopt(l.manager.Open(l.manager.NewLaunch(""), session.Options{}))
		l.chatView = l.chat
	}
	l.changeStore(func() error {
		_ = closeChat() // what it could not save is about to be deleted
		return l.manager.Delete(l.ctx, id, agreed)
	})
}

func (a *app) openChat(id string) *chatView {
	for _, c := range a.chats {
		if c.ID == id {
			return c
		}
	}
	return nil
}

func (a *app) openSession(id string) {
	if c := a.openChat(id); c != nil {
		a.show(c)
	} else {
		a.adopt(a.manager.Open(a.manager.StoredLaunch(id, ""), session.Options{}))
	}
}
