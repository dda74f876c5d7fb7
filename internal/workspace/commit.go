package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A Checkout is the folder that a session works in, for the work that is done there as
// the user's own git would do it. That runs the repository's hooks, so it has to be trusted.
type Checkout chat.Place

// git returns a git that runs the user's hooks and can commit. If the user has no identity set, it commits as tasuki.
func (c Checkout) git(ctx context.Context) (git, error) {
	g, err := writer(c.Dir).asUser(ctx, c.Project)
	if err != nil || g.hasIdentity(ctx) {
		return g, err
	}
	for key, fallback := range map[string]string{"user.name": "tasuki", "user.email": "tasuki@localhost"} {
		if value, _ := g.run(ctx, "config", key); value == "" {
			g = g.with("-c", key+"="+fallback)
		}
	}
	return g, nil
}

func (g git) hasIdentity(ctx context.Context) bool {
	return g.do(ctx, "var", "GIT_COMMITTER_IDENT") == nil && g.do(ctx, "var", "GIT_AUTHOR_IDENT") == nil
}

// An Uncommitted file is one that a commit could take.
type Uncommitted struct {
	chat.FileDiff
	Staged bool // The user has staged it. What a merge has staged does not count.
	Marked bool // It holds conflict markers.
}

// Uncommitted lists the changed files below the folder, apart from those that worktree_copy brought.
func (c Checkout) Uncommitted(ctx context.Context, copyIgnored []string) (files []Uncommitted, err error) {
	head, err := Head(ctx, c.Dir)
	if err != nil {
		return nil, err
	}
	var copies []string
	if c.Dir != c.Project {
		copies, err = Worktree(c).copies(ctx, copyIgnored)
		if err != nil {
			return nil, err
		}
	}
	changes, changesErr := head.Changes(ctx, 0)
	staged, err := reader(c.Dir).records(ctx, "diff-index", "--cached", "-z", "--name-only", "--relative", "--no-renames", "--ita-invisible-in-index", head.Commit, "--")
	isStaged, merging := setOf(staged), reader(c.Dir).merging(ctx)
	for _, change := range changes {
		if !slices.Contains(copies, change.Path) {
			files = append(files, Uncommitted{change, isStaged[change.Path] && !merging, addsMarker(change.Diff)})
		}
	}
	return files, errors.Join(changesErr, err)
}

// Commit commits some paths as they are now, and returns the commit's hash and subject. It works
// in a copy of the index, so what else is staged stays so, and a refusal changes nothing.
func (c Checkout) Commit(ctx context.Context, paths []string, message string) (string, error) {
	message = strings.TrimSpace(message)
	if message == "" {
		return "", i18n.WorktreeNoMessage.Err()
	}
	if len(paths) == 0 {
		return "", i18n.CommitNoFiles.Err()
	}
	g, err := c.git(ctx)
	if err != nil {
		return "", err
	}
	staging, remove, err := g.withCopyOfIndex(ctx)
	if err != nil {
		return "", err
	}
	defer remove()
	paths, err = staging.stageOnly(ctx, paths)
	if err != nil {
		return "", err
	}
	if err := staging.do(ctx, "commit", "--quiet", "--cleanup=whitespace", "--message="+message); err != nil {
		return "", err
	}
	ctx = context.WithoutCancel(ctx) // The index has to follow the commit.
	resetErr := g.withPaths(ctx, literal(paths), "reset", "--quiet")
	commits, err := g.commits(ctx, "-1")
	return strings.Join(commits, ""), cmp.Or(resetErr, err)
}

func (g git) withCopyOfIndex(ctx context.Context) (staging git, remove func(), err error) {
	index, err := g.gitPath(ctx, "index")
	if err != nil {
		return g, nil, err
	}
	path := index + "-tasuki-" + rand.Text()
	// The copy keeps the time of the index, by which git tells what it can trust of it.
	if info, err := os.Stat(index); err == nil {
		data, err := os.ReadFile(index)
		err = cmp.Or(err, os.WriteFile(path, data, 0o600), os.Chtimes(path, info.ModTime(), info.ModTime()))
		if err != nil {
			os.Remove(path)
			return g, nil, err
		}
	}
	g.env = append(slices.Clip(g.env), "GIT_INDEX_FILE="+path)
	return g, func() { os.Remove(path) }, nil
}

// merging reports whether the next commit ends a merge, a cherry-pick or a revert.
func (g git) merging(ctx context.Context) bool {
	return slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"}, func(name string) bool {
		id, _ := g.commit(ctx, name) // The commit itself reports a failure.
		return id != ""
	})
}

// stageOnly makes the index hold HEAD and the paths, or all of a merge. It returns the paths that it has staged.
func (g git) stageOnly(ctx context.Context, paths []string) ([]string, error) {
	// A file that the user has taken out of the index, and has git ignore, leaves the commit though it is on disk.
	removed, err := g.records(ctx, "diff", "--cached", "-z", "--name-only", "--relative", "--no-renames", "--diff-filter=D")
	untracked, untrackedErr := g.records(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err := cmp.Or(err, untrackedErr); err != nil {
		return nil, err
	}
	switch head, _ := g.commit(ctx, "HEAD"); {
	case g.merging(ctx):
		paths, err = g.wholeMerge(ctx, paths)
	case head == "":
		err = g.do(ctx, "read-tree", "--empty")
	default:
		err = g.do(ctx, "read-tree", "--reset", "HEAD")
	}
	isRemoved, isUntracked := setOf(removed), setOf(untracked)
	var add, remove []string
	for _, path := range paths {
		if isRemoved[path] && !isUntracked[path] {
			remove = append(remove, path)
		} else {
			add = append(add, path)
		}
	}
	if err == nil { // Unlike git add, this takes no folder for all that is in it.
		err = cmp.Or(g.withInput(strings.Join(remove, "\x00")).do(ctx, "update-index", "--force-remove", "-z", "--stdin"),
			g.withInput(strings.Join(add, "\x00")).do(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"))
	}
	return paths, err
}

// wholeMerge refuses to leave out a file that a merge has changed. It adds those whose conflict was resolved to what HEAD has.
func (g git) wholeMerge(ctx context.Context, paths []string) ([]string, error) {
	list := []string{"diff", "-z", "--name-only", "--relative", "--no-renames"}
	staged, err := g.records(ctx, append(list, "--cached")...)
	changed, changedErr := g.records(ctx, append(list, "HEAD", "--")...)
	isChosen, isChanged := setOf(paths), setOf(changed)
	others := slices.DeleteFunc(staged, func(path string) bool { return isChosen[path] })
	if left := slices.DeleteFunc(slices.Clone(others), func(path string) bool { return !isChanged[path] }); len(left) > 0 {
		return nil, i18n.CommitWholeMerge.Err(strings.Join(left, ", "))
	}
	return slices.Concat(paths, others), cmp.Or(err, changedErr)
}

// literal spells paths so that git takes none for a pattern. The option that does so would reach the hooks too.
func literal(paths []string) []string {
	spelt := make([]string, len(paths))
	for i, path := range paths {
		spelt[i] = ":(literal)" + path
	}
	return spelt
}

// RecentSubjects returns the subjects of the newest commits, which show the project's style.
func (c Checkout) RecentSubjects(ctx context.Context) []string {
	subjects, _ := reader(c.Dir).records(ctx, "log", "-z", "-10", "--no-show-signature", "--no-merges", "--format=%s") // There may be none yet.
	return subjects
}
