package session

import (
	"cmp"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/session/policy"
)

// nobodyToAsk is what an agent hears when `tasuki run` denies it something.
const nobodyToAsk = "Nobody is here to approve this."

// A Scope is how long an allow lasts.
type Scope int

// The scopes.
const (
	Once Scope = iota
	ForSession
	ForProject
)

// A setting is what the runner looks up for a request: the real path of the
// folder, and the project's grants as they are now.
type setting struct {
	grants policy.Grants
}

func (m *machine) asked(c policy.Case, in setting) {
	request := c.Request
	if m.turn == nil || m.turn.interrupting {
		m.do(sendAnswer{id: request.ID})
		return
	}
	m.turn.usedTools, m.turn.setting = true, in
	m.requested++
	m.requests = append(m.requests, Request{Request: request, Offer: policy.Offer(c), Number: m.requested, judged: c})
	m.reconsider()
}

// reconsider answers each open request that the mode or a grant now settles.
func (m *machine) reconsider() {
	for _, r := range slices.Clone(m.requests) {
		in := m.turn.setting
		switch policy.Decide(m.mode(), slices.Concat(m.grants, in.grants), r.judged) {
		case policy.Allow:
			m.settle(r.ID, chat.Answer{Allow: true})
		case policy.Deny:
			m.settle(r.ID, chat.Answer{Message: "This is plan mode: make no changes."})
		case policy.Ask:
			// A reason can reach the model as a new message, which it answers with another request.
			if m.unattended && (r.Kind == chat.RequestPlan || m.turn.toldNobody) {
				m.answer(r.ID, chat.Answer{}, Once)
			} else if m.unattended {
				m.turn.toldNobody = true
				m.answer(r.ID, chat.Answer{Message: nobodyToAsk}, Once)
			}
		}
	}
}

func (m *machine) settle(id string, answer chat.Answer) {
	m.closeRequest(id)
	m.do(sendAnswer{id, answer})
}

func (m *machine) closeRequest(id string) (Request, bool) {
	i := slices.IndexFunc(m.requests, func(r Request) bool { return r.ID == id })
	if i < 0 {
		return Request{}, false
	}
	request := m.requests[i]
	m.requests = slices.Delete(m.requests, i, i+1)
	return request, true
}

// answer is the user's word on a request.
func (m *machine) answer(id string, answer chat.Answer, scope Scope) {
	request, open := m.closeRequest(id)
	if !open {
		return
	}
	answer = m.decided(request.Request, answer)
	m.restartNewestCard()
	m.do(sendAnswer{id, answer})
	switch {
	case !answer.Allow:
	case scope == ForSession:
		m.grants = slices.Concat(without(m.grants, request.Offer...), request.Offer)
	case scope == ForProject:
		m.turn.setting.grants = slices.Concat(m.turn.setting.grants, request.Offer)
		m.do(saveGrants{request.Offer})
	}
	m.reconsider()
}

// decided writes down an answer that later agents need, and leaves plan mode
// for an approved plan. It returns the answer with the mode that now holds.
func (m *machine) decided(request chat.Request, answer chat.Answer) chat.Answer {
	if request.Kind == chat.RequestPlan && answer.Allow {
		if m.mode() == chat.ModePlan || answer.Mode != "" {
			m.setMode(cmp.Or(answer.Mode, chat.ModeAsk))
		}
		answer.Mode = m.mode()
	} else if answer.Allow && request.Kind != chat.RequestQuestion {
		return answer
	}
	kept := answer
	kept.Replies = slices.Clone(answer.Replies)
	for i := range min(len(kept.Replies), len(request.Questions)) {
		if request.Questions[i].Secret {
			kept.Replies[i] = chat.Reply{}
		}
	}
	m.recordAgent(chat.Record{Type: chat.RecordDecision, Decision: &chat.Decision{Request: request, Answer: kept}})
	return answer
}

// handPlan approves a plan, and has another agent carry it out.
func (m *machine) handPlan(id, agent string) {
	switch {
	case agent == m.state.Agent:
		m.answer(id, chat.Answer{Allow: true}, Once)
	case m.knows(agent):
		request, _ := m.closeRequest(id)
		m.decided(request.Request, chat.Answer{Allow: true})
		m.switchTo(agent)
		m.nudge = &nudge{text: promptPlan + request.Detail}
	}
}

func (m *machine) revoke(grant string) {
	m.grants = without(m.grants, grant)
	if m.turn != nil {
		m.turn.setting.grants = without(m.turn.setting.grants, grant)
	}
}

func without(list []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(s string) bool { return slices.Contains(unwanted, s) })
}
