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

// maxOmissions is the most omissions that one entry lists. Their rank decides which are kept.
const maxOmissions = 200

// A window is the time in which a call could change files.
type window struct {
	paths    []string // An edit names its paths. For a command it is nil.
	from, to time.Time
}

func (w *window) overlaps(from, to time.Time) bool {
	return !w.from.After(to) && (w.to.IsZero() || !w.to.Before(from))
}

// A comparison finds what has changed between an earlier snapshot and now, and who changed it.
type comparison struct {
	*folder
	earlier *snapshot
	windows []*window

	entry
	borrowed []file // changed files whose content has to be copied
	origin   *origins
}

// run compares files of the earlier snapshot with what is at their paths now, and stores what is new.
func (c *comparison) run(ctx context.Context, before, after []file) error {
	var changed []file
	for was, now := range pairs(before, after) {
		if !now.object.zero() && (now.object != was.object || now.borrowed != was.borrowed) {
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
	slices.SortStableFunc(c.LeftOut, func(a, b omission) int { return cmp.Compare(a.rank(), b.rank()) })
	c.LeftOut = c.LeftOut[:min(len(c.LeftOut), maxOmissions)]
	return c.store.copyBorrowed(ctx, c.borrowed)
}

// rank puts first the paths that are gone, and last those that git ignores.
func (u omission) rank() int {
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
		c.compareLeftOut(path, was, now)
	case was.version() != now.version():
		change := change{Path: logPath(path), From: was.version(), To: now.version(), By: c.author(path, was, now), Size: now.stamp.size}
		if change.By == byCommand && !change.To.absent() && now.stamp.inode != was.stamp.inode {
			change.Source, change.MovedIn = c.source(now)
		}
		c.Changes, c.borrowed = append(c.Changes, change), append(c.borrowed, *was, *now)
	}
}

// compareLeftOut deals with a path whose content is missing on one side, or on both.
func (c *comparison) compareLeftOut(path string, was, now *file) {
	if !now.object.zero() {
		c.Found = append(c.Found, change{Path: logPath(path), To: now.version()})
		c.borrowed = append(c.borrowed, *now)
	}
	gone := now.path == "" && !exists(filepath.Join(c.dir, path))
	if !gone && !c.touched(path, was, now) {
		return
	}
	c.LeftOut = append(c.LeftOut, omission{
		Path: logPath(path), Reason: cmp.Or(now.leftOut, was.leftOut, chat.OmitIgnored), By: c.author(path, was, now), Gone: gone, Size: was.stamp.size,
	})
}

// touched reports whether a path was made or written. It may instead only have begun or ceased to be left out.
func (c *comparison) touched(path string, was, now *file) bool {
	switch {
	case now.path == "":
		return false
	case strings.HasSuffix(path, "/"):
		return was.path == "" && birthTime(filepath.Join(c.dir, path)).After(c.earlier.listed)
	default:
		changedBy := time.Unix(0, now.stamp.changed).Add(now.stamp.tick())
		return was.stamp != now.stamp && changedBy.After(cmp.Or(was.seen, c.earlier.listed))
	}
}

// author says whose call could have made a change.
func (c *comparison) author(path string, was, now *file) author {
	if len(c.windows) == 0 {
		return bySomeoneElse
	}
	from, to := c.changeTime(path, was, now)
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

// changeTime returns the stretch of time in which a path last changed. For a file that
// is gone, or that was moved here with its folder, only a folder above it has a recent time.
func (c *comparison) changeTime(path string, was, now *file) (from, to time.Time) {
	since := cmp.Or(was.seen, c.earlier.listed)
	span := func(st stamp) (from, to time.Time, fresh bool) {
		from = time.Unix(0, st.changed)
		to = from.Add(st.tick())
		inFuture := from.After(time.Now()) // A file server's clock may be ahead.
		return from, to, st != stamp{} && to.After(since) && !inFuture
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

// source returns the path that a file was moved or copied from. It reports movedIn for
// a file that is older than the change, but whose earlier path no checkpoint covers.
func (c *comparison) source(now *file) (source logPath, movedIn bool) {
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
		return logPath(path), false
	}
	// An inode is given out again once it is free, so it proves a move only for a file that was made earlier.
	if path, known := c.origin.byInode[now.stamp.inode]; known && c.older(now.path, time.Time{}, now.stamp) {
		return logPath(path), false
	}
	return "", true
}

// older reports whether a path was made, or last written, before the earlier snapshot.
func (c *comparison) older(path string, written time.Time, st stamp) bool {
	limit := c.earlier.listed.Add(-st.tick())
	return slices.ContainsFunc([]time.Time{written, birthTime(filepath.Join(c.dir, path))}, func(t time.Time) bool {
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
			if !known { // git does not list an empty folder.
				st, _ = lstat(filepath.Join(c.dir, folder))
				known = st.mode.IsDir() && c.older(folder, time.Time{}, st)
			}
			if known {
				c.Folders = append(c.Folders, folderMode{logPath(folder), st.mode &^ fs.ModeDir})
			}
		}
	}
}
