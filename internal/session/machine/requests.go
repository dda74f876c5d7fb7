package machine

import (
	"cmp"
	"slices"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/policy"
)

// NobodyToAsk is what an agent hears when a script's turn asks. It is English, like the handoff.
const NobodyToAsk = "Nobody is here to approve this."

// A request waits for the user.
type request struct {
	api.Request
	judged policy.Case
}

// atGate rules on a call that is about to run.
func (m *Machine) atGate(in Examined) {
	id := in.Case.Request.ToolID
	rule := Rule{ToolID: id, Ruling: policy.Gate(m.mode(), slices.Concat(m.grants, in.Grants), in.Case)}
	switch {
	case m.turn == nil:
	case m.turn.interrupting:
		rule.Ruling = chat.Ruling{Verdict: chat.VerdictDeny}
	case rule.Ruling.Verdict == chat.VerdictPass:
		rule.Start, rule.Reads = m.startCall(in.Case), onlyReads(in.Case.Request)
	default:
		m.pauseCall(id)
	}
	m.do(rule)
}

func (m *Machine) requested(in Examined) {
	r := in.Case.Request
	if m.turn == nil || m.turn.interrupting {
		m.do(SendAnswer{ID: r.ID})
		return
	}
	m.turn.grants = in.Grants
	key := m.newID()
	m.requests = append(m.requests, request{api.Request{Request: r, Key: key, Offer: policy.Offer(in.Case)}, in.Case})
	m.settleByPolicy()
	if m.requestIndex(key) >= 0 && r.ToolID != "" {
		m.pauseCall(r.ToolID)
	}
}

// settleByPolicy answers each open request that the mode or a grant now settles.
func (m *Machine) settleByPolicy() {
	for _, r := range slices.Clone(m.requests) {
		switch policy.Decide(m.mode(), slices.Concat(m.grants, m.turn.grants), r.judged) {
		case policy.Allow:
			m.settle(r, chat.Answer{Allow: true})
		case policy.Deny:
			m.settle(r, chat.Answer{Message: policy.Refusal(r.judged)})
		case policy.Ask:
			if m.audience.unattended {
				m.denyUnattended(r)
			}
		}
	}
}

// denyUnattended gives its reason once a turn. A reason can reach the model as a new message, which it answers with another request.
func (m *Machine) denyUnattended(r request) {
	var answer chat.Answer
	if r.Kind != chat.RequestPlan && !m.turn.toldNobody {
		answer.Message, m.turn.toldNobody = NobodyToAsk, true
	}
	m.settle(r, m.recordDecision(r.Request.Request, answer))
}

func (m *Machine) requestIndex(key string) int {
	return slices.IndexFunc(m.requests, func(r request) bool { return r.Key == key })
}

func (m *Machine) settle(r request, answer chat.Answer) {
	m.requests = slices.DeleteFunc(m.requests, func(open request) bool { return open.Key == r.Key })
	send := SendAnswer{ID: r.ID, Answer: answer}
	if answer.Allow {
		send.Start = m.startCall(r.judged)
	}
	m.do(send)
}

// takeRequest removes an open request, so that nothing else settles it.
func (m *Machine) takeRequest(key string) (request, bool) {
	i := m.requestIndex(key)
	if i < 0 {
		return request{}, false
	}
	r := m.requests[i]
	m.requests = slices.Delete(m.requests, i, i+1)
	return r, true
}

// answer settles a request as the user has decided. It does nothing if the request is no longer open.
func (m *Machine) answer(key string, answer chat.Answer, scope api.Scope) {
	r, open := m.takeRequest(key)
	if !open {
		return
	}
	m.restartCard(r.ToolID)
	m.settle(r, m.recordDecision(r.Request.Request, answer))
	switch {
	case !answer.Allow:
	case scope == api.ForSession:
		m.grants = slices.Concat(without(m.grants, r.Offer...), r.Offer)
	case scope == api.ForProject:
		m.turn.grants = slices.Concat(m.turn.grants, r.Offer)
		m.do(SaveGrants{Add: r.Offer})
	}
	m.settleByPolicy()
}

// recordDecision writes down an answer that later agents need, and leaves plan mode
// for an approved plan. It returns the answer with the mode that now holds.
func (m *Machine) recordDecision(request chat.Request, answer chat.Answer) chat.Answer {
	if request.Kind == chat.RequestPlan && answer.Allow {
		if m.mode() == chat.ModePlan || answer.Mode != "" {
			m.setMode(cmp.Or(answer.Mode, chat.ModeAsk), false)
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

// delegatePlan approves a plan, and has another agent carry it out.
func (m *Machine) delegatePlan(key, agent string) {
	switch err := m.checkAgent(agent); {
	case m.requestIndex(key) < 0:
	case agent == m.state.Agent:
		m.answer(key, chat.Answer{Allow: true}, api.Once)
	case err != nil:
		m.refuse(err)
	default:
		plan, _ := m.takeRequest(key)
		m.recordDecision(plan.Request.Request, chat.Answer{Allow: true})
		m.chooseAgent(agent)
		m.own = &ownPrompt{text: PromptPlan + plan.Detail}
	}
}

func (m *Machine) revoke(grant string) {
	m.grants = without(m.grants, grant)
	if m.turn != nil {
		m.turn.grants = without(m.turn.grants, grant)
	}
	m.do(SaveGrants{Remove: []string{grant}})
}
