package session

import (
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/handoff"
)

// interruptGrace is how long a CLI has to obey an interrupt before it is ended.
const interruptGrace = 5 * time.Second

// A turn is the work between a prompt, or a CLI's own start, and its end.
type turn struct {
	seq      int64  // its turn_start record
	prompt   string // "" if the CLI began it
	first    bool   // of its native session
	aside    bool   // a compaction, which answers no message
	complete bool   // with the prompt, the agent will have the whole conversation
	informed bool   // and it has
	handover *chat.Handover

	steer        *steer
	interrupting bool
	usedTools    bool
	toldNobody   bool // that there is nobody to ask
	retrying     *agents.Retrying
	setting      setting
}

// A steer is a message sent into the turn, which the CLI has not yet taken.
type steer struct {
	chat.Message
	seq int64
}

func (m *machine) prompt(kind agents.PromptKind) agents.Prompt {
	a := m.agent()
	return agents.Prompt{Kind: kind, Mode: m.mode(), Model: a.Model, Effort: a.Effort}
}

func (m *machine) mode() chat.Mode {
	if m.state.Mode == "" {
		return chat.ModeAsk
	}
	return m.state.Mode
}

// beginTurn sends a message of the user's or, without one, the nudge.
func (m *machine) beginTurn(n nudge, message *chat.Message) {
	prompted := m.agent().Native != ""
	m.saveNative()
	owed := m.state.Owed(m.state.Agent)
	send := sendPrompt{prompt: m.prompt(n.kind), info: m.info()}
	if n.text == promptGoOn {
		send.resend = m.unanswered(m.state.Agent)
	}
	send.prompt.ID, send.prompt.Text = m.newID(), n.text
	if owed && n.kind == agents.PromptMessage {
		spec := m.handoffSpec(m.state.Agent)
		spec.Repeats = spec.Repeats && prompted
		send.handoff = &spec
	}
	if n.kind == agents.PromptCommand {
		m.openExchange(chat.Message{ID: send.prompt.ID, Segments: []chat.Segment{chat.Text(n.text)}})
	} else if message != nil {
		send.prompt.ID, send.segments = message.ID, message.Segments
		if seq := m.openExchange(*message); send.handoff != nil {
			send.handoff.Until = seq
		}
	}
	m.openTurn(send.prompt.ID)
	m.turn.first, m.turn.complete = m.agent().Seen == 0, !owed || send.handoff != nil
	m.turn.aside, send.turn = n.kind == agents.PromptCompact, m.turn.seq
	m.do(send)
	m.do(rememberAgent{m.state.Agent})
}

func (m *machine) openExchange(message chat.Message) int64 {
	m.run.items, m.run.cards = nil, nil // no record may refer back past this one
	return m.record(chat.Record{Type: chat.RecordUserInput, ID: message.ID, Segments: message.Segments})
}

func (m *machine) openTurn(prompt string) {
	m.failure, m.failedAt = nil, 0
	m.turn = &turn{prompt: prompt, seq: m.recordAgent(chat.Record{Type: chat.RecordTurnStart, ID: prompt})}
}

// saveNative stores the run's native id. That waits for a prompt, since a CLI
// cannot resume a session that never had one.
func (m *machine) saveNative() {
	if m.run.native != m.agent().Native {
		m.recordAgent(chat.Record{Type: chat.RecordNative, ID: m.run.native, Text: m.run.dir})
	}
}

// opened hears the native id. A session that changes in mid-turn may lack what the old one held.
func (m *machine) opened(native string) {
	m.run.native = native
	if t := m.turn; t != nil && native != m.agent().Native {
		t.complete, t.informed = t.complete && t.first && !t.informed, false
		m.saveNative()
	}
}

// handoffSpec says what an agent is owed: what it missed or, in any doubt, everything.
func (m *machine) handoffSpec(agent string) handoff.Spec {
	a := m.state.Agents[agent]
	spec := handoff.Spec{
		Agent: agent, Dir: m.state.Dir, Todos: m.state.Todos, Since: a.Seen,
		// Halving after each further overflow finds a size that a small model takes.
		Budget: handoff.Budget >> min(max(a.Overflows-1, 0), 4),
	}
	if a.Doubt || a.Seen == 0 {
		spec.Since, spec.Repeats = 0, a.Native != ""
	}
	if m.trust == Trusted {
		spec.Read = without([]string{"CLAUDE.md", "AGENTS.md"}, m.infos[agent].Instructions...)
	}
	return spec
}

