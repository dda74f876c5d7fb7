package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"tasuki/internal/i18n"
)

// A Worktree is a session's own checkout and branch.
type Worktree struct {
	Project string // the folder that it was made from, which may be below the repository's top
	Dir     string // the twin of Project inside the worktree
	Branch  string
	Base    string // the branch that it came from, and merges into
}

// AddWorktree checks the project's latest commit out in the new folder at, on
// the new branch tasuki/name. It copies in the ignored files that match the
// patterns, which are relative to the project. A checkout runs the
// repository's filters, so the project has to be trusted.
func AddWorktree(ctx context.Context, project, at, name string, copyIgnored []string) (Worktree, error) {
	g := writer(project)
	at = RealPath(at)
	w := Worktree{Project: project, Branch: "tasuki/" + name}
	prefix, err := g.run(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return Worktree{}, err
	}
	w.Dir = filepath.Join(at, prefix)
	if w.Base, err = g.branch(ctx); err != nil {
		return Worktree{}, err
	}
	start, _ := g.commit(ctx, "HEAD")
	taken, err := g.commit(ctx, heads+w.Branch)
	switch {
	case err != nil:
		return Worktree{}, err
	case w.Base == "":
		return Worktree{}, i18n.WorktreeDetached.Err()
	case start == "":
		return Worktree{}, i18n.WorktreeNoCommit.Err(w.Base)
	case taken != "":
		return Worktree{}, i18n.WorktreeExists.Err(w.Branch)
	case exists(at):
		return Worktree{}, i18n.WorktreeExists.Err(at)
	}
	if err := g.do(ctx, "branch", "--no-track", w.Branch, start); err != nil {
		return Worktree{}, err
	}
	err = g.do(ctx, "worktree", "add", "--quiet", at, w.Branch)
	if err == nil {
		err = w.fill(ctx, copyIgnored)
	}
	if err != nil {
		return Worktree{}, errors.Join(err, w.Remove(context.WithoutCancel(ctx)))
	}
	return w, nil
}

// fill copies in the matching files that the worktree ignores. Any other
// would be committed by a merge, and these tend to be secrets.
func (w Worktree) fill(ctx context.Context, patterns []string) error {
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
	matches, err := matchFiles(from.FS(), patterns)
	if err != nil || len(matches) == 0 {
		return err
	}
	ignored, err := reader(w.Dir).fed("./"+strings.Join(matches, "\x00./")).records(ctx, "check-ignore", "-z", "--stdin")
	if err != nil && !exited(err, 1) {
		return err
	}
	for _, name := range ignored {
		if err := copyFile(from, to, path.Clean(name)); err != nil && !errors.Is(err, fs.ErrExist) {
			return i18n.WorktreeCopyFailed.Err(name, err)
		}
	}
	return nil
}

// matchFiles returns the files that match a pattern or lie in a folder that
// does. A link counts if it leads to a file of the project.
func matchFiles(project fs.FS, patterns []string) (files []string, err error) {
	for _, pattern := range patterns {
		matches, err := fs.Glob(project, path.Clean(pattern))
		if err != nil || !filepath.IsLocal(pattern) {
			return nil, i18n.WorktreeBadPattern.Err(pattern)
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

func copyFile(from, to *os.Root, name string) error {
	source, err := from.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err = errors.Join(err, to.MkdirAll(path.Dir(name), 0o777)); err != nil {
		return err
	}
	return writeFile(to, name, info.Mode().Perm(), info.Size(), source)
}

// top returns the worktree's outermost folder, and whether it is still there.
// Asked in a damaged worktree, git could answer for a repository around it.
func (w Worktree) top(ctx context.Context) (top string, present bool, err error) {
	up, err := reader(w.Project).run(ctx, "rev-parse", "--show-cdup")
	top = filepath.Join(w.Dir, up)
	return top, exists(filepath.Join(top, ".git")), err
}

// Unmerged names what Remove would discard, ignored files apart: commits that
// are on no other branch, uncommitted files, and repositories inside the worktree.
func (w Worktree) Unmerged(ctx context.Context) ([]string, error) {
	top, present, err := w.top(ctx)
	if err != nil {
		return nil, err
	}
	g, tips := reader(w.Project), []string{heads + w.Branch}
	if present {
		g, tips = reader(top), append(tips, "HEAD")
	}
	log := append([]string{"log", "-z", "--no-show-signature", "--format=%h %s", "--ignore-missing"}, tips...)
	lost, err := g.records(ctx, append(log, "--not", "--exclude="+w.Branch, "--branches", "--")...)
	if err != nil || !present {
		return lost, err
	}
	files, err := g.unsaved(ctx)
	return append(lost, files...), err
}

// unsaved lists the paths whose content is in no commit of this repository.
func (g git) unsaved(ctx context.Context) ([]string, error) {
	g, err := g.withoutOwnFilters(ctx)
	if err != nil {
		return nil, err
	}
	paths, err := g.records(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all")
	if err != nil {
		return nil, err
	}
	for i, record := range paths {
		paths[i] = record[len("XY "):]
	}
	listed, err := listFiles(ctx, g.dir)
	for _, f := range listed {
		if f.gitlink && exists(filepath.Join(g.dir, f.path, ".git")) {
			paths = append(paths, f.path+"/")
		}
	}
	return paths, err
}

// Remove deletes the worktree and its branch, whatever they hold: see Unmerged
// first. What is gone already is no error.
func (w Worktree) Remove(ctx context.Context) error {
	top, _, err := w.top(ctx)
	if err != nil {
		return err
	}
	g := writer(w.Project)
	if err := g.do(ctx, "worktree", "remove", "--force", "--force", top); err != nil && exists(top) {
		return err
	}
	if tip, err := g.commit(ctx, heads+w.Branch); tip == "" {
		return err
	}
	return g.do(ctx, "branch", "--delete", "--force", "--", w.Branch)
}
