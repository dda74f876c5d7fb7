package workspace

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
)

// The limits of a checkpoint.
const (
	maxFileSize       = 10 << 20 // a larger file is left out, unless git holds it
	maxUntrackedFiles = 50_000   // with more, there is no checkpoint
	maxUntrackedTotal = 1 << 30
)

// A snapshot is a folder as it was last seen, with a name for each file's content.
type snapshot struct {
	listing
	listed   time.Time       // when git listed the files
	followed map[string]bool // These paths are covered although git ignores them. It is nil for a snapshot outside a turn.
}

// hides reports whether a path that the snapshot has no content for may have existed, since it or a folder above it was left out.
func (s *snapshot) hides(path string) bool {
	if f, found := find(s.files, path); found || s.followed[path] {
		return f.leftOut != ""
	}
	for folder := range parents(path) {
		if _, found := find(s.files, folder); found {
			return true
		}
	}
	return false
}

// replace puts what was found at some paths in the place of what was there.
func (s *snapshot) replace(paths []string, found []file) {
	for _, path := range paths {
		i, had := search(s.files, path)
		switch f, has := find(found, path); {
		case had && has:
			s.files[i] = f
		case had:
			s.files = slices.Delete(s.files, i, i+1)
		case has:
			s.files = slices.Insert(s.files, i, f)
		}
	}
}

// A folder is the place whose files are checkpointed, with the store for their content.
type folder struct {
	scanner
	dataDir   string
	store     *store
	queried   map[string]bool     // The repositories whose object folder has been looked up.
	positions map[string]position // The last reading of each repository.
}

// snapshot lists the folder, and reads the files that have changed since an earlier snapshot.
func (f *folder) snapshot(ctx context.Context, earlier *snapshot) (*snapshot, error) {
	if !f.covered() {
		return nil, ErrNoRepository
	}
	now := &snapshot{listed: time.Now(), followed: earlier.followed}
	var err error
	now.listing, err = f.scan(ctx)
	if err != nil {
		return nil, err
	}
	if err := withinLimits(now.files); err != nil {
		return nil, err
	}
	f.follow(ctx, now, earlier)
	f.findAlternates(ctx, now.repositories)
	return now, f.hashFiles(ctx, now.files, earlier.files, now.listed)
}

// covered reports whether the folder is under git and is not tasuki's own. Of
// the data folder only a worktree is covered, which has a .git of its own.
func (f *folder) covered() bool {
	top := repositoryTop(f.dir)
	isWorktree := fspath.Within(f.dataDir, top) && top != f.dataDir
	return top != "" && (isWorktree || !fspath.Within(f.dataDir, f.dir))
}

func withinLimits(files []file) error {
	var count, total int64
	for i := range files {
		if f := &files[i]; !f.tracked && f.leftOut == "" && f.stamp.size <= maxFileSize {
			count, total = count+1, total+f.stamp.size
		}
	}
	if count > maxUntrackedFiles || total > maxUntrackedTotal {
		return i18n.CheckpointTooMuch.Err(maxUntrackedFiles, maxUntrackedTotal>>20)
	}
	return nil
}

// follow adds the followed paths to a snapshot. A file that git has begun to ignore since the earlier snapshot is followed from now on.
func (f *folder) follow(ctx context.Context, now, earlier *snapshot) {
	if now.followed == nil {
		return
	}
	for before, after := range pairs(earlier.files, now.files) {
		if !before.object.zero() && (after.path == "" || after.leftOut == chat.OmitIgnored) {
			now.followed[before.path] = true
		}
	}
	var hidden []string
	for path := range now.followed {
		if listed, found := find(now.files, path); !found || listed.leftOut == chat.OmitIgnored {
			hidden = append(hidden, path)
		}
	}
	found := f.statPaths(ctx, hidden)
	if len(found.files) > 0 {
		now.files = overlay(now.files, found.files)
		maps.Copy(now.folders, found.folders)
	}
}

// statPaths lists the files at some paths, whether or not git ignores them.
func (f *folder) statPaths(ctx context.Context, paths []string) listing {
	files := make([]file, len(paths))
	for i, path := range paths {
		files[i].path = path
	}
	stampAll(ctx, f.dir, files)
	folders := newRealFolders(f.dir)
	files = slices.DeleteFunc(files, func(f file) bool {
		return !folders.leadTo(f.path) || f.stamp == stamp{} || f.stamp.mode.IsDir()
	})
	for i := range files {
		if !files[i].stamp.storable() {
			files[i].leftOut = chat.OmitUnreadable
		}
	}
	return listing{files: sortFiles(files), folders: folders.stamps}
}

// findAlternates lets the store read the objects of the user's repositories.
func (f *folder) findAlternates(ctx context.Context, repositories []string) {
	for _, repository := range repositories {
		if f.queried[repository] {
			continue
		}
		out, err := reader(filepath.Join(f.dir, repository)).
			run(ctx, "rev-parse", "--show-object-format", "--path-format=absolute", "--git-path", "objects")
		if objects, usable := strings.CutPrefix(out, "sha1\n"); usable {
			f.store.alternates = append(f.store.alternates, objects)
		}
		f.queried[repository] = err == nil
	}
}
