package session

import (
	"slices"
	"time"
)

const (
	// retryLimitAfter stands in for a reset time that the CLI did not give.
	retryLimitAfter = 5 * time.Minute
	// clockCheck bounds a wait's timer, which stands still while a laptop sleeps.
	clockCheck = time.Minute
)

// limited looks for an agent to carry on after a usage limit. With automatic
// and a fallback list, the switch needs no answer.
func (m *machine) limited(automatic bool) {
	resets := m.agent().LimitedUntil
	if !resets.After(m.now()) {
		resets = m.now().Add(retryLimitAfter)
	}
	automatic = automatic && len(m.fallback) > 0
	if m.unattended && !automatic {
		return
	}
	m.seeking, m.stalled = true, true
	at := m.state.Agent
	m.do(findNext{limited: at, until: resets, prefer: m.fallback, then: func(m *machine, next string) {
		switch {
		case !m.seeking || m.state.Agent != at:
		case automatic && slices.Contains(m.fallback, next):
			m.switchTo(next)
		default:
			m.seeking, m.offer = false, &Offer{Next: next, Resets: resets}
		}
	}})
}

// wait goes on with the same agent once its limit has reset.
func (m *machine) wait() {
	if m.offer == nil {
		return
	}
	offer := *m.offer
	offer.Waiting = true
	m.offer = &offer
	left := offer.Resets.Sub(m.now().Round(0))
	if left <= 0 {
		m.unstall()
		m.goOn()
		return
	}
	m.do(setTimer{limitTimer, min(left, clockCheck), func(m *machine) {
		if m.offer == &offer {
			m.wait()
		}
	}})
}
