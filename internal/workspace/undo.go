package workspace

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"tasuki/internal/chat"
)

// A Step is one change that an undo can make.
type Step struct {
	chat.UndoStep
	now, wanted version
	sources     []string // where its content was moved from
}

// A Plan is an undo that is yet to be applied.
type Plan struct {
	Steps []Step // sorted by path
	Git   []chat.GitEvent
	chat.Coverage

	folders map[string]fs.FileMode // The folders that were there before the turns, with their modes.
}

// PlanUndo works out how to take the changes back. It touches no file.
func (h History) PlanUndo(ctx context.Context) (Plan, error) {
	plan := Plan{Coverage: h.coverage(), folders: h.foldersBefore()}
	for _, e := range h.entries {
		plan.Git = append(plan.Git, e.Git...)
	}
	plan.Git = sortedSet(plan.Git)
	paths := h.byPath()
	if len(paths) == 0 {
		return plan, nil
	}
	err := h.c.withStore(ctx, func() error {
		if err := h.addSteps(ctx, &plan, paths); err != nil {
			return err
		}
		h.c.folder.settleObstacles(&plan)
		plan.protectOnlyCopies()
		h.c.folder.settleObstacles(&plan) // The new cautions pass to the steps that depend on those steps.
		return nil
	})
	return plan, err
}

func (h History) addSteps(ctx context.Context, plan *Plan, paths []*pathHistory) error {
	expected := map[string]version{}
	var needed []objectID
	for _, t := range paths {
		expected[t.path] = t.changes[len(t.changes)-1].To
		needed = append(needed, t.toTakeBack()[0].From.Object)
	}
	now, err := h.c.folder.current(ctx, expected)
	if err != nil {
		return err
	}
	sizes, err := h.c.folder.store.sizes(ctx, needed)
	if err != nil {
		return err
	}
	vanished := h.vanished()
	gitMoved := slices.ContainsFunc(plan.Git, func(e chat.GitEvent) bool { return e != chat.GitCommitted })
	for _, t := range paths {
		f, _ := find(now, t.path)
		step := t.undo(f.version(), vanished)
		_, stored := sizes[step.wanted.Object]
		switch {
		case f.leftOut != "":
			plan.Omit(t.path, f.leftOut)
		case step.now == step.wanted:
		case !step.wanted.absent() && !stored:
			plan.Omit(t.path, chat.OmitLost)
		default:
			if gitMoved && step.Caution == chat.NoCaution {
				step.Caution = chat.CautionGitMoved
			}
			plan.Steps = append(plan.Steps, step)
		}
	}
	return nil
}

// current returns what is at some paths now. A large file counts only if it is the version that is expected there.
func (f *folder) current(ctx context.Context, expected map[string]version) ([]file, error) {
	files := f.statPaths(ctx, slices.Collect(maps.Keys(expected))).files
	return files, inParallel(ctx, files, func(now *file) error {
		large, want := now.stamp.size > maxFileSize, expected[now.path]
		if now.leftOut == "" && (!large || !want.absent()) {
			f.hashFile(now)
		}
		if large && (want.absent() || now.object != want.Object) {
			now.object, now.leftOut = objectID{}, chat.OmitLarge
		}
		return nil
	})
}

// toTakeBack returns the changes that an undo of the path takes back: those from an agent's first change on, or all if no agent made one.
func (t *pathHistory) toTakeBack() []turnChange {
	return t.changes[max(slices.IndexFunc(t.changes, func(c turnChange) bool { return c.By.agent() }), 0):]
}

func (t *pathHistory) undo(now version, vanished map[int64][]int64) Step {
	changes := t.toTakeBack()
	step := Step{UndoStep: chat.UndoStep{Path: t.path}, now: now, wanted: changes[0].From}
	switch {
	case step.wanted.absent():
		step.Action = chat.UndoDelete
	case now.absent():
		step.Action = chat.UndoRecreate
	}
	at, edited, onlyCopy := step.wanted, false, false
	for _, c := range changes {
		edited = edited || c.From != at || c.By == bySomeoneElse
		onlyCopy = onlyCopy || c.MovedIn || c.mayCopy(vanished[c.turn])
		if c.Source != "" {
			step.sources = append(step.sources, string(c.Source))
		}
		at = c.To
	}
	switch {
	case changes[0].By == bySomeoneElse:
		step.Caution = chat.CautionNotTheAgents
	case edited || at != now:
		step.Caution = chat.CautionEditedSince
	case onlyCopy && !now.absent():
		step.Caution = chat.CautionOnlyCopy
	}
	return step
}

// vanished returns, by turn, the sizes of the paths that were deleted and whose content no checkpoint holds.
func (h History) vanished() map[int64][]int64 {
	sizes := map[int64][]int64{}
	for _, e := range h.entries {
		for _, u := range e.LeftOut {
			if u.Gone {
				sizes[e.Ref] = append(sizes[e.Ref], u.Size)
			}
		}
	}
	return sizes
}

// mayCopy reports whether the change may hold a copy of something that vanished in the same turn.
// That is so if a command made a new file, which may be an archive, or if the size is the same.
func (c turnChange) mayCopy(vanished []int64) bool {
	if len(vanished) == 0 || c.To.absent() || c.Source != "" {
		return false
	}
	madeByCommand := c.By == byCommand && c.From.absent()
	return madeByCommand || c.Size > 0 && slices.Contains(vanished, c.Size)
}

// protectOnlyCopies puts a caution on a step that would remove a moved file while its old path is not
// restored by default. Each new caution can call for another, so it repeats until none is added.
func (p *Plan) protectOnlyCopies() {
	for again := true; again; {
		again = false
		staying, contents := map[string]bool{}, map[objectID]bool{}
		for _, left := range p.LeftOut {
			staying[left.Path] = true
		}
		for _, step := range p.Steps {
			if step.Caution != chat.NoCaution && !step.wanted.absent() && step.wanted.Object != emptyBlob {
				staying[step.Path], contents[step.wanted.Object] = true, true
			}
		}
		for i, step := range p.Steps {
			moved := slices.ContainsFunc(step.sources, func(path string) bool { return staying[path] })
			if step.Caution == chat.NoCaution && !step.now.absent() && (moved || contents[step.now.Object]) {
				p.Steps[i].Caution, again = chat.CautionOnlyCopy, true
			}
		}
	}
}

var emptyBlob, _ = parseID("e69de29bb2d1d6434b8b29ae775ad8c2e48c5391")

// foldersBefore returns the folders that were there when a path in them first changed.
func (h History) foldersBefore() map[string]fs.FileMode {
	modes, decided := map[string]fs.FileMode{}, map[string]bool{}
	for _, e := range h.entries {
		for _, f := range e.Folders {
			if !decided[string(f.Path)] {
				modes[string(f.Path)] = f.Mode
			}
		}
		for _, c := range e.Changes {
			for folder := range parents(string(c.Path)) {
				decided[folder] = true
			}
		}
	}
	return modes
}
