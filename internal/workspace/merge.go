package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// mergeLock makes sessions take turns at the user's checkout.
var mergeLock sync.Mutex

// usageError is git's exit status for an option that it does not know.
const usageError = 129

// An openWorktree is a worktree that is there, with a branch to merge into.
type openWorktree struct {
	git
	base string // the commit that Base is at
}

func (w Worktree) open(ctx context.Context) (openWorktree, error) {
	top, present, err := w.top(ctx)
	if err != nil {
		return openWorktree{}, err
	}
	if !present {
		return openWorktree{}, i18n.WorktreeGone.Err(top)
	}
	base, err := reader(top).commit(ctx, heads+w.Base)
	if base == "" && err == nil {
		err = i18n.WorktreeBaseGone.Err(w.Base)
	}
	return openWorktree{reader(top), base}, err
}

// openToCommit opens a worktree that is on its own branch, with a git that can commit.
func (w Worktree) openToCommit(ctx context.Context) (openWorktree, error) {
	c, err := w.open(ctx)
	if err != nil {
		return c, err
	}
	if branch, err := c.branch(ctx); branch != w.Branch {
		return c, cmp.Or(err, i18n.WorktreeOffBranch.Err(w.Branch))
	}
	c.git, err = Checkout{Project: w.Project, Dir: c.dir}.git(ctx)
	return c, err
}

// Merge commits the worktree's work as the user's own git would, and merges it
// into Base, wherever that is checked out, if anywhere. It returns the files that
// conflict; then, as on an error, Base and the user's checkout are as they were.
// It refuses if there is more to merge than the plan showed. The files in leave, relative to Dir, stay uncommitted.
func (w Worktree) Merge(ctx context.Context, shown chat.MergePlan, copyIgnored []string, message string, leave ...string) (conflicts []string, err error) {
	mergeLock.Lock()
	defer mergeLock.Unlock()
	c, err := w.openToCommit(ctx)
	if err != nil {
		return nil, err
	}
	plan, err := w.planMerge(ctx, copyIgnored)
	leave = w.fromTop(c, leave)
	marked := without(plan.Marked, leave)
	message = strings.TrimSpace(message)
	switch {
	case err != nil:
		return nil, err
	case len(marked) > 0:
		return nil, i18n.WorktreeMarked.Err(strings.Join(marked, ", "))
	case !slices.Equal(plan.Commits, shown.Commits) || !slices.Equal(plan.Changes, shown.Changes):
		return nil, i18n.WorktreeChanged.Err()
	case message == "":
		return nil, i18n.WorktreeNoMessage.Err()
	}
	plan.copied = append(plan.copied, leave...)
	if err := c.commitAll(ctx, plan, message); err != nil {
		return nil, err
	}
	result, conflicts, err := c.mergedCommit(ctx, "Merge branch '"+w.Branch+"'\n\n"+message+"\n")
	if len(conflicts) > 0 || err != nil || result == c.base {
		return conflicts, err
	}
	// Stopping git in the middle would leave the user's checkout half changed.
	if err := w.fastForward(context.WithoutCancel(ctx), result); err != nil {
		return nil, i18n.WorktreeNotAdvanced.Err(w.Base, w.Branch, err)
	}
	return nil, nil
}

// BeginResolve merges Base into the worktree, and leaves the conflict markers
// there for a later Merge to conclude. It does nothing while that merge is open.
func (w Worktree) BeginResolve(ctx context.Context) error {
	c, err := w.openToCommit(ctx)
	if err != nil {
		return err
	}
	if incoming, err := c.commit(ctx, "MERGE_HEAD"); incoming != "" || err != nil {
		return err
	}
	mergeErr := c.with("-c", "branch."+w.Branch+".mergeOptions=").
		do(ctx, "merge", "--no-ff", "--no-commit", "--no-autostash", "--no-verify-signatures", "--no-overwrite-ignore", heads+w.Base)
	if incoming, _ := c.commit(ctx, "MERGE_HEAD"); incoming != "" {
		return nil // git ends with an error when it leaves conflicts.
	}
	return mergeErr
}

// commitAll commits whatever is not ignored and was not copied in, and concludes a merge.
func (c openWorktree) commitAll(ctx context.Context, plan mergePlan, message string) error {
	if len(plan.Uncommitted) == 0 && !plan.Concludes {
		return nil
	}
	if len(plan.copied) > 0 { // An agent may have staged one.
		if err := c.with("--literal-pathspecs").withPaths(ctx, plan.copied, "reset", "--quiet"); err != nil {
			return err
		}
	}
	left, err := c.uncommitted(ctx)
	if err != nil {
		return err
	}
	stage := []string{"."}
	for _, name := range left {
		if slices.Contains(plan.copied, name) { // It is no longer ignored.
			stage = append(stage, ":(exclude,literal)"+name)
		}
	}
	if err := c.withPaths(ctx, stage, "add", "--all"); err != nil {
		return err
	}
	if !plan.Concludes && c.do(ctx, "diff-index", "--cached", "--quiet", "HEAD", "--") == nil {
		return nil
	}
	return c.withInput(message).do(ctx, "commit", "--quiet", "--cleanup=whitespace", "--file=-")
}

// mergedCommit returns a commit that holds both Base and the worktree's branch, without touching a file.
func (c openWorktree) mergedCommit(ctx context.Context, message string) (result string, conflicts []string, err error) {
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
	result, err = c.withInput(message).run(ctx, args...)
	return result, nil, err
}

// fastForward moves Base to a commit. Git refuses if that would overwrite uncommitted
// work, or if the branch has moved or is being merged or rebased.
func (w Worktree) fastForward(ctx context.Context, commit string) error {
	folder, err := w.baseCheckout(ctx)
	if err != nil {
		return err
	}
	g, err := writer(cmp.Or(folder, w.Project)).asUser(ctx, w.Project)
	if err != nil {
		return err
	}
	if folder == "" {
		return g.with("-c", "protocol.file.allow=always").
			do(ctx, "fetch", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", ".", commit+":"+heads+w.Base)
	}
	return g.with("-c", "branch."+w.Base+".mergeOptions=").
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
