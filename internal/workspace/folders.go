package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// othersFolder is inside a session's folder. It has a subfolder, with a log of its own, for each other folder that the session works in.
const othersFolder = "folders"

// Folders is the Checkpoints of all the folders that a session works in, its own first. The paths of
// the other folders are absolute, and such a folder is skipped if it is outside git.
type Folders []*Checkpoints

// NewFolders does no I/O.
func NewFolders(own Paths, others ...string) Folders {
	all, dirs := Folders{NewCheckpoints(own)}, append([]string{own.Dir}, others...)
	for _, dir := range others {
		paths := own
		paths.Dir, paths.Session = dir, filepath.Join(own.Session, othersFolder, fmt.Sprintf("%.8x", sha256.Sum256([]byte(dir))))
		for _, inner := range dirs {
			if inner != dir && fspath.Within(dir, inner) {
				paths.Skipped = append(slices.Clip(paths.Skipped), inner)
			}
		}
		all = append(all, NewCheckpoints(paths))
	}
	return all
}

// each runs work on every folder, and returns the first error. Being outside git is an error only for a session's one folder.
func (f Folders) each(work func(i int, c *Checkpoints) error) (first error) {
	for i, c := range f {
		err := work(i, c)
		if len(f) == 1 || !errors.Is(err, ErrNoRepository) {
			first = cmp.Or(first, err)
		}
	}
	return first
}

// outerPath turns a path within the folder at an index into the path that callers know it by.
func (f Folders) outerPath(i int, path string) string {
	if i == 0 || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f[i].paths.Dir, path)
}

// owner returns the index of the innermost folder that covers a path, and the path within that.
func (f Folders) owner(path string) (owner int, inside string) {
	if !filepath.IsAbs(path) {
		return 0, path
	}
	inside = path
	for i, c := range f {
		rel, within := fspath.Relative(c.paths.Dir, path)
		if within && len(rel) < len(inside) && (i == 0 || c.isCovered()) {
			owner, inside = i, rel
		}
	}
	return owner, inside
}

// split sorts paths by their folders.
func (f Folders) split(paths []string) [][]string {
	split := make([][]string, len(f))
	for _, path := range paths {
		i, inside := f.owner(path)
		split[i] = append(split[i], inside)
	}
	return split
}

// Warm reads the folders ahead of the first turn.
func (f Folders) Warm(ctx context.Context) {
	for _, c := range f {
		c.Warm(ctx)
	}
}

// OpenTurn takes a turn's first checkpoints.
func (f Folders) OpenTurn(ctx context.Context, turn Turn) error {
	return f.each(func(i int, c *Checkpoints) error {
		if i > 0 {
			_ = os.MkdirAll(c.paths.Session, 0o700) // The log reports a failure.
		}
		return c.OpenTurn(ctx, turn)
	})
}

// StartCall starts a command in every folder, and an edit in the folders of the paths that it names.
func (f Folders) StartCall(ctx context.Context, call Call) error {
	split := f.split(call.Paths)
	return f.each(func(i int, c *Checkpoints) error {
		if len(call.Paths) > 0 && len(split[i]) == 0 {
			return nil
		}
		return c.StartCall(ctx, Call{call.ID, split[i], call.Began})
	})
}

// EndCall records what a call has changed.
func (f Folders) EndCall(ctx context.Context, id string, at time.Time, succeeded bool) error {
	return f.each(func(_ int, c *Checkpoints) error { return c.EndCall(ctx, id, at, succeeded) })
}

// CloseTurn takes a turn's last checkpoints.
func (f Folders) CloseTurn(ctx context.Context, at time.Time) (all Closed, err error) {
	err = f.each(func(i int, c *Checkpoints) error {
		closed, err := c.CloseTurn(ctx, at)
		collect := func(to *[]string, paths []string) {
			for _, path := range paths {
				*to = append(*to, f.outerPath(i, path))
			}
		}
		all.Files, all.Added, all.Removed = all.Files+closed.Files, all.Added+closed.Added, all.Removed+closed.Removed
		collect(&all.Paths, closed.Paths)
		collect(&all.Edited, closed.Edited)
		collect(&all.ByCommand, closed.ByCommand)
		return err
	})
	return all, err
}

// A PastCall is one that ran where tasuki could not see it, at some time between From and To.
type PastCall struct {
	Paths    []string // An edit names its paths, and a command has none.
	From, To time.Time
}

// Reopen logs the open turn again as the given turn, with calls that became known only after they ran. The caller then calls CloseTurn.
func (f Folders) Reopen(turn Turn, calls []PastCall) error {
	return f.each(func(i int, c *Checkpoints) error {
		if c.turn == nil {
			return nil
		}
		for _, call := range calls {
			w := &window{from: call.From, to: call.To}
			if len(call.Paths) > 0 {
				w.paths = c.inFolder(f.split(call.Paths)[i]) // It is not nil, which would stand for a command.
			}
			c.turn.ended = append(c.turn.ended, w)
		}
		opened := c.turn.opened
		closed := entry{Ref: opened.Ref, Kind: turnClosed, Time: time.Now()}
		opened.Ref, opened.Message, c.turn.ref = turn.Ref, turn.Message, turn.Ref
		return errors.Join(c.log.add(closed), c.log.add(opened))
	})
}

// History reads the logs from a record on. The journal is read only for turns from before the log began.
func (f Folders) History(ctx context.Context, since int64, journal iter.Seq2[chat.Record, error]) (Histories, error) {
	all := Histories{folders: f, each: make([]History, len(f))}
	return all, f.each(func(i int, c *Checkpoints) (err error) {
		if i > 0 {
			journal = func(func(chat.Record, error) bool) {}
		}
		all.each[i], err = c.History(ctx, since, journal)
		return err
	})
}
