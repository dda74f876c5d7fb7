package session

import (
	"context"
	"errors"
	"iter"
	"os"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/fspath"
	"tasuki/internal/history"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
	"tasuki/internal/workspace"
)

// This file has what a front can do with sessions that it has not opened.

// Search yields the sessions of this project, or of all, that hold every word of the query, newest first.
func (g *Manager) Search(ctx context.Context, query string, everywhere bool) (iter.Seq[chat.Summary], error) {
	if everywhere {
		return g.Store.Search(ctx, "", query)
	}
	return g.Store.Search(ctx, g.Project, query)
}

// WatchLive gives the sessions that a process holds, by their ids: at once, and whenever that changes, until ctx ends.
func (g *Manager) WatchLive(ctx context.Context) <-chan map[string]chat.Live {
	changes := make(chan map[string]chat.Live)
	crash.Go(func() {
		defer close(changes)
		for live := range g.Store.WatchLive(ctx) {
			select {
			case changes <- live:
			case <-ctx.Done():
			}
		}
	})
	return changes
}

// MissingFolder returns the folder that a session works in, if that is no longer there.
func (g *Manager) MissingFolder(id string) string {
	state, err := g.Store.Session(id).State()
	if err != nil || state.Dir == "" {
		return ""
	}
	return missingFolder(state.Place)
}

// Rename gives a session a title.
func (g *Manager) Rename(ctx context.Context, id, title string) error {
	err := history.Rename(g.Store, id, title)
	if !errors.Is(err, store.ErrInUse) {
		return err
	}
	client, _, err := g.attach(ctx, g.StoredLaunch(id, ""), Attachment{Role: api.Script})
	if err != nil {
		return err
	}
	_, err = client.Do(ctx, api.Rename{Title: chat.TitleOf(title)})
	return errors.Join(err, client.Close())
}

// An Importable is a CLI's own session of this project.
type Importable = history.Candidate

// Importable lists them, newest first. If some agents fail, the others' come with the error.
func (g *Manager) Importable(ctx context.Context) ([]Importable, error) {
	candidates, err := history.Importable(ctx, g.Store, g.Roster, g.Project)
	return history.Offered(candidates), err
}

// Import brings one in, and returns its id.
func (g *Manager) Import(ctx context.Context, c Importable) (string, error) {
	id, _, err := c.Import(ctx, g.Store)
	return id, err
}

// PlanDelete names the work that would go with a session. It refuses one that Delete would,
// but for one whose only window is the caller's.
func (g *Manager) PlanDelete(ctx context.Context, id string, openHere bool) (chat.Loss, error) {
	folder := g.Store.Session(id)
	usedByOthers := folder.InUse()
	if openHere {
		live := folder.Live()
		usedByOthers = live != nil && live.Windows > 1
	}
	if usedByOthers {
		return chat.Loss{}, store.ErrInUse
	}
	return g.loss(ctx, folder)
}

// loss returns the work that would go with a session. It refuses one whose worktree a fork of it works in.
func (g *Manager) loss(ctx context.Context, folder *store.Folder) (chat.Loss, error) {
	if _, err := os.Lstat(folder.WorktreePath()); err != nil && !hasBranch(folder) {
		return chat.Loss{}, nil
	}
	others, err := g.Store.List("")
	if err != nil {
		return chat.Loss{}, err
	}
	for other := range others {
		theirs, _ := g.Store.Session(other.ID).State()
		if other.ID != folder.ID && fspath.Within(fspath.Real(folder.WorktreePath()), theirs.Dir) {
			return chat.Loss{}, i18n.StoreForkInside.Err(other.Title)
		}
	}
	if w, usable := worktreeOf(folder); usable {
		return w.Loss(ctx)
	}
	if _, err := os.Lstat(folder.WorktreePath()); err != nil {
		return chat.Loss{}, nil
	}
	return chat.Loss{Files: []string{folder.WorktreePath() + "/"}}, nil // Without its project, git cannot list what is in it.
}

func hasBranch(folder *store.Folder) bool {
	state, _ := folder.State()
	return state.Branch != ""
}

// worktreeOf reports false if the session is unreadable, has no worktree, or has lost its project.
func worktreeOf(folder *store.Folder) (w workspace.Worktree, usable bool) {
	state, _ := folder.State()
	_, err := os.Stat(state.Project)
	return workspace.Worktree(state.Place), err == nil && state.Branch != ""
}

// Delete removes a session that is not open, with its worktree and what only its
// checkpoints used. It refuses if any work would go with it that the user has not agreed to.
func (g *Manager) Delete(ctx context.Context, id string, agreed chat.Loss) error {
	g.awaitRemembered()
	folder := g.Store.Session(id)
	err := folder.Delete(func() error {
		loss, err := g.loss(ctx, folder)
		if err != nil {
			return err
		}
		if unseen := loss.Beyond(agreed); len(unseen) > 0 {
			return i18n.SessionUnseenWork.Err(strings.Join(unseen[:min(len(unseen), 5)], ", "))
		}
		if w, usable := worktreeOf(folder); usable {
			return w.Remove(ctx)
		}
		return os.RemoveAll(folder.WorktreePath())
	})
	if err != nil {
		return err
	}
	return workspace.Sweep(ctx, folder.CheckpointStore(), folder.SharingCheckpoints)
}

// cleanUp removes the worktree of a session that held nothing, unless something was done in it.
func (g *Manager) cleanUp(place chat.Place) error {
	if ctx, w := context.Background(), workspace.Worktree(place); place.Branch != "" && w.Untouched(ctx) {
		return w.Remove(ctx)
	}
	return nil
}

// Unmerged reports whether a session's worktree has work that its base lacks.
func (g *Manager) Unmerged(ctx context.Context, id string) bool {
	w, usable := worktreeOf(g.Store.Session(id))
	return usable && w.Unmerged(ctx)
}
