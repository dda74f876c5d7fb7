package workspace

import (
	"cmp"
	"context"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// This file applies one undo to all of a session's folders, whole or not at all.

// Apply takes the plans' steps for the given paths. With an error, no file has changed.
// Otherwise the caller puts the record in the journal and calls Commit.
func (f Folders) Apply(ctx context.Context, plans Plans, paths []string, record chat.Record, label string) error {
	if earlier, err := f.Unfinished(); earlier != nil || err != nil {
		return cmp.Or(err, i18n.UndoStillPending.Err())
	}
	split := f.split(paths)
	for i, c := range slices.Backward(f) { // The session's own folder is last, since its file is what marks an undo as pending.
		if i > 0 && len(split[i]) == 0 {
			continue
		}
		if err := c.stage(ctx, plans.of(c), split[i], record, label); err != nil {
			f.dropPending()
			return err
		}
	}
	ctx = context.WithoutCancel(ctx) // Half an undo is of use to nobody.
	err := f.Finish(ctx)
	if err == nil {
		return nil
	}
	rollBackErr := f.each(func(_ int, c *Checkpoints) error { return c.rollBack(ctx) })
	if rollBackErr != nil {
		return i18n.UndoHalfDone.Err(err) // It stays pending.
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
	if all == nil && err == nil { // Any undo in another folder was only being staged, and has changed no file.
		f.dropPending()
	}
	for i := 1; all != nil && i < len(f); i++ {
		other, _ := f[i].unfinished() // Finish reports one that cannot be read
		for _, path := range cmp.Or(other, &Unfinished{}).Paths {
			all.Paths = append(all.Paths, f.outerPath(i, path))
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
