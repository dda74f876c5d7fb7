package machine

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// maxLiveOutput is how much of a running tool's output is shown and kept. Its
// end arrives with the result.
const maxLiveOutput = 64 << 10

// maxReply is the size past which a reply goes on in a new block, so that no reader has to hold all of an endless one.
const maxReply = 4 << 20

// An item is a reply, or reasoning, of this exchange.
type item struct {
	seq  int64
	size int
}

// A card is a tool call of this exchange.
type card struct {
	seq     int64
	tool    chat.Tool
	started time.Time
	output  int // the bytes of live output recorded so far
}

func (m *Machine) report(in RunInput) {
	switch in := in.(type) {
	case AgentEvent:
		m.event(in.Event)
	case KitRead:
		m.kitRead(in.Kit)
	case Started:
		m.started(in)
	case Prepared:
		m.prepared(in.Prompt, in.HandoffSize)
	case Examined:
		if in.AtGate {
			m.atGate(in)
		} else {
			m.requested(in)
		}
	}
}

// event turns what the run says into records.
func (m *Machine) event(event agents.Event) {
	switch e := event.(type) {
	case agents.Opened:
		m.opened(e.NativeID)
	case agents.Models:
		m.run.offered.Models = e.Offered
	case agents.Commands:
		m.run.offered.Commands = e.Offered
	case agents.Servers:
		m.serversChanged(e.All)
	case agents.Tasks:
		m.run.tasks = e.Running
		m.setIdleTimer()
	case agents.TurnStarted:
		m.selfStarted()
	case agents.Delivered:
		m.delivered(e)
	case agents.Text:
		m.text(e)
		m.countLateText(len(e.Delta))
	case agents.Retracted:
		if seq := m.run.items[e.Item].seq; seq != 0 {
			delete(m.run.items, e.Item)
			m.record(chat.Record{Type: chat.RecordRetract, Ref: seq})
		}
	case agents.ToolChanged:
		m.toolChanged(e.Tool, e.Output)
	case agents.ToolOutput:
		if c := m.run.cards[e.ID]; c != nil && c.output < maxLiveOutput {
			delta := chat.Head(e.Delta, maxLiveOutput)
			c.output += len(delta)
			m.record(chat.Record{Type: chat.RecordText, Ref: c.seq, Text: delta})
		}
	case agents.Withdrawn:
		m.requests = slices.DeleteFunc(m.requests, func(r request) bool { return r.ID == e.RequestID })
	case agents.Retrying:
		m.retrying(&e)
	case agents.TurnEnded:
		m.turnEnded(e)
	case agents.Exited:
		m.exited(e.Why)
	default:
		m.recordEvent(event)
	}
}

// recordEvent handles the events that only need a record.
func (m *Machine) recordEvent(event agents.Event) {
	switch e := event.(type) {
	case agents.ModelInUse:
		if e.Model != m.agent().InUse {
			m.recordAgent(chat.Record{Type: chat.RecordUsage, Model: e.Model})
		}
	case agents.Used:
		m.recordAgent(chat.Record{Type: chat.RecordUsage, Usage: &e.Usage})
	case agents.QuotaChanged:
		old := m.agent().Quota
		if e.Quota.Percent != old.Percent || e.Quota.Paid != old.Paid || !e.Quota.Resets.Equal(old.Resets) {
			m.recordAgent(chat.Record{Type: chat.RecordUsage, Quota: &e.Quota})
			m.quotaChanged(old, e.Quota)
			m.do(SaveQuota{m.state.Agent, e.Quota})
		}
	case agents.Todos:
		if !slices.Equal(e.Items, m.state.Todos) {
			m.record(chat.Record{Type: chat.RecordTodos, Todos: e.Items})
		}
	case agents.Expanded:
		if t := m.turn; t != nil && t.prompt == e.Prompt && t.unexpanded != 0 {
			m.record(chat.Record{Type: chat.RecordText, Ref: t.unexpanded, Text: e.Body})
			t.unexpanded = 0
		}
	case agents.Noted:
		m.notice(e.Notice)
	}
}

// selfStarted opens a turn that the CLI has begun without a prompt.
func (m *Machine) selfStarted() {
	if m.turn != nil {
		return
	}
	if m.run.outdated { // It would go on from what the user has taken back.
		m.endRun()
		return
	}
	hasAll := !m.state.Owed(m.state.Agent)
	m.openTurn("")
	m.turn.delivered = hasAll
}

func (m *Machine) retrying(e *agents.Retrying) {
	if m.turn != nil {
		m.turn.retrying = e
	}
}

func (m *Machine) text(e agents.Text) {
	if e.Delta == "" {
		return
	}
	m.retrying(nil)
	begun, exists := m.run.items[e.Item]
	if exists && begun.size < maxReply {
		m.run.items[e.Item] = item{begun.seq, begun.size + len(e.Delta)}
		m.record(chat.Record{Type: chat.RecordText, Ref: begun.seq, Text: e.Delta})
		return
	}
	r := chat.Record{Type: chat.RecordReply, Text: e.Delta, Report: e.Report, Continues: exists}
	if e.Reasoning {
		r.Type = chat.RecordReasoning
	}
	if m.run.items == nil {
		m.run.items = map[string]item{}
	}
	seq := m.recordAgent(r)
	m.run.items[e.Item] = item{seq, len(e.Delta)}
}

func (m *Machine) toolChanged(tool chat.Tool, output string) {
	m.retrying(nil)
	if m.turn == nil && tool.State == chat.ToolRunning {
		tool.State = chat.ToolBackground // No card spins outside a turn.
	}
	c := m.run.cards[tool.ID]
	if c == nil {
		if m.run.cards == nil {
			m.run.cards = map[string]*card{}
		}
		c = &card{started: m.step.now}
		m.run.cards[tool.ID] = c
	}
	live := tool.State == chat.ToolRunning || tool.State == chat.ToolBackground
	if !live {
		tool.Duration = cmp.Or(c.tool.Duration, m.step.now.Sub(c.started))
	}
	c.tool = tool
	seq := m.recordAgent(chat.Record{Type: chat.RecordTool, Ref: c.seq, Tool: &tool, Text: output})
	c.seq = cmp.Or(c.seq, seq)
	if tool.State != chat.ToolRunning {
		m.endCall(c)
		m.notePush(tool)
	}
	if !live { // The journal has these, and an overnight run would pile them up here.
		c.tool.Input, c.tool.Changes = "", nil
	}
}

// restartCard keeps the wait for an answer out of the duration of the call that asked.
func (m *Machine) restartCard(id string) {
	if c := m.run.cards[id]; c != nil && c.tool.State == chat.ToolRunning {
		c.started = m.step.now
	}
}

func (m *Machine) stopBackgroundCards() {
	for _, id := range slices.Sorted(maps.Keys(m.run.cards)) {
		if tool := m.run.cards[id].tool; tool.State == chat.ToolBackground {
			tool.State = chat.ToolStopped
			m.toolChanged(tool, "")
		}
	}
}
