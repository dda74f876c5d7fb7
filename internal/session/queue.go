package session

import (
	"slices"
	"unicode/utf8"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A nudge is a prompt that is not a message of the user's.
type nudge struct {
	kind agents.PromptKind
	text string
}

// These prompts are English, like the handoff.
const (
	promptGoOn    = "The last turn was cut off before it finished. Go on from where it stopped, and do not start again. Reply in the language that the user writes in."
	promptPlan    = "The user has approved this plan. Carry it out. Reply in the language that the user writes in.\n\n"
	promptResolve = "The branch that this work came from has been merged into this folder, with conflicts. Resolve each one so that the intent of both sides is kept and no conflict marker is left. Do not commit. Reply in the language that the user writes in."
)

// Fits refuses a message that the agent would not take.
func Fits(info agents.Info, segments []chat.Segment) error {
	chars := 0
	for _, s := range segments {
		if s.Kind == chat.SegmentImage && !info.Can.Images {
			return i18n.SessionNoImages.Err(chat.AgentTitle(info.Name))
		}
		if info.MaxChars > 0 {
			chars += utf8.RuneCountInString(s.Text) + utf8.RuneCountInString(s.Path)
		}
	}
	if chars > info.MaxChars {
		return i18n.SessionTooLarge.Err(chars, chat.AgentTitle(info.Name), info.MaxChars)
	}
	return nil
}

func (m *machine) queued(id string) int {
	return slices.IndexFunc(m.queue, func(q Queued) bool { return q.ID == id })
}

func (m *machine) nextQueued() int {
	return slices.IndexFunc(m.queue, func(q Queued) bool { return !q.Held })
}

// pending reports whether something is waiting only for the agent.
func (m *machine) pending() bool {
	return m.access == Writing && !m.stalled && (m.nudge != nil || m.nextQueued() >= 0)
}

func (m *machine) send(segments []chat.Segment) {
	m.draft = nil
	m.enqueue(segments)
}

func (m *machine) enqueue(segments []chat.Segment) {
	if m.access == Following || m.access == ReadOnly { // a queue would not be saved
		m.giveBack(segments)
		m.alert(m.writable())
		return
	}
	if m.stalled {
		m.nudge = nil // the message says what to do instead
	}
	m.queue = append(m.queue, Queued{Message: chat.Message{ID: m.newID(), Segments: segments}})
	if m.offer == nil || !m.offer.Waiting {
		m.unstall()
	}
}

// steer sends a message into the running turn, or queues it where that cannot be done.
func (m *machine) steer(segments []chat.Segment) {
	t := m.turn
	if t == nil || !t.informed || t.steer != nil || t.interrupting || !m.info().Can.Steer || Fits(m.info(), segments) != nil {
		m.send(segments)
		return
	}
	m.draft = nil
	message := chat.Message{ID: m.newID(), Segments: segments}
	seq := m.record(chat.Record{Type: chat.RecordUserInput, ID: message.ID, Segments: segments, Steer: true})
	t.steer = &steer{message, seq}
	m.do(sendSteer{m.prompt(agents.PromptMessage), message})
}

func (m *machine) unstall() {
	m.stalled, m.offer, m.seeking, m.failure = false, nil, false, nil
}

func (m *machine) holdQueue() {
	m.nudge = nil
	for i := range m.queue {
		m.queue[i].Held = true
	}
}

// resume is Enter on an empty draft: it sends what is held, or else retries the unfinished turn.
func (m *machine) resume() {
	// Follow-ups wait behind the turn that failed under them, and behind no other.
	followUps := m.stalled && m.failedAt == 0 && m.nextQueued() >= 0
	if m.turn == nil && (len(m.queue) == 0 || followUps) {
		m.goOn()
	}
	for i := range m.queue {
		m.queue[i].Held = false
	}
	m.unstall()
}

// goOn has the agent finish the last turn.
func (m *machine) goOn() {
	if m.state.Open && m.nudge == nil {
		m.nudge = &nudge{text: promptGoOn}
	}
}

// unanswered returns the message that an agent gets in place of a request to go
// on, or 0. A CLI keeps a prompt whose turn failed, so it never gets one twice.
func (m *machine) unanswered(agent string) int64 {
	if a := m.state.Agents[agent]; m.state.Open && !m.state.Begun && a.Seen < m.state.Message && a.Overflows == 0 {
		return m.state.Message
	}
	return 0
}

// dropCommand forgets a nudge that only the CLI of this run could take.
func (m *machine) dropCommand() {
	if m.nudge != nil && m.nudge.kind != agents.PromptMessage {
		m.nudge = nil
	}
}

// request runs one of the CLI's own commands, or a prompt of tasuki's, as the next turn.
func (m *machine) request(n nudge) {
	switch {
	case m.turn != nil || m.nudge != nil && !m.stalled:
		m.alert(i18n.SessionBusy.Err())
	case n.kind == agents.PromptCompact && !m.info().Can.Compact:
		m.alert(i18n.SessionNoCompact.Err(m.title()))
	case n.kind == agents.PromptCompact && m.agent().Seen == 0:
		m.alert(i18n.SessionNothingToCompact.Err(m.title()))
	default:
		m.unstall()
		m.nudge = &n
	}
}

// takeBack removes a message from the queue, and with edit returns it to the draft.
func (m *machine) takeBack(id string, edit bool) {
	i := m.queued(id)
	if i < 0 {
		return
	}
	if edit {
		m.giveBack(m.queue[i].Segments)
	}
	m.queue = slices.Delete(m.queue, i, i+1)
}

// pump starts the next turn if one can start. It runs after every input.
func (m *machine) pump() {
	for m.turn == nil && !m.paused && m.pending() {
		if m.run.phase != ready {
			m.warm()
			return
		}
		if n := m.nudge; n != nil {
			m.nudge = nil
			m.beginTurn(*n, nil)
			return
		}
		i := m.nextQueued()
		message := m.queue[i].Message
		if err := Fits(m.info(), message.Segments); err != nil {
			m.queue[i].Held = true
			m.alert(err)
			continue
		}
		m.queue = slices.Delete(m.queue, i, i+1)
		m.beginTurn(nudge{}, &message)
	}
}
