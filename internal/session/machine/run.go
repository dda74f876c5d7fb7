package machine

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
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
	forked      bool         // Its native session is a copy that has had no prompt yet.
	outdated    bool         // An undo has taken back some of what it holds.
	exit        *chat.Notice // of a CLI that died before Start returned
	tasks       []agents.Task
	offered     api.Offered

	kit          api.AgentKit
	toShare      []chat.KitItem // The user has yet to be asked about these.
	byFallback   bool           // The fallback list chose its agent, so that question holds nothing up.
	needsRestart bool           // The kit or the folders have changed since its start.

	// The blocks of this exchange, by the CLI's own ids.
	items map[string]item
	cards map[string]*card
}

// A startFailure is a start that failed, with the record of its notice.
type startFailure struct {
	kind chat.NoticeKind
	seq  int64
}

// warm starts the CLI ahead of the message that will need it.
func (m *Machine) warm() {
	filesAway := m.blocked == api.FilesInUse || m.blocked == api.FolderGone
	if m.run.phase != stopped || m.closing || filesAway || m.access != api.Writing || m.trustNow() == api.Unanswered {
		return
	}
	if _, known := m.Info(m.state.Agent); !known {
		m.startFailed(&chat.Notice{Kind: chat.NoticeNotInstalled})
		return
	}
	if a := m.agent(); a.Fork && (a.Native == "" || a.LastPrompt == "" || !m.info().Can.Fork) {
		m.dropNative()
	}
	a := m.agent()
	m.run.phase, m.run.dir, m.run.forked = starting, cmp.Or(a.Dir, m.state.Dir), a.Fork
	options := agents.Options{Dir: m.run.dir, Resume: a.Native, Trusted: m.trust == api.Trusted, Folders: m.state.Folders}
	if a.Fork {
		options.ForkAfter = a.LastPrompt
	}
	m.do(StartRun{m.state.Agent, m.epoch, options, a.Native != "" && a.Seen > 0 && m.info().Can.Fork})
}

func (m *Machine) started(in Started) {
	failure := in.Failure
	if failure == nil && m.run.exit != nil {
		failure = &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: m.run.exit.Detail}
	}
	if failure == nil {
		m.run.phase = ready
		if in.Unreadable || in.Held != nil && hasGaps(m.agent().NativeState, *in.Held) {
			m.notice(chat.Notice{Kind: chat.NoticeSessionGaps})
		}
		m.armIdle()
		return
	}
	m.retire()
	if !in.SessionLost || m.agent().Native == "" {
		m.startFailed(failure)
		return
	}
	m.dropNative()
	m.warm()
}

func (m *Machine) startFailed(why *chat.Notice) {
	if repeat := m.startFailure == (startFailure{why.Kind, m.state.Seq}); !repeat {
		m.startFailure = startFailure{why.Kind, m.notice(*why)}
	}
	m.failed(why)
	m.dropCommand()
}

// failed keeps the queue waiting. A wait for a limit, or work on the files, goes on all the same.
func (m *Machine) failed(why *chat.Notice) {
	m.failure = why
	switch {
	case m.blocked == api.FilesInUse:
		m.afterFiles = api.AfterFailure
	case why.Kind == chat.NoticeFolderGone:
		m.dropOffer()
		m.blocked = api.FolderGone
	case m.blocked == api.NothingToSend:
		m.blocked = api.AfterFailure
	}
}

// retire ends the run and any turn of its. The epoch rises, so nothing more from it counts.
func (m *Machine) retire() {
	if m.run.phase == stopped {
		return
	}
	m.do(StopRun{Idle: !m.commandRunning()})
	m.endTurn(chat.StatusInterrupted)
	m.stopBackgroundCards()
	m.epoch++
	m.run = run{offered: api.Offered{Models: m.run.offered.Models, Commands: m.run.offered.Commands}, byFallback: m.run.byFallback}
}

func (m *Machine) exited(why *chat.Notice) {
	if m.run.phase == starting {
		m.run.exit = why // Start may know the cause better
		return
	}
	if m.turn != nil {
		m.do(StopRun{})
		m.turnFailed(why)
	} else if len(m.run.tasks) > 0 {
		m.notice(*why)
	}
	m.retire()
}

func (m *Machine) armIdle() {
	if m.rules.IdleAfter > 0 {
		m.setTimer(IdleTimer, m.rules.IdleAfter)
	}
}

// knows reports whether there is such an agent, and refuses the input if not.
func (m *Machine) knows(agent string) bool {
	_, known := m.Info(agent)
	if !known {
		m.refuse(i18n.SessionUnknownAgent.Err(agent, strings.Join(m.agentNames(), ", ")))
	}
	return known
}

// switchTo hands the conversation to another agent, at once.
func (m *Machine) switchTo(agent string) {
	if !m.knows(agent) || agent == m.state.Agent {
		return
	}
	limited := m.atLimit()
	m.retire()
	m.run = run{byFallback: limited && slices.Contains(m.rules.Fallback, agent)}
	m.dropCommand()
	m.lastSwitch = lastSwitch{seq: m.record(chat.Record{Type: chat.RecordSwitch, Agent: agent})}
	m.do(RememberAgent{agent})
	m.unblock()
	if limited {
		m.goOn()
	}
	m.warm()
}
