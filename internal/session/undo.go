package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/machine"
	"tasuki/internal/workspace"
)

// An undoPlan is a plan that a client has been shown, with what carrying it out takes.
type undoPlan struct {
	api.UndoPlan
	files   workspace.Plans
	last    int64       // the conversation that it was made for
	message chat.Record // the one to go back to; zero for a redo
}

// withHistory runs work on what has happened to the files since a record.
func (s *Session) withHistory(ctx context.Context, state chat.State, since int64, work func(workspace.Histories) error) error {
	return s.files.with(state, func(checkpoints workspace.Folders) error {
		h, err := checkpoints.History(ctx, since, s.folder.RecordsFrom(since, workspace.ReadsRecord))
		if err != nil {
			return err
		}
		return work(h)
	})
}

// folderWasShared reports whether another session worked in the same folder during one of the turns.
func (s *Session) folderWasShared(h workspace.History) bool {
	others, err := s.manager.Store.List("")
	if err != nil || h.Began().IsZero() {
		return false
	}
	for other := range others {
		if other.Updated.Before(h.Began().Add(-time.Second)) && other.Live == nil {
			break
		}
		if other.ID != s.folder.ID && h.Overlaps(s.manager.Store.Session(other.ID).Path("")) {
			return true
		}
	}
	return false
}

func (s *Session) newPlan(ctx context.Context) (*undoPlan, chat.State, error) {
	v, err := s.savedView(ctx)
	return &undoPlan{UndoPlan: api.UndoPlan{ID: uuid.NewString()}, last: v.State.Last}, v.State, cmp.Or(err, v.notIdle)
}

func (p *undoPlan) list(ctx context.Context, h workspace.Histories) (err error) {
	p.files, err = h.PlanUndo(ctx)
	if err == nil {
		p.UndoList = p.files.UndoList
	}
	return err
}

// planUndo works out how to go back to just before a message.
func (s *Session) planUndo(ctx context.Context, message int64) (*undoPlan, error) {
	plan, state, err := s.newPlan(ctx)
	if err != nil {
		return nil, err
	}
	plan.message, err = s.folder.RecordAt(message)
	if err != nil {
		return nil, err
	} else if !plan.message.OpensExchange() || state.Hidden(message) {
		return nil, i18n.SessionPlanStale.Err()
	}
	err = s.withHistory(ctx, state, message, func(h workspace.Histories) error {
		plan.Shared = s.folderWasShared(h.Own())
		return plan.list(ctx, h)
	})
	if errors.Is(err, workspace.ErrNoRepository) {
		plan.NoRepository = true
	} else {
		plan.NoFiles = i18n.Portable(err)
	}
	plan.Unchecked = plan.Unchecked || state.Unchecked(message)
	return plan, ctx.Err()
}

// planRedo works out how to take back the undo at a record or, for 0, the newest that has not been.
func (s *Session) planRedo(ctx context.Context, of int64) (*undoPlan, error) {
	plan, state, err := s.newPlan(ctx)
	if err != nil {
		return nil, err
	}
	err = s.withHistory(ctx, state, 0, func(h workspace.Histories) error {
		undos := slices.DeleteFunc(h.Undos(), func(u chat.PastUndo) bool { return u.Files == 0 && !state.CanBringBack(u.Ref) })
		i := slices.IndexFunc(undos, func(u chat.PastUndo) bool { return u.Ref == of || of == 0 && !u.Redo && !u.Redone })
		if len(undos) == 0 || i < 0 && of != 0 {
			return errNothingToRedo
		} else if i < 0 { // All have been taken back, so the user has to choose.
			plan.Others = undos
			return nil
		}
		plan.Of = undos[i]
		plan.Others = slices.Delete(undos, i, i+1)
		return plan.list(ctx, h.Only(plan.Of.Ref))
	})
	if errors.Is(err, workspace.ErrNoRepository) && len(state.Redo) > 0 { // It is an undo from before the log began.
		plan.Of.Ref, err = state.Redo[len(state.Redo)-1].Seq, nil
	} else if errors.Is(err, workspace.ErrNoRepository) {
		err = errNothingToRedo
	}
	plan.Messages = state.CanBringBack(plan.Of.Ref)
	plan.Late = !slices.ContainsFunc(state.Redo, func(u chat.Undone) bool { return u.Seq == plan.Of.Ref })
	return plan, err
}

