package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
	"tasuki/internal/session/machine"
	"tasuki/internal/workspace"
)

// A checkpointer does all of a session's work on checkpoints.
type checkpointer struct {
	*worker
	session *Session
	ctx     context.Context
	abandon context.CancelFunc

	// These belong to its own goroutine.
	dirs    []string
	folders workspace.Folders
	warmed  bool
	failing bool     // The user has been told of a failure, and is not told again until a checkpoint has worked.
	guarded []string // the guarded paths as the turn found them; nil unless its mode is edits
}

func newCheckpointer(s *Session) *checkpointer {
	c := &checkpointer{worker: newWorker(), session: s}
	c.ctx, c.abandon = context.WithCancel(context.Background())
	return c
}

// foldersOf returns the checkpoints of the folders that the session now works in.
func (c *checkpointer) foldersOf(state chat.State) workspace.Folders {
	if dirs := append([]string{state.Dir}, state.Folders...); !slices.Equal(c.dirs, dirs) {
		paths := c.paths(state.Dir)
		paths.Skipped = c.session.guard.StateFolders(state.Place)
		c.dirs, c.folders, c.warmed = dirs, workspace.NewFolders(paths, state.Folders...), false
	}
	return c.folders
}

func (c *checkpointer) paths(dir string) workspace.Paths {
	s := c.session
	return workspace.Paths{Dir: dir, DataDir: s.manager.Store.Dir(), Store: s.folder.CheckpointStore(), Session: s.folder.Path("")}
}

func (c *checkpointer) hasUnfinishedUndo() bool {
	unfinished, _ := workspace.NewFolders(c.paths("")).Unfinished() // The next undo reports an error.
	return unfinished != nil
}

// warm reads the folders while the CLI starts, since only the first checkpoint is slow.
func (c *checkpointer) warm(state chat.State) {
	c.enqueue(func() {
		folders := c.foldersOf(state)
		if !c.warmed {
			c.warmed = true
			folders.Warm(c.session.ctx)
		}
	})
}

// run carries out one of the machine's effects on checkpoints.
func (c *checkpointer) run(effect machine.Effect, state chat.State, l *link) {
	ended := l != nil && l.ctx.Err() != nil
	c.enqueue(func() {
		var err error
		checkpoints := c.foldersOf(state)
		switch e := effect.(type) {
		case machine.OpenTurn:
			err = checkpoints.OpenTurn(c.ctx, workspace.Turn(e))
			c.failing, c.guarded = c.failing && err != nil, nil
			if state.Mode == chat.ModeEdits {
				c.guarded = append([]string{}, c.session.guard.Guarded(state.Place, l.site.trusted)...)
			}
		case machine.StartCall:
			err = checkpoints.StartCall(c.ctx, workspace.Call(e.Call))
		case machine.EndCall:
			err = checkpoints.EndCall(c.ctx, e.ID, e.At, e.Succeeded)
		case machine.CloseTurn:
			if ended { // A CLI that is being ended may still write.
				<-l.gone
				e.At = time.Now()
			}
			var closed workspace.Closed
			closed, err = checkpoints.CloseTurn(c.ctx, e.At)
			c.session.inbox.Put(machine.TurnClosed{Ref: e.Ref, Changed: closed.Changed, RunLater: c.madeToRunLater(state.Place, l.site.trusted, closed)})
		case machine.CloseVisit:
			err = c.closeVisit(checkpoints, e)
		}
		if err != nil && !c.failing && !errors.Is(err, workspace.ErrNoRepository) && c.ctx.Err() == nil {
			c.failing = true
			c.session.inbox.Put(machine.Alert{Err: i18n.SessionNoCheckpoint.Err(err)})
		}
	})
}

func (c *checkpointer) closeVisit(folders workspace.Folders, e machine.CloseVisit) (err error) {
	if e.Turn.Ref != 0 {
		calls := make([]workspace.PastCall, len(e.Calls))
		for i, call := range e.Calls {
			calls[i] = workspace.PastCall(call)
		}
		err = folders.Reopen(workspace.Turn(e.Turn), calls)
	}
	closed, closeErr := folders.CloseTurn(c.ctx, e.At)
	c.session.inbox.Put(machine.TurnClosed{Ref: e.Turn.Ref, Changed: closed.Changed})
	return cmp.Or(err, closeErr)
}

// madeToRunLater returns the guarded files that the commands of a turn in mode edits have made or changed.
// The checkpoints do not see ignored ones, and the guard looks only near the top of the folder.
func (c *checkpointer) madeToRunLater(place chat.Place, trusted bool, closed workspace.Closed) []string {
	if c.guarded == nil {
		return nil
	}
	g := c.session.guard
	made := g.GuardedAmong(place, trusted, closed.ByCommand)
	for _, path := range g.Guarded(place, trusted) {
		name, inside := fspath.Relative(fspath.Real(place.Dir), path)
		below := func(other string) bool { return fspath.Within(name, other) }
		isNew, listed := !slices.Contains(c.guarded, path), slices.ContainsFunc(slices.Concat(made, closed.Edited), below)
		if inside && isNew && !listed {
			made = append(made, name)
		}
	}
	return made
}

// with runs work once the checkpoints that are under way have been taken, and waits for it.
func (c *checkpointer) with(state chat.State, work func(workspace.Folders) error) error {
	result := make(chan error, 1)
	c.enqueue(func() { result <- work(c.foldersOf(state)) })
	select {
	case err := <-result:
		return err
	case <-c.stopped:
		select {
		case err := <-result:
			return err
		default:
			return ErrClosed
		}
	}
}
