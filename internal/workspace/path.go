package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxLinks is how many symbolic links one path may pass through, as on Linux.
const maxLinks = 40

// RealPath returns the absolute path that a write to path would reach. The
// file need not exist, and a dangling link leads to where it points. A loop of
// links comes back as the root, which is inside no project.
func RealPath(path string) string {
	if path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		cwd, _ := os.Getwd()
		path = cwd + "/" + path // Join would drop "link/.." before the link is read
	}
	at, rest := splitRoot(path)
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(at, name)
		target, err := os.Readlink(next)
		if err != nil {
			at = next
			continue
		}
		links++
		if links > maxLinks {
			root, _ := splitRoot(at)
			return root
		}
		if filepath.IsAbs(target) {
			at, target = splitRoot(target)
		}
		rest = filepath.ToSlash(target) + "/" + rest
	}
	return at
}

func splitRoot(path string) (root, rest string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), filepath.ToSlash(path[len(volume):])
}

// relative returns a path as seen from dir, with slashes, and whether it is dir or below it.
func relative(dir, path string) (rel string, inside bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Within reports whether a path is dir or below it.
func Within(dir, path string) bool {
	_, inside := relative(dir, path)
	return inside
}

// repositoryTop returns the nearest folder from dir up that has a .git, or "".
// That spares a folder outside git the cost of asking.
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
