// Package welcome draws the first screen, which fills an empty transcript: each
// agent with its state and quota, and this folder's recent sessions.
package welcome

import (
	"strings"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/loop"
	"tasuki/internal/tui/theme"
)

// recentSessions is how many sessions are listed.
const recentSessions = 5

// A Model is one chat's first screen.
type Model struct {
	loop    *loop.Loop
	read    func(sessions int) session.Overview
	accents theme.Accents

	overview  *session.Overview // It is empty until it has been read, so that no key waits for it.
	fresh     bool              // The overview has been read, or is being read, since the last Refresh.
	reading   bool
	drawnFrom inputs
	rows      []string
}

// inputs are what the rows depend on.
type inputs struct {
	overview      *session.Overview
	agent         string
	trust         api.Trust
	trustedBy     string
	minute        time.Time
	width, height int
	ambiguousWide bool
}

// New returns a first screen that gets its facts from read, which may block.
func New(l *loop.Loop, read func(sessions int) session.Overview, accents theme.Accents) *Model {
	return &Model{loop: l, read: read, accents: accents, overview: &session.Overview{}}
}

// Refresh has the next Layout read the facts again.
func (m *Model) Refresh() { m.fresh = false }

// Layout returns at most height rows, and starts to read the facts if they are out of date.
func (m *Model) Layout(s *api.Snapshot, width, height int, now time.Time) []string {
	if !m.fresh && !m.reading {
		m.load()
	}
	from := inputs{
		overview: m.overview, agent: s.State.Agent, trust: s.Trust, trustedBy: strings.Join(s.TrustedBy, " "),
		minute: now.Truncate(time.Minute), width: width, height: height, ambiguousWide: cells.AmbiguousWide(),
	}
	if from != m.drawnFrom {
		m.drawnFrom = from
		m.rows = page{Overview: *m.overview, session: s, accents: m.accents, now: now}.draw(width, height)
	}
	return m.rows
}

func (m *Model) load() {
	m.fresh, m.reading = true, true
	m.loop.Async(func() func() {
		overview := m.read(recentSessions)
		return func() { m.overview, m.reading = &overview, false }
	})
}
