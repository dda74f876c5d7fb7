package workspace

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A Checkout is the folder that a session works in, for the work that is done there as
// the user's own git would do it. That runs the repository's hooks, so it has to be trusted.
type Checkout chat.Place

// git makes sure of a name to commit under. Where git has none, that is tasuki.
func (c Checkout) git(ctx context.Context) (git, error) {
	g, err := writer(c.Dir).asUser(ctx, c.Project)
	if err != nil || g.do(ctx, "var", "GIT_COMMITTER_IDENT") == nil && g.do(ctx, "var", "GIT_AUTHOR_IDENT") == nil {
		return g, err
	}
	for key, fallback := range map[string]string{"user.name": "tasuki", "user.email": "tasuki@localhost"} {
		if value, _ := g.run(ctx, "config", key); value == "" {
			g = g.with("-c", key+"="+fallback)
		}
	}
	return g, nil
}

// An Uncommitted file is one that a commit could take.
type Uncommitted struct {
	chat.FileDiff
	Staged, Marked bool // the latter with conflict markers
}

// Uncommitted lists the changed files below the folder, apart from those that worktree_copy brought.
func (c Checkout) Uncommitted(ctx context.Context, copyIgnored []string) (files []Uncommitted, err error) {
	head, err := Head(ctx, c.Dir)
	if err != nil {
		return nil, err
	}
	var copies []string
	if c.Dir != c.Project {
		if copies, err = Worktree(c).copies(ctx, copyIgnored); err != nil {
			return nil, err
		}
	}
	changes, changesErr := head.Changes(ctx, 0)
	staged, err := reader(c.Dir).records(ctx, "diff-index", "--cached", "-z", "--name-only", "--relative", "--no-renames", "--ita-invisible-in-index", head.Commit, "--")
	isStaged := setOf(staged)
	for _, change := range changes {
		if !slices.Contains(copies, change.Path) {
			files = append(files, Uncommitted{change, isStaged[change.Path], addsMarker(change.Diff)})
		}
	}
	return files, errors.Join(changesErr, err)
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// Commit commits some paths as they are now, and returns the commit's hash and subject.
// What else is staged stays so, and after a refusal the index is as it was.
func (c Checkout) Commit(ctx context.Context, paths []string, message string) (string, error) {
	if message = strings.TrimSpace(message); message == "" {
		return "", i18n.WorktreeNoMessage.Err()
	}
	if len(paths) == 0 {
		return "", i18n.CommitNoFiles.Err()
	}
	g, err := c.git(ctx)
	if err != nil {
		return "", err
	}
	untracked, err := g.records(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	chosen := setOf(paths)
	untracked = literal(slices.DeleteFunc(untracked, func(path string) bool { return !chosen[path] }))
	if err == nil && len(untracked) > 0 {
		err = g.withPaths(ctx, untracked, "add", "--intent-to-add")
	}
	if err == nil {
		err = g.withPaths(ctx, literal(paths), "commit", "--quiet", "--only", "--cleanup=whitespace", "--message="+message)
	}
	if err != nil && len(untracked) > 0 {
		_ = g.withPaths(context.WithoutCancel(ctx), untracked, "rm", "--cached", "--quiet", "--force", "--ignore-unmatch") // the refusal is what matters
	}
	if err != nil {
		return "", err
	}
	commits, err := g.commits(ctx, "-1")
	return strings.Join(commits, ""), err
}

// literal spells paths so that git takes none for a pattern. The option that does so would reach the hooks too.
func literal(paths []string) []string {
	spelt := make([]string, len(paths))
	for i, path := range paths {
		spelt[i] = ":(literal)" + path
	}
	return spelt
}

// RecentSubjects returns those of the newest commits, which show the project's style.
func (c Checkout) RecentSubjects(ctx context.Context) []string {
	subjects, _ := reader(c.Dir).records(ctx, "log", "-z", "-10", "--no-show-signature", "--no-merges", "--format=%s") // there may be none yet
	return subjects
}
