package session

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/workspace"
)

// An UndoPlan says what an undo or a redo would do. Nothing has changed yet.
type UndoPlan struct {
	Files   workspace.Plan
	NoFiles error // why files cannot be put back, if they cannot
	Shared  bool  // another session worked in the folder at the same time

	message *chat.Block // the one to go back to; nil for a redo
	last    int64       // the conversation that the plan was made for
	files   *workspace.Checkpoints
}

// An UndoChoice says how much of a plan to carry out.
type UndoChoice struct {
	Files, Conversation bool
	Edited              bool // also the files that were edited outside the turns
}

// PlanUndo works out how to go back to just before a message.
func (s *Session) PlanUndo(ctx context.Context, message *chat.Block) (UndoPlan, error) {
	return s.plan(ctx, message, func(*machine) (int64, error) { return message.ID, nil })
}

// PlanRedo works out how to take the last undo back.
func (s *Session) PlanRedo(ctx context.Context) (UndoPlan, error) {
	return s.plan(ctx, nil, func(m *machine) (int64, error) {
		if len(m.state.Redo) == 0 {
			return 0, i18n.SessionNothingToRedo.Err()
		}
		return m.state.Redo[len(m.state.Redo)-1].Seq, nil
	})
}

func (s *Session) plan(ctx context.Context, message *chat.Block, since func(*machine) (int64, error)) (UndoPlan, error) {
	plan, from := UndoPlan{message: message}, int64(0)
	err := s.ask(ctx, func(m *machine) (err error) {
		if err = m.idle(); err == nil {
			plan.last = m.state.Last
			from, err = since(m)
		}
		return err
	})
	if err != nil {
		return plan, err
	}
	c, err := s.changesSince(ctx, from)
	if err == nil {
		plan.files, plan.Shared = c.files, c.shared
		plan.Files, err = c.files.PlanUndo(ctx, c.turns)
	}
	plan.NoFiles = err
	return plan, ctx.Err()
}

func (m *machine) idle() error {
	if m.turn != nil || m.paused || m.closing || m.pending() {
		return i18n.SessionBusy.Err()
	}
	return m.writable()
}

// pause keeps any turn from starting, and the session from closing, while work has the files.
func (s *Session) pause(ctx context.Context, prepare func(*machine) error, work func(context.Context) error) error {
	ctx, paused := context.WithoutCancel(ctx), false // half an undo or a merge is worse than a wait
	err := s.ask(ctx, func(m *machine) error {
		if err := m.idle(); err != nil {
			return err
		}
		s.workers.Add(1)
		m.paused, paused = true, true
		return prepare(m)
	})
	if paused {
		defer s.workers.Done()
		defer s.tell(func(m *machine) { m.paused = false })
	}
	if err != nil {
		return err
	}
	return work(ctx)
}

// Undo carries out a plan. It is in the journal, with a checkpoint, before a file is touched.
func (s *Session) Undo(ctx context.Context, plan UndoPlan, choice UndoChoice) error {
	var paths []string
	for _, step := range plan.Files.Steps {
		if choice.Files && (choice.Edited || !step.EditedSince) {
			paths = append(paths, step.Path)
		}
	}
	var seq int64
	return s.pause(ctx, func(m *machine) error {
		if m.state.Last != plan.last {
			return i18n.SessionPlanStale.Err()
		}
		if seq = m.undo(plan.message, choice.Conversation); len(paths) > 0 {
			m.checkpointed("", seq, chat.Checkpoint{ID: plan.Files.Now})
		}
		return nil
	}, func(ctx context.Context) error {
		if len(paths) == 0 {
			return nil
		}
		after, err := plan.files.Apply(ctx, plan.Files, choice.Edited)
		return errors.Join(err, s.ask(ctx, func(m *machine) error {
			m.checkpointed("", seq, chat.Checkpoint{ID: after, End: true})
			if err == nil && !choice.Conversation {
				m.notice(chat.Notice{Kind: chat.NoticeUndone, Detail: strings.Join(paths, ", ")})
			}
			return nil
		}))
	})
}

// undo goes back to before a message, or without one takes the last undo back.
func (m *machine) undo(message *chat.Block, conversation bool) int64 {
	m.holdQueue() // follow-ups that a failure kept waiting were meant for what is being undone
	m.unstall()
	if message == nil {
		return m.record(chat.Record{Type: chat.RecordRedo})
	}
	if conversation {
		m.retire() // the fold drops its native session
		m.giveBack(message.Segments)
	}
	return m.record(chat.Record{Type: chat.RecordUndo, Undo: &chat.Undo{From: message.ID, Conversation: conversation}})
}

// Merge merges the session's worktree into the branch that it came from.
func (s *Session) Merge(ctx context.Context) error {
	return s.withWorktree(ctx, func(ctx context.Context, w workspace.Worktree, title string) error {
		conflicts, err := w.Merge(ctx, title)
		if err != nil {
			return err
		}
		notice := chat.Notice{Kind: chat.NoticeMerged, Detail: w.Base}
		if len(conflicts) > 0 {
			notice = chat.Notice{Kind: chat.NoticeConflict, Detail: strings.Join(conflicts, ", ")}
		}
		s.tell(func(m *machine) { m.notice(notice) })
		return nil
	})
}

// Resolve brings a merge's conflicts into the worktree, and asks the agent to resolve them there.
func (s *Session) Resolve(ctx context.Context) error {
	return s.withWorktree(ctx, func(ctx context.Context, w workspace.Worktree, _ string) error {
		err := w.BeginResolve(ctx)
		if err == nil {
			s.tell(func(m *machine) { m.request(nudge{text: promptResolve}) })
		}
		return err
	})
}

func (s *Session) withWorktree(ctx context.Context, work func(ctx context.Context, w workspace.Worktree, title string) error) error {
	var state chat.State
	return s.pause(ctx, func(m *machine) error {
		if state = m.state; state.Branch == "" {
			return i18n.SessionNoWorktree.Err()
		}
		return nil
	}, func(ctx context.Context) error {
		return work(ctx, workspace.Worktree(state.Place), cmp.Or(state.Title, state.Branch))
	})
}
