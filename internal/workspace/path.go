package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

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
