package workspace

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"

	"golang.org/x/sync/errgroup"
)

// A listing is what a folder holds.
type listing struct {
	files        []file           // sorted by path
	folders      map[string]stamp // The folders that lead to the files. Each path ends in a slash, and "" is the top.
	repositories []string         // The folders that have a repository of their own, spelt the same way.
}

// A scanner lists a folder by the rules of the user's own repository, and those of each repository inside it.
type scanner struct {
	dir         string
	withIgnored bool
	skipped     []string // real paths of folders that count as ignored
}

func (s scanner) scan(ctx context.Context) (listing, error) {
	var (
		group   errgroup.Group
		ignored []file
		found   listing
	)
	pathspecs, skipped := s.exclusions()
	if s.withIgnored {
		group.Go(func() (err error) {
			ignored, err = listIgnored(ctx, s.dir, pathspecs)
			ignored = sortFiles(append(ignored, skipped...))
			return err
		})
	}
	group.Go(func() error {
		listed, err := listFiles(ctx, s.dir, pathspecs...)
		if err != nil {
			return err
		}
		var nested []string
		found, nested = examine(ctx, s.dir, listed)
		return s.addNested(ctx, &found, nested)
	})
	err := group.Wait()
	ignored = slices.DeleteFunc(ignored, func(f file) bool {
		_, listed := search(found.files, f.path)
		return listed
	})
	found.files = overlay(found.files, ignored)
	return found, err
}

// exclusions keeps git out of the skipped folders that are below this one.
func (s scanner) exclusions() (pathspecs []string, skipped []file) {
	for _, folder := range s.skipped {
		if rel, inside := fspath.Relative(s.dir, folder); inside && rel != "." {
			pathspecs = append(pathspecs, ":(exclude,literal)"+rel)
			skipped = append(skipped, file{path: rel + "/", leftOut: chat.OmitIgnored})
		}
	}
	return pathspecs, skipped
}

// listFiles returns the tracked and untracked paths, sorted. They need not exist.
func listFiles(ctx context.Context, dir string, pathspecs ...string) ([]file, error) {
	args := append([]string{"ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard", "--"}, pathspecs...)
	records, err := reader(dir).records(ctx, args...)
	var untracked []file
	tracked := make([]file, 0, len(records)+len(records)/16) // The ignored files usually fit in the spare room.
	for _, record := range records {
		if path, isUntracked := strings.CutPrefix(record, "? "); isUntracked {
			untracked = append(untracked, file{path: strings.TrimSuffix(path, "/")})
			continue
		}
		entry, path, _ := strings.Cut(record, "\t") // The entry is a tag, a mode, an object and a stage.
		staged, _ := parseID(entry[len("H 100644 ") : len(entry)-len(" 0")])
		tracked = append(tracked, file{path: path, tracked: true, staged: staged, gitlink: strings.HasPrefix(entry[len("H "):], gitlinkMode)})
	}
	if len(untracked) == 0 && len(tracked) > 0 && tracked[0].path == "./" {
		return nil, ErrNoRepository // This is a submodule that is not set up, as the repository around it sees it.
	}
	return overlay(sortFiles(tracked), sortFiles(untracked)), err // Git lists a path in conflict once for each side.
}

