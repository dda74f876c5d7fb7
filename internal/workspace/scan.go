package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A listing is what a folder holds.
type listing struct {
	files   []file   // sorted by path
	omitted []string // what is there but not listed; a whole folder ends in a slash
}

func byPath(a, b file) int { return strings.Compare(a.path, b.path) }

// scan lists dir by the rules of the user's own repository, and those of each
// repository inside it.
func scan(ctx context.Context, dir string, withIgnored bool) (listing, error) {
	var (
		group   errgroup.Group
		ignored []string
		found   listing
	)
	if withIgnored {
		group.Go(func() (err error) {
			ignored, err = listIgnored(ctx, dir)
			return err
		})
	}
	group.Go(func() error {
		listed, err := listFiles(ctx, dir)
		if err != nil {
			return err
		}
		var nested []string
		found, nested = examine(ctx, dir, listed)
		return found.addNested(ctx, dir, nested, withIgnored)
	})
	err := group.Wait()
	found.omitted = append(found.omitted, ignored...)
	return found, err
}

// listFiles returns the tracked and untracked paths, which need not exist.
func listFiles(ctx context.Context, dir string) ([]file, error) {
	records, err := reader(dir).records(ctx, "ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
	files := make([]file, len(records))
	for i, record := range records {
		if name, untracked := strings.CutPrefix(record, "? "); untracked {
			files[i] = file{path: strings.TrimSuffix(name, "/")}
		} else {
			entry, name, _ := strings.Cut(record, "\t")
			files[i] = file{path: name, tracked: true, gitlink: strings.Contains(entry, " 160000 ")}
		}
	}
	if len(files) > 0 && files[0].path == "./" {
		return nil, ErrNoRepository // a submodule that is not set up, as seen by the repository around it
	}
	slices.SortFunc(files, byPath)
	// A path in conflict is listed once for each side.
	return slices.CompactFunc(files, func(a, b file) bool { return a.path == b.path }), err
}

func listIgnored(ctx context.Context, dir string) ([]string, error) {
	paths, err := reader(dir).records(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	// Git names an ignored folder from just inside it, and fails from deeper down.
	if slices.Equal(paths, []string{"./"}) || err != nil && reader(dir).do(ctx, "check-ignore", "--quiet", ".") == nil {
		return nil, ErrNoRepository
	}
	slices.Sort(paths)
	// A folder that happens to hold only ignored files is listed before them, and is not itself ignored.
	ignored := paths[:0]
	for i, name := range paths {
		if i+1 == len(paths) || !strings.HasSuffix(name, "/") || !strings.HasPrefix(paths[i+1], name) {
			ignored = append(ignored, name)
		}
	}
	return ignored, err
}

// examine stamps the listed paths, and sorts out the files and the repositories.
func examine(ctx context.Context, dir string, listed []file) (found listing, nested []string) {
	_ = inParallel(ctx, listed, func(f *file) error {
		var err error
		if f.stamp, err = lstat(dir + "/" + f.path); errors.Is(err, fs.ErrPermission) {
			f.stamp.mode = fs.ModeIrregular
		}
		return nil
	})
	folders := realFolders{dir: dir, known: map[string]bool{"": true}}
	found.files = listed[:0]
	for i, f := range listed {
		switch {
		case f.stamp == stamp{}, !folders.lead(f.path):
		case f.stamp.storable():
			found.files = append(found.files, f)
		case !f.stamp.mode.IsDir():
			found.omitted = append(found.omitted, f.path)
		case exists(filepath.Join(dir, f.path, ".git")):
			nested = append(nested, f.path)
		case f.gitlink: // not set up
			found.omitted = append(found.omitted, f.path+"/")
		case !holdsListed(listed[i:], f.path+"/"): // git is silent about an ignored folder where it tracks a file
			found.omitted = append(found.omitted, filesBelow(dir, f.path)...)
		}
	}
	return found, nested
}

func holdsListed(listed []file, folder string) bool {
	i, _ := slices.BinarySearchFunc(listed, file{path: folder}, byPath)
	return i < len(listed) && strings.HasPrefix(listed[i].path, folder)
}

// addNested takes in submodules and other repositories, as agents edit those too.
func (l *listing) addNested(ctx context.Context, dir string, nested []string, withIgnored bool) error {
	inner := make([]listing, len(nested))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range nested {
		group.Go(func() error {
			var err error
			if inner[i], err = scan(ctx, filepath.Join(dir, name), withIgnored); err != nil {
				inner[i] = listing{omitted: []string{""}}
			}
			return nil
		})
	}
	_ = group.Wait()
	for i, name := range nested {
		for _, f := range inner[i].files {
			f.path = name + "/" + f.path
			l.files = append(l.files, f)
		}
		for _, omitted := range inner[i].omitted {
			l.omitted = append(l.omitted, name+"/"+omitted)
		}
	}
	if len(nested) > 0 {
		slices.SortFunc(l.files, byPath)
		l.files = slices.CompactFunc(l.files, func(a, b file) bool { return a.path == b.path })
	}
	return ctx.Err()
}

// realFolders tells a tracked path from one whose folder has become a link.
type realFolders struct {
	dir   string
	known map[string]bool
}

// lead reports whether only real folders lead to a path.
func (r realFolders) lead(name string) bool {
	folder, _ := path.Split(name)
	ok, seen := r.known[folder]
	if !seen {
		parent := strings.TrimSuffix(folder, "/")
		st, err := lstat(r.dir + "/" + parent)
		ok = r.lead(parent) && (st.mode.IsDir() || errors.Is(err, fs.ErrPermission))
		r.known[folder] = ok
	}
	return ok
}

// filesBelow returns all that is not a folder below a path of dir, ignored or not.
func filesBelow(dir, folder string) (paths []string) {
	_ = fs.WalkDir(os.DirFS(dir), folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			paths = append(paths, name)
		}
		return nil
	})
	return paths
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// inParallel visits every file, with a share for each core.
func inParallel(ctx context.Context, files []file, visit func(*file) error) error {
	const batch = 256
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for share := range slices.Chunk(files, batch) {
		group.Go(func() error {
			for i := range share {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := visit(&share[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
