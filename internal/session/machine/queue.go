package machine

import (
	"cmp"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

// A queued message waits to be sent.
type queued struct {
	api.Queued
	from       ClientID
	unattended bool
}

// An ownPrompt is a prompt that is not a message of the user's.
type ownPrompt struct {
	kind agents.PromptKind
	text string
	goOn bool // It tells the agent to finish the last turn.
}

// These prompts are English, like the handoff.
const (
	PromptGoOn    = "The last turn was cut off before it finished. Go on from where it stopped, and do not start again. Reply in the language that the user writes in."
	PromptPlan    = "The user has approved this plan. Carry it out. Reply in the language that the user writes in.\n\n"
	PromptResolve = "The branch that this work came from has been merged into this folder, with conflicts. Resolve each one so that the intent of both sides is kept and no conflict marker is left. Do not commit. Reply in the language that the user writes in."
)

// maxJournaled bounds the ids that are kept to recognise a message that is sent twice. A client sends again within moments, so few are needed.
const maxJournaled = 256

func (m *Machine) queueIndex(id string) int {
	return slices.IndexFunc(m.queue, func(q queued) bool { return q.ID == id })
}

// hasMessage reports whether a message is in the journal or the queue already.
func (m *Machine) hasMessage(id string) bool { return m.journaled[id] || m.queueIndex(id) >= 0 }

func (m *Machine) nextQueued() int {
	return slices.IndexFunc(m.queue, func(q queued) bool { return !q.Held })
}

// pending reports whether something is waiting only for the agent.
func (m *Machine) pending() bool {
	return m.access == api.Writing && m.blocked == api.NothingToSend && (m.own != nil || m.nextQueued() >= 0)
}

func (m *Machine) send(c api.Send) {
	if m.hasMessage(c.ID) {
		return
	}
	if c.Steer && m.canSteer(c.Segments) {
		m.sendSteer(c.Message)
		return
	}
	if m.blocked == api.AfterFailure || m.atLimit() {
		m.own = nil // The message says what to do instead.
	}
	if m.hold() != api.TurnRunning {
		m.audience.unattended, c.Instead = c.Unattended, m.state.Open
	}
	m.queue = append(m.queue, queued{api.Queued{Message: c.Message}, m.step.client, c.Unattended})
	if !m.awaitsWayOn() {
		m.unblock()
	}
}

// canSteer reports whether a message can be sent into the running turn.
func (m *Machine) canSteer(segments []chat.Segment) bool {
	t := m.turn
	turnIsReady := t != nil && t.delivered && t.steer == nil && !t.interrupting
	return turnIsReady && m.info().Can.Steer && !m.namesCommand(segments) && api.Fits(m.info(), segments) == nil
}

func (m *Machine) sendSteer(message chat.Message) {
	prompt := m.newPrompt(agents.PromptMessage)
	seq := m.recordMessage(message, true)
	m.turn.steer = &steer{message, seq, prompt.ID, m.step.client}
	m.do(SendSteer{prompt, message.Segments})
}

func (m *Machine) recordMessage(message chat.Message, steer bool) int64 {
	if len(m.journaled) >= maxJournaled {
		clear(m.journaled)
	}
	m.journaled[message.ID] = true
	return m.record(chat.Record{Type: chat.RecordUserInput, ID: message.ID, Segments: message.Segments, Steer: steer})
}

// unblock lets the queue go on after a failure or a limit.
func (m *Machine) unblock() {
	m.dropOffer()
	switch {
	case m.blocked == api.AfterFailure:
		m.blocked = api.NothingToSend
	case m.blocked == api.FilesInUse && m.afterFiles == api.AfterFailure:
		m.afterFiles = api.NothingToSend
	}
	if m.blocked != api.FolderGone {
		m.failure = nil
	}
}

func (m *Machine) holdQueue() {
	m.own = nil
	for i := range m.queue {
		m.queue[i].Held = true
	}
}

// resume is Enter on an empty draft: it goes on with the unfinished turn, and sends what is held.
func (m *Machine) resume() {
	if m.blocked == api.FindingAgent { // The turn would go back to the agent that is at its limit.
		return
	}
	if m.turn == nil && (len(m.queue) == 0 || !m.queue[0].Instead) {
		m.goOn()
	}
	for i := range m.queue {
		m.queue[i].Held = false
	}
	m.unblock()
}

// goOn has the agent finish the last turn.
func (m *Machine) goOn() {
	if m.state.Open && m.own == nil {
		m.own = &ownPrompt{text: PromptGoOn, goOn: true}
	}
}

// unanswered returns the record of the message to send again in place of PromptGoOn, or 0. That is only for
// an agent that has not seen the message: a CLI keeps a prompt whose turn failed, and must not get it twice.
func (m *Machine) unanswered(agent string) int64 {
	if a := m.state.Agents[agent]; m.state.Open && !m.state.Begun && a.Seen < m.state.Message && a.Overflows == 0 {
		return m.state.Message
	}
	return 0
}

// dropCommand forgets a prompt that only the CLI of this run could take.
func (m *Machine) dropCommand() {
	if m.own != nil && m.own.kind != agents.PromptMessage {
		m.own = nil
	}
}

// runNext runs one of the CLI's own commands as the next turn.
func (m *Machine) runNext(p ownPrompt) {
	switch {
	case m.hold() == api.TurnRunning, m.hold() == api.FilesInUse:
		m.refuse(i18n.SessionBusy.Err())
	case p.kind == agents.PromptCompact && !m.info().Can.Compact:
		m.refuse(i18n.SessionNoCompact.Err(m.title()))
	case p.kind == agents.PromptCompact && m.agent().Seen == 0:
		m.refuse(i18n.SessionNothingToCompact.Err(m.title()))
	default:
		m.unblock()
		m.own = &p
	}
}

// takeBack removes a message from the queue, and with edit returns it to the draft.
func (m *Machine) takeBack(id string, edit bool) {
	i := m.queueIndex(id)
	if i < 0 {
		return
	}
	if edit {
		m.do(GiveBack{m.step.client, m.queue[i].Segments})
	}
	m.queue = slices.Delete(m.queue, i, i+1)
}

// startNextTurn starts the next turn if one can start. It runs after every input.
func (m *Machine) startNextTurn() {
	for m.turn == nil && m.pending() {
		if m.run.outdated {
			m.endRun()
		}
		if m.own == nil && !m.queue[m.nextQueued()].unattended {
			m.endUnattended()
		}
		if m.run.phase != ready || m.trustNow() == api.Unanswered {
			m.warm()
			return
		}
		if m.unclosed.ref != 0 || m.awaitsSharing() {
			return
		}
		if own := m.own; own != nil {
			m.own = nil
			m.beginTurn(*own, nil)
			return
		}
		i := m.nextQueued()
		next := m.queue[i]
		if err := cmp.Or(api.Fits(m.info(), next.Segments), m.checkCommand(next)); err != nil {
			m.queue[i].Held = true
			m.do(Alert{next.from, err})
			continue
		}
		m.queue = slices.Delete(m.queue, i, i+1)
		m.beginTurn(ownPrompt{}, &next)
	}
}
