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
	"tasuki/internal/i18n"
)

// othersFolder, in a session's folder, has one like it for each other folder that the session works in.
const othersFolder = "folders"

// Folders is the Checkpoints of all the folders that a session works in, its own first. The paths of
// the others are absolute. One of those that is outside git is passed over.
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

func (f Folders) each(work func(i int, c *Checkpoints) error) error {
	failures := make([]error, len(f))
	for i, c := range f {
		if err := work(i, c); i == 0 || !errors.Is(err, ErrNoRepository) {
			failures[i] = err
		}
	}
	if len(f) > 1 && errors.Is(failures[0], ErrNoRepository) { // the others may have what it lacks
		failures[0] = nil
	}
	return cmp.Or(failures...)
}

// shown is a path of the folder at an index, as the caller knows it.
func (f Folders) shown(i int, path string) string {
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
		if within && len(rel) < len(inside) && (i == 0 || c.folder != nil && c.folder.covered()) {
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
			_ = os.MkdirAll(c.paths.Session, 0o700) // the log reports a failure
		}
		return c.OpenTurn(ctx, turn)
	})
}

// StartCall tells all the folders of a command, and of an edit those that it names.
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
		shown := func(to *[]string, paths []string) {
			for _, path := range paths {
				*to = append(*to, f.shown(i, path))
			}
		}
		all.Files, all.Added, all.Removed = all.Files+closed.Files, all.Added+closed.Added, all.Removed+closed.Removed
		shown(&all.Paths, closed.Paths)
		shown(&all.Edited, closed.Edited)
		shown(&all.ByCommand, closed.ByCommand)
		return err
	})
	return all, err
}

// A PastCall is one that ran where tasuki could not see it, at some time between From and To.
type PastCall struct {
	Paths    []string // those that an edit names; none for a command
	From, To time.Time
}

// Reopen turns an open turn into the given one, whose calls have been learnt only afterwards. CloseTurn is to follow.
func (f Folders) Reopen(turn Turn, calls []PastCall) error {
	return f.each(func(i int, c *Checkpoints) error {
		if c.turn == nil {
			return nil
		}
		for _, call := range calls {
			w := &window{from: call.From, to: call.To}
			if len(call.Paths) > 0 {
				w.paths = c.inFolder(f.split(call.Paths)[i]) // not nil, which would stand for a command
			}
			c.turn.ended = append(c.turn.ended, w)
		}
		opened := c.turn.opened
		closed := entry{Ref: opened.Ref, Kind: turnClosed, Time: time.Now()}
		opened.Ref, opened.Message, c.turn.ref = turn.Ref, turn.Message, turn.Ref
		return errors.Join(c.log.add(closed), c.log.add(opened))
	})
}

// Apply takes the plans' steps for the given paths. With an error, no file has changed.
// Otherwise the caller puts the record in the journal and calls Commit.
func (f Folders) Apply(ctx context.Context, plans Plans, paths []string, record chat.Record, label string) error {
	if earlier, err := f.Unfinished(); earlier != nil || err != nil {
		return cmp.Or(err, i18n.UndoStillPending.Err())
	}
	split := f.split(paths)
	for i, c := range slices.Backward(f) { // the session's own goes last, since only with that is there an undo
		if i > 0 && len(split[i]) == 0 {
			continue
		}
		if err := c.stage(ctx, plans.of(c), split[i], record, label); err != nil {
			f.dropPending()
			return err
		}
	}
	ctx = context.WithoutCancel(ctx) // half an undo is of use to nobody
	err := f.Finish(ctx)
	if err == nil {
		return nil
	}
	if f.each(func(_ int, c *Checkpoints) error { return c.rollBack(ctx) }) != nil {
		return i18n.UndoHalfDone.Err(err) // it stays pending
	}
	f.dropPending()
	return i18n.UndoRolledBack.Err(err)
}

func (f Folders) dropPending() {
	for _, c := range f {
		c.dropPending()
	}
}

// Unfinished returns the undo that a kill cut short, or nil.
func (f Folders) Unfinished() (*Unfinished, error) {
	all, err := f[0].unfinished()
	if all == nil && err == nil { // the others' were only being staged
		f.dropPending()
	}
	for i := 1; all != nil && i < len(f); i++ {
		other, _ := f[i].unfinished() // Finish reports one that cannot be read
		for _, path := range cmp.Or(other, &Unfinished{}).Paths {
			all.Paths = append(all.Paths, f.shown(i, path))
		}
	}
	return all, err
}

// Finish takes the steps that are left of the unfinished undo. A path that has been changed since is left alone.
func (f Folders) Finish(ctx context.Context) error {
	return f.each(func(_ int, c *Checkpoints) error { return c.finish(ctx) })
}

// Commit moves the pending undo to the logs, now that the journal has its record.
func (f Folders) Commit(ref int64) error {
	for _, c := range slices.Backward(f) {
		if err := c.logUndo(ref); err != nil {
			return err
		}
	}
	return nil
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
