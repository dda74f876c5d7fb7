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
