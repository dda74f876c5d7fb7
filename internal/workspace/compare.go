package workspace

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasuki/internal/chat"
)

// maxUnseen is how many changes to files that are left out one checkpoint names. Those that went come first.
const maxUnseen = 200

// A window is the time in which a call could change files.
type window struct {
	paths    []string // those that an edit names; nil for a command
	from, to time.Time
}

func (w *window) overlaps(from, to time.Time) bool {
	return !w.from.After(to) && (w.to.IsZero() || !w.to.Before(from))
}

// A comparison finds what has changed between two sightings of some files, and who changed it.
type comparison struct {
	*folder
	earlier *snapshot
	windows []*window

	entry
	lent   []file // changed files whose content has to be copied
	origin *origins
}

// run compares files of the earlier snapshot with what is at their paths now, and stores what is new.
func (c *comparison) run(ctx context.Context, before, after []file) error {
	var changed []file
	for was, now := range pairs(before, after) {
		if !now.object.zero() && (now.object != was.object || now.lent != was.lent) {
			changed = append(changed, *now)
		}
	}
	if err := c.save(ctx, changed); err != nil {
		return err
	}
	for was, now := range pairs(before, after) {
		if saved, found := find(changed, now.path); found {
			*now = saved
		}
		c.compare(was, now)
	}
	c.noteFolders()
	slices.SortStableFunc(c.LeftOut, func(a, b unseen) int { return cmp.Compare(a.rank(), b.rank()) })
	c.LeftOut = c.LeftOut[:min(len(c.LeftOut), maxUnseen)]
	return c.store.keep(ctx, c.lent)
}

func (u unseen) rank() int {
	switch {
	case u.Gone:
		return 0
	case u.Reason != chat.OmitIgnored:
		return 1
	default:
		return 2
	}
}

func (c *comparison) compare(was, now *file) {
	path := cmp.Or(was.path, now.path)
	switch {
	case was.leftOut != "" || now.leftOut != "" || was.path == "" && c.earlier.hides(path):
		c.compareUnseen(path, was, now)
	case was.version() != now.version():
		change := change{Path: name(path), From: was.version(), To: now.version(), By: c.author(path, was, now), Size: now.stamp.size}
		if change.By == byCommand && !change.To.absent() && now.stamp.inode != was.stamp.inode {
			change.Source, change.MovedIn = c.source(now)
		}
		c.Changes, c.lent = append(c.Changes, change), append(c.lent, *was, *now)
	}
}

// compareUnseen deals with a path whose content is missing on one side, or on both.
func (c *comparison) compareUnseen(path string, was, now *file) {
	if !now.object.zero() {
		c.Found = append(c.Found, change{Path: name(path), To: now.version()})
		c.lent = append(c.lent, *now)
	}
	gone := now.path == "" && !exists(filepath.Join(c.dir, path))
	if !gone && !c.touched(path, was, now) {
		return
	}
	c.LeftOut = append(c.LeftOut, unseen{
		Path: name(path), Reason: cmp.Or(now.leftOut, was.leftOut, chat.OmitIgnored), By: c.author(path, was, now), Gone: gone, Size: was.stamp.size,
	})
}

// touched tells a path that is new or has been written from one that has only come into view, or gone out of it.
func (c *comparison) touched(path string, was, now *file) bool {
	switch {
	case now.path == "":
		return false
	case strings.HasSuffix(path, "/"):
		return was.path == "" && born(filepath.Join(c.dir, path)).After(c.earlier.listed)
	default:
		return was.stamp != now.stamp && time.Unix(0, now.stamp.changed).Add(now.stamp.tick()).After(cmp.Or(was.seen, c.earlier.listed))
	}
}

// author says whose call could have made a change.
func (c *comparison) author(path string, was, now *file) author {
	if len(c.windows) == 0 {
		return bySomeoneElse
	}
	from, to := c.when(path, was, now)
	by := bySomeoneElse
	for _, w := range c.windows {
		switch {
		case !w.overlaps(from, to):
		case slices.Contains(w.paths, path):
			return byEdit
		case w.paths == nil:
			by = byCommand
		}
	}
	return by
}

// when returns the stretch of time in which a path last changed. A file that
// is gone, or that came with its folder, leaves only the time of a folder above it.
func (c *comparison) when(path string, was, now *file) (from, to time.Time) {
	since := cmp.Or(was.seen, c.earlier.listed)
	span := func(st stamp) (from, to time.Time, fresh bool) {
		from = time.Unix(0, st.changed)
		to = from.Add(st.tick())
		return from, to, st != stamp{} && to.After(since) && !from.After(time.Now()) // a file server's clock may be ahead
	}
	if from, to, fresh := span(now.stamp); fresh {
		return from, to
	}
	for _, folder := range slices.Backward(slices.AppendSeq([]string{""}, parents(path))) {
		st, _ := lstat(filepath.Join(c.dir, folder))
		if _, to, fresh := span(st); fresh {
			return since, to
		}
	}
	return since, time.Now()
}

// origins finds a file of the earlier snapshot by what a move or a copy keeps.
type origins struct {
	byInode   map[uint64]string
	byContent map[objectID]string
}

// source says where a file came from, if it is older than the change that put it here.
func (c *comparison) source(now *file) (source name, movedIn bool) {
	if !c.older(now.path, time.Unix(0, now.stamp.modified), now.stamp) {
		return "", false
	}
	if c.origin == nil {
		c.origin = &origins{map[uint64]string{}, map[objectID]string{}}
		for _, f := range c.earlier.files {
			if !f.object.zero() {
				c.origin.byInode[f.stamp.inode], c.origin.byContent[f.object] = f.path, f.path
			}
		}
		delete(c.origin.byInode, 0) // Windows gives none
	}
	if path, known := c.origin.byContent[now.object]; known {
		return name(path), false
	}
	// An inode is given out again once it is free, so it proves a move only for a file that was born earlier.
	if path, known := c.origin.byInode[now.stamp.inode]; known && c.older(now.path, time.Time{}, now.stamp) {
		return name(path), false
	}
	return "", true
}

// older reports whether a path was born, or last written, before the earlier snapshot.
func (c *comparison) older(path string, written time.Time, st stamp) bool {
	limit := c.earlier.listed.Add(-st.tick())
	return slices.ContainsFunc([]time.Time{written, born(filepath.Join(c.dir, path))}, func(t time.Time) bool {
		return !t.IsZero() && t.Before(limit)
	})
}

// noteFolders records the folders that led to the changed paths beforehand, so
// that an undo gives one back with its mode, and removes none that was there.
func (c *comparison) noteFolders() {
	noted := map[string]bool{}
	for _, change := range c.Changes {
		for folder := range parents(string(change.Path)) {
			if noted[folder] {
				continue
			}
			noted[folder] = true
			st, known := c.earlier.folders[folder]
			if !known { // git does not list an empty folder
				st, _ = lstat(filepath.Join(c.dir, folder))
				known = st.mode.IsDir() && c.older(folder, time.Time{}, st)
			}
			if known {
				c.Folders = append(c.Folders, folderMode{name(folder), st.mode &^ fs.ModeDir})
			}
		}
	}
}
