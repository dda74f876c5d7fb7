package workspace

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// Loss names what Remove would discard.
func (w Worktree) Loss(ctx context.Context) (loss chat.Loss, err error) {
	top, present, err := w.top(ctx)
	if err != nil {
		return loss, err
	}
	g, tips := reader(w.Project), []string{heads + w.Branch}
	if present {
		g, tips = reader(top), append(tips, "HEAD")
	}
	loss.Commits, err = g.commits(ctx, append(tips, "--not", "--exclude="+w.Branch, "--branches")...)
	if err != nil || !present {
		return loss, err
	}
	loss.Files, err = g.unsaved(ctx)
	if err != nil {
		return loss, err
	}
	ignored, err := listIgnored(ctx, top, nil)
	for _, f := range ignored {
		loss.Ignored = append(loss.Ignored, f.path)
	}
	return loss, err
}

// Untouched reports whether the worktree holds nothing that its project does not.
func (w Worktree) Untouched(ctx context.Context) bool {
	loss, err := w.Loss(ctx)
	top, _, topErr := w.top(ctx)
	if err != nil || topErr != nil || len(loss.Commits)+len(loss.Files) > 0 {
		return false
	}
	for _, ignored := range loss.Ignored {
		for _, path := range filesBelow(top, strings.TrimSuffix(ignored, "/")) {
			rel, _ := fspath.Relative(w.Dir, filepath.Join(top, path))
			ours, ourErr := os.ReadFile(filepath.Join(w.Dir, rel))
			theirs, theirErr := os.ReadFile(filepath.Join(w.Project, rel))
			if ourErr != nil || theirErr != nil || !bytes.Equal(ours, theirs) {
				return false
			}
		}
	}
	return true
}

// commits lists some revisions, newest first, each as its hash and subject.
func (g git) commits(ctx context.Context, revisions ...string) ([]string, error) {
	return g.records(ctx, slices.Concat([]string{"log", "-z", "--no-show-signature", "--format=%h %s", "--ignore-missing"}, revisions, []string{"--"})...)
}

// uncommitted lists the paths that differ from HEAD, and the untracked ones.
func (g git) uncommitted(ctx context.Context) ([]string, error) {
	g, err := g.withoutOwnFilters(ctx)
	if err != nil {
		return nil, err
	}
	paths, err := g.records(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	for i, record := range paths {
		paths[i] = record[len("XY "):]
	}
	return paths, err
}

// unsaved lists the paths whose content is in no commit of this repository.
func (g git) unsaved(ctx context.Context) ([]string, error) {
	paths, err := g.uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := listFiles(ctx, g.dir)
	for _, f := range listed {
		if f.gitlink && exists(filepath.Join(g.dir, f.path, ".git")) {
			paths = append(slices.DeleteFunc(paths, func(path string) bool { return path == f.path }), f.path+"/")
		}
	}
	return paths, err
}

// Remove deletes the worktree and its branch, whatever they hold: see Loss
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
