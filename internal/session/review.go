package session

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
	"tasuki/internal/workspace"
)

// maxReviewed is how many bytes of a diff an agent is sent. It can read the files for the rest.
const maxReviewed = 200 << 10

// baseline returns the commit that a range other than OfTurns starts from.
func baseline(ctx context.Context, state chat.State, kind api.RangeKind) (workspace.Baseline, error) {
	if kind == api.Uncommitted {
		return workspace.Head(ctx, state.Dir)
	}
	checkout := workspace.Checkout(state.Place)
	upstream, err := checkout.Upstream(ctx)
	if err != nil {
		return workspace.Baseline{}, err
	}
	if state.Pull.Live() && state.Pull.Branch == upstream.Local {
		return checkout.ForkPoint(ctx, upstream, state.Pull.Base, false)
	}
	return checkout.ForkPoint(ctx, upstream, cmp.Or(state.Base, upstream.Default), state.Base != "")
}

func (s *Session) showDiff(ctx context.Context, command api.ShowDiff) (*api.Diff, error) {
	v, err := s.savedView(ctx)
	if err != nil {
		return nil, err
	}
	diff, err := s.diff(ctx, v.State, command.Range, command.Most)
	if errors.Is(err, workspace.ErrNoRepository) { // That is an answer, and no refusal.
		diff.NoRepository, err = true, nil
	}
	for i, file := range diff.Files {
		diff.Files[i].Sum = file.Checksum()
	}
	return &diff, err
}

func (s *Session) diff(ctx context.Context, state chat.State, of api.Range, most int) (diff api.Diff, err error) {
	if of.Kind == api.OfTurns {
		err = s.withHistory(ctx, state, of.Since, func(h workspace.Histories) (err error) {
			diff.Diff, err = h.Diff(ctx, most)
			diff.Shared, diff.Unchecked = s.folderWasShared(h.Own()), diff.Unchecked || state.Unchecked(of.Since)
			return err
		})
		return diff, err
	}
	from, err := baseline(ctx, state, of.Kind)
	if err != nil {
		return diff, err
	}
	diff.Base = from.Name
	diff.Files, err = from.Changes(ctx, most)
	agents := s.changedBy(ctx, state)
	for i, file := range diff.Files {
		diff.Files[i].Agents = agents[file.Path]
	}
	if of.Kind == api.Uncommitted {
		diff.Files = append(diff.Files, uncommittedInOthers(ctx, state, most)...)
	}
	return diff, err
}

// uncommittedInOthers names the files of the session's other folders by their whole paths. One that git does not look after has none.
func uncommittedInOthers(ctx context.Context, state chat.State, most int) (files []chat.FileDiff) {
	for _, folder := range state.Folders {
		head, err := workspace.Head(ctx, folder)
		if err != nil {
			continue
		}
		changes, _ := head.Changes(ctx, most)
		for _, change := range changes {
			change.Path = filepath.Join(folder, change.Path)
			if !fspath.Within(state.Dir, change.Path) {
				files = append(files, change)
			}
		}
	}
	return files
}

// changedBy returns, by path, the agents that have changed it in this session, as far as is known.
func (s *Session) changedBy(ctx context.Context, state chat.State) (agents map[string][]string) {
	_ = s.withHistory(ctx, state, 0, func(h workspace.Histories) error {
		agents = h.Own().Agents()
		return nil
	})
	return agents
}

func (s *Session) revert(ctx context.Context, client machine.ClientID, command api.Revert) error {
	which := workspace.Revert{Path: command.Path, Sum: command.Sum, Hunk: command.Hunk}
	return s.withFiles(ctx, anyRecord, func(ctx context.Context, v view) error {
		plan, err := s.planRevert(ctx, v, command.Range, which)
		if err != nil {
			return err
		}
		record := chat.Record{Type: chat.RecordUndo, ID: uuid.NewString(), Undo: &chat.Undo{}}
		return s.applyUndo(ctx, v, plan, machine.Undone{Client: client, Record: record, Paths: []string{which.Path}, Part: which.Hunk > 0}, which.Path)
	})
}

func (s *Session) planRevert(ctx context.Context, v view, of api.Range, which workspace.Revert) (plan workspace.Plans, err error) {
	if of.Kind == api.OfTurns {
		err = s.withHistory(ctx, v.State, of.Since, func(h workspace.Histories) (err error) {
			plan, err = h.PlanRevert(ctx, which)
			return err
		})
		return plan, err
	}
	if filepath.IsAbs(which.Path) {
		return plan, i18n.RevertOtherFolder.Err()
	}
	if v.Trust != api.Trusted { // git's own version of a file comes through the repository's filters.
		return plan, errUntrusted
	}
	from, err := baseline(ctx, v.State, of.Kind)
	if err != nil {
		return plan, err
	}
	err = s.files.with(v.State, func(checkpoints workspace.Folders) (err error) {
		plan, err = checkpoints.PlanRevert(ctx, from, which)
		return err
	})
	return plan, err
}

// changesToReview words what is uncommitted or, with nothing there, the branch's changes or else the session's.
func (s *Session) changesToReview(ctx context.Context, state chat.State, at site) (string, error) {
	for _, kind := range []api.RangeKind{api.Uncommitted, api.OfBranch, api.OfTurns} {
		diff, err := s.diff(ctx, state, api.Range{Kind: kind}, 0)
		if err != nil && !errors.Is(err, workspace.ErrNoBase) {
			return "", err
		}
		if len(diff.Files) > 0 {
			return s.describeChanges(ctx, diff.Files, at), nil
		}
	}
	return "", i18n.SessionNothingToReview.Err()
}

// describeChanges is a diff for an agent, without secrets.
func (s *Session) describeChanges(ctx context.Context, files []chat.FileDiff, at site) string {
	filter := s.outgoing(ctx, at)
	defer filter.Close()
	var text strings.Builder
	for _, file := range files {
		text.WriteString("\n--- " + file.Path + "\n")
		switch {
		case text.Len() >= maxReviewed:
		case filter.WithholdsFile(file.Path, file.Diff):
			text.WriteString("(its content is withheld)\n")
		default:
			text.WriteString(chat.Head(filter.Mask(file.Diff), maxReviewed-text.Len()))
		}
	}
	return chat.Head(text.String(), 2*maxReviewed)
}

func keepPaths(files []chat.FileDiff, paths []string) []chat.FileDiff {
	paths = slices.Sorted(slices.Values(paths))
	return slices.DeleteFunc(files, func(file chat.FileDiff) bool {
		_, found := slices.BinarySearch(paths, file.Path)
		return !found
	})
}