// listIgnored returns the ignored paths, sorted. A folder that is ignored as a whole is one of them.
func listIgnored(ctx context.Context, dir string, pathspecs []string) ([]file, error) {
	args := append([]string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--"}, pathspecs...)
	paths, err := reader(dir).records(ctx, args...)
	// Git names an ignored folder from just inside it, and fails from deeper down.
	if slices.Equal(paths, []string{"./"}) || err != nil && isIgnored(ctx, dir) {
		return nil, ErrNoRepository
	}
	slices.Sort(paths)
	var ignored []file
	for i, name := range paths {
		// A folder that happens to hold only ignored files is listed before them, and is not itself ignored.
		holdsNext := i+1 < len(paths) && strings.HasSuffix(name, "/") && strings.HasPrefix(paths[i+1], name)
		if !holdsNext {
			ignored = append(ignored, file{path: name, leftOut: chat.OmitIgnored})
		}
	}
	stampAll(ctx, dir, ignored)
	return ignored, err
}

func isIgnored(ctx context.Context, dir string) bool {
	return reader(dir).do(ctx, "check-ignore", "--quiet", ".") == nil
}

// stampAll stamps files. One that is missing gets the zero stamp, and so does a whole folder.
func stampAll(ctx context.Context, dir string, files []file) {
	_ = inParallel(ctx, files, func(f *file) error {
		if strings.HasSuffix(f.path, "/") {
			return nil
		}
		var err error
		f.stamp, err = lstat(dir + "/" + f.path)
		if errors.Is(err, fs.ErrPermission) {
			f.stamp.mode = fs.ModeIrregular
		}
		return nil
	})
}

// examine stamps the listed paths, and sorts out the files and the nested repositories. It reuses the memory of listed.
func examine(ctx context.Context, dir string, listed []file) (found listing, nested []string) {
	stampAll(ctx, dir, listed)
	folders := newRealFolders(dir)
	files := listed[:0]
	var ignored []file
	for i := range listed {
		switch f := &listed[i]; {
		case !folders.leadTo(f.path), f.stamp == stamp{}:
		case f.stamp.storable():
			files = append(files, *f)
		case !f.stamp.mode.IsDir():
			f.leftOut = chat.OmitUnreadable
			files = append(files, *f)
		case exists(filepath.Join(dir, f.path, ".git")):
			nested = append(nested, f.path+"/")
		case f.gitlink: // The submodule is not set up.
			ignored = append(ignored, file{path: f.path + "/", leftOut: chat.OmitIgnored})
		case !anyBelow(listed[i:], f.path+"/"): // Git does not list an ignored folder at a path where it tracks a file.
			for _, path := range filesBelow(dir, f.path) {
				ignored = append(ignored, file{path: path, leftOut: chat.OmitIgnored})
			}
		}
	}
	return listing{files: overlay(files, sortFiles(ignored)), folders: folders.stamps, repositories: []string{""}}, nested
}

// anyBelow reports whether one of the sorted files is in a folder.
func anyBelow(files []file, folder string) bool {
	i, _ := search(files, folder)
	return i < len(files) && strings.HasPrefix(files[i].path, folder)
}

// addNested takes in submodules and other repositories, as agents edit those too.
func (s scanner) addNested(ctx context.Context, l *listing, nested []string) error {
	inner := make([]listing, len(nested))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range nested {
		group.Go(func() error {
			var err error
			inner[i], err = scanner{filepath.Join(s.dir, name), s.withIgnored, s.skipped}.scan(ctx)
			if err != nil {
				inner[i] = listing{files: []file{{leftOut: chat.OmitUnreadable}}}
			}
			return nil
		})
	}
	_ = group.Wait()
	var files []file
	for i, name := range nested {
		files = append(files, l.adopt(name, inner[i], canBorrow(filepath.Join(s.dir, name)))...)
	}
	l.files = overlay(l.files, sortFiles(files))
	return ctx.Err()
}

// canBorrow reports whether a nested repository keeps its objects outside its folder, as a submodule
// does. Objects inside the folder are not borrowed, since a command that removes the folder removes them too.
func canBorrow(dir string) bool {
	st, _ := lstat(filepath.Join(dir, ".git"))
	return !st.mode.IsDir()
}

// adopt adds the folders and repositories of a nested listing, and returns its files as they are seen from here.
func (l *listing) adopt(prefix string, inner listing, canBorrow bool) []file {
	for i := range inner.files {
		f := &inner.files[i]
		f.path = prefix + f.path
		if !canBorrow {
			f.staged = objectID{}
		}
	}
	for folder, st := range inner.folders {
		l.folders[prefix+folder] = st
	}
	for _, repository := range inner.repositories {
		l.repositories = append(l.repositories, prefix+repository)
	}
	return inner.files
}
