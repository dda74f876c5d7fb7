package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// merging makes sessions take turns at the user's checkout.
var merging sync.Mutex

// conflictsFile, in the worktree's git directory, names the files that
// BeginResolve left markers in. Git forgets them once they are staged.
const conflictsFile = "tasuki-conflicts"

// usageError is git's exit status for an option that it does not know.
const usageError = 129

// A checkout is a worktree that is there, with a branch to merge into.
type checkout struct {
	git
	base string // the commit that Base is at
}

func (w Worktree) open(ctx context.Context) (checkout, error) {
	top, present, err := w.top(ctx)
	if err != nil {
		return checkout{}, err
	}
	if !present {
		return checkout{}, i18n.WorktreeGone.Err(top)
	}
	base, err := reader(top).commit(ctx, heads+w.Base)
	if base == "" && err == nil {
		err = i18n.WorktreeBaseGone.Err(w.Base)
	}
	return checkout{reader(top), base}, err
}

// openToCommit also makes sure of the branch, and of a name to commit under.
func (w Worktree) openToCommit(ctx context.Context) (checkout, error) {
	c, err := w.open(ctx)
	if err != nil {
		return c, err
	}
	if branch, err := c.branch(ctx); branch != w.Branch {
		return c, cmp.Or(err, i18n.WorktreeOffBranch.Err(w.Branch))
	}
	c.git = writer(c.dir)
	if c.do(ctx, "var", "GIT_COMMITTER_IDENT") != nil || c.do(ctx, "var", "GIT_AUTHOR_IDENT") != nil {
		for key, fallback := range map[string]string{"user.name": "tasuki", "user.email": "tasuki@localhost"} {
			if value, _ := c.run(ctx, "config", key); value == "" {
				c.git = c.with("-c", key+"="+fallback)
			}
		}
	}
	return c, nil
}

// Changes returns what a merge would bring: commits, uncommitted work and new
// files. Paths are relative to the repository's top.
func (w Worktree) Changes(ctx context.Context) ([]chat.FileChange, error) {
	c, err := w.open(ctx)
	if err != nil {
		return nil, err
	}
	args := []string{"merge-base", c.base, "HEAD"}
	if incoming, _ := c.commit(ctx, "MERGE_HEAD"); incoming != "" {
		args = append(args, incoming)
	}
	fork, err := c.run(ctx, args...)
	if err != nil {
		return nil, err
	}
	return changesSince(ctx, c.dir, fork)
}

// Merge commits the worktree's work and merges it into Base, wherever that is
// checked out, if anywhere. It returns the files that conflict, or that still
// hold markers after BeginResolve; then, as on an error, Base and the user's
// checkout are as they were. It runs no hooks.
func (w Worktree) Merge(ctx context.Context, message string) (conflicts []string, err error) {
	merging.Lock()
	defer merging.Unlock()
	c, err := w.openToCommit(ctx)
	if err != nil {
		return nil, err
	}
	if marked, err := c.marked(ctx); len(marked) > 0 || err != nil {
		return marked, err
	}
	message = cmp.Or(strings.TrimSpace(message), w.Branch)
	if err := c.commitAll(ctx, message); err != nil {
		return nil, err
	}
	result, conflicts, err := c.join(ctx, "Merge branch '"+w.Branch+"'\n\n"+message+"\n")
	if len(conflicts) > 0 || err != nil || result == c.base {
		return conflicts, err
	}
	// Stopping git in the middle would leave the user's checkout half changed.
	if err := w.advance(context.WithoutCancel(ctx), result); err != nil {
		return nil, i18n.WorktreeNotAdvanced.Err(w.Base, w.Branch, err)
	}
	return nil, nil
}

// BeginResolve merges Base into the worktree, and leaves the conflict markers
// there for a later Merge to conclude. It does nothing while markers remain.
func (w Worktree) BeginResolve(ctx context.Context) error {
	c, err := w.openToCommit(ctx)
	if err != nil {
		return err
	}
	if marked, err := c.marked(ctx); len(marked) > 0 || err != nil {
		return err
	}
	if err := c.commitAll(ctx, w.Branch); err != nil {
		return err
	}
	mergeErr := c.with("-c", "branch."+w.Branch+".mergeOptions=").
		do(ctx, "merge", "--no-ff", "--no-commit", "--no-verify-signatures", "--no-overwrite-ignore", heads+w.Base)
	record, conflicts, err := c.conflicted(ctx)
	if len(conflicts) == 0 || err != nil {
		return cmp.Or(mergeErr, err)
	}
	return os.WriteFile(record, []byte(strings.Join(conflicts, "\x00")), 0o600)
}

