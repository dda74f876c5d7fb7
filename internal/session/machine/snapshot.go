package machine

import (
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

// Snapshot returns the session as its fronts see it.
func (m *Machine) Snapshot() api.Snapshot {
	s := api.Snapshot{State: m.state, Offered: m.run.offered, Activity: api.Activity{
		Status: m.status(), Access: m.access, Trust: m.trustNow(), Hold: m.hold(), Work: m.Work(),
		Offer: m.offer, ToShare: m.run.toShare, Grants: m.grants, Tasks: m.run.tasks, Windows: m.audience.windows, Failure: m.failure,
	}}
	waits := m.access != api.Writing || m.blocked != api.NothingToSend && m.blocked != api.FilesInUse
	for _, q := range m.queue {
		s.Queue = append(s.Queue, api.Queued{Message: q.Message, Held: q.Held || waits})
	}
	for _, r := range m.requests {
		s.Requests = append(s.Requests, r.Request)
	}
	for _, o := range m.opinions {
		s.Advisers = append(s.Advisers, o.agent)
	}
	if m.turn != nil {
		s.Retrying = m.turn.retrying
	}
	return s
}

// State returns the fold of the journal.
func (m *Machine) State() chat.State { return m.state }

// Access says whether the journal has been read.
func (m *Machine) Access() api.Access { return m.access }

// Queue returns the messages that wait.
func (m *Machine) Queue() (messages []chat.Message) {
	for _, q := range m.queue {
		messages = append(messages, q.Message)
	}
	return messages
}

func (m *Machine) status() chat.Status {
	switch {
	case m.access == api.Unreadable:
		return chat.StatusUnreadable
	case len(m.requests) > 0 && m.requests[0].Kind == chat.RequestQuestion:
		return chat.StatusQuestion
	case len(m.requests) > 0:
		return chat.StatusPermission
	case m.hold() == api.TurnRunning:
		return chat.StatusRunning
	default:
		return m.state.Status
	}
}

// hold is the one answer to why nothing is being sent.
func (m *Machine) hold() api.Hold {
	switch {
	case m.access != api.Writing:
		return api.NotOpen
	case m.turn != nil:
		return api.TurnRunning
	case m.blocked != api.NothingToSend:
		return m.blocked
	case m.pending() && m.trustNow() == api.Unanswered:
		return api.TrustUnanswered
	case m.pending() && m.awaitsSharing():
		return api.SharingUnanswered
	case m.pending() && !m.closing:
		return api.TurnRunning
	case len(m.queue) > 0:
		return api.HeldByUser
	default:
		return api.NothingToSend
	}
}

// Work is the one answer to whether the session has anything left to do.
func (m *Machine) Work() api.Work {
	hold := m.hold()
	endsByItself := hold == api.TurnRunning || hold == api.FindingAgent || hold == api.WaitingForLimit || hold == api.FilesInUse
	needsLastCheckpoint := m.unclosed.ref != 0 && m.audience.unattended || m.wantsAutoPull()
	awaitsOtherAgents := len(m.opinions)+len(m.searches) > 0
	switch {
	case endsByItself, needsLastCheckpoint, awaitsOtherAgents, m.access == api.Opening:
		return api.Working
	case len(m.run.tasks) > 0:
		return api.BackgroundWork
	default:
		return api.NoWork
	}
}
