package machine

import (
	"slices"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

const (
	// RetryLimitAfter stands in for a reset time that the CLI did not give.
	RetryLimitAfter = 5 * time.Minute
	// clockCheck bounds a wait's timer, which stands still while a laptop sleeps.
	clockCheck = time.Minute
)

// limitReached deals with a turn that has ended at a usage limit.
func (m *Machine) limitReached() {
	if m.modelLimit() == nil {
		m.do(SetLimit{m.state.Agent, m.limitResets()})
	}
	if len(m.rules.Fallback) > 0 || m.audience.present() {
		m.findNextAgent(true)
	}
}

// modelLimit returns the limit that the last turn ended at, if it is on one model alone.
func (m *Machine) modelLimit() *chat.Notice {
	if m.failure == nil || m.failure.Model == "" {
		return nil
	}
	return m.failure
}

// quotaChanged says once that paid usage has begun. The offer waits for the end of the turn.
func (m *Machine) quotaChanged(old, quota chat.Quota) {
	newPeriod := !old.Resets.IsZero() && old.Resets.Before(m.step.now) && quota.Resets.After(m.step.now)
	if quota.Paid && (!old.Paid || newPeriod) {
		m.notice(chat.Notice{Kind: chat.NoticePaidUsage, Resets: quota.Resets})
		if m.turn != nil {
			m.turn.beganPaying = true
		}
	}
}

// offerToStopPaying holds the follow-ups for a window's answer. The agent still works, so nothing switches by itself.
func (m *Machine) offerToStopPaying() {
	if m.audience.present() && m.blocked == api.NothingToSend && !m.wantsAutoPull() {
		m.findNextAgent(false)
	}
}

// offerAgain offers a way on to a window that comes to a session at its limit.
func (m *Machine) offerAgain() {
	hold := m.hold()
	idle := hold == api.NothingToSend || hold == api.HeldByUser || hold == api.AfterFailure
	stillLimited := m.agent().LimitedUntil.After(m.step.now) || m.modelLimit() != nil
	if idle && m.audience.windows > 0 && m.state.Status == chat.StatusRateLimited && stillLimited {
		m.findNextAgent(false)
	}
}

func (m *Machine) limitResets() time.Time {
	if limit := m.modelLimit(); limit != nil && limit.Resets.After(m.step.now) {
		return limit.Resets
	}
	if until := m.agent().LimitedUntil; until.After(m.step.now) {
		return until
	}
	return m.step.now.Add(RetryLimitAfter)
}

// findNextAgent looks for an agent to carry on. With automatic, one on the fallback list needs no answer.
func (m *Machine) findNextAgent(automatic bool) {
	all := m.agentNames()
	at := slices.Index(all, m.state.Agent)
	s := search{forLimit: true, automatic: automatic, listOnly: automatic && m.audience.windows == 0}
	ranked := m.rules.Fallback
	if !s.listOnly {
		ranked = slices.Concat(ranked, all[at+1:], all[:max(at, 0)])
	}
	var candidates []string
	for _, name := range ranked {
		if name != m.state.Agent && !slices.Contains(candidates, name) && !m.state.Agents[name].LimitedUntil.After(m.step.now) {
			candidates = append(candidates, name)
		}
	}
	m.blocked = api.FindingAgent
	m.startSearch(s, candidates)
}

func (m *Machine) nextAgentFound(s search, ready []string) {
	var next string
	if len(ready) > 0 {
		next = ready[0]
	}
	if s.automatic && slices.Contains(m.rules.Fallback, next) {
		m.switchTo(next)
		return
	}
	if s.listOnly {
		m.dropOffer()
		m.offerAgain() // A window may have come meanwhile.
		return
	}
	offer := api.Offer{ID: s.id, Next: next, Resets: m.limitResets(), Paid: m.state.Status == chat.StatusCompleted}
	if limit := m.modelLimit(); limit != nil {
		offer.Model, offer.Instead = limit.Model, limit.Instead
	}
	m.blocked, m.offer = api.ChoosingAgent, &offer
	if offer.Paid && next == "" { // There is nothing to choose.
		m.unblock()
	}
}

// awaitsWayOn reports whether the turn is to go on by itself, or is about to be offered another agent. A message then only joins the queue.
func (m *Machine) awaitsWayOn() bool {
	return m.blocked == api.WaitingForLimit || slices.ContainsFunc(m.searches, func(s search) bool { return s.automatic })
}

func (m *Machine) atLimit() bool {
	return m.blocked == api.FindingAgent || m.blocked == api.ChoosingAgent || m.blocked == api.WaitingForLimit
}

// dropOffer leaves the session as after any other failure.
func (m *Machine) dropOffer() {
	if m.atLimit() {
		m.blocked, m.offer = api.AfterFailure, nil
		m.cancelSearches(func(s search) bool { return s.forLimit })
	}
}

func (m *Machine) answerOffer(c api.AnswerOffer) {
	switch {
	case m.offer == nil || m.offer.ID != c.Offer || m.blocked != api.ChoosingAgent:
	case c.Agent != "":
		m.chooseAgent(c.Agent)
	case c.Stay:
		if model := m.offer.Instead; model != "" {
			m.setModel(model, "")
		}
		m.unblock()
		m.goOn()
	case c.Wait:
		m.blocked = api.WaitingForLimit
		m.checkLimit()
	default:
		m.dropOffer()
	}
}

// checkLimit goes on with the same agent once its limit has reset.
func (m *Machine) checkLimit() {
	if m.blocked != api.WaitingForLimit {
		return
	}
	left := m.offer.Resets.Sub(m.step.now.Round(0)) // Round drops the monotonic clock, which stands still during sleep.
	if left > 0 {
		m.setTimer(LimitTimer, min(left, clockCheck))
		return
	}
	m.unblock()
	m.goOn()
}
