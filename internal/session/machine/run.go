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
	exit        *chat.Notice // Why the CLI died, if that was before Start returned.
	tasks       []agents.Task
	offered     api.Offered

	kit          api.AgentKit
	toShare      []chat.KitItem // The user has yet to be asked about these.
	byFallback   bool           // The fallback list chose its agent, so no message waits for the question about the kit.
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
	if m.agent().Fork && !m.canFork() {
		m.dropNative()
	}
	a := m.agent()
	m.run.phase, m.run.dir, m.run.forked = starting, cmp.Or(a.Dir, m.state.Dir), a.Fork
	options := agents.Options{Dir: m.run.dir, Resume: a.Native, Trusted: m.trust == api.Trusted, Folders: m.state.Folders}
	if a.Fork {
		options.ForkAfter = a.LastPrompt
	}
	check := a.Native != "" && a.Seen > 0 && m.info().Can.Fork
	m.do(StartRun{Agent: m.state.Agent, Epoch: m.epoch, Options: options, Check: check})
}

// canFork reports whether the agent can copy its native session up to the last prompt that still stands.
func (m *Machine) canFork() bool {
	a := m.agent()
	return a.Native != "" && a.LastPrompt != "" && m.info().Can.Fork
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
		m.setIdleTimer()
		return
	}
	m.endRun()
	if !in.SessionLost || m.agent().Native == "" {
		m.startFailed(failure)
		return
	}
	m.dropNative()
	m.warm()
}

func (m *Machine) startFailed(why *chat.Notice) {
	justReported := m.startFailure == startFailure{why.Kind, m.state.Seq}
	if !justReported {
		m.startFailure = startFailure{why.Kind, m.notice(*why)}
	}
	m.holdAfterFailure(why)
	m.dropCommand()
}

// holdAfterFailure keeps the queue waiting. A wait for a limit, or work on the files, goes on all the same.
func (m *Machine) holdAfterFailure(why *chat.Notice) {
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

// endRun ends the CLI and any turn that it has. It raises the epoch, so that later reports from the run are dropped.
func (m *Machine) endRun() {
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
	m.endRun()
}

func (m *Machine) setIdleTimer() {
	if m.rules.IdleAfter > 0 {
		m.setTimer(IdleTimer, m.rules.IdleAfter)
	}
}

// checkAgent returns an error if there is no such agent.
func (m *Machine) checkAgent(agent string) error {
	if _, known := m.Info(agent); !known {
		return i18n.SessionUnknownAgent.Err(agent, strings.Join(m.agentNames(), ", "))
	}
	return nil
}

// chooseAgent is a switch that the user has asked for in a chat, so new chats start on that agent too.
func (m *Machine) chooseAgent(agent string) {
	m.switchTo(agent)
	if m.state.Agent == agent {
		m.do(RememberAgent{agent})
	}
}

// switchTo passes the conversation to another agent, at once.
func (m *Machine) switchTo(agent string) {
	if err := m.checkAgent(agent); err != nil {
		m.refuse(err)
		return
	}
	if agent == m.state.Agent {
		return
	}
	limited := m.atLimit()
	m.endRun()
	m.run = run{byFallback: limited && slices.Contains(m.rules.Fallback, agent)}
	m.dropCommand()
	m.lastSwitch = lastSwitch{seq: m.record(chat.Record{Type: chat.RecordSwitch, Agent: agent})}
	m.earlierChoice = chat.ModelChoice{}
	m.unblock()
	if limited {
		m.goOn()
	}
	m.warm()
}
