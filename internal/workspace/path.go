package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// repositoryTop returns the nearest folder from dir up that has a .git, or "".
// That spares a folder outside git the cost of running git.
func repositoryTop(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); !errors.Is(err, fs.ErrNotExist) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// realFolders tells a tracked path from one whose folder has become a link.
type realFolders struct {
	dir    string
	known  map[string]bool
	stamps map[string]stamp // of the folders that are real
}

func newRealFolders(dir string) realFolders {
	top, _ := lstat(dir)
	return realFolders{dir, map[string]bool{"": true}, map[string]stamp{"": top}}
}

// leadTo reports whether only real folders lead to a path.
func (r realFolders) leadTo(name string) bool {
	folder, _ := path.Split(name)
	ok, seen := r.known[folder]
	if !seen {
		parent := strings.TrimSuffix(folder, "/")
		st, err := lstat(r.dir + "/" + parent)
		ok = r.leadTo(parent) && (st.mode.IsDir() || errors.Is(err, fs.ErrPermission))
		r.known[folder] = ok
		if ok && err == nil {
			r.stamps[folder] = st
		}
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
