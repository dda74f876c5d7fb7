package workspace

import (
	"cmp"
	"path/filepath"
	"strings"

	"tasuki/internal/chat"
)

// settleObstacles deals with files and folders that have swapped places. A step
// needs the user's consent if clearing its way does, and is left out if nothing clears it.
func (f *folder) settleObstacles(plan *Plan) {
	deleted := deletions(plan.Steps)
	var steps []Step
	for _, step := range plan.Steps {
		blocked := false
		for _, obstacle := range f.obstacles(step, deleted) {
			removal, cleared := deleted[obstacle]
			blocked = blocked || !cleared
			step.Caution = cmp.Or(step.Caution, removal.Caution)
		}
		if blocked {
			plan.Omit(step.Path, chat.OmitBlocked)
		} else {
			steps = append(steps, step)
		}
	}
	plan.Steps = steps
}

func deletions(steps []Step) map[string]Step {
	deleted := map[string]Step{}
	for _, step := range steps {
		if step.Action == chat.UndoDelete {
			deleted[step.Path] = step
		}
	}
	return deleted
}

// obstacles returns the files and links that stand where a step needs a
// folder, or at and below the path that it recreates.
func (f *folder) obstacles(step Step, deleted map[string]Step) []string {
	if step.Action != chat.UndoRecreate {
		return nil
	}
	for folder := range parents(step.Path + "/x") {
		path := strings.TrimSuffix(folder, "/")
		st, err := lstat(filepath.Join(f.dir, path))
		if err != nil {
			return nil
		}
		if !st.mode.IsDir() {
			return []string{f.spelling(path, st, deleted)}
		}
	}
	return filesBelow(f.dir, step.Path)
}

// spelling returns the recorded name of a file, which on some file systems also answers to other letter cases.
func (f *folder) spelling(path string, st stamp, deleted map[string]Step) string {
	if _, exact := deleted[path]; exact {
		return path
	}
	for other := range deleted {
		if strings.EqualFold(other, path) {
			if same, _ := lstat(filepath.Join(f.dir, other)); same == st {
				return other
			}
		}
	}
	return path
}
