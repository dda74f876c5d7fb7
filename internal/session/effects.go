package session

import (
	"slices"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/session/policy"
)

// An effect is work that the machine leaves to the runner. It runs on the
// session's goroutine once the step's records are saved, and must not block.
type effect interface{ run(*Session) }

type timerKind int

const (
	idleTimer timerKind = iota
	interruptTimer
	limitTimer
	flushTimer
	draftTimer
	openTimer
	timerKinds
)

// setTimer replaces the timer of its kind.
type setTimer struct {
	kind  timerKind
	after time.Duration
	then  func(*machine)
}

func (e setTimer) run(s *Session) { s.setTimer(e.kind, e.after, func() { e.then(&s.m) }) }

func (s *Session) setTimer(kind timerKind, after time.Duration, then func()) {
	if t := s.timers[kind]; t != nil {
		t.Stop()
	}
	var t *time.Timer
	t = time.AfterFunc(after, func() {
		s.inbox.Put(func() {
			if s.timers[kind] == t {
				s.timers[kind] = nil
				then()
			}
		})
	})
	s.timers[kind] = t
}

// ensureTimer leaves a running timer alone, so that steady input cannot put it off.
func (s *Session) ensureTimer(kind timerKind, after time.Duration, then func()) {
	if s.timers[kind] == nil {
		s.setTimer(kind, after, then)
	}
}

type rememberAgent struct{ agent string }

func (e rememberAgent) run(s *Session) {
	if s.manager.lastAgent.Swap(e.agent) != e.agent {
		s.background(func() error { return s.manager.Store.SetLastAgent(e.agent) })
	}
}

type saveGrants struct{ grants policy.Grants }

// It is written at once, because the very next request reads it.
func (e saveGrants) run(s *Session) {
	for _, grant := range e.grants {
		if err := s.manager.Store.AddGrant(s.m.state.Project, grant); err != nil {
			s.m.alert(err)
		}
	}
}

// setting looks up what a request is judged against. Grants that cannot be read allow nothing.
func (s *Session) setting(place chat.Place) setting {
	grants, err := s.manager.Store.Grants(place.Project)
	if err != nil {
		s.m.alert(err)
	}
	return setting{grants: grants}
}

// findNext looks for the first ready agent, trying the preferred ones first.
type findNext struct {
	limited string
	until   time.Time
	prefer  []string
	then    func(m *machine, next string)
}

func (e findNext) run(s *Session) {
	roster := s.manager.Roster
	roster.setLimit(e.limited, e.until)
	all := roster.Names()
	at := slices.Index(all, e.limited)
	var names []string
	for _, name := range slices.Concat(e.prefer, all[at+1:], all[:max(at, 0)]) {
		if !slices.Contains(names, name) && !s.m.state.Agents[name].LimitedUntil.After(time.Now()) {
			names = append(names, name)
		}
	}
	s.background(func() error {
		next := append(roster.Ready(s.ctx, names), "")[0]
		s.tell(func(m *machine) { e.then(m, next) })
		return nil
	})
}

// agentBack says that an agent has worked, so whatever limit it had is over.
type agentBack struct{ agent string }

func (e agentBack) run(s *Session) { s.manager.Roster.setLimit(e.agent, time.Time{}) }
