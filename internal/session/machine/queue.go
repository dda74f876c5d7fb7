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
	goOn bool // it asks the agent to finish the last turn
}

// These prompts are English, like the handoff.
const (
	PromptGoOn    = "The last turn was cut off before it finished. Go on from where it stopped, and do not start again. Reply in the language that the user writes in."
	PromptPlan    = "The user has approved this plan. Carry it out. Reply in the language that the user writes in.\n\n"
	PromptResolve = "The branch that this work came from has been merged into this folder, with conflicts. Resolve each one so that the intent of both sides is kept and no conflict marker is left. Do not commit. Reply in the language that the user writes in."
)

// maxTaken bounds the ids that are kept to tell a message that is sent again. That happens within moments.
const maxTaken = 256

func (m *Machine) queued(id string) int {
	return slices.IndexFunc(m.queue, func(q queued) bool { return q.ID == id })
}

func (m *Machine) nextQueued() int {
	return slices.IndexFunc(m.queue, func(q queued) bool { return !q.Held })
}

// pending reports whether something is waiting only for the agent.
func (m *Machine) pending() bool {
	return m.access == api.Writing && m.blocked == api.NothingToSend && (m.own != nil || m.nextQueued() >= 0)
}

func (m *Machine) send(c api.Send) {
	if m.taken[c.ID] || m.queued(c.ID) >= 0 || c.Steer && m.steer(c.Message) {
		return
	}
	if m.blocked == api.AfterFailure || m.atLimit() {
		m.own = nil // the message says what to do instead
	}
	if m.hold() != api.TurnRunning {
		m.audience.unattended, c.Instead = c.Unattended, m.state.Open
	}
	m.queue = append(m.queue, queued{api.Queued{Message: c.Message}, m.step.client, c.Unattended})
	if m.blocked != api.WaitingForLimit {
		m.unblock()
	}
}

// steer sends a message into the running turn, and reports whether that could be done.
func (m *Machine) steer(message chat.Message) bool {
	t := m.turn
	if t == nil || m.namesCommand(message.Segments) || !t.delivered || t.steer != nil || t.interrupting || !m.info().Can.Steer || api.Fits(m.info(), message.Segments) != nil {
		return false
	}
	prompt := m.prompt(agents.PromptMessage)
	t.steer = &steer{message, m.recordMessage(message, true), prompt.ID, m.step.client}
	m.do(SendSteer{prompt, message.Segments})
	return true
}

func (m *Machine) recordMessage(message chat.Message, steer bool) int64 {
	if len(m.taken) >= maxTaken {
		clear(m.taken)
	}
	m.taken[message.ID] = true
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

// unanswered returns the message that an agent gets in place of a request to go
// on, or 0. A CLI keeps a prompt whose turn failed, so it never gets one twice.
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
	i := m.queued(id)
	if i < 0 {
		return
	}
	if edit {
		m.do(GiveBack{m.step.client, m.queue[i].Segments})
	}
	m.queue = slices.Delete(m.queue, i, i+1)
}

// pump starts the next turn if one can start. It runs after every input.
func (m *Machine) pump() {
	for m.turn == nil && m.pending() {
		if m.run.outdated {
			m.retire()
		}
		if m.own == nil && !m.queue[m.nextQueued()].unattended {
			m.leaveScriptBehind()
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
		if err := cmp.Or(api.Fits(m.info(), next.Segments), m.notShared(next.Segments)); err != nil {
			m.queue[i].Held = true
			m.do(Alert{next.from, err})
			continue
		}
		m.queue = slices.Delete(m.queue, i, i+1)
		m.beginTurn(ownPrompt{}, &next)
	}
}
