package machine

import (
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/policy"
)

// A CLI that has been interrupted is ended if its turn lasts for InterruptGrace, or brings more than MaxLateText bytes.
// No model is that far ahead, but a CLI that has queued up a flood would answer the interrupt only after all of it.
const (
	InterruptGrace = 5 * time.Second
	MaxLateText    = 1 << 20
)

// A turn is the work between a prompt, or a CLI's own start, and its end.
type turn struct {
	prompt      string // It is "" if the CLI began the turn.
	first       bool   // It is the first of its native session.
	compaction  bool   // It answers no message.
	carriesAll  bool   // Once this prompt is delivered, the agent has the whole conversation.
	delivered   bool   // The CLI has proved that it stored such a prompt.
	handoffSize *chat.HandoffSize
	began       time.Time
	ref         int64 // It is the record that began the turn.

	unexpanded     int64 // It is the record of the turn's message, until the body of a slash command in it has been recorded.
	mayHaveWritten bool  // A call that may change files has been let through.

	// message is the one that the turn began with, if it did. withdrawal takes it back.
	message    *queued
	withdrawal chat.Withdrawal

	steer        *steer
	interrupting bool
	lateText     int  // The bytes of text since the interrupt.
	beganPaying  bool // Paid usage has begun in it.
	toldNobody   bool // The agent has heard that there is nobody to ask.
	retrying     *agents.Retrying
	grants       policy.Grants // The project's, as of the newest request.
	calls        map[string]callPhase
}

// A steer is a message sent into the turn, which the CLI has not yet taken.
type steer struct {
	chat.Message
	seq    int64
	prompt string
	from   ClientID
}

func (m *Machine) newPrompt(kind agents.PromptKind) agents.Prompt {
	a := m.agent()
	return agents.Prompt{ID: m.newID(), Kind: kind, Mode: m.mode(), Model: a.Model, Effort: a.Effort}
}

// beginTurn sends a message of the user's or, without one, a prompt of our own.
func (m *Machine) beginTurn(own ownPrompt, message *queued) {
	if message != nil {
		if line, found := m.ownCommand(message.Segments); found {
			own = ownPrompt{kind: agents.PromptCommand, text: line}
		}
	}
	hadPrompt := m.agent().Native != ""
	m.saveNative()
	owed := m.state.Owed(m.state.Agent)
	send := SendPrompt{Prompt: m.newPrompt(own.kind)}
	send.Prompt.Text = own.text
	if own.goOn {
		send.Resend = m.unanswered(m.state.Agent)
	}
	if (owed || m.agent().Compacted) && own.kind == agents.PromptMessage {
		spec := m.handoffSpec(m.state.Agent)
		spec.Repeats = spec.Repeats && hadPrompt
		send.Handoff = &spec
	}
	withdrawal := chat.Withdrawal{Last: m.state.Last, Message: m.state.Message, Title: m.state.Title}
	switch {
	case message != nil && own.kind == agents.PromptMessage:
		send.Segments, withdrawal.From = message.Segments, m.openExchange(message.Message)
		if send.Handoff != nil {
			send.Handoff.Until = withdrawal.From
		}
	case message != nil:
		withdrawal.From = m.openExchange(message.Message)
	case own.kind == agents.PromptCommand:
		withdrawal.From = m.openExchange(chat.Message{ID: send.Prompt.ID, Segments: []chat.Segment{chat.Text(own.text)}})
	}
	m.openTurn(send.Prompt.ID)
	t := m.turn
	t.first = m.agent().Seen == 0
	t.carriesAll = !owed || send.Handoff != nil
	t.unexpanded = withdrawal.From
	t.compaction = own.kind == agents.PromptCompact
	t.message, t.withdrawal = message, withdrawal
	m.do(send)
}

func (m *Machine) openExchange(message chat.Message) int64 {
	m.run.items, m.run.cards, m.lastSwitch = nil, nil, lastSwitch{} // No record may refer back past this one.
	return m.recordMessage(message, false)
}

func (m *Machine) openTurn(prompt string) {
	m.failure, m.startFailure = nil, startFailure{}
	ref := m.recordAgent(chat.Record{Type: chat.RecordTurnStart, ID: prompt})
	m.turn = &turn{prompt: prompt, ref: ref, began: m.step.now, calls: map[string]callPhase{}}
	m.unclosed = unclosedTurn{}
	m.do(OpenTurn{ref, m.state.Message, m.state.Agent})
}

// prepared notes what went in front of the turn's prompt: a handoff, or nil for lack of room.
func (m *Machine) prepared(prompt string, handoffSize *chat.HandoffSize) {
	if m.turn == nil || m.turn.prompt != prompt {
		return
	}
	m.turn.handoffSize = handoffSize
	if handoffSize == nil {
		m.turn.carriesAll = false
		m.notice(chat.Notice{Kind: chat.NoticeNoRoom})
	}
}

func (m *Machine) delivered(e agents.Delivered) {
	switch t := m.turn; {
	case t == nil:
	case t.steer != nil && t.steer.prompt == e.Prompt:
		m.closeSteer(e.NativeID())
	case t.prompt == e.Prompt && t.carriesAll && !t.delivered:
		t.delivered = true
		m.recordAgent(chat.Record{Type: chat.RecordDelivered, ID: e.NativeID(), HandoffSize: t.handoffSize})
	}
}

// closeSteer notes that the agent lacks nothing, now that the steer is delivered or withdrawn.
func (m *Machine) closeSteer(lastPrompt string) {
	m.turn.steer = nil
	if m.turn.delivered {
		m.recordAgent(chat.Record{Type: chat.RecordDelivered, ID: lastPrompt})
	}
}

// requeueSteer takes back a steer that the CLI never took.
func (m *Machine) requeueSteer() {
	s := m.turn.steer
	if s == nil {
		return
	}
	m.record(chat.Record{Type: chat.RecordRetract, Ref: s.seq})
	m.closeSteer(m.agent().LastPrompt)
	delete(m.journaled, s.ID)
	m.queue = slices.Insert(m.queue, 0, queued{Queued: api.Queued{Message: s.Message, Held: m.turn.interrupting}, from: s.from})
}
