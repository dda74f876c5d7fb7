package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
)

// A Worktree is a session's own checkout and branch.
type Worktree struct {
	Project string // the folder that it was made from, which may be below the repository's top
	Dir     string // the folder of the worktree that corresponds to Project
	Branch  string
	Base    string // the branch that it came from, and merges into
}

// AddWorktree checks the project's latest commit out in the new folder at, on
// a new branch. It copies in the ignored files that match the
// patterns, which are relative to the project. A checkout runs the
// repository's filters, so the project has to be trusted.
func AddWorktree(ctx context.Context, project, at, branch string, copyIgnored []string) (Worktree, error) {
	g := writer(project)
	at = fspath.Real(at)
	w := Worktree{Project: project, Branch: branch}
	prefix, err := g.run(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return Worktree{}, err
	}
	w.Dir = filepath.Join(at, prefix)
	w.Base, err = g.branch(ctx)
	if err != nil {
		return Worktree{}, err
	}
	start, _ := g.commit(ctx, "HEAD")
	switch err := g.checkBranchName(ctx, branch); {
	case err != nil:
		return Worktree{}, err
	case w.Base == "":
		return Worktree{}, i18n.WorktreeDetached.Err()
	case start == "":
		return Worktree{}, i18n.WorktreeNoCommit.Err(w.Base)
	case exists(at):
		return Worktree{}, i18n.WorktreeExists.Err(at)
	}
	if err := g.do(ctx, "branch", "--no-track", w.Branch, start); err != nil {
		return Worktree{}, err
	}
	err = g.do(ctx, "worktree", "add", "--quiet", at, w.Branch)
	if err == nil {
		err = w.copyIn(ctx, copyIgnored)
	}
	if err != nil {
		return Worktree{}, errors.Join(err, w.Remove(context.WithoutCancel(ctx)))
	}
	return w, nil
}

// copyIn copies in the matching files that the worktree ignores. Any other
// would be committed by a merge, and these tend to be secrets.
func (w Worktree) copyIn(ctx context.Context, patterns []string) error {
	if err := os.MkdirAll(w.Dir, 0o777); err != nil || len(patterns) == 0 {
		return err
	}
	from, err := os.OpenRoot(w.Project)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenRoot(w.Dir)
	if err != nil {
		return err
	}
	defer to.Close()
	ignored, err := w.ignoredMatches(ctx, from.FS(), patterns, w.Dir)
	if err != nil {
		return err
	}
	if err := w.noteCopies(ctx, ignored); err != nil {
		return err
	}
	for _, name := range ignored {
		if err := copyFile(from, to, name); err != nil && !errors.Is(err, fs.ErrExist) {
			return i18n.WorktreeCopyFailed.Err(name, err)
		}
	}
	return nil
}

// ignoredMatches returns the project's files that match a pattern, and that git ignores in dir.
func (w Worktree) ignoredMatches(ctx context.Context, project fs.FS, patterns []string, dir string) ([]string, error) {
	matches, err := w.matchFiles(ctx, project, patterns)
	if err != nil || len(matches) == 0 {
		return nil, err
	}
	ignored, err := reader(dir).withInput("./"+strings.Join(matches, "\x00./")).records(ctx, "check-ignore", "-z", "--stdin")
	if err != nil && !exited(err, 1) {
		return nil, err
	}
	for i, name := range ignored {
		ignored[i] = path.Clean(name)
	}
	return ignored, nil
}

// copiesFile, in the worktree's git directory, names the files that copyIn has brought.
const copiesFile = "tasuki-copies"

func (w Worktree) noteCopies(ctx context.Context, names []string) error {
	record, err := reader(w.Dir).gitPath(ctx, copiesFile)
	if err != nil {
		return err
	}
	return os.WriteFile(record, []byte(strings.Join(names, "\x00")), 0o600)
}

// copies returns the files that were copied in, relative to Dir. Where that was not recorded, the patterns tell.
func (w Worktree) copies(ctx context.Context, patterns []string) ([]string, error) {
	record, err := reader(w.Dir).gitPath(ctx, copiesFile)
	if err != nil {
		return nil, err
	}
	recorded, err := os.ReadFile(record)
	if errors.Is(err, fs.ErrNotExist) {
		return w.ignoredMatches(ctx, os.DirFS(w.Project), patterns, w.Project)
	}
	return splitNUL(string(recorded)), err
}

// matchFiles returns the files that match a pattern or lie in a folder that
// does. A link counts if it leads to a file of the project.
func (w Worktree) matchFiles(ctx context.Context, project fs.FS, patterns []string) (files []string, err error) {
	for _, pattern := range patterns {
		matches, err := w.glob(ctx, project, pattern)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			_ = fs.WalkDir(project, match, func(name string, _ fs.DirEntry, _ error) error {
				info, err := fs.Stat(project, name)
				switch {
				case err != nil:
				case info.IsDir() && info.Name() == ".git":
					return fs.SkipDir
				case info.Mode().IsRegular():
					files = append(files, name)
				}
				return nil
			})
		}
	}
	return files, nil
}

// CheckCopyPattern says why a pattern cannot name files to copy into a worktree.
func CheckCopyPattern(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil || !filepath.IsLocal(pattern) {
		return i18n.WorktreeBadPattern.Err(pattern)
	}
	return nil
}

// glob returns the project's paths that match a pattern. One with ** is left to git, which walks the
// whole project but stays out of other repositories. Any other reads only the folders that it names.
func (w Worktree) glob(ctx context.Context, project fs.FS, pattern string) ([]string, error) {
	if err := CheckCopyPattern(pattern); err != nil {
		return nil, err
	}
	pattern = path.Clean(pattern)
	if !strings.Contains(pattern, "**") {
		return fs.Glob(project, pattern)
	}
	untracked, err := reader(w.Project).records(ctx, "ls-files", "-z", "--others", "--", ":(glob)"+pattern, ":(glob)"+pattern+"/**")
	isRepository := func(name string) bool { return strings.HasSuffix(name, "/") }
	return slices.DeleteFunc(untracked, isRepository), err
}

func copyFile(from, to *os.Root, name string) error {
	source, err := from.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if err := to.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return writeFile(to, name, info.Mode().Perm(), info.Size(), source)
}

// top returns the worktree's outermost folder, and whether it is still there.
// It queries git in the project, since in a damaged worktree git could answer for a repository around it.
func (w Worktree) top(ctx context.Context) (top string, present bool, err error) {
	up, err := reader(w.Project).run(ctx, "rev-parse", "--show-cdup")
	top = filepath.Join(w.Dir, up)
	return top, exists(filepath.Join(top, ".git")), err
}

// Repair makes the worktree usable again after its project has moved, and makes
// it anew from its branch if its folder has been removed.
func (w Worktree) Repair(ctx context.Context, copyIgnored []string) error {
	top, present, err := w.top(ctx)
	if err != nil {
		return err
	}
	g := writer(w.Project)
	if tip, err := g.commit(ctx, heads+w.Branch); tip == "" {
		return cmp.Or(err, i18n.WorktreeBranchGone.Err(w.Branch, w.Project))
	}
	if present {
		if err := g.do(ctx, "worktree", "repair", top); err != nil {
			return err
		}
		return errors.Join(os.MkdirAll(w.Dir, 0o777), reader(top).do(ctx, "rev-parse", "--git-dir"))
	}
	// Git still has the removed folder on its list, which takes --force.
	if err := g.do(ctx, "worktree", "add", "--quiet", "--force", top, w.Branch); err != nil {
		return err
	}
	return w.copyIn(ctx, copyIgnored)
}
