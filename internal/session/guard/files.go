package guard

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/fspath"
	"tasuki/internal/session/policy"
)

// maxLookUps is how many names one call may have the guard read from the disk.
const maxLookUps = 20_000

// unknown stands for what was not looked up. It is in no project, so no mode but full and no grant allows it.
var unknown = policy.File{Path: string(filepath.Separator), Real: string(filepath.Separator), IsDir: true}

// lookUp returns the files that a name leads to. Once the budget is spent, it returns unknown for the rest.
func lookUp(name policy.Name, budget *int) (files []policy.File) {
	paths := []string{name.Path}
	if name.IsPattern {
		paths = nil
		for _, pattern := range policy.Alternatives(name.Path) {
			paths = append(paths, expand(pattern, budget)...)
		}
	}
	for _, path := range paths {
		*budget--
		if *budget < 0 {
			return append(files, policy.File{Path: filepath.Clean(path), Real: filepath.Clean(path)}, unknown)
		}
		files = append(files, describe(path))
	}
	return files
}

func describe(path string) policy.File {
	file := policy.File{Path: filepath.Clean(path), Real: fspath.Real(path)}
	if info, err := os.Stat(file.Real); err == nil {
		file.Exists, file.IsDir = true, info.IsDir()
		return file
	}
	_, err := os.Lstat(topFolder(file.Real))
	file.Nowhere = err != nil
	return file
}

// topFolder returns the part of an absolute path that is directly below the root.
func topFolder(path string) string {
	for {
		parent := filepath.Dir(path)
		if isRoot := parent == filepath.Dir(parent); isRoot {
			return path
		}
		path = parent
	}
}

// expand matches a pattern as a shell does: a hidden name only by its dot, and as itself if nothing matches.
func expand(pattern string, budget *int) []string {
	unescape := strings.NewReplacer(`\\`, `\`, `\`, "").Replace
	parts := strings.Split(pattern, "/")
	paths := []string{parts[0]}
	for _, part := range parts[1:] {
		var matched []string
		for _, dir := range paths {
			if !strings.ContainsAny(part, "*?[") {
				matched = append(matched, dir+"/"+unescape(part))
				continue
			}
			names := []string{".."} // An older bash matches this name too.
			for _, entry := range readDir(dir+"/", budget) {
				names = append(names, entry.Name())
			}
			for _, name := range names {
				if fits, _ := path.Match(strings.ReplaceAll(part, "[!", "[^"), name); fits && (name[0] != '.' || part[0] == '.') {
					matched = append(matched, dir+"/"+name)
				}
			}
		}
		paths = matched
	}
	if len(paths) == 0 {
		return []string{unescape(pattern)}
	}
	return paths
}

// readDir reads as many of a folder's entries as the budget has left.
func readDir(dir string, budget *int) []os.DirEntry {
	if info, err := os.Stat(dir); *budget <= 0 || err != nil || !info.IsDir() { // Opening a pipe would block.
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(*budget) // A command could not read any more of them either.
	*budget -= len(entries)
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// A walk goes this many folders down, and reads this many names, the shallowest first.
const (
	maxDepth = 4
	maxNames = 10_000
)

// skippedFolders are large, and hold nothing that the user has written.
var skippedFolders = []string{".git", "node_modules", "vendor", ".venv", "venv", "target"}

// walk visits the names near the top of a folder. It goes into a folder if visit says so, unless that is one of skippedFolders.
func walk(dir string, visit func(path string, entry os.DirEntry) (enter bool)) {
	folders, budget := []string{dir}, maxNames
	for range maxDepth {
		var below []string
		for _, folder := range folders {
			for _, entry := range readDir(folder, &budget) {
				path := filepath.Join(folder, entry.Name())
				enter := visit(path, entry)
				if enter && entry.IsDir() && !slices.Contains(skippedFolders, entry.Name()) {
					below = append(below, path)
				}
			}
		}
		folders = below
	}
}

// runLater returns the guarded paths that are known by what points at them: the CLIs'
// settings, git's hooks, and the targets of links such as a hook or ~/.bashrc.
func (g *Guard) runLater(c policy.Case, s *settings) (paths []string) {
	paths = fspath.RealAll(slices.Collect(maps.Keys(s.files)))
	folders := append([]string{c.Dir}, c.Folders...)
	var hooks []string
	for _, folder := range folders {
		hookFolder := g.hooks.of(folder)
		hooks = append(hooks, hookFolder)
		paths = append(paths, fspath.Real(hookFolder))
	}
	for _, folder := range slices.Concat(hooks, folders, []string{c.Home}) {
		budget := maxNames
		for _, entry := range readDir(folder, &budget) {
			link := filepath.Join(folder, entry.Name())
			if entry.Type()&os.ModeSymlink != 0 && (slices.Contains(hooks, folder) || c.IsGuarded(policy.File{Path: link, Real: link})) {
				paths = append(paths, fspath.Real(link))
			}
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

// gitRunsPrograms reports whether a repository's own settings could make `git status` or `git diff` start a program.
func gitRunsPrograms(dir string) bool {
	gitDir := filepath.Join(agents.RepositoryRoot(dir), ".git")
	config, ok := agents.ReadText(filepath.Join(gitDir, "config"), 1<<20)
	config = strings.ToLower(config)
	return !ok || slices.ContainsFunc([]string{"fsmonitor", "[diff", "[filter", "[include", "[gpg", "pager", "worktreeconfig"}, func(word string) bool {
		return strings.Contains(config, word)
	})
}