// prepared hears what went in front of the turn's prompt: a handoff, or nil for lack of room.
func (m *machine) prepared(prompt string, handover *chat.Handover) {
	if m.turn == nil || m.turn.prompt != prompt {
		return
	}
	if m.turn.handover = handover; handover == nil {
		m.turn.complete = false
		m.notice(chat.Notice{Kind: chat.NoticeNoRoom})
	}
}

func (m *machine) delivered(prompt string) {
	switch t := m.turn; {
	case t == nil:
	case t.steer != nil && t.steer.ID == prompt:
		m.closeSteer()
	case t.prompt == prompt && t.complete && !t.informed:
		t.informed = true
		m.recordAgent(chat.Record{Type: chat.RecordDelivered, ID: prompt, Handover: t.handover})
	}
}

// closeSteer notes that the agent lacks nothing, now that the steer is delivered or withdrawn.
func (m *machine) closeSteer() {
	if m.turn.steer = nil; m.turn.informed {
		m.recordAgent(chat.Record{Type: chat.RecordDelivered})
	}
}

// requeueSteer takes back a steer that the CLI never took.
func (m *machine) requeueSteer() {
	s := m.turn.steer
	if s == nil {
		return
	}
	m.record(chat.Record{Type: chat.RecordRetract, Ref: s.seq})
	m.closeSteer()
	back := Queued{Message: chat.Message{ID: m.newID(), Segments: s.Segments}, Held: m.turn.interrupting}
	m.queue = slices.Insert(m.queue, 0, back)
}

// interrupt stops the turn, or the start that a message waits on, and holds the queue.
func (m *machine) interrupt() {
	if len(m.asking) > 0 {
		m.asking = nil
		m.do(dropOpinions{})
	}
	m.holdQueue()
	m.offer, m.seeking = nil, false
	t := m.turn
	switch {
	case m.run.phase == starting:
		m.retire()
	case t != nil && !t.interrupting:
		t.interrupting, m.requests = true, nil
		m.do(interruptRun{})
		m.do(setTimer{interruptTimer, interruptGrace, func(m *machine) {
			if m.turn == t {
				m.retire()
			}
		}})
	}
}

func (m *machine) turnEnded(e agents.TurnEnded) {
	switch {
	case m.turn == nil || m.turn.prompt != e.Prompt:
	case e.Why == nil:
		m.endTurn(chat.StatusCompleted)
		m.do(agentBack{m.state.Agent})
	case e.Why.Kind == chat.NoticeInterrupted:
		byUser := m.turn.interrupting // who may have sent more since
		m.failure = e.Why
		if m.endTurn(chat.StatusInterrupted); !byUser {
			m.holdQueue()
		}
	default:
		m.turnFailed(e.Why)
	}
}

func (m *machine) turnFailed(why *chat.Notice) {
	first := m.turn.first
	m.notice(*why)
	m.endTurn(why.Status())
	m.failure, m.stalled = why, true
	switch why.Kind {
	case chat.NoticeUsageLimit:
		m.limited(true)
	case chat.NoticeCrashed, chat.NoticeLoggedOut: // a running CLI would not see a new login
		m.retire()
	case chat.NoticeOverflow:
		if first || m.agent().Overflows > 1 { // the native session is cut short, or stuck
			m.retire()
			m.recordAgent(chat.Record{Type: chat.RecordNative})
		}
	default:
	}
}

func (m *machine) endTurn(status chat.Status) {
	t := m.turn
	if t == nil {
		return
	}
	m.requeueSteer()
	m.turn, m.requests = nil, nil
	for _, c := range m.run.cards {
		if c.tool.State == chat.ToolRunning {
			c.tool.State = chat.ToolStopped // as the fold has it
		}
	}
	m.recordAgent(chat.Record{Type: chat.RecordTurnEnd, Status: status, Aside: t.aside})
	if t.usedTools {
		m.do(takeCheckpoint{agent: m.state.Agent, turn: t.seq, end: true})
	} else {
		m.checkpointed(m.state.Agent, t.seq, chat.Checkpoint{End: true})
	}
	m.armIdle()
}
