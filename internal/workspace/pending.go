package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// An undo happens whole or not at all. It is written down, with a copy of all
// that it replaces, before a file is touched. It stays pending until the journal
// has its record, so that one which is killed can be finished.

type pendingUndo struct {
	Record  chat.Record  `json:"record"` // what the journal is to get
	Entry   entry        `json:"entry"`
	Folders []folderMode `json:"folders,omitempty"` // the folders that the result is to have
}

func (c *Checkpoints) pendingPath() string { return filepath.Join(c.paths.Session, pendingFile) }

// stage writes down the plan's steps for the given paths, and changes no file.
func (c *Checkpoints) stage(ctx context.Context, plan Plan, paths []string, record chat.Record, label string) error {
	p := pendingUndo{Record: record, Entry: entry{Kind: undone, Time: time.Now(), Label: label, Reverts: record.Ref}}
	chosen := setOf(paths)
	steps := slices.DeleteFunc(slices.Clone(plan.Steps), func(step Step) bool { return !chosen[step.Path] })
	if len(steps) == 0 {
		return c.writePending(p)
	}
	for path, mode := range plan.folders {
		p.Folders = append(p.Folders, folderMode{logPath(path), mode})
	}
	return c.withStore(ctx, func() error {
		if err := c.folder.prepare(ctx, steps, &p.Entry); err != nil {
			return err
		}
		return c.writePending(p)
	})
}

// rollBack takes back whatever has been done of the pending undo.
func (c *Checkpoints) rollBack(ctx context.Context) error {
	p, err := readPending(c.paths.Session)
	if p == nil || len(p.Entry.Changes) == 0 {
		return err
	}
	return c.withStore(ctx, func() error { return c.folder.apply(ctx, reversed(p.Entry.Changes), p.Entry.Folders) })
}

func (c *Checkpoints) dropPending() {
	_ = os.Remove(c.pendingPath()) // There need be none, and one that stays is reported by the next undo.
}

func reversed(changes []change) []change {
	back := make([]change, len(changes))
	for i, c := range changes {
		back[i] = change{Path: c.Path, From: c.To, To: c.From}
	}
	return back
}

// prepare makes sure that the steps can still be taken, stores what they replace, and describes them in the entry.
func (f *folder) prepare(ctx context.Context, steps []Step, e *entry) error {
	expected, deleted := map[string]version{}, deletions(steps)
	var wanted []file
	for _, step := range steps {
		expected[step.Path] = step.now
		e.Changes = append(e.Changes, change{Path: logPath(step.Path), From: step.now, To: step.wanted, By: byUndo})
		wanted = append(wanted, file{object: step.wanted.Object, borrowed: step.wanted.Object})
	}
	now, err := f.current(ctx, expected)
	if err != nil {
		return err
	}
	if err := errors.Join(f.saveDurably(ctx, now), f.store.copyBorrowed(ctx, wanted)); err != nil {
		return err
	}
	folders := newRealFolders(f.dir)
	for _, step := range steps {
		if found, _ := find(now, step.Path); found.version() != step.now || found.leftOut != "" {
			return i18n.CheckpointPathChanged.Err(step.Path)
		}
		if !step.wanted.absent() && !f.store.has(step.wanted.Object) {
			return i18n.CheckpointContentLost.Err(step.Path)
		}
		for _, obstacle := range f.obstacles(step, deleted) {
			if _, cleared := deleted[obstacle]; !cleared {
				return i18n.UndoInTheWay.Err(obstacle, step.Path)
			}
		}
		for folder := range parents(step.Path) {
			folders.leadTo(folder) // This records the stamps that are read below.
		}
	}
	delete(folders.stamps, "") // An undo never makes the top folder.
	for _, path := range slices.Sorted(maps.Keys(folders.stamps)) {
		e.Folders = append(e.Folders, folderMode{logPath(path), folders.stamps[path].mode &^ fs.ModeDir})
	}
	return nil
}

// saveDurably is save for content that is about to be overwritten, whose new copies have to outlast a power cut.
func (f *folder) saveDurably(ctx context.Context, files []file) error {
	return inParallel(ctx, files, func(now *file) error {
		if now.object.zero() || f.store.has(now.object) {
			return nil
		}
		if err := f.saveFile(now); err != nil || now.object.zero() {
			return err
		}
		return writeSynced(f.store.objectPath(now.object), os.O_APPEND, nil)
	})
}

func (c *Checkpoints) writePending(p pendingUndo) error {
	if earlier, err := readPending(c.paths.Session); earlier != nil || err != nil {
		return cmp.Or(err, i18n.UndoStillPending.Err())
	}
	data, err := json.Marshal(p)
	if err == nil {
		err = writeSynced(c.pendingPath(), os.O_TRUNC, data)
	}
	if err != nil {
		_ = os.Remove(c.pendingPath())
	}
	return err
}

// readPending returns the pending undo, or nil. A file that a kill has torn counts as none, since that undo had not changed a file yet.
func readPending(session string) (*pendingUndo, error) {
	data, err := os.ReadFile(filepath.Join(session, pendingFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var p pendingUndo
	torn := json.Unmarshal(data, &p) != nil
	if torn {
		return nil, nil
	}
	return &p, nil
}

// An Unfinished undo is one that was applied, or partly applied, and never committed.
type Unfinished struct {
	Record chat.Record
	Paths  []string
}

// unfinished returns the undo that a kill cut short, or nil.
func (c *Checkpoints) unfinished() (*Unfinished, error) {
	p, err := readPending(c.paths.Session)
	if p == nil {
		return nil, err
	}
	u := &Unfinished{Record: p.Record}
	for _, change := range p.Entry.Changes {
		u.Paths = append(u.Paths, string(change.Path))
	}
	return u, nil
}

// finish takes the steps that are left of the pending undo. A path that has been changed since is left alone.
func (c *Checkpoints) finish(ctx context.Context) error {
	p, err := readPending(c.paths.Session)
	if p == nil || len(p.Entry.Changes) == 0 {
		return err
	}
	return c.withStore(ctx, func() error { return c.folder.apply(ctx, p.Entry.Changes, p.Folders) })
}

// logUndo moves the pending undo to the log, now that the journal has its record.
func (c *Checkpoints) logUndo(ref int64) error {
	p, err := readPending(c.paths.Session)
	if p == nil {
		return err
	}
	p.Entry.Ref = ref
	if err := c.log.add(p.Entry); err != nil {
		return err
	}
	return os.Remove(c.pendingPath())
}
