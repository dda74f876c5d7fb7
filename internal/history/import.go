package history

import (
	"cmp"
	"context"
	"errors"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/handoff"
	"tasuki/internal/store"
)

// ErrNothingToImport is returned for a native session that has no turns.
var ErrNothingToImport = i18n.StoreImportEmpty.Err()

// Import brings the session in, and returns its id and how many turns were new
// or have grown. The turns before an error stay imported.
func (c Candidate) Import(ctx context.Context, s *store.Store) (id string, added int, err error) {
	folder := s.Session(c.id())
	w, page, err := folder.Acquire()
	if err != nil {
		return "", 0, err
	}
	updated := c.Session.Updated
	if page.State.Seq > 0 && folder.Updated().After(updated) || updated.IsZero() {
		updated = folder.Updated()
	}
	im := importer{Candidate: c, agent: c.Agent.Info().Name, w: w, known: map[string]bool{}}
	if err = im.readKnown(); err == nil {
		err = im.turns(ctx)
	}
	if im.added > 0 {
		err = errors.Join(err, w.SetUpdated(updated))
	}
	if err = errors.Join(err, w.Close()); page.State.Seq == 0 && im.added == 0 {
		return "", 0, cmp.Or(err, ErrNothingToImport)
	}
	return folder.ID, im.added, err
}

type importer struct {
	Candidate
	agent string
	w     *store.Writer

	known     map[string]bool // the ids of the turns that the journal has
	witnessed time.Time       // the end of the last turn that it has with no id
	newest    imported
	added     int
}

func (im *importer) readKnown() error {
	nameless := false
	for r, err := range im.w.Records() {
		if err != nil {
			return err
		}
		im.newest.read(r)
		if r.Type == chat.RecordTurnStart {
			nameless = r.ID == "" && r.Agent == im.agent
		}
		if r.Type == chat.RecordUserInput || r.Type == chat.RecordTurnStart {
			im.known[r.ID] = true
		}
		if nameless && r.Agent == im.agent {
			im.witnessed = r.Time
		}
	}
	return nil
}

func (im *importer) turns(ctx context.Context) error {
	for turn, err := range im.Agent.Turns(ctx, im.Session) {
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return i18n.StoreImportFailed.Err(chat.AgentTitle(im.agent), err)
		}
		// A turn that the CLI began by itself while tasuki ran it is in the journal with no id.
		witnessed := turn.Prompt == "" && !im.witnessed.IsZero() && !turn.Time.After(im.witnessed)
		blocks := blockRecords(turn)
		switch state := im.w.State(); {
		case im.newest.end > 0 && turn.ID == im.newest.id && !state.Hidden(im.newest.end) && im.newest.lags(blocks, turn.CutOff):
			for _, stale := range im.newest.open {
				add(im.w, chat.Record{Type: chat.RecordRetract, Time: stale.Time, Ref: stale.Seq})
			}
			turn.Prompt, blocks = "", blocks[im.newest.closed:]
		case im.known[turn.ID], witnessed, turn.Prompt == "" && len(turn.Blocks) == 0:
			continue
		}
		im.known[turn.ID], im.newest = true, imported{}
		im.turn(turn, blocks)
		im.added++
		if err := flushBatch(im.w); err != nil {
			return err
		}
	}
	return nil
}

// turn writes the records that a live session would have written.
func (im *importer) turn(turn agents.NativeTurn, blocks []chat.Record) {
	at := cmp.Or(turn.Time, im.Session.Updated)
	put := func(r chat.Record) {
		r.Agent, r.Time = im.agent, cmp.Or(r.Time, at)
		add(im.w, r)
	}
	prompt := handoff.Strip(turn.Prompt)
	if state := im.w.State(); state.Seq == 0 {
		put(chat.Record{Type: chat.RecordSession, Place: &chat.Place{Project: im.Session.Dir, Dir: im.Session.Dir}})
		put(chat.Record{Type: chat.RecordNative, ID: im.Session.ID, Text: im.Session.Dir})
		// A CLI names a session after its first prompt, handoff and all.
		if title := chat.TitleOf(im.Session.Title); title != "" && prompt == turn.Prompt {
			put(chat.Record{Type: chat.RecordTitle, Text: title})
		}
	} else if state.Agent != im.agent {
		put(chat.Record{Type: chat.RecordSwitch})
	}
	// What other agents have added since an earlier import stays owed.
	state := im.w.State()
	level := !state.Owed(im.agent) && state.Agents[im.agent].Native == im.Session.ID
	if segments := []chat.Segment{chat.Text(chat.Normalize(prompt))}; !chat.Blank(segments) {
		add(im.w, chat.Record{Type: chat.RecordUserInput, Time: at, ID: turn.ID, Segments: segments})
	}
	put(chat.Record{Type: chat.RecordTurnStart, ID: turn.ID})
	if level {
		put(chat.Record{Type: chat.RecordDelivered})
	}
	for _, block := range blocks {
		put(block)
	}
	status := chat.StatusCompleted
	if turn.CutOff {
		status = chat.StatusInterrupted
	}
	put(chat.Record{Type: chat.RecordTurnEnd, ID: turn.ID, Status: status}) // the id marks it as imported
}

var recordTypes = map[chat.BlockKind]chat.RecordType{
	chat.BlockReply: chat.RecordReply, chat.BlockReasoning: chat.RecordReasoning,
	chat.BlockTool: chat.RecordTool, chat.BlockNotice: chat.RecordNotice,
}

func blockRecords(turn agents.NativeTurn) (records []chat.Record) {
	for _, b := range turn.Blocks {
		if kind, kept := recordTypes[b.Kind]; kept {
			records = append(records, chat.Record{Type: kind, Time: b.Time, Text: b.Text, Tool: b.Tool, Notice: b.Notice})
		}
	}
	return records
}
