package history

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/store"
)

// Fork copies a session up to the end of the exchange that holds the block
// through, or all of it for 0, and returns the copy's id. Each agent of the copy
// goes on in a copy of its native session, which is made when it is first needed.
func Fork(s *store.Store, id string, through int64) (string, error) {
	source := s.Session(id)
	tail, err := source.Tail()
	switch {
	case err != nil:
		return "", err
	case tail.Newer:
		return "", store.ErrNewer
	case tail.State.Last == 0:
		return "", i18n.StoreNoMessages.Err(id)
	case through < 0 || through > tail.State.Seq || tail.State.Hidden(through):
		return "", i18n.StoreNoSuchBlock.Err(id, through)
	}
	target := s.Session(store.NewID(tail.State.Project))
	w, _, err := target.Acquire()
	if err != nil {
		return "", err
	}
	f := fork{source: source, state: tail.State, w: w}
	if err = f.copy(through); err == nil {
		f.finish()
	}
	if err = errors.Join(err, w.Close()); err != nil {
		_ = target.Delete(nil) // Half a copy is no use, and the first error is the one to show.
		return "", err
	}
	return target.ID, nil
}

type fork struct {
	source *store.Folder
	state  chat.State // the source's
	w      *store.Writer
}

// end returns the last record to copy. A switch that no turn of the exchange follows belongs to the next one.
func (f fork) end(through int64) (int64, error) {
	if through == 0 {
		return f.state.Seq, nil
	}
	var switched int64
	for r, err := range f.source.Records() {
		switch {
		case err != nil:
			return 0, err
		case r.Seq <= through:
		case r.OpensExchange():
			return min(cmp.Or(switched, r.Seq)-1, f.state.Seq), nil
		case r.Type == chat.RecordSwitch:
			switched = cmp.Or(switched, r.Seq)
		case r.Type == chat.RecordTurnStart:
			switched = 0
		}
	}
	return f.state.Seq, nil
}

func (f fork) copy(through int64) error {
	end, err := f.end(through)
	if err != nil {
		return err
	}
	begun := false
	for r, err := range f.source.Records() {
		if err != nil {
			return err
		}
		if r.Seq > end {
			break
		}
		if !begun {
			f.header(r)
			begun = true
		}
		if !f.keeps(r) {
			continue
		}
		switch r.Type {
		case chat.RecordOpinion:
			r.ID = ""
		case chat.RecordNative:
			r.Holds, r.Text = cmp.Or(r.Holds, &chat.NativeState{}), f.state.Agents[r.Agent].Dir
			r.Holds.Fork = r.ID != ""
		}
		if err := f.attachImages(r.Segments); err != nil {
			return err
		}
		f.w.Add(r)
		if err := flushBatch(f.w); err != nil {
			return err
		}
	}
	return nil
}

// header starts the copy in the source's folder. A worktree stays the source's to merge and remove.
func (f fork) header(first chat.Record) {
	agent := f.state.Agent // This serves if the source's own header is damaged.
	if first.Type == chat.RecordSession {
		agent = first.Agent
	}
	place := chat.Place{Project: f.state.Project, Dir: f.state.Dir}
	add(f.w, chat.Record{Type: chat.RecordSession, Time: time.Now(), Agent: agent, Place: &place})
}

// keeps leaves out what was undone, and what belongs to the source's costs and files.
func (f fork) keeps(r chat.Record) bool {
	switch r.Type {
	case chat.RecordSession, chat.RecordForked, chat.RecordUsage, chat.RecordCheckpoint, chat.RecordUndo, chat.RecordRedo,
		chat.RecordWithdraw, chat.RecordMove, chat.RecordBranch, chat.RecordPull:
		return false
	case chat.RecordSwitch, chat.RecordModel, chat.RecordMode, chat.RecordTitle, chat.RecordFolders: // An undo does not take these back.
		return true
	case chat.RecordNotice:
		return r.Notice.Kind != chat.NoticeConflict && r.Notice.Kind != chat.NoticeDamaged && !f.state.Hidden(r.Seq)
	default:
		return !f.state.Hidden(r.Seq)
	}
}

// attachImages gives the copy images of its own, which outlast the source.
func (f fork) attachImages(segments []chat.Segment) error {
	for i, s := range segments {
		if s.Kind != chat.SegmentImage {
			continue
		}
		data, found, err := f.source.Attached(s.Path)
		if found {
			segments[i].Path, err = f.w.Attach(s.Path, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f fork) finish() {
	now, state := time.Now(), f.w.State()
	if state.Status.Working() {
		add(f.w, chat.Record{Type: chat.RecordTurnEnd, Time: now, Agent: state.Agent, Status: chat.StatusInterrupted})
	}
	for _, agent := range slices.Sorted(maps.Keys(state.Agents)) {
		// A native session that is still in its turn, or that may lack messages which a redo brought back, is not copied.
		unsure := f.state.Agents[agent].MayHaveGaps && f.state.Owed(agent) && !state.Owed(agent)
		if state.Status.Working() && agent == state.Agent || unsure {
			add(f.w, chat.Record{Type: chat.RecordNative, Time: now, Agent: agent, Holds: &chat.NativeState{Fork: true, Seen: state.Agents[agent].Seen}})
		}
	}
	if state.Title != f.state.Title {
		add(f.w, chat.Record{Type: chat.RecordTitle, Time: now, Text: f.state.Title})
	}
	add(f.w, chat.Record{Type: chat.RecordNotice, Time: now, Notice: &chat.Notice{Kind: chat.NoticeForked, Detail: f.source.ID}})
}
