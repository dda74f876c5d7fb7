package history

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/handoff"
	"tasuki/internal/store"
)

// ErrNothingToImport is returned for a native session that has no turns.
var ErrNothingToImport error = nothingToImport{}

type nothingToImport struct{}

func (nothingToImport) Error() string { return i18n.StoreImportEmpty.String() }

// A Candidate is a CLI's own session that tasuki did not start.
type Candidate struct {
	Agent    agents.Agent
	Session  agents.NativeSession
	Imported bool // importing it again adds only what is new
}

func (c Candidate) id() string {
	// The agent's name is left out, since two profiles of one CLI may share its sessions.
	return store.DerivedID(c.Session.Dir, c.Session.ID)
}

// Importable lists the agents' own sessions of a folder, newest first. If some
// agents fail, the error names them, and the others' sessions come with it.
func Importable(ctx context.Context, s *store.Store, all []agents.Agent, dir string) ([]Candidate, error) {
	owners, err := nativeOwners(s, dir)
	if err != nil {
		return nil, err
	}
	var (
		lists    = make([][]agents.NativeSession, len(all))
		failures = make([]error, len(all))
		group    sync.WaitGroup
	)
	for i, agent := range all {
		if agent.Info().Can.Import {
			group.Go(func() { lists[i], failures[i] = agent.Sessions(ctx, dir) })
		}
	}
	group.Wait()
	var candidates []Candidate
	listed := map[string]bool{}
	for i, agent := range all {
		failures[i] = listFailure(agent, failures[i])
		for _, session := range lists[i] {
			session.Dir = cmp.Or(session.Dir, dir)
			if handoff.Opens(session.Title) { // its session in tasuki has been deleted
				session.Title = ""
			}
			c := Candidate{Agent: agent, Session: session}
			owner, owned := owners[session.ID]
			if c.Imported = owner == c.id(); (c.Imported || !owned) && !listed[session.ID] {
				candidates, listed[session.ID] = append(candidates, c), true
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return b.Session.Updated.Compare(a.Session.Updated) })
	return candidates, errors.Join(failures...)
}

// listFailure takes a CLI that is not installed for one that has no sessions.
func listFailure(agent agents.Agent, err error) error {
	if notice, is := errors.AsType[*chat.Notice](err); err == nil || is && notice.Kind == chat.NoticeNotInstalled {
		return nil
	}
	return i18n.StoreImportFailed.Err(chat.AgentTitle(agent.Info().Name), err)
}

// nativeOwners maps each native id of a project to the session that has had it.
func nativeOwners(s *store.Store, project string) (map[string]string, error) {
	summaries, err := s.List(project)
	if err != nil {
		return nil, err
	}
	owners := map[string]string{}
	for summary := range summaries {
		if summary.Status == chat.StatusUnreadable {
			return nil, i18n.StoreImportUnsure.Err(summary.ID)
		}
		for _, native := range summary.Natives {
			owners[native] = summary.ID
		}
	}
	return owners, nil
}

// Import brings a native session in, and returns the session's id and how many
// turns were new. For one that tasuki started, it returns that session as it is.
func Import(ctx context.Context, s *store.Store, agent agents.Agent, native agents.NativeSession) (id string, added int, err error) {
	c := Candidate{Agent: agent, Session: native}
	owners, err := nativeOwners(s, native.Dir)
	if owner, owned := owners[native.ID]; err != nil || owned && owner != c.id() {
		return owner, 0, err
	}
	return c.Import(ctx, s)
}

// Import is the function Import without its look through every other session,
// which Importable has done. The turns before an error stay imported.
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
	added     int
}

func (im *importer) readKnown() error {
	nameless := false
	for r, err := range im.w.Records() {
		if err != nil {
			return err
		}
		if r.Type == store.TypeTurnStart {
			nameless = r.ID == "" && r.Agent == im.agent
		}
		if r.Type == store.TypeUserInput || r.Type == store.TypeTurnStart {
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
		if im.known[turn.ID] || witnessed || turn.Prompt == "" && len(turn.Blocks) == 0 {
			continue
		}
		im.known[turn.ID] = true
		im.turn(turn)
		im.added++
		if err := flushBatch(im.w); err != nil {
			return err
		}
	}
	return nil
}

// turn writes the records that a live session would have written.
func (im *importer) turn(turn agents.NativeTurn) {
	at := cmp.Or(turn.Time, im.Session.Updated)
	put := func(r store.Record) {
		r.Agent, r.Time = im.agent, cmp.Or(r.Time, at)
		add(im.w, r)
	}
	prompt := handoff.Strip(turn.Prompt)
	if state := im.w.State(); state.Seq == 0 {
		put(store.Record{Type: store.TypeSession, Place: &store.Place{Project: im.Session.Dir, Dir: im.Session.Dir}})
		put(store.Record{Type: store.TypeNative, ID: im.Session.ID, Text: im.Session.Dir})
		// A CLI names a session after its first prompt, handoff and all.
		if title := chat.Title([]chat.Segment{chat.Text(im.Session.Title)}); title != "" && prompt == turn.Prompt {
			put(store.Record{Type: store.TypeTitle, Text: title})
		}
	} else if state.Agent != im.agent {
		put(store.Record{Type: store.TypeSwitch})
	}
	// What other agents have added since an earlier import stays owed.
	state := im.w.State()
	level := !state.Owed(im.agent) && state.Agents[im.agent].Native == im.Session.ID
	if segments := []chat.Segment{chat.Text(chat.Normalize(prompt))}; !chat.Blank(segments) {
		add(im.w, store.Record{Type: store.TypeUserInput, Time: at, ID: turn.ID, Segments: segments})
	}
	put(store.Record{Type: store.TypeTurnStart, ID: turn.ID})
	if level {
		put(store.Record{Type: store.TypeDelivered})
	}
	for _, b := range turn.Blocks {
		if kind, kept := recordType(b.Kind); kept {
			put(store.Record{Type: kind, Time: b.Time, Text: b.Text, Tool: b.Tool, Notice: b.Notice})
		}
	}
	status := chat.StatusCompleted
	if turn.CutOff {
		status = chat.StatusInterrupted
	}
	put(store.Record{Type: store.TypeTurnEnd, Status: status})
}

func recordType(kind chat.BlockKind) (store.Type, bool) {
	switch kind {
	case chat.BlockReply:
		return store.TypeReply, true
	case chat.BlockReasoning:
		return store.TypeReasoning, true
	case chat.BlockTool:
		return store.TypeTool, true
	case chat.BlockNotice:
		return store.TypeNotice, true
	default:
		return "", false
	}
}
