package session

import (
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/machine"
)

// maxPendingEvents is how many of a run's events may wait for the session. Past that the adapter's reader
// waits, and with it the CLI, so that a flood delays neither an interrupt nor a save and costs bounded memory.
const maxPendingEvents = 512

// A runEvent is one of a run's events, on its way to the session's goroutine.
type runEvent struct {
	link  *link
	event agents.Event
	slots int // how many of the link's pendingEvents it gives back once it is handled
}

// receiveEvent takes an event on the adapter's goroutine.
func (s *Session) receiveEvent(l *link, event agents.Event) {
	if calling, is := event.(agents.Calling); is {
		s.record.beforeCall(calling.Call, l.site, func() { s.inbox.Put(runEvent{l, event, 0}) })
		return
	}
	select {
	case l.pendingEvents <- struct{}{}:
		s.inbox.Put(runEvent{l, event, 1})
	case <-l.ctx.Done(): // The machine would drop it.
	}
}

// isStream reports whether a message is more of a reply, or the saving of that.
func isStream(m message) bool {
	switch m := m.(type) {
	case runEvent:
		_, isText := m.event.(agents.Text)
		return isText
	case timerRang:
		return m.then == flushJournal{}
	default:
		return false
	}
}

// joinText makes one message of each row of pieces of one text.
func joinText(messages []message) (joined []message) {
	textOf := func(m message) (runEvent, agents.Text, bool) {
		h, _ := m.(runEvent)
		text, is := h.event.(agents.Text)
		return h, text, is
	}
	for len(messages) > 0 {
		first, text, is := textOf(messages[0])
		n := 1
		var all strings.Builder
		for ; is && n < len(messages); n++ {
			next, more, is := textOf(messages[n])
			if !is || next.link != first.link || more.Item != text.Item {
				break
			}
			all.WriteString(more.Delta)
		}
		if n > 1 {
			text.Delta += all.String()
			messages[0] = runEvent{first.link, text, n}
		}
		joined, messages = append(joined, messages[0]), messages[n:]
	}
	return joined
}

// handleEvent gives an event to the machine. For a call or a request, it first looks up what it takes to judge that.
func (s *Session) handleEvent(m runEvent) {
	for range m.slots {
		<-m.link.pendingEvents
	}
	var in machine.RunInput = machine.AgentEvent{Event: m.event}
	switch e := m.event.(type) {
	case agents.Calling:
		in = s.examine(m.link, e.Call, true)
	case agents.Asked:
		in = s.examine(m.link, e.Request, false)
	}
	s.handle(machine.Report{Epoch: m.link.epoch, Input: in})
}

// examine takes grants that cannot be read for none.
func (s *Session) examine(l *link, request chat.Request, atGate bool) machine.Examined {
	place := s.machine.State().Place
	grants, err := s.manager.Store.Grants(place.Project)
	s.alert(allClients, err)
	return machine.Examined{Case: s.guard.Examine(place, l.site.trusted, request), Grants: grants, AtGate: atGate}
}
