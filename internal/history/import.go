package history

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/handoff"
	"tasuki/internal/store"
)

// ErrNothingToImport is returned for a native session that has no turns.
var ErrNothingToImport = i18n.StoreImportEmpty.Err()

// An ImportReport says what came of reading a native session.
type ImportReport struct {
	Added         int // turns that were new or have grown
	Unread        int // records of the CLI's that are damaged, new or not
	OtherBranches int // turns that the CLI does not resume, new or not
}

// Import brings the session in, and returns its id. The turns before an error stay imported.
func (c Candidate) Import(ctx context.Context, s *store.Store) (id string, report ImportReport, err error) {
	folder := s.Session(c.id())
	w, page, err := folder.Acquire()
	if err != nil {
		return "", report, err
	}
	updated := c.Session.Updated
	if page.State.Seq > 0 && folder.Updated().After(updated) || updated.IsZero() {
		updated = folder.Updated()
	}
	report, err = catchUp(ctx, folder, w, c.Agent, c.Session)
	if report.Added > 0 {
		err = errors.Join(err, w.SetUpdated(updated))
	}
	if err = errors.Join(err, w.Close()); page.State.Seq == 0 && report.Added == 0 {
		return "", report, cmp.Or(err, ErrNothingToImport)
	}
	return folder.ID, report, err
}

// MissingTurns returns the records of the turns that a session lacks of a native session, such as those taken in
// the vendor's own client. They follow from the given state, and only the session's own writer can add them.
func MissingTurns(ctx context.Context, folder *store.Folder, state chat.State, agent agents.Agent, session agents.NativeSession) ([]chat.Record, ImportReport, error) {
	w := &memoryJournal{Folder: folder, state: state}
	name := agent.Info().Name
	if a := state.Agents[name]; a.Native != session.ID {
		native := chat.Record{Type: chat.RecordNative, Time: session.Updated, Agent: name, ID: session.ID, Text: session.Dir}
		if a.Fork {
			a.Fork, native.Holds = false, &a.NativeState
		}
		add(w, native)
	}
	report, err := catchUp(ctx, folder, w, agent, session)
	if report.Added == 0 { // The CLI may not have stored the session.
		return nil, report, err
	}
	return w.added, report, err
}

// catchUp adds to a session's journal the turns of a native session that it lacks. The caller flushes w.
func catchUp(ctx context.Context, folder *store.Folder, w journal, agent agents.Agent, session agents.NativeSession) (ImportReport, error) {
	im := importer{folder: folder, w: w, session: session, agent: agent.Info().Name}
	im.known = newKnownTurns(im.agent)
	for r, err := range w.Records() {
		if err != nil {
			return im.report, err
		}
		im.known.read(r)
		im.newest.read(r)
	}
	defer im.endTurn()
	for turn, err := range agent.Turns(ctx, session) {
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return im.report, i18n.StoreImportFailed.Err(chat.AgentTitle(im.agent), err)
		}
		if err := cmp.Or(im.importTurn(turn), flushBatch(w)); err != nil {
			return im.report, err
		}
	}
	return im.report, nil
}

type importer struct {
	folder  *store.Folder
	w       journal
	session agents.NativeSession
	agent   string

	known  *knownTurns
	newest newestImport
	ending *chat.Record // of the turn being written, which a steer may yet carry on
	report ImportReport
}

func (im *importer) importTurn(turn agents.NativeTurn) error {
	turn.Time = cmp.Or(turn.Time, im.session.Updated)
	im.report.Unread += turn.Unread
	if turn.Kind == agents.NativeSideTurn || turn.Kind == agents.NativeRewound {
		im.otherBranch(turn)
		return nil
	}
	blocks, state := blockRecords(turn), im.w.State()
	switch had := im.known.has(turn); {
	case im.newest.end > 0 && turn.ID == im.newest.id && !state.Hidden(im.newest.end) && im.newest.isBehind(blocks, turn.CutOff):
		for _, stale := range im.newest.open {
			add(im.w, chat.Record{Type: chat.RecordRetract, Time: stale.Time, Ref: stale.Seq})
		}
		turn, blocks = agents.NativeTurn{ID: turn.ID, Time: turn.Time, Todos: turn.Todos, CutOff: turn.CutOff}, blocks[im.newest.closed:]
	case had, turn.Prompt == "" && len(turn.Images)+len(blocks) == 0:
		return nil
	}
	im.known.ids[turn.ID], im.newest = true, newestImport{}
	segments, err := im.segments(turn)
	if err == nil {
		im.writeTurn(turn, segments, blocks)
	}
	return err
}

func (im *importer) segments(turn agents.NativeTurn) (segments []chat.Segment, err error) {
	if text := chat.Normalize(handoff.Strip(turn.Prompt)); strings.TrimSpace(text) != "" {
		segments = append(segments, chat.Text(text))
	}
	for _, image := range turn.Images {
		path, err := im.folder.Attach(image.Name, image.Data)
		if err != nil {
			return nil, err
		}
		if len(segments) > 0 {
			segments = append(segments, chat.Text(" "))
		}
		segments = append(segments, chat.Segment{Kind: chat.SegmentImage, Path: path})
	}
	return segments, nil
}

