package workspace

import (
	"context"
	"path"
	"slices"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// A mergePlan is a MergePlan with what the merge itself needs.
type mergePlan struct {
	chat.MergePlan
	copied []string // all that worktree_copy brought
}

// PlanMerge lists what Merge would do. The patterns are those of AddWorktree.
func (w Worktree) PlanMerge(ctx context.Context, copyIgnored []string) (chat.MergePlan, error) {
	plan, err := w.planMerge(ctx, copyIgnored)
	return plan.MergePlan, err
}

func (w Worktree) planMerge(ctx context.Context, copyIgnored []string) (plan mergePlan, err error) {
	c, err := w.open(ctx)
	if err != nil {
		return plan, err
	}
	copies, err := w.copies(ctx, copyIgnored)
	if err != nil {
		return plan, err
	}
	plan.copied = w.fromTop(c, copies)
	if err := c.listCommits(ctx, &plan); err != nil {
		return plan, err
	}
	err = c.listChanges(ctx, &plan)
	return plan, err
}

// fromTop makes paths that are relative to Dir relative to the worktree's top.
func (w Worktree) fromTop(c openWorktree, names []string) (paths []string) {
	prefix, _ := fspath.Relative(c.dir, w.Dir)
	for _, name := range names {
		paths = append(paths, path.Join(prefix, name))
	}
	return paths
}

func (c openWorktree) listCommits(ctx context.Context, plan *mergePlan) (err error) {
	plan.Commits, err = c.commits(ctx, c.base+"..HEAD")
	if err != nil {
		return err
	}
	touched, err := c.records(ctx, "log", "-z", "--no-show-signature", "--format=", "--name-only", "--no-renames", "--cc", c.base+"..HEAD", "--")
	for _, name := range sortedSet(touched) {
		if slices.Contains(plan.copied, name) {
			plan.Copies = append(plan.Copies, name)
		}
		if name != "" {
			plan.OnlyInCommits = append(plan.OnlyInCommits, name)
		}
	}
	return err
}

func (c openWorktree) listChanges(ctx context.Context, plan *mergePlan) error {
	args := []string{"merge-base", c.base, "HEAD"}
	if incoming, _ := c.commit(ctx, "MERGE_HEAD"); incoming != "" {
		args, plan.Concludes = append(args, incoming), true
	}
	fork, err := c.run(ctx, args...)
	if err != nil {
		return err
	}
	changes, err := Baseline{Dir: c.dir, Commit: fork}.Changes(ctx, 0)
	if err != nil {
		return err
	}
	changed := map[string]bool{}
	for _, change := range changes {
		if slices.Contains(plan.copied, change.Path) && !slices.Contains(plan.Copies, change.Path) {
			continue
		}
		plan.Changes, changed[change.Path] = append(plan.Changes, change.FileChange), true
		if addsMarker(change.Diff) {
			plan.Marked = append(plan.Marked, change.Path)
		}
	}
	plan.OnlyInCommits = slices.DeleteFunc(plan.OnlyInCommits, func(name string) bool { return changed[name] })
	uncommitted, err := c.uncommitted(ctx)
	plan.Uncommitted = slices.DeleteFunc(uncommitted, func(name string) bool { return slices.Contains(plan.copied, name) })
	return err
}

// addsMarker reports whether a diff adds a line that begins or ends a conflict.
func addsMarker(diff string) bool {
	return slices.ContainsFunc([]string{"<<<<<<< ", ">>>>>>> ", "<<<<<<<\n", ">>>>>>>\n"}, func(marker string) bool {
		return strings.Contains(diff, "\n+"+marker)
	})
}