// conflicted returns the files that are or were in conflict, and where that is recorded.
func (c checkout) conflicted(ctx context.Context) (record string, paths []string, err error) {
	record, err = c.gitPath(ctx, conflictsFile)
	if err != nil {
		return "", nil, err
	}
	recorded, _ := os.ReadFile(record)
	paths, err = c.records(ctx, "diff-files", "-z", "--name-only", "--diff-filter=U")
	paths = append(paths, splitNUL(string(recorded))...)
	slices.Sort(paths)
	return record, slices.Compact(paths), err
}

// marked returns the files whose conflict markers are still there. Once there
// are none, it forgets the conflict.
func (c checkout) marked(ctx context.Context) ([]string, error) {
	record, paths, err := c.conflicted(ctx)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		text := "\n" + readText(filepath.Join(c.dir, path))
		return !strings.Contains(text, "\n<<<<<<<") && !strings.Contains(text, "\n>>>>>>>")
	})
	if len(paths) == 0 && err == nil {
		_ = os.Remove(record)
	}
	return paths, err
}

// commitAll commits whatever is not ignored, and concludes a merge.
func (c checkout) commitAll(ctx context.Context, message string) error {
	if err := c.do(ctx, "add", "--all"); err != nil {
		return err
	}
	incoming, err := c.commit(ctx, "MERGE_HEAD")
	if err != nil || incoming == "" && c.do(ctx, "diff-index", "--cached", "--quiet", "HEAD", "--") == nil {
		return err
	}
	return c.fed(message).do(ctx, "commit", "--quiet", "--cleanup=whitespace", "--file=-")
}

// join returns a commit that holds both Base and the worktree's branch, without touching a file.
func (c checkout) join(ctx context.Context, message string) (result string, conflicts []string, err error) {
	tip, tipErr := c.commit(ctx, "HEAD")
	fork, err := c.run(ctx, "merge-base", c.base, tip)
	switch {
	case tipErr != nil || err != nil:
		return "", nil, errors.Join(tipErr, err)
	case fork == tip:
		return c.base, nil, nil
	case fork == c.base:
		return tip, nil, nil
	}
	out, err := c.records(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", c.base, tip)
	switch {
	case exited(err, 1) && len(out) > 1:
		return "", out[1:], nil
	case exited(err, usageError):
		return "", nil, i18n.WorktreeOldGit.Err()
	case err != nil:
		return "", nil, err
	}
	args := []string{"commit-tree", out[0], "-p", c.base, "-p", tip}
	if sign, _ := c.run(ctx, "config", "--type=bool", "commit.gpgSign"); sign == "true" {
		args = append(args, "--gpg-sign")
	}
	result, err = c.fed(message).run(ctx, args...)
	return result, nil, err
}

// advance fast-forwards Base. Git refuses if that would overwrite uncommitted
// work, or if the branch has moved or is being merged or rebased.
func (w Worktree) advance(ctx context.Context, commit string) error {
	folder, err := w.baseCheckout(ctx)
	if err != nil {
		return err
	}
	if folder == "" {
		return writer(w.Project).with("-c", "protocol.file.allow=always").
			do(ctx, "fetch", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", ".", commit+":"+heads+w.Base)
	}
	return writer(folder).with("-c", "branch."+w.Base+".mergeOptions=").
		do(ctx, "merge", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", commit)
}

// baseCheckout returns a folder that has Base checked out, or "".
func (w Worktree) baseCheckout(ctx context.Context) (string, error) {
	// Git lists the checkout of a submodule by its git directory, so the project comes first.
	if branch, err := reader(w.Project).branch(ctx); branch == w.Base || err != nil {
		return w.Project, err
	}
	records, err := reader(w.Project).records(ctx, "worktree", "list", "--porcelain", "-z")
	if exited(err, usageError) {
		return "", i18n.WorktreeOldGit.Err()
	}
	var folder string
	for _, record := range records {
		if path, ok := strings.CutPrefix(record, "worktree "); ok {
			folder = path
		} else if record == "branch "+heads+w.Base {
			return folder, nil
		}
	}
	return "", err
}
