package session

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
	"tasuki/internal/workspace"
)

// worktree returns the session's own. Work on it runs the repository's hooks and filters, so the folder has to be trusted.
func (v view) worktree() (workspace.Worktree, error) {
	switch {
	case v.State.Branch == "":
		return workspace.Worktree{}, i18n.SessionNoWorktree.Err()
	case v.Trust != api.Trusted:
		return workspace.Worktree{}, i18n.SessionWorktreeUntrusted.Err()
	default:
		return workspace.Worktree(v.State.Place), nil
	}
}

func (s *Session) planMerge(ctx context.Context) (*api.MergePlan, error) {
	v, err := s.view(ctx, "")
	w, noWorktree := v.worktree()
	if err = cmp.Or(err, noWorktree, v.notIdle); err != nil {
		return nil, err
	}
	plan, err := w.PlanMerge(ctx, s.manager.Settings.WorktreeCopy)
	if err != nil {
		return nil, err
	}
	commit, err := s.listUncommitted(ctx, v)
	return &api.MergePlan{ID: uuid.NewString(), MergePlan: plan, Commit: commit}, err
}

func (s *Session) merge(ctx context.Context, plan *api.MergePlan, command api.Merge) error {
	if plan == nil || plan.ID != command.Plan {
		return i18n.SessionPlanStale.Err()
	}
	return s.withWorktree(ctx, func(ctx context.Context, v view, w workspace.Worktree) (machine.Input, error) {
		conflicts, err := w.Merge(v.work, plan.MergePlan, s.manager.Settings.WorktreeCopy, s.mask(ctx, v, command.Message), command.Leave...)
		return machine.Merged{Conflicts: conflicts}, err
	})
}

func (s *Session) resolve(ctx context.Context) error {
	return s.withWorktree(ctx, func(ctx context.Context, _ view, w workspace.Worktree) (machine.Input, error) {
		return machine.ConflictsBrought{}, w.BeginResolve(ctx)
	})
}

// withWorktree tells the machine the result of work that has succeeded.
func (s *Session) withWorktree(ctx context.Context, work func(context.Context, view, workspace.Worktree) (machine.Input, error)) error {
	return s.withFiles(ctx, anyRecord, func(ctx context.Context, v view) error {
		w, err := v.worktree()
		if err != nil {
			return err
		}
		result, err := work(ctx, v, w)
		if err != nil {
			return err
		}
		return s.dispatch(ctx, result)
	})
}

// move has the session work in a project from now on. A worktree stays where it is, and is repaired or made again.
func (s *Session) move(ctx context.Context, project string) error {
	return s.withFiles(ctx, anyRecord, func(ctx context.Context, v view) error {
		from, to := v.State.Place, v.State.Place
		to.Project = project
		if from.Branch == "" && (from.Dir == from.Project || missingFolder(to) != "") { // A fork keeps its source's worktree.
			to.Dir = project
		}
		trust, err := s.manager.trust(project)
		if err == nil && to.Branch != "" {
			err = s.repair(ctx, to, trust == api.Trusted || v.Trust == api.Trusted)
		}
		if err == nil {
			err = s.folder.MoveTo(project)
		}
		if err != nil {
			return err
		}
		return s.dispatch(ctx, machine.Moved{Place: to, Trust: trust})
	})
}

func (s *Session) repair(ctx context.Context, place chat.Place, trusted bool) error {
	if !trusted {
		return i18n.SessionWorktreeUntrusted.Err()
	}
	return workspace.Worktree(place).Repair(ctx, s.manager.Settings.WorktreeCopy)
}
