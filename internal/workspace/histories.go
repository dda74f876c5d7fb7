package workspace

import (
	"cmp"
	"context"
	"slices"

	"tasuki/internal/chat"
)

// Histories is the History of each of a session's Folders.
type Histories struct {
	folders Folders
	each    []History
}

// Plans is one undo of all of a session's folders.
type Plans struct {
	chat.UndoList
	byDir map[string]Plan
}

func (p Plans) of(c *Checkpoints) Plan { return p.byDir[c.paths.Dir] }

// add takes the plan of the folder at an index.
func (p *Plans) add(f Folders, i int, plan Plan) {
	if p.byDir == nil {
		p.byDir = map[string]Plan{}
	}
	p.byDir[f[i].paths.Dir] = plan
	p.Git = sortedSet(append(p.Git, plan.Git...))
	for _, step := range plan.Steps {
		step.Path = f.outerPath(i, step.Path)
		p.Steps = append(p.Steps, step.UndoStep)
	}
	f.addCoverage(&p.Coverage, i, plan.Coverage)
}

func (f Folders) addCoverage(to *chat.Coverage, i int, of chat.Coverage) {
	to.NoRepository = of.NoRepository && (i == 0 || to.NoRepository)
	to.Unchecked = to.Unchecked || of.Unchecked
	to.Unfinished = to.Unfinished || of.Unfinished
	to.Failure = cmp.Or(to.Failure, of.Failure)
	for _, left := range of.LeftOut {
		to.Omit(f.outerPath(i, left.Path), left.Reason)
	}
	if of.NoRepository && len(f) > 1 {
		to.Omit(f[i].paths.Dir+"/", chat.OmitNoRepository)
	}
}

// PlanUndo works out how to take the changes back. It touches no file.
func (h Histories) PlanUndo(ctx context.Context) (all Plans, err error) {
	err = h.folders.each(func(i int, _ *Checkpoints) error {
		plan, err := h.each[i].PlanUndo(ctx)
		all.add(h.folders, i, plan)
		return err
	})
	return all, err
}

// PlanRevert makes an undo of a part of the Diff.
func (h Histories) PlanRevert(ctx context.Context, r Revert) (all Plans, err error) {
	i, inside := h.folders.owner(r.Path)
	r.Path = inside
	plan, err := h.each[i].PlanRevert(ctx, r)
	all.add(h.folders, i, plan)
	return all, err
}

// PlanRevert makes an undo of a part of the changes since a baseline of the session's own folder.
func (f Folders) PlanRevert(ctx context.Context, b Baseline, r Revert) (all Plans, err error) {
	plan, err := f[0].PlanRevert(ctx, b, r)
	all.add(f, 0, plan)
	return all, err
}

// Diff lists the changed files, and compares the lines of up to most in each folder. A most of 0 is no limit.
func (h Histories) Diff(ctx context.Context, most int) (all chat.Diff, err error) {
	err = h.folders.each(func(i int, _ *Checkpoints) error {
		diff, err := h.each[i].Diff(ctx, most)
		for _, file := range diff.Files {
			file.Path = h.folders.outerPath(i, file.Path)
			all.Files = append(all.Files, file)
		}
		h.folders.addCoverage(&all.Coverage, i, diff.Coverage)
		return err
	})
	others := slices.DeleteFunc(slices.Clone(all.Files), func(d chat.FileDiff) bool { return !d.ByOthers() })
	all.Files = append(slices.DeleteFunc(all.Files, chat.FileDiff.ByOthers), others...)
	return all, err
}

// Undos lists the undos and redos, newest first.
func (h Histories) Undos() []chat.PastUndo {
	all := h.each[0].Undos()
	for _, other := range h.each[1:] {
		for _, undo := range other.Undos() {
			if i := slices.IndexFunc(all, func(u chat.PastUndo) bool { return u.Ref == undo.Ref }); i >= 0 {
				all[i].Files += undo.Files
			}
		}
	}
	return all
}

// Only returns the Histories of one turn, undo or redo.
func (h Histories) Only(ref int64) Histories {
	h.each = slices.Clone(h.each)
	for i := range h.each {
		h.each[i] = h.each[i].Only(ref)
	}
	return h
}

// Own is the History of the session's own folder.
func (h Histories) Own() History { return h.each[0] }
