package session

import (
	"cmp"
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/policy"
	"tasuki/internal/store"
)

// A machine is the session's reducer. It does no I/O: each method changes the
// state, and leaves records to save and effects to run in out.
type machine struct {
	rules
	state  chat.State
	access Access
	trust  Trust
	out    output

	epoch int
	run   run
	turn  *turn

	queue   []Queued
	draft   []chat.Segment
	nudge   *nudge // goes before the queue
	stalled bool   // a failure keeps the queue waiting
	paused  bool   // an undo or a merge has the files
	closing bool
	sent    []string // the ids of the last messages before this opening

	requests   []Request
	requested  int
	grants     policy.Grants
	offer      *Offer
	seeking    bool // for an agent to carry on after a limit
	asking     []string
	failure    *chat.Notice
	failedAt   int64 // the record of the last failed start, until a turn begins
	failedWith chat.NoticeKind

	uncheckpointed bool // the last checkpoint failed, and the user has been told
}

// rules are what a machine is told once.
type rules struct {
	infos      map[string]agents.Info
	fallback   []string
	idleAfter  time.Duration
	unattended bool // nobody can answer a request
	now        func() time.Time
	newID      func() string
}

// output is what one step of the machine leaves for the runner.
type output struct {
	Update
	unsaved []chat.Record
	effects []effect
}

func (m *machine) record(r chat.Record) int64 {
	r.Seq, r.Time = m.state.Seq+1, m.now().UTC().Truncate(time.Millisecond)
	m.state.Apply(r)
	m.out.Records, m.out.unsaved = append(m.out.Records, r), append(m.out.unsaved, r)
	return r.Seq
}

// recordAgent writes a record about the agent in use.
func (m *machine) recordAgent(r chat.Record) int64 {
	r.Agent = m.state.Agent
	return m.record(r)
}

func (m *machine) notice(n chat.Notice) int64 {
	return m.recordAgent(chat.Record{Type: chat.RecordNotice, Notice: &n})
}

func (m *machine) do(e effect)            { m.out.effects = append(m.out.effects, e) }
func (m *machine) alert(err error)        { m.out.Alerts = append(m.out.Alerts, err) }
func (m *machine) agent() chat.AgentState { return m.state.Agents[m.state.Agent] }
func (m *machine) info() agents.Info      { return m.infos[m.state.Agent] }
func (m *machine) title() string          { return chat.AgentTitle(m.state.Agent) }

// gate is the one check on all that a run reports: what a retired run still says is dropped.
func (m *machine) gate(epoch int, apply func(*machine)) {
	if epoch == m.epoch {
		apply(m)
	}
}

// show replaces the state and the front's transcript with a stored page.
func (m *machine) show(access Access, page store.Page) {
	m.access, m.state, m.out.Page, m.out.Records = access, page.State, &page, nil
}

// load takes up a stored session, whose last writer may have died in mid-turn.
func (m *machine) load(page store.Page) {
	fallback := m.state
	m.show(Writing, page)
	if m.state.Dir == "" { // nothing of the journal has survived
		m.record(chat.Record{Type: chat.RecordSession, Place: &fallback.Place, Agent: cmp.Or(m.state.Agent, fallback.Agent)})
	}
	m.sent = nil
	for _, r := range page.Records {
		if r.Type == chat.RecordUserInput {
			m.sent = append(m.sent, r.ID)
		}
	}
	m.dropSent()
	if m.state.Status == chat.StatusRunning {
		m.recordAgent(chat.Record{Type: chat.RecordTurnEnd, Status: chat.StatusInterrupted})
	}
	if m.state.Mode == chat.ModeFull {
		m.setMode(chat.ModeAsk)
	}
	if m.state.Status == chat.StatusRateLimited && m.agent().LimitedUntil.After(m.now()) && !m.pending() {
		m.limited(false)
	}
}

// restore takes up a stored draft and queue. The queue waits for Enter.
func (m *machine) restore(outbox store.Outbox) {
	var waiting []Queued
	for _, message := range outbox.Queue {
		waiting = append(waiting, Queued{Message: message, Held: true})
	}
	m.queue = append(waiting, m.queue...)
	m.dropSent()
	m.giveBack(outbox.Draft)
	if outbox.Damaged {
		m.alert(i18n.SessionOutboxDamaged.Err())
	}
}

// dropSent forgets a message that reached the journal just before a crash.
func (m *machine) dropSent() {
	m.queue = slices.DeleteFunc(m.queue, func(q Queued) bool { return slices.Contains(m.sent, q.ID) })
}

// giveBack puts segments in front of the draft.
func (m *machine) giveBack(segments []chat.Segment) {
	m.draft = slices.Concat(segments, m.draft)
	m.out.Draft = slices.Concat(segments, m.out.Draft)
}

func (m *machine) status() chat.Status {
	switch {
	case m.access == Unreadable:
		return chat.StatusUnreadable
	case len(m.requests) > 0 && m.requests[0].Kind == chat.RequestQuestion:
		return chat.StatusQuestion
	case len(m.requests) > 0:
		return chat.StatusPermission
	case m.turn != nil, m.run.phase == starting && m.pending():
		return chat.StatusRunning
	default:
		return m.state.Status
	}
}

func (m *machine) snapshot() Snapshot {
	queue := slices.Clone(m.queue)
	for i := range queue {
		queue[i].Held = queue[i].Held || m.stalled || m.access != Writing
	}
	snapshot := Snapshot{
		State: m.state, Status: m.status(), Access: m.access, Trust: m.trust,
		Queue: queue, Requests: slices.Clone(m.requests), Offer: m.offer, Asking: slices.Clone(m.asking),
		Grants: m.grants, Tasks: m.run.tasks, Models: m.run.models, Commands: m.run.commands,
		Busy: m.turn != nil || m.pending() || m.seeking || m.access == Opening, Failure: m.failure,
	}
	if m.turn != nil {
		snapshot.Retrying = m.turn.retrying
	}
	return snapshot
}

func (m *machine) setMode(mode chat.Mode) {
	if mode != m.state.Mode {
		m.record(chat.Record{Type: chat.RecordMode, Mode: mode})
		m.reconsider()
	}
}

func (m *machine) setModel(model, effort string) {
	a := m.agent()
	if model == a.Model && effort == a.Effort {
		return
	}
	m.recordAgent(chat.Record{Type: chat.RecordModel, Model: model, Effort: effort})
}

func (m *machine) setTrust(trust Trust) {
	m.retire()
	m.trust = trust
}