var errNothingToRedo = i18n.SessionNothingToRedo.Err()

// anyRecord stands for the last record, where work on the files does not depend on how far the conversation has come.
const anyRecord = -1

// withFiles keeps any turn from starting, and the session from closing, while work has the files.
// It is refused if the conversation has gone on since the record last.
func (s *Session) withFiles(ctx context.Context, last int64, work func(context.Context, view) error) error {
	ctx = context.WithoutCancel(ctx) // Half an undo or a merge is worse than a wait.
	if err := s.dispatch(ctx, machine.FilesTaken{Last: last}); err != nil {
		return err
	}
	v, err := s.savedView(ctx)
	if err == nil {
		err = work(ctx, v)
	}
	return cmp.Or(err, s.dispatch(ctx, machine.FilesReleased{}))
}

// undo changes the files first, since that may be refused, and then the conversation.
func (s *Session) undo(ctx context.Context, client machine.ClientID, plan *undoPlan, choice api.Undo) error {
	if plan == nil || plan.ID != choice.Plan {
		return i18n.SessionPlanStale.Err()
	}
	done := machine.Undone{Client: client}
	for _, i := range choice.Steps {
		if i >= 0 && i < len(plan.Steps) {
			done.Paths = append(done.Paths, plan.Steps[i].Path)
		}
	}
	label := chat.Title(plan.message.Segments)
	done.Record = chat.Record{Type: chat.RecordUndo, ID: plan.ID, Undo: &chat.Undo{From: plan.message.Seq, Conversation: choice.Conversation}}
	if plan.message.Seq == 0 {
		done.Record.Type, done.Record.Ref, label = chat.RecordRedo, plan.Of.Ref, plan.Of.Label
		done.Record.Undo.Conversation = choice.Conversation && plan.Messages
	} else if choice.Conversation {
		before, err := s.folder.StateBefore(plan.message.Seq)
		if err != nil {
			return err
		}
		done.Message, done.Record.Undo.Before = plan.message.Segments, new(before.Moment())
	}
	if len(done.Paths) == 0 && !done.Record.Undo.Conversation {
		return i18n.SessionNothingChosen.Err()
	}
	return s.withFiles(ctx, plan.last, func(ctx context.Context, v view) error {
		return s.applyUndo(ctx, v, plan.files, done, label)
	})
}

func (s *Session) applyUndo(ctx context.Context, v view, plan workspace.Plans, done machine.Undone, label string) error {
	return s.files.with(v.State, func(checkpoints workspace.Folders) error {
		if err := checkpoints.Apply(ctx, plan, done.Paths, done.Record, label); err != nil {
			return err
		}
		return s.commitUndo(ctx, checkpoints, done)
	})
}

// commitUndo writes the undo's record. If that cannot be saved, the undo stays pending for the next open.
func (s *Session) commitUndo(ctx context.Context, checkpoints workspace.Folders, done machine.Undone) error {
	if err := s.dispatch(ctx, done); err != nil {
		return err
	}
	v, err := s.savedView(ctx)
	if err != nil {
		return err
	}
	return checkpoints.Commit(v.State.LastUndo.Seq)
}

// finishUndo completes one that a kill cut short. It runs as the session opens, before any command can start a turn.
func (s *Session) finishUndo() {
	state := s.machine.State()
	if s.step(machine.FilesTaken{Last: anyRecord}) != nil {
		return
	}
	s.background(func() error {
		defer s.inbox.Put(machine.FilesReleased{})
		ctx := context.Background()
		return s.files.with(state, func(checkpoints workspace.Folders) error {
			unfinished, err := checkpoints.Unfinished()
			if unfinished == nil {
				return err
			}
			if state.LastUndo.ID == unfinished.Record.ID {
				return checkpoints.Commit(state.LastUndo.Seq)
			}
			done := machine.Undone{Record: unfinished.Record, Paths: unfinished.Paths, Recovered: true}
			if undo := unfinished.Record.Undo; undo.Conversation && undo.From > 0 {
				message, _ := s.folder.RecordAt(undo.From) // A redo still brings it back.
				done.Message = message.Segments
			}
			// What cannot be put back is reported, and the rest stands, so that the session is not stuck with it.
			return errors.Join(checkpoints.Finish(ctx), s.commitUndo(ctx, checkpoints, done))
		})
	})
}
