package machine

import (
	"cmp"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

// beginSetup runs the project's set-up command in a new worktree. It shows as a call of no agent's, and no turn starts before its end.
func (m *Machine) beginSetup() {
	if m.rules.Setup == "" || m.state.Branch == "" {
		return
	}
	tool := chat.Tool{Kind: chat.ToolRun, Target: m.rules.Setup, State: chat.ToolRunning}
	seq := m.record(chat.Record{Type: chat.RecordTool, Tool: &tool})
	m.setup = card{seq: seq, tool: tool, started: m.step.now}
	m.blocked = api.FilesInUse
	m.do(RunSetup{m.rules.Setup})
}

func (m *Machine) setupEnded(in SetupEnded) {
	tool := m.setup.tool
	tool.Exit, tool.Duration = in.Exit, m.step.now.Sub(m.setup.started).Round(time.Millisecond)
	switch {
	case in.Exit == nil:
		tool.State = chat.ToolStopped
	case *in.Exit == 0:
		tool.State = chat.ToolDone
	default:
		tool.State = chat.ToolFailed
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
