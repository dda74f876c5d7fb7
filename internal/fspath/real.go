package fspath

import (
	"os"
	"path/filepath"
	"strings"
)

// maxLinks is how many symbolic links one path may pass through, as on Linux.
const maxLinks = 40

// Real returns the absolute path that a write to path would reach. The
// file need not exist, and a dangling link leads to where it points. A loop of
// links comes back as the root, which is inside no project.
func Real(path string) string {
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

// RealAll is Real for many paths. It finds out only once that a folder which they share has no link in its path.
func RealAll(paths []string) []string {
	known := map[string]string{}
	var resolve func(path string) string
	resolve = func(path string) string {
		if resolved, found := known[path]; found {
			return resolved
		}
		folder := filepath.Dir(path)
		if folder == path || !filepath.IsAbs(path) || path != filepath.Clean(path) {
			return Real(path)
		}
		known[path] = path
		if _, err := os.Readlink(path); err == nil || resolve(folder) != folder {
			known[path] = Real(path)
		}
		return known[path]
	}
	all := make([]string, len(paths))
	for i, path := range paths {
		all[i] = resolve(path)
	}
	return all
}

func splitRoot(path string) (root, rest string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), filepath.ToSlash(path[len(volume):])
}

// Canonical gives a folder one name, whichever links it is reached through. A folder that is gone keeps the name given.
func Canonical(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return filepath.Clean(dir)
}

// SameFolder reports whether two paths lead to one folder.
func SameFolder(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
