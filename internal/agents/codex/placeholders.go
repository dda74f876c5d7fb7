package codex

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// placeholders are the names that the sandbox on Linux keeps a command from making in a folder that it can
// write. It does so with an empty folder for each, and leaves those behind if it is killed.
var placeholders = []string{".git", ".codex", ".agents", ".aws"}

// mountDelay is how long another Codex may take from making a placeholder to using it.
const mountDelay = 250 * time.Millisecond

// removePlaceholders removes the placeholders that no sandbox uses.
func (s *sandbox) removePlaceholders() {
	if runtime.GOOS != "linux" || s.opts.ReadOnly {
		return
	}
	var empty []string
	var newest time.Time
	for _, dir := range append([]string{s.opts.Dir, s.tempDir, "/tmp"}, s.opts.Folders...) {
		for path, made := range emptyPlaceholders(dir) {
			empty = append(empty, path)
			if made.After(newest) {
				newest = made
			}
		}
	}
	if len(empty) == 0 {
		return
	}
	time.Sleep(min(time.Until(newest.Add(mountDelay)), mountDelay))
	for _, path := range withoutMounts(empty) {
		_ = os.Remove(path) // It fails if the folder has since been filled.
	}
}

// emptyPlaceholders returns a folder's empty placeholders with their times. Unless it has every one of the names, they are the user's.
func emptyPlaceholders(dir string) map[string]time.Time {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(dir) {
		return nil
	}
	left := map[string]time.Time{}
	for _, name := range slices.Backward(placeholders) {
		path := filepath.Join(dir, name)
		info, err := os.Lstat(path)
		if err != nil {
			return nil
		}
		if !info.IsDir() {
			continue
		}
		if entries, err := os.ReadDir(path); err == nil && len(entries) == 0 {
			left[path] = info.ModTime()
		}
	}
	return left
}

// withoutMounts drops each path that a process has mounted something on. To remove it would let that sandbox write there.
func withoutMounts(paths []string) []string {
	escape := strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`, `\`, `\134`)
	tables, _ := filepath.Glob("/proc/[0-9]*/mountinfo") // The pattern is well formed.
	for _, table := range tables {
		mounts, _ := os.ReadFile(table) // The process may have ended.
		paths = slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(string(mounts), escape.Replace(path)+" ") })
	}
	return paths
}
