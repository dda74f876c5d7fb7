package workspace

import (
	"bytes"
	"context"
	"errors"
	"io"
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
	listed   time.Time       // when git was last asked for the files
	followed map[string]bool // paths that are covered although git ignores them
}

// hides reports whether a path that has no content here may have been there all the same.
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
	asked     map[string]bool     // the repositories whose objects have been looked for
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
	f.findLenders(ctx, now.repositories)
	return now, f.name(ctx, now.files, earlier.files, now.listed)
}

// covered reports whether the folder is under git and is not tasuki's own. Of
// the data folder only a worktree is covered, which has a .git of its own.
func (f *folder) covered() bool {
	top := repositoryTop(f.dir)
	return top != "" && (!fspath.Within(f.dataDir, f.dir) || fspath.Within(f.dataDir, top) && top != f.dataDir)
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

// follow keeps in view the followed paths, and any that git has begun to ignore since the earlier snapshot.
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
	found := f.look(ctx, hidden)
	if len(found.files) > 0 {
		now.files = overlay(now.files, found.files)
		maps.Copy(now.folders, found.folders)
	}
}

// look finds what is at some paths, whatever git thinks of them.
func (f *folder) look(ctx context.Context, paths []string) listing {
	files := make([]file, len(paths))
	for i, path := range paths {
		files[i].path = path
	}
	stampAll(ctx, f.dir, files)
	folders := newRealFolders(f.dir)
	files = slices.DeleteFunc(files, func(f file) bool {
		return !folders.lead(f.path) || f.stamp == stamp{} || f.stamp.mode.IsDir()
	})
	for i := range files {
		if !files[i].stamp.storable() {
			files[i].leftOut = chat.OmitUnreadable
		}
	}
	return listing{files: sortFiles(files), folders: folders.stamps}
}

// findLenders lets the store read the objects of the user's repositories.
func (f *folder) findLenders(ctx context.Context, repositories []string) {
	for _, repository := range repositories {
		if f.asked[repository] {
			continue
		}
		out, err := reader(filepath.Join(f.dir, repository)).
			run(ctx, "rev-parse", "--show-object-format", "--path-format=absolute", "--git-path", "objects")
		if objects, usable := strings.CutPrefix(out, "sha1\n"); usable {
			f.store.lenders = append(f.store.lenders, objects)
		}
		f.asked[repository] = err == nil
	}
}

// name fills in the content of each file, reading only those that differ from the earlier ones.
func (f *folder) name(ctx context.Context, files, earlier []file, seen time.Time) error {
	var unread []file
	var large []objectID
	for old, now := range pairs(earlier, files) {
		if now.path == "" {
			continue
		}
		now.seen = seen
		switch {
		case now.leftOut != "":
		case now.unchangedSince(old):
			now.object, now.lent, now.leftOut = old.object, old.lent, old.leftOut
		default:
			unread = append(unread, *now)
			if now.stamp.size > maxFileSize && !now.staged.zero() {
				large = append(large, now.staged)
			}
		}
	}
	sizes, err := f.store.held(ctx, large)
	if err != nil {
		return err
	}
	err = inParallel(ctx, unread, func(now *file) error {
		// A large file is read only if git may hold it.
		if now.stamp.size <= maxFileSize || sizes[now.staged] == now.stamp.size {
			f.read(now)
		}
		if now.stamp.size > maxFileSize && now.lent.zero() {
			now.object, now.leftOut = objectID{}, chat.OmitLarge
		}
		return nil
	})
	for _, now := range unread {
		i, _ := search(files, now.path)
		files[i] = now
	}
	return err
}

// unchangedSince reports whether what an earlier snapshot found out about the file's content still holds.
func (f *file) unchangedSince(old *file) bool {
	examined := old.leftOut == "" || old.leftOut == chat.OmitLarge
	return examined && old.stamp == f.stamp && old.stamp.settled(old.seen) && old.staged == f.staged
}

// read names a file's content, and finds out whether the user's repository can lend it.
func (f *folder) read(now *file) {
	content, size, err := openContent(filepath.Join(f.dir, now.path), now.stamp)
	if err == nil {
		defer content.Close()
		now.object, err = encode(io.Discard, "blob", size, content)
	}
	switch {
	case err != nil:
		now.object, now.leftOut = objectID{}, chat.OmitUnreadable
	case size == 0 || now.staged.zero(): // an entry from git add -N names an object that need not exist
	case now.object == now.staged, size <= maxFileSize && stagedWithLF(now, io.NewSectionReader(content, 0, size)):
		now.lent = now.staged
	}
}

// stagedWithLF reports whether a file is exactly its staged content with CRLF for each LF.
func stagedWithLF(f *file, content io.Reader) bool {
	text, _ := io.ReadAll(content)
	plain := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return hashObject("blob", plain) == f.staged && hashObject("blob", withCRLF(plain)) == f.object
}

// save stores the content of the files that no repository lends.
func (f *folder) save(ctx context.Context, files []file) error {
	return inParallel(ctx, files, func(now *file) error {
		if now.object.zero() || !now.lent.zero() || f.store.has(now.object) {
			return nil
		}
		return f.saveFile(now)
	})
}

// saveFile gives a file that has changed since it was read the name of what was stored.
func (f *folder) saveFile(now *file) error {
	content, size, err := openContent(filepath.Join(f.dir, now.path), now.stamp)
	if err == nil {
		defer content.Close()
		now.object, err = f.store.write("blob", size, content)
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
	now.object, now.leftOut = objectID{}, chat.OmitUnreadable // it has gone or shrunk meanwhile
	return nil
}
