package cli

import (
	"context"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/store"
)

func (p *program) allSessions(ctx context.Context, query string) (iter.Seq[chat.Summary], error) {
	return p.manager.Store.Search(ctx, "", query)
}

// sessionsHere searches the sessions of this folder, newest first. In a worktree
// they include those that work in it, which are stored under the project that it was made from.
func (p *program) sessionsHere(ctx context.Context, query string) (iter.Seq[chat.Summary], error) {
	stored := p.manager.Store
	begunHere, err := stored.Search(ctx, p.manager.Project, query)
	top, project := p.enclosingWorktree()
	if err != nil || project == "" {
		return begunHere, err
	}
	ofProject, err := stored.Search(ctx, project, query)
	if err != nil {
		return nil, err
	}
	own := slices.Collect(begunHere) // Few sessions begin inside a worktree, while its project may have thousands.
	return func(yield func(chat.Summary) bool) {
		for s := range ofProject {
			state, _ := stored.Session(s.ID).State() // One that cannot be read is listed in its project.
			if !fspath.Within(top, state.Dir) || state.Project == p.manager.Project {
				continue
			}
			for ; len(own) > 0 && own[0].Updated.After(s.Updated); own = own[1:] {
				if !yield(own[0]) {
					return
				}
			}
			if !yield(s) {
				return
			}
		}
		slices.Values(own)(yield)
	}, nil
}

// latestHere returns the first of sessionsHere. Outside a worktree, the store finds it without a list.
func (p *program) latestHere() (string, error) {
	if _, project := p.enclosingWorktree(); project == "" {
		return p.manager.Store.Latest(p.manager.Project)
	}
	found, err := p.sessionsHere(context.Background(), "")
	if err != nil {
		return "", err
	}
	for s := range found {
		return s.ID, nil
	}
	return "", store.ErrNoSession
}

// enclosingWorktree returns the top of the session's worktree that this folder is in, and
// that session's project. The project is "" in any other folder.
func (p *program) enclosingWorktree() (top, project string) {
	worktrees := fspath.Real(p.manager.Store.Session("").WorktreePath())
	below, inside := fspath.Relative(worktrees, p.manager.Project)
	if !inside {
		return "", ""
	}
	id, _, _ := strings.Cut(below, "/")
	state, _ := p.manager.Store.Session(id).State() // Without its session, it is a folder like any other.
	return filepath.Join(worktrees, id), state.Project
}
