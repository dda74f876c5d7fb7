// Package fspath compares and resolves the paths of files, for every layer.
package fspath

import (
	"os"
	"path/filepath"
	"strings"
)

// Absolute leaves ".." in place, since after a symbolic link it cannot be undone by reading.
func Absolute(dir, path string) string {
	switch {
	case filepath.IsAbs(path), filepath.VolumeName(path) != "": // C:x is somewhere on C, and not in dir.
	case path != "" && os.IsPathSeparator(path[0]): // On Windows it begins at the root of dir's drive.
		path = filepath.VolumeName(dir) + path
	default:
		path = dir + string(filepath.Separator) + path
	}
	if strings.Contains(path, "..") {
		return path
	}
	return filepath.Clean(path)
}

// ExpandHome replaces a leading "~" with the home folder.
func ExpandHome(home, path string) string {
	if home != "" && (path == "~" || strings.HasPrefix(path, "~") && os.IsPathSeparator(path[1])) {
		return home + path[1:]
	}
	return path
}

// ExpandOwnHome is ExpandHome with the home folder of this process, if it has one.
func ExpandOwnHome(path string) string {
	home, _ := os.UserHomeDir()
	return ExpandHome(home, path)
}

// Relative returns a path as seen from dir, with slashes, and whether it is dir or below it. It goes by their names.
func Relative(dir, path string) (rel string, inside bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && dir != "" && filepath.IsLocal(rel)
}

// Within reports whether a path is dir or below it, going by their names.
func Within(dir, path string) bool {
	_, inside := Relative(dir, path)
	return inside
}

// Shorten returns a path as seen from dir if it is within dir, and otherwise as it is.
func Shorten(dir, path string) string {
	if rel, inside := Relative(dir, path); inside {
		return rel
	}
	return path
}
