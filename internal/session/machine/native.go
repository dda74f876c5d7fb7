package machine

import (
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// This file keeps the agent's native session in step with the conversation.

// saveNative stores the run's native id. That waits for a prompt, since a CLI
// cannot resume a session that never had one.
func (m *Machine) saveNative() {
	a := m.agent()
	if m.run.native == a.Native && !m.run.forked {
		return
	}
	r := chat.Record{Type: chat.RecordNative, ID: m.run.native, Text: m.run.dir}
	if m.run.forked {
		r.Holds, m.run.forked = &a.NativeState, false
		r.Holds.Fork = false
	}
	m.recordAgent(r)
}

// opened notes the native id. A session that changes in mid-turn may lack what the old one held.
func (m *Machine) opened(native string) {
	m.run.native = native
	switch t := m.turn; {
	case m.run.forked:
		m.recordAgent(chat.Record{Type: chat.RecordForked, ID: native})
	case t != nil && native != m.agent().Native:
		t.carriesAll = t.carriesAll && t.first && !t.delivered
		t.delivered = false
		m.saveNative()
	}
}

// dropNative has the agent begin a new native session, with a handoff, and says why if that costs it anything.
func (m *Machine) dropNative() {
	switch a := m.agent(); {
	case a.Seen == 0:
	case a.Fork:
		m.notice(chat.Notice{Kind: chat.NoticeNoRewind})
	default:
		m.notice(chat.Notice{Kind: chat.NoticeSessionLost})
	}
	m.recordAgent(chat.Record{Type: chat.RecordNative})
}

// conversationUndone follows an undo or a redo of the conversation. A run that no longer fits
// is kept until the next prompt, so that an undo which is taken back costs nothing.
func (m *Machine) conversationUndone() {
	if m.run.phase == starting || m.run.forked {
		m.endRun()
	}
	a := m.agent()
	m.run.outdated = m.run.phase != stopped && (a.Fork || a.Native != m.run.native)
}

// hasGaps reports whether a native session lacks any of what its CLI had proved to have stored.
func hasGaps(n chat.NativeState, held agents.Held) bool {
	find := func(id string) int {
		return slices.IndexFunc(held.Prompts, func(p agents.HeldPrompt) bool { return p.ID == id })
	}
	first, last := find(n.FirstPrompt), find(n.LastPrompt)
	switch {
	case n.LastPrompt == "":
		last = len(held.Prompts) - 1
	case last < 0:
		return !held.Summarised || !n.Compacted
	case n.Replied && !held.Prompts[last].Replied:
		return true
	case n.FirstPrompt != "" && first < 0 && !held.Summarised:
		return true
	case n.FirstPrompt != "" && first >= 0 && last-first+1 < n.Prompts:
		return true
	}
	from := min(max(first, 0), last+1)
	return slices.ContainsFunc(held.Prompts[from:last+1], func(p agents.HeldPrompt) bool { return p.Damaged })
}
