package machine

import (
	"tasuki/internal/chat"
	"tasuki/internal/session/policy"
)

// This file tells the checkpoints when a call may change files, which is how an
// undo knows the agent's work from the user's.

// A callPhase is how far a call of this turn has come, as far as checkpoints go.
type callPhase int

const (
	unseen  callPhase = iota // neither the gate nor a request has shown it
	waiting                  // it is not running, or changes nothing
	running
)

// startCall returns the call to take a checkpoint for, now that it is let through, or nil.
func (m *Machine) startCall(c policy.Case) *Call {
	r := c.Request
	if m.turn == nil || r.ToolID == "" || m.turn.calls[r.ToolID] == running {
		return nil
	}
	m.turn.calls[r.ToolID] = waiting
	call := &Call{ID: r.ToolID, Paths: paths(r.Changes)}
	if len(call.Paths) == 0 && (r.Kind != chat.RequestCommand || onlyReads(r)) {
		return nil
	}
	m.turn.calls[r.ToolID], m.turn.mayHaveWritten = running, true
	return call
}

func onlyReads(r chat.Request) bool {
	return r.ToolKind == chat.ToolRead || r.ToolKind == chat.ToolSearch || r.Kind == chat.RequestCommand && policy.ReadsOnly(r.Command)
}

// startUnheld notes a call that ran without the gate or a request having shown it.
func (m *Machine) startUnheld(call Call) {
	m.turn.mayHaveWritten = true
	m.do(StartCall{call})
}

// pauseCall keeps what the user saves while a call waits for them from counting as its work.
func (m *Machine) pauseCall(id string) {
	if m.turn.calls[id] == running {
		m.do(EndCall{ID: id, At: m.step.now})
	}
	m.turn.calls[id] = waiting
}

// endCall deals with a call that is over, or has left the foreground.
func (m *Machine) endCall(c *card) {
	if m.turn == nil {
		return
	}
	tool := c.tool
	switch m.turn.calls[tool.ID] {
	case waiting:
		return
	case unseen:
		call := Call{ID: tool.ID, Began: c.started}
		if tool.Kind != chat.ToolRun {
			call.Paths = paths(tool.Changes)
		}
		mayHaveWritten := tool.Kind == chat.ToolRun || len(call.Paths) > 0 && tool.State != chat.ToolFailed
		if tool.State == chat.ToolDenied || !mayHaveWritten {
			return
		}
		m.startUnheld(call)
	case running:
	}
	m.turn.calls[tool.ID] = waiting
	m.do(EndCall{tool.ID, m.step.now, tool.State == chat.ToolDone})
	if tool.Kind == chat.ToolRun && tool.State != chat.ToolStopped && !m.commandRunning() {
		m.do(FindDetached{})
	}
}

func (m *Machine) commandRunning() bool {
	for _, c := range m.run.cards {
		if c.tool.Kind == chat.ToolRun && c.tool.State == chat.ToolRunning {
			return true
		}
	}
	return false
}

func paths(changes []chat.FileChange) (paths []string) {
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}
