package workspace

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"tasuki/internal/chat"
)

// This file has the checkpoints inside a turn. Each compares some files with
// the last snapshot, and logs what has changed.

func (c *Checkpoints) newComparison(kind entryKind) *comparison {
	return &comparison{
		folder: c.folder, earlier: c.last, entry: entry{Ref: c.turn.ref, Kind: kind, Time: time.Now()},
		windows: slices.AppendSeq(slices.Clone(c.turn.ended), maps.Values(c.turn.windows)),
	}
}

// checkAll looks at the whole folder and its repositories.
func (c *Checkpoints) checkAll(ctx context.Context, kind entryKind) error {
	found := c.newComparison(kind)
	now, err := c.folder.snapshot(ctx, c.last)
	if err != nil {
		return err
	}
	if err := found.run(ctx, c.last.files, now.files); err != nil {
		return err
	}
	c.last, c.turn.ended = now, nil
	if len(found.Changes) > 0 || kind == turnClosed && len(c.turn.steps) > 0 {
		positions := c.folder.readPositions(ctx, now.repositories)
		found.Git, c.turn.positions = c.folder.gitEvents(ctx, c.turn.positions, positions), positions
	}
	return c.logStep(found.entry)
}

// checkKnownFiles checks only the files of the last snapshot, so that a held command need not
// wait for git. If the stamp of a folder shows that a file may have come or gone, it checks all.
func (c *Checkpoints) checkKnownFiles(ctx context.Context) error {
	for path, was := range c.last.folders {
		if now, _ := lstat(filepath.Join(c.folder.dir, path)); now != was || !was.settled(c.last.listed) {
			return c.checkAll(ctx, turnStep)
		}
	}
	now := slices.Clone(c.last.files)
	stampAll(ctx, c.folder.dir, now)
	var changed []string
	for i, f := range now {
		was := c.last.files[i]
		if was.leftOut == "" && (f.stamp != was.stamp || !was.stamp.settled(was.seen)) {
			changed = append(changed, f.path)
		}
	}
	return c.checkPaths(ctx, changed)
}

// checkPaths looks at some paths alone, and follows them for the rest of the turn even if git ignores them.
func (c *Checkpoints) checkPaths(ctx context.Context, paths []string) error {
	paths = slices.DeleteFunc(slices.Clone(paths), filepath.IsAbs)
	found := c.newComparison(turnStep)
	now := c.folder.statPaths(ctx, paths)
	var before []file
	for _, path := range paths {
		if was, known := find(c.last.files, path); known {
			before = append(before, was)
		}
	}
	before = sortFiles(before)
	for was, now := range pairs(before, now.files) {
		if now.path != "" {
			now.staged = was.staged
		}
	}
	if err := c.folder.hashFiles(ctx, now.files, before, found.Time); err != nil {
		return err
	}
	if err := found.run(ctx, before, now.files); err != nil {
		return err
	}
	c.last.replace(paths, now.files)
	for _, path := range paths {
		c.last.followed[path] = true
	}
	for path, st := range now.folders {
		if _, known := c.last.folders[path]; !known {
			st.changed = 0 // Git has not listed this folder yet, so checkKnownFiles must not trust its stamp.
			c.last.folders[path] = st
		}
	}
	return c.logStep(found.entry)
}

// noteOutside names the files that an edit has changed where no checkpoint looks.
func (c *Checkpoints) noteOutside(paths []string) error {
	step := entry{Ref: c.turn.ref, Kind: turnStep, Time: time.Now()}
	for _, path := range paths {
		if filepath.IsAbs(path) {
			step.LeftOut = append(step.LeftOut, omission{Path: logPath(path), Reason: chat.OmitOutside, By: byEdit})
		}
	}
	return c.logStep(step)
}

func (c *Checkpoints) logStep(step entry) error {
	if step.Kind == turnStep && step.empty() {
		return nil
	}
	if len(step.Changes) > 0 {
		c.turn.steps = append(c.turn.steps, step)
	}
	return c.log.add(step)
}

// closeLate closes a turn whose last checkpoint failed or never came. Nobody
// knows who made the changes since its last entry, so none of them is the agent's.
func (c *Checkpoints) closeLate(ctx context.Context) error {
	if c.noneOpen || c.turn != nil {
		return nil
	}
	lines, err := c.log.lines()
	if err != nil {
		return err
	}
	var newest int64
	for _, line := range lines {
		newest = max(newest, refOf(line))
	}
	turn := entries(lines, newest)
	leftOpen := len(turn) > 0 && !turn[0].Manifest.zero() && turn[len(turn)-1].Kind != turnClosed
	if leftOpen {
		found := &comparison{folder: c.folder, entry: entry{Ref: newest, Kind: turnClosed, Time: time.Now(), Late: true}}
		compareErr := c.compareWithLog(ctx, found, turn)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if compareErr != nil {
			found.Changes, found.Failure = nil, compareErr.Error()
		}
		err = c.log.add(found.entry)
	}
	c.noneOpen = true
	return err
}

// compareWithLog compares the folder with the state that a turn's entries left it in.
func (c *Checkpoints) compareWithLog(ctx context.Context, found *comparison, turn []entry) error {
	files, err := c.folder.store.readManifest(ctx, turn[0].Manifest)
	if err != nil {
		return err
	}
	logged := map[string]version{}
	for _, e := range turn {
		for _, change := range slices.Concat(e.Found, e.Changes) {
			logged[string(change.Path)] = change.To
		}
	}
	files = slices.DeleteFunc(files, func(f file) bool {
		_, replaced := logged[f.path]
		return replaced
	})
	found.earlier = &snapshot{listed: turn[len(turn)-1].Time, followed: map[string]bool{}}
	for path, v := range logged {
		found.earlier.followed[path] = true
		if !v.absent() {
			files = append(files, file{path: path, object: v.Object, stamp: stamp{mode: v.Mode}})
		}
	}
	found.earlier.files = sortFiles(files)
	now, err := c.folder.snapshot(ctx, found.earlier)
	if err != nil {
		return err
	}
	c.last = now
	return found.run(ctx, found.earlier.files, now.files)
}