func (im *importer) put(at time.Time, r chat.Record) {
	r.Agent, r.Time = im.agent, cmp.Or(r.Time, at)
	add(im.w, r)
}

// writeTurn writes the records that a live session would have written.
func (im *importer) writeTurn(turn agents.NativeTurn, segments []chat.Segment, blocks []chat.Record) {
	steer := turn.Kind == agents.NativeSteer
	if !steer {
		im.endTurn()
	}
	im.beginOrSwitch(turn)
	// What other agents have added since an earlier import stays owed.
	state := im.w.State()
	upToDate := !state.Owed(im.agent) && state.Agents[im.agent].Native == im.session.ID
	if len(segments) > 0 {
		add(im.w, chat.Record{Type: chat.RecordUserInput, Time: turn.Time, ID: turn.ID, Segments: segments, Steer: steer, Text: turn.Body})
	}
	if im.ending == nil {
		im.put(turn.Time, chat.Record{Type: chat.RecordTurnStart, ID: turn.ID})
	}
	if upToDate && (turn.Prompt != "" || len(segments) > 0 || turn.Kind == agents.NativeCompaction) {
		im.put(turn.Time, chat.Record{Type: chat.RecordDelivered, ID: turn.ID})
	}
	for _, block := range blocks {
		im.put(turn.Time, block)
	}
	if turn.Todos != nil {
		im.put(turn.Time, chat.Record{Type: chat.RecordTodos, Todos: turn.Todos})
	}
	if im.ending == nil {
		im.report.Added++
	}
	im.ending = &chat.Record{Type: chat.RecordTurnEnd, Time: turn.Time, ID: turn.ID, Status: chat.StatusCompleted} // The id marks it as imported.
	if turn.CutOff {
		im.ending.Status = chat.StatusInterrupted
	}
}

func (im *importer) endTurn() {
	if im.ending != nil {
		im.put(im.ending.Time, *im.ending)
		im.ending = nil
	}
}

// beginOrSwitch begins the journal, or has the agent carry on in it.
func (im *importer) beginOrSwitch(first agents.NativeTurn) {
	switch state, session := im.w.State(), im.session; {
	case state.Seq == 0:
		im.put(first.Time, chat.Record{Type: chat.RecordSession, Place: &chat.Place{Project: session.Dir, Dir: session.Dir}})
		im.put(first.Time, chat.Record{Type: chat.RecordNative, ID: session.ID, Text: session.Dir})
		// A CLI names a session after its first prompt, handoff and all.
		if title := chat.TitleOf(session.Title); title != "" && handoff.Strip(first.Prompt) == first.Prompt {
			im.put(first.Time, chat.Record{Type: chat.RecordTitle, Text: title})
		}
	case state.Agent != im.agent:
		im.put(first.Time, chat.Record{Type: chat.RecordSwitch})
	}
}

// otherBranch marks the place of a turn that is no part of the conversation, unless it never had an answer.
func (im *importer) otherBranch(turn agents.NativeTurn) {
	if len(turn.Blocks) == 0 {
		return
	}
	im.report.OtherBranches++
	if im.known.ids[turn.ID] || im.known.otherBranches[turn.ID] || im.w.State().Seq == 0 {
		return
	}
	im.endTurn()
	if turn.Kind == agents.NativeRewound {
		im.put(turn.Time, chat.Record{Type: chat.RecordNotice, ID: turn.ID, Notice: &chat.Notice{Kind: chat.NoticeRewound}})
		return
	}
	var replies []string
	for _, b := range turn.Blocks {
		if b.Kind == chat.BlockReply {
			replies = append(replies, b.Text)
		}
	}
	im.put(turn.Time, chat.Record{Type: chat.RecordNotice, ID: turn.ID, Notice: &chat.Notice{Kind: chat.NoticeSideTurn}})
	im.put(turn.Time, chat.Record{Type: chat.RecordOpinion, Question: chat.Normalize(handoff.Strip(turn.Prompt)), Text: strings.Join(replies, "\n\n")})
}

var recordTypes = map[chat.BlockKind]chat.RecordType{
	chat.BlockReply: chat.RecordReply, chat.BlockReasoning: chat.RecordReasoning,
	chat.BlockTool: chat.RecordTool, chat.BlockNotice: chat.RecordNotice, chat.BlockDecision: chat.RecordDecision,
}

func blockRecords(turn agents.NativeTurn) (records []chat.Record) {
	for _, b := range turn.Blocks {
		if kind, kept := recordTypes[b.Kind]; kept {
			records = append(records, chat.Record{Type: kind, Time: b.Time, Text: b.Text, Report: b.Report, Tool: b.Tool, Decision: b.Decision, Notice: b.Notice})
		}
	}
	if turn.Unread > 0 {
		records = append(records, chat.Record{Type: chat.RecordNotice, Notice: &chat.Notice{Kind: chat.NoticeUnread, Detail: strconv.Itoa(turn.Unread)}})
	}
	return records
}
