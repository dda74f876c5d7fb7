package session

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/store"
	"tasuki/internal/workspace"
)

// files returns the session's checkpoints. It belongs to the session's goroutine.
func (s *Session) files() *workspace.Checkpoints {
	if s.checkpoints == nil {
		s.checkpoints = workspace.NewCheckpoints(s.Folder.Path("checkpoints"), s.m.state.Dir)
	}
	return s.checkpoints
}

// warmCheckpoints reads the folder while the CLI starts, since only the first checkpoint is slow.
func (s *Session) warmCheckpoints() {
	if s.checkpoints != nil || s.flush(false) != nil {
		return
	}
	files := s.files()
	s.chores.Put(func(context.Context) {
		_, _ = files.Take(s.ctx) // the turn's own checkpoint reports a failure
	})
}

type takeCheckpoint struct {
	agent string
	turn  int64
	end   bool
}

func (e takeCheckpoint) run(s *Session) { e.start(s) }

// start returns a channel that is closed once the files may change again.
func (e takeCheckpoint) start(s *Session) <-chan struct{} {
	files, l, done := s.files(), s.link, make(chan struct{})
	s.chores.Put(func(ctx context.Context) {
		defer close(done)
		if l.ctx.Err() != nil && !e.end {
			return
		} else if l.ctx.Err() != nil {
			<-l.gone // a CLI that is being ended may still write
		}
		id, err := files.Take(ctx)
		s.tell(func(m *machine) {
			switch {
			case m.access != Writing, errors.Is(err, workspace.ErrNoRepository):
			case err != nil:
				if !m.uncheckpointed { // the cause, such as a missing git, tends to last
					m.alert(i18n.SessionNoCheckpoint.Err(err))
				}
				m.uncheckpointed = true
			default:
				m.uncheckpointed = false
				m.checkpointed(e.agent, e.turn, chat.Checkpoint{ID: id, End: e.end})
			}
		})
	})
	return done
}

func (m *machine) checkpointed(agent string, turn int64, checkpoint chat.Checkpoint) {
	m.record(chat.Record{Type: chat.RecordCheckpoint, Agent: agent, Ref: turn, Checkpoint: &checkpoint})
}

// A span is a stretch in which files may have changed: a turn that ran tools, an undo or a redo.
type span struct {
	workspace.Turn
	seq        int64
	began, end time.Time
	idle       bool // no tool ran
}

// readSpans returns a session's spans in order. One that a crash left without
// an end runs to the start of the next, or else has no After.
func readSpans(folder *store.Folder) ([]span, error) {
	var spans []span
	index := map[int64]int{}
	for r, err := range folder.Records() {
		if err != nil {
			return nil, err
		}
		switch i, known := index[r.Ref]; {
		case r.Type == chat.RecordTurnStart, r.Type == chat.RecordUndo, r.Type == chat.RecordRedo:
			index[r.Seq] = len(spans)
			spans = append(spans, span{Turn: workspace.Turn{Agent: r.Agent}, seq: r.Seq, began: r.Time})
		case r.Type != chat.RecordCheckpoint || r.Checkpoint == nil || !known:
		case r.Checkpoint.End:
			spans[i].After, spans[i].end, spans[i].idle = r.Checkpoint.ID, r.Time, r.Checkpoint.ID == ""
		default:
			spans[i].Before = r.Checkpoint.ID
		}
	}
	for i := len(spans) - 2; i >= 0; i-- {
		if next := spans[i+1]; spans[i].end.IsZero() {
			spans[i].After, spans[i].end = next.Before, next.began
		}
	}
	return slices.DeleteFunc(spans, func(s span) bool { return s.idle || s.Before == "" }), nil
}

// changes is what the spans from a record on did to the files.
type changes struct {
	files  *workspace.Checkpoints
	turns  []workspace.Turn
	shared bool // another session worked in the folder at the same time
}

// changesSince waits for the checkpoints under way, and reads the spans from seq on.
func (s *Session) changesSince(ctx context.Context, seq int64) (changes, error) {
	var c changes
	var place chat.Place
	idle := make(chan struct{})
	s.inbox.Put(func() { s.chores.Put(func(context.Context) { close(idle) }) })
	err := errors.Join(await(ctx, idle), s.ask(ctx, func(m *machine) error {
		c.files, place = s.files(), m.state.Place
		if err := m.writable(); err != nil {
			return err
		}
		return s.flush(false)
	}))
	if err != nil {
		return c, err
	}
	now, err := c.files.Take(ctx)
	if err != nil {
		return c, err
	}
	spans, err := readSpans(s.Folder)
	spans = slices.DeleteFunc(spans, func(s span) bool { return s.seq < seq })
	for _, span := range spans {
		if span.After == "" {
			span.After = now
		}
		c.turns = append(c.turns, span.Turn)
	}
	c.shared = s.overlapped(place, spans)
	return c, err
}

// overlapped reports whether another session ran tools in the same folder during one of the spans.
func (s *Session) overlapped(place chat.Place, ours []span) bool {
	others, err := s.manager.Store.List("")
	if err != nil || len(ours) == 0 {
		return false
	}
	for other := range others {
		if other.Updated.Before(ours[0].began) {
			break
		}
		if other.ID == s.Folder.ID || !nested(other.Dir, place.Dir) {
			continue
		}
		theirs, _ := readSpans(s.manager.Store.Session(other.ID)) // an unreadable one tells nothing
		for _, a := range theirs {
			if slices.ContainsFunc(ours, func(b span) bool { return a.startsWithin(b) || b.startsWithin(a) }) {
				return true
			}
		}
	}
	return false
}

func (s span) startsWithin(other span) bool {
	return !s.began.Before(other.began) && (other.end.IsZero() || s.began.Before(other.end))
}

func nested(a, b string) bool {
	inside := func(dir, path string) bool {
		rel, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(rel)
	}
	return inside(a, b) || inside(b, a)
}

// A Diff is what some turns changed.
type Diff struct {
	Files  []workspace.FileDiff
	Shared bool // another session worked in the folder at the same time
}

// Diff returns what has been changed since a message; 0 stands for the whole session.
func (s *Session) Diff(ctx context.Context, since int64) (Diff, error) {
	c, err := s.changesSince(ctx, since)
	if err != nil {
		return Diff{}, err
	}
	files, err := c.files.Diff(ctx, c.turns)
	return Diff{files, c.shared}, err
}
