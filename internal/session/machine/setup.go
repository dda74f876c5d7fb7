package machine

import (
	"cmp"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

// setUp runs the project's set-up command in a new worktree. It shows as a call of no agent's, and no turn starts before its end.
func (m *Machine) setUp() {
	if m.rules.Setup == "" || m.state.Branch == "" {
		return
	}
	tool := chat.Tool{Kind: chat.ToolRun, Target: m.rules.Setup, State: chat.ToolRunning}
	m.setup = card{seq: m.record(chat.Record{Type: chat.RecordTool, Tool: &tool}), tool: tool, started: m.step.now}
	m.blocked = api.FilesInUse
	m.do(RunSetup{m.rules.Setup})
}

func (m *Machine) setupEnded(in SetupEnded) {
	tool := m.setup.tool
	tool.State, tool.Exit, tool.Duration = chat.ToolStopped, in.Exit, m.step.now.Sub(m.setup.started).Round(time.Millisecond)
	if in.Exit != nil {
		tool.State = map[bool]chat.ToolState{true: chat.ToolDone, false: chat.ToolFailed}[*in.Exit == 0]
	}
	m.record(chat.Record{Type: chat.RecordTool, Ref: m.setup.seq, Tool: &tool, Text: in.Output})
	if tool.State != chat.ToolDone {
		m.notice(chat.Notice{Kind: chat.NoticeSetupFailed})
	}
	m.blocked = api.NothingToSend
}

// endLostSetup deals with a set-up whose host was killed.
func (m *Machine) endLostSetup(records []chat.Record) {
	if !m.state.SetUp || m.state.Last != 0 {
		return
	}
	for _, b := range chat.Fold(records) {
		if b.Tool != nil && b.Tool.State == chat.ToolRunning {
			m.setup = card{seq: b.ID, tool: *b.Tool, started: cmp.Or(b.Time, m.step.now)}
			m.setupEnded(SetupEnded{})
		}
	}
}
