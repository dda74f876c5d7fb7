package session

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

type phase int

const (
	stopped phase = iota
	starting
	ready
)

// A run is what the machine knows of the CLI process of this epoch.
type run struct {
	phase       phase
	native, dir string
	exit        *chat.Notice // of a CLI that died before Start returned
	tasks       []agents.Task
	models      []agents.Model
	commands    []agents.Command

	// The blocks of this exchange, by the CLI's own ids.
	items map[string]int64
	cards map[string]*card
}

// warm starts the CLI ahead of the message that will need it.
func (m *machine) warm() {
	if m.run.phase != stopped || m.closing || m.paused || m.access != Writing || m.trust == Unanswered {
		return
	}
	if _, known := m.infos[m.state.Agent]; !known {
		m.startFailed(&chat.Notice{Kind: chat.NoticeNotInstalled})
		return
	}
	a := m.agent()
	m.run.phase, m.run.dir = starting, cmp.Or(a.Dir, m.state.Dir)
	m.do(startRun{agent: m.state.Agent, epoch: m.epoch, options: agents.Options{
		Dir: m.run.dir, Resume: a.Native, Trusted: m.trust == Trusted,
	}})
}

func (m *machine) started(err error) {
	if err == nil && m.run.exit != nil {
		err = &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: m.run.exit.Detail}
	}
	if err == nil {
		m.run.phase = ready
		m.armIdle()
		return
	}
	m.retire()
	if errors.Is(err, agents.ErrSessionLost) && m.agent().Native != "" {
		if m.agent().Seen > 0 {
			m.notice(chat.Notice{Kind: chat.NoticeSessionLost})
		}
		m.recordAgent(chat.Record{Type: chat.RecordNative})
		m.warm()
		return
	}
	m.startFailed(asNotice(err, chat.NoticeLaunchFailed))
}

func (m *machine) startFailed(why *chat.Notice) {
	if repeat := m.failedAt == m.state.Seq && m.failedWith == why.Kind; !repeat {
		m.failedAt, m.failedWith = m.notice(*why), why.Kind
	}
	m.failure, m.stalled = why, true
	m.dropCommand()
}

func asNotice(err error, otherwise chat.NoticeKind) *chat.Notice {
	if notice, ok := errors.AsType[*chat.Notice](err); ok {
		return notice
	}
	return &chat.Notice{Kind: otherwise, Detail: err.Error()}
}

// retire ends the run and any turn of its. The epoch rises, so nothing more from it counts.
func (m *machine) retire() {
	if m.run.phase == stopped {
		return
	}
	m.do(stopRun{})
	m.endTurn(chat.StatusInterrupted)
	m.stopBackgroundCards()
	m.epoch++
	m.run = run{models: m.run.models, commands: m.run.commands}
}

func (m *machine) exited(why *chat.Notice) {
	if m.run.phase == starting {
		m.run.exit = why // Start may know the cause better
		return
	}
	if m.turn != nil {
		m.do(stopRun{})
		m.turnFailed(why)
	} else if len(m.run.tasks) > 0 {
		m.notice(*why)
	}
	m.retire()
}

func (m *machine) armIdle() {
	if m.idleAfter <= 0 {
		return
	}
	m.do(setTimer{idleTimer, m.idleAfter, func(m *machine) {
		if m.turn == nil && len(m.run.tasks) == 0 && !m.pending() {
			m.retire()
		}
	}})
}

// knows reports whether there is such an agent, and tells the user if not.
func (m *machine) knows(agent string) bool {
	_, known := m.infos[agent]
	if !known {
		m.alert(i18n.SessionUnknownAgent.Err(agent, strings.Join(slices.Sorted(maps.Keys(m.infos)), ", ")))
	}
	return known
}

// switchTo hands the conversation to another agent, at once.
func (m *machine) switchTo(agent string) {
	if !m.knows(agent) || agent == m.state.Agent {
		return
	}
	limited := m.offer != nil || m.seeking
	m.retire()
	m.run = run{}
	m.dropCommand()
	m.record(chat.Record{Type: chat.RecordSwitch, Agent: agent})
	m.do(rememberAgent{agent})
	m.unstall()
	if limited {
		m.goOn()
	}
	m.warm()
}

// loggedIn restarts the agent's CLI, since a running one does not see a new login.
func (m *machine) loggedIn(agent string) {
	if agent == m.state.Agent {
		m.retire()
	}
}
