package workspace

import (
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/i18n"
)

// An Action is what an undo does to a path.
type Action int

// The actions.
const (
	Restore  Action = iota // put the earlier content back
	Delete                 // the turns made it
	Recreate               // it has been deleted
)

// A Step is one change that an undo will make.
type Step struct {
	Path        string // relative to the folder, with slashes
	Action      Action
	EditedSince bool // also changed outside the turns: between or after them

	now, wanted state
	private     bool
}

// A Plan is an undo that is yet to be applied.
type Plan struct {
	Now     string   // the checkpoint that it starts from
	Steps   []Step   // sorted by path
	Skipped []string // untracked files over 10 MB, which no checkpoint holds
	Blocked []string // not put back, since a file that must stay is in the way
}

// PlanUndo takes a checkpoint and works out how to take back the turns. It changes no file.
func (c *Checkpoints) PlanUndo(ctx context.Context, turns []Turn) (Plan, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, err := c.take(ctx)
	if err != nil {
		return Plan{}, err
	}
	h, err := c.store.history(ctx, turns)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Now: now.id, Skipped: largeFiles(append(slices.Collect(maps.Values(h.notes)), now.notes))}
	for _, t := range h.trails {
		f, _ := now.find(t.path)
		step := t.undo(f.state())
		switch {
		case step.now == step.wanted:
		case step.Action == Delete && h.notes[turns[0].Before].omit(t.path):
		default:
			plan.Steps = append(plan.Steps, step)
		}
	}
	c.settleObstacles(&plan)
	return plan, c.store.checkContent(ctx, plan.Steps)
}

func (t *trail) undo(now state) Step {
	step := Step{
		Path: t.path, now: now, wanted: t.spans[0].from, private: t.private,
		EditedSince: len(t.spans) > 1 || t.spans[0].to != now,
	}
	switch {
	case step.wanted.absent():
		step.Action = Delete
	case now.absent():
		step.Action = Recreate
	}
	return step
}

func largeFiles(all []notes) []string {
	large := map[string]bool{}
	for _, n := range all {
		for path, note := range n {
			if note == noteLarge {
				large[path] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(large))
}

// settleObstacles deals with files and folders that have swapped places. A step
// needs the user's consent if clearing its way does, and is blocked if nothing clears it.
func (c *Checkpoints) settleObstacles(plan *Plan) {
	deleted := deletions(plan.Steps)
	var steps []Step
	for _, step := range plan.Steps {
		blocked := false
		for _, obstacle := range c.obstacles(step) {
			removal, ok := deleted[obstacle]
			blocked = blocked || !ok
			step.EditedSince = step.EditedSince || removal.EditedSince
		}
		if blocked {
			plan.Blocked = append(plan.Blocked, step.Path)
		} else {
			steps = append(steps, step)
		}
	}
	plan.Steps = steps
	slices.Sort(plan.Blocked)
}

func deletions(steps []Step) map[string]Step {
	deleted := map[string]Step{}
	for _, step := range steps {
		if step.Action == Delete {
			deleted[step.Path] = step
		}
	}
	return deleted
}

// obstacles returns the files and links that stand where a step needs a
// folder, or at and below the path that it recreates.
func (c *Checkpoints) obstacles(step Step) []string {
	if step.Action != Recreate {
		return nil
	}
	for i, char := range step.Path + "/" {
		if char != '/' {
			continue
		}
		st, err := lstat(filepath.Join(c.dir, step.Path[:i]))
		if err != nil {
			return nil
		}
		if !st.mode.IsDir() {
			return []string{c.spelling(step.Path[:i])}
		}
	}
	return filesBelow(c.dir, step.Path)
}

// spelling returns the recorded name of a file, which on some file systems
// also answers to other letter cases.
func (c *Checkpoints) spelling(name string) string {
	if _, ok := c.last.find(name); ok {
		return name
	}
	st, _ := lstat(filepath.Join(c.dir, name))
	for _, f := range c.last.files {
		if f.stamp == st && strings.EqualFold(f.path, name) {
			return f.path
		}
	}
	return name
}

// checkContent makes sure that the store has its own copy of all that the steps put back.
func (s store) checkContent(ctx context.Context, steps []Step) error {
	steps, objects := writes(slices.DeleteFunc(slices.Clone(steps), func(step Step) bool { return s.has(step.wanted.object.String()) }))
	return s.read(ctx, objects, func(i int, size int64, content io.Reader) error {
		if content == nil {
			return i18n.CheckpointContentLost.Err(steps[i].Path)
		}
		_, err := s.write("blob", size, content)
		return err
	})
}

// writes returns the steps that write a file, and the content of each.
func writes(steps []Step) (writing []Step, objects []string) {
	for _, step := range steps {
		if step.Action != Delete {
			writing, objects = append(writing, step), append(objects, step.wanted.object.String())
		}
	}
	return writing, objects
}
