package screens

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
)

// The list shows its first rows at once, and then grows in larger steps.
const (
	firstRows = 50
	laterRows = 500
)

// A sessionList is the dialog of /sessions.
type sessionList struct {
	chat            *Chat
	dialog          *dialog.Dialog
	preview         *sessionPreview
	everywhere      bool
	found           []chat.Summary
	stopSearch      context.CancelFunc
	unmerged        map[string]bool // It has a session's id once its worktree has been looked at.
	findingUnmerged bool
}

// ListSessions opens the list, on the sessions that hold the query.
func ListSessions(c *Chat, query string) error {
	l := &sessionList{chat: c, preview: &sessionPreview{shared: c.Shared}, stopSearch: func() {}, unmerged: map[string]bool{}}
	l.dialog = &dialog.Dialog{
		Tall: true, Field: composer.New(chat.Text(query)), Placeholder: i18n.TypeToSearch.String(), Preview: l.preview,
		OnChange: func(string) { l.search() }, OnMove: l.showSelected, OnUpdate: l.update, OnClose: func() { l.stopSearch() },
		Actions: []dialog.Action{
			{Name: keymap.Accept, Hint: i18n.HintOpen},
			{Name: keymap.Complete, Hint: i18n.HintFolders, Run: l.toggleFolders},
			{Name: keymap.Rename, Hint: i18n.HintRename, Run: l.onSelected(l.rename)},
			{Name: keymap.Remove, Hint: i18n.HintDelete, Run: l.onSelected(l.askToDelete)},
		},
	}
	c.Dialogs.Open(l.dialog)
	l.search()
	return nil
}

func (l *sessionList) toggleFolders() {
	l.everywhere = !l.everywhere
	l.search()
}

// search replaces the rows once the first of the new ones have come.
func (l *sessionList) search() {
	l.stopSearch()
	c := l.chat
	ctx, cancel := context.WithCancel(c.Loop.Context())
	l.stopSearch = cancel
	query, everywhere := l.dialog.Text(), l.everywhere
	l.dialog.Title = i18n.SessionsHere.String()
	if everywhere {
		l.dialog.Title = i18n.SessionsEverywhere.String()
	}

	var found []chat.Summary
	add := func(batch []chat.Summary) {
		c.Loop.Post(func() {
			if ctx.Err() == nil {
				found = append(found, batch...)
				l.found, l.dialog.Empty = found, i18n.NothingFound.String()
				l.fill()
			}
		})
	}
	c.Loop.Async(func() func() {
		summaries, err := c.Manager.Search(ctx, query, everywhere)
		if err != nil {
			return func() { c.Flash.Fail(err) }
		}
		var batch []chat.Summary
		size := firstRows
		for summary := range summaries {
			if ctx.Err() != nil {
				return nil
			}
			batch = append(batch, summary)
			if len(batch) == size {
				add(batch)
				batch, size = nil, laterRows
			}
		}
		add(batch)
		return nil
	})
}

// update reads the list again if a session has ended, since only its journal says how.
func (l *sessionList) update() {
	ended, held := false, l.chat.Window.Live()
	for i, s := range l.found {
		if live, isHeld := held[s.ID]; isHeld {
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

func (l *sessionList) fill() {
	items, now, chats := make([]dialog.Item, 0, len(l.found)), time.Now(), l.chat.Window.Chats()
	for _, s := range l.found {
		open := chatOf(chats, s.ID)
		if open != nil && open.Blank() { // The disk may still have the draft that was "/sessions".
			continue
		}
		if open != nil {
			s = asInWindow(s, open.Session.Snapshot())
		}
		if open != nil && open.state().Title == "" && open.Draft.Empty() { // Such a draft on the disk must not stand as a new worktree's title.
			s.Title = cmp.Or(s.Branch, s.Title)
		}
		items = append(items, l.item(s, now))
	}
	l.dialog.SetItems(items)
	l.showSelected()
	l.findUnmerged()
}

func (l *sessionList) item(s chat.Summary, now time.Time) dialog.Item {
	item := dialog.Item{Key: s.ID, Tag: sessionTag(s.Pull, l.unmerged[s.ID])}
	item.Text, item.RightText = format.Session(s, now)
	if l.everywhere {
		item.RightText = cells.Pad(cells.Line(filepath.Base(s.Dir)), 14) + " " + item.RightText
	}
	item.Run = func() {
		l.chat.Dialogs.Dismiss(l.dialog)
		openSession(l.chat, s.ID)
	}
	return item
}

// asInWindow gives an open session its state in this window, which is newer than the disk's.
func asInWindow(s chat.Summary, open *api.Snapshot) chat.Summary {
	if open.Access != api.Writing {
		return s
	}
	s.Status, s.Todos, s.Agent, s.Title = open.Status, open.State.Todos, open.State.Agent, cmp.Or(open.State.Title, s.Title)
	s.Pull = open.State.Pull
	if open.Hold == api.WaitingForLimit {
		s.Status = chat.StatusWaiting
	}
	return s
}

// selected returns the zero Summary if the list is empty.
func (l *sessionList) selected() chat.Summary {
	id := l.dialog.Selected().Key
	if i := slices.IndexFunc(l.found, func(s chat.Summary) bool { return s.ID == id }); i >= 0 {
		return l.found[i]
	}
	return chat.Summary{}
}

func (l *sessionList) showSelected() { l.preview.show(l.selected()) }

func (l *sessionList) onSelected(act func(chat.Summary)) func() {
	return func() {
		if s := l.selected(); s.ID != "" {
			act(s)
		}
	}
}

func (l *sessionList) rename(s chat.Summary) {
	c := l.chat
	promptTitle(c, s.Title, func(title string) {
		if open := chatOf(c.Window.Chats(), s.ID); open != nil {
			open.Session.Do(api.Rename{Title: chat.TitleOf(title)})
			return
		}
		c.Session.Await(func(ctx context.Context) (func(), error) { return l.search, c.Manager.Rename(ctx, s.ID, title) })
	})
}

// chatOf returns the chat that has a session open, or nil.
func chatOf(chats []*Chat, id string) *Chat {
	for _, c := range chats {
		if c.Session.Snapshot().ID == id {
			return c
		}
	}
	return nil
}

func openSession(c *Chat, id string) { c.Window.Show(c.Manager.StoredLaunch(id, "")) }
