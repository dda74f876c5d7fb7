package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/fspath"
)

// ProjectFolders returns dir and each folder above it, up to the root of its
// repository, which comes last. Outside a repository it returns dir alone.
func ProjectFolders(dir string) []string {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return []string{dir}
	}
	var folders []string
	for at := resolved; !slices.Contains(folders, at); at = filepath.Dir(at) {
		folders = append(folders, at)
		if isRepository(at) {
			return folders
		}
	}
	return folders[:1]
}

// isRepository reports whether dir has a .git. An empty one does not count, since a sandbox makes those as placeholders.
func isRepository(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, ".git"))
	if err != nil {
		return false
	}
	if !info.IsDir() { // In a worktree or a submodule, it is a file that names the real one.
		return info.Size() > 0
	}
	_, err = os.Lstat(filepath.Join(dir, ".git", "HEAD"))
	return err == nil
}

// MainCheckout returns the repository that a worktree belongs to, or the root itself.
func MainCheckout(root string) string {
	link, _ := ReadText(filepath.Join(root, ".git"), 1<<12)
	if main, _, isWorktree := strings.Cut(strings.TrimPrefix(link, "gitdir: "), "/.git/worktrees/"); isWorktree {
		return filepath.Clean(fspath.Absolute(root, main))
	}
	return root
}

// RepositoryRoot returns the real path of the repository that dir is in, or of dir if it is in none.
func RepositoryRoot(dir string) string {
	folders := ProjectFolders(dir)
	return folders[len(folders)-1]
}

// UntrustedAbove returns the folders above a trusted Dir whose settings the trust does not cover.
// It leaves out the home folder, whose settings are the user's own.
func (o Options) UntrustedAbove(home string) []string {
	if !o.Trusted || o.RootTrusted {
		return nil
	}
	return slices.DeleteFunc(ProjectFolders(o.Dir)[1:], func(folder string) bool { return fspath.SameFolder(folder, home) })
}
