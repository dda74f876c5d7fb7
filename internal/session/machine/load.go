package machine

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

// load takes up a stored session, whose last writer may have died in mid-turn.
func (m *Machine) load(in Loaded) {
	m.access, m.state, m.trust = api.Writing, in.State, in.Trust
	if m.state.Dir == "" { // The session is new, or nothing of its journal has survived.
		m.record(chat.Record{Type: chat.RecordSession, Place: &m.rules.Place, Agent: cmp.Or(m.state.Agent, m.rules.Agent)})
		m.setMode(m.rules.Mode, false)
		for _, agent := range slices.Sorted(maps.Keys(m.rules.Models)) {
			choice := m.rules.Models[agent]
			m.record(chat.Record{Type: chat.RecordModel, Agent: agent, Model: choice.Model, Effort: choice.Effort})
		}
		m.beginSetup()
	} else if m.state.Mode == chat.ModeFull {
		m.setMode(chat.ModeAsk, m.state.ChatMode != "")
	}
	m.noteJournaled(in.Page.Records)
	m.endLostSetup(in.Page.Records)
	if m.state.Status == chat.StatusRunning {
		m.recordAgent(chat.Record{Type: chat.RecordTurnEnd, Status: chat.StatusInterrupted})
	}
	if count := in.Page.Unreported(); count > 0 {
		m.notice(chat.Notice{Kind: chat.NoticeDamaged, Detail: strconv.Itoa(count)})
	}
	if in.Missing != "" {
		m.holdAfterFailure(&chat.Notice{Kind: chat.NoticeFolderGone, Detail: in.Missing})
	}
	m.offerAgain()
	m.refreshPull()
	m.executeDeferred()
}

// noteJournaled learns which messages a page holds, and drops any that reached it from the queue just before a crash.
func (m *Machine) noteJournaled(records []chat.Record) {
	ids := map[int64]string{}
	for _, r := range records {
		switch r.Type {
		case chat.RecordUserInput:
			ids[r.Seq], m.journaled[r.ID] = r.ID, true
		case chat.RecordRetract: // A steer that went back to the queue.
			delete(m.journaled, ids[r.Ref])
		}
	}
	m.queue = slices.DeleteFunc(m.queue, func(q queued) bool { return m.journaled[q.ID] })
}

func (m *Machine) notLoaded(in NotLoaded) {
	m.access = in.Access
	if in.Access == api.ReadOnly {
		m.state = in.State
		for _, q := range m.queue { // A queue would not be saved.
			m.do(GiveBack{q.from, q.Segments})
		}
		m.queue = nil
		m.executeDeferred()
	}
}

// executeDeferred carries out the commands that came before the journal. Their clients no longer wait for a refusal.
func (m *Machine) executeDeferred() {
	deferred := m.deferred
	m.deferred = nil
	for _, c := range deferred {
		from := len(m.step.effects)
		m.command(c)
		for i, e := range m.step.effects[from:] {
			if refusal, is := e.(Refuse); is {
				m.step.effects[from+i] = Alert{c.Client, refusal.Err}
			}
		}
	}
}

// restoreQueue takes up a stored queue, which waits for Enter.
func (m *Machine) restoreQueue(messages []chat.Message) {
	var waiting []queued
	for _, message := range messages {
		if !m.hasMessage(message.ID) {
			waiting = append(waiting, queued{Queued: api.Queued{Message: message, Held: true}})
		}
	}
	m.queue = append(waiting, m.queue...)
}
