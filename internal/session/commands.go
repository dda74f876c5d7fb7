package session

import (
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/store"
)

// The commands in this file return at once, and their results arrive as updates.

// tell changes the machine, whether or not the history has been loaded.
func (s *Session) tell(change func(*machine)) { s.inbox.Put(func() { change(&s.m) }) }

// command is tell for a change that needs the history. It waits while that
// cannot be read, and is refused where this window may not write.
func (s *Session) command(change func(*machine)) {
	s.inbox.Put(func() { s.obey(change) })
}

func (s *Session) obey(change func(*machine)) {
	if s.m.access == Opening || s.m.access == Unreadable {
		s.deferred = append(s.deferred, change)
	} else if err := s.m.writable(); err != nil {
		s.m.alert(err)
	} else {
		change(&s.m)
	}
}

func (m *machine) writable() error {
	switch m.access {
	case Writing:
		return nil
	case Following:
		return store.ErrInUse
	case ReadOnly:
		return store.ErrNewer
	default:
		return i18n.SessionNotLoaded.Err()
	}
}

// Send queues a message, which goes as soon as the agent is free. It empties the draft.
func (s *Session) Send(segments []chat.Segment) {
	s.tell(func(m *machine) { m.send(segments) })
}

// Steer sends a message into the running turn or, failing that, queues it.
func (s *Session) Steer(segments []chat.Segment) {
	s.tell(func(m *machine) { m.steer(segments) })
}

// SetDraft keeps the unsent draft, and starts the CLI while the user types.
func (s *Session) SetDraft(segments []chat.Segment, warm bool) {
	s.tell(func(m *machine) {
		m.draft = segments
		if warm && !m.stalled {
			m.warm()
		}
	})
}

// Warm starts the CLI, so that it tells its models and commands.
func (s *Session) Warm() { s.tell((*machine).warm) }

// Resume sends what is held, or else has the agent go on with the unfinished turn.
func (s *Session) Resume() { s.command((*machine).resume) }

// Interrupt stops the turn or the pending start, and holds the queue.
func (s *Session) Interrupt() { s.tell((*machine).interrupt) }

// TakeBack removes a queued message. With edit, it returns to the draft.
func (s *Session) TakeBack(id string, edit bool) {
	s.tell(func(m *machine) { m.takeBack(id, edit) })
}

// Switch hands the conversation to another agent.
func (s *Session) Switch(agent string) { s.command(func(m *machine) { m.switchTo(agent) }) }

// Wait answers an Offer: the same agent goes on when its limit resets.
func (s *Session) Wait() { s.command((*machine).wait) }

// Decline answers an Offer: nothing goes on by itself.
func (s *Session) Decline() { s.tell(func(m *machine) { m.offer = nil }) }

// Answer settles a request.
func (s *Session) Answer(request Request, answer chat.Answer, scope Scope) {
	s.ifOpen(request, func(m *machine) { m.answer(request.ID, answer, scope) })
}

// HandPlan approves a plan for another agent to carry out.
func (s *Session) HandPlan(plan Request, agent string) {
	s.ifOpen(plan, func(m *machine) { m.handPlan(plan.ID, agent) })
}

// ifOpen keeps a late answer from settling a later run's request of the same id.
func (s *Session) ifOpen(request Request, change func(*machine)) {
	s.tell(func(m *machine) {
		if slices.ContainsFunc(m.requests, func(open Request) bool { return open.Number == request.Number }) {
			change(m)
		}
	})
}

// Revoke withdraws a grant, of this session or of its project.
func (s *Session) Revoke(grant string) {
	s.command(func(m *machine) {
		m.revoke(grant)
		if err := s.manager.Store.RemoveGrant(m.state.Project, grant); err != nil {
			m.alert(err)
		}
	})
}

// SetTrust answers the question about the session's folder, for later sessions too.
func (s *Session) SetTrust(trusted bool) {
	s.command(func(*machine) { s.answerTrust(trusted) })
}

func (s *Session) answerTrust(trusted bool) {
	if trustOf(trusted) == s.m.trust {
		return
	}
	s.m.setTrust(trustOf(trusted))
	if err := s.manager.Store.SetTrust(s.m.state.Project, trusted); err != nil {
		s.m.alert(err)
	}
}

func trustOf(trusted bool) Trust {
	if trusted {
		return Trusted
	}
	return Untrusted
}

// SetMode changes the mode, for requests that are already open too.
func (s *Session) SetMode(mode chat.Mode) { s.command(func(m *machine) { m.setMode(mode) }) }

// SetModel chooses the model and effort of the agent in use, from its next turn on.
func (s *Session) SetModel(model, effort string) {
	s.command(func(m *machine) { m.setModel(model, effort) })
}

// Rename gives the session a title.
func (s *Session) Rename(title string) {
	s.command(func(m *machine) { m.record(chat.Record{Type: chat.RecordTitle, Text: title}) })
}

// Compact has the agent compact its own context.
func (s *Session) Compact(hint string) {
	s.command(func(m *machine) { m.request(nudge{kind: agents.PromptCompact, text: hint}) })
}

// RunCommand runs one of the CLI's own commands, given as "/name arguments".
func (s *Session) RunCommand(line string) {
	s.command(func(m *machine) { m.request(nudge{kind: agents.PromptCommand, text: line}) })
}

// StopTask ends a background task.
func (s *Session) StopTask(id string) {
	s.command(func(m *machine) {
		if slices.ContainsFunc(m.run.tasks, func(t agents.Task) bool { return t.ID == id }) {
			m.do(stopTask{id})
		}
	})
}

// LoggedIn says that the user has just signed in to an agent.
func (s *Session) LoggedIn(agent string) { s.tell(func(m *machine) { m.loggedIn(agent) }) }
