// Package machine is the reducer of a session. It has no I/O, no clock and no
// goroutine: each input changes its state, and yields records to save and effects to run.
package machine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/policy"
)

// Rules are what a machine is told once.
type Rules struct {
	Agents    []agents.Info // in the order in which they are offered
	Fallback  []string
	IdleAfter time.Duration
	AutoPull  bool
	Setup     string   // the command that prepares a new worktree
	Seed      [32]byte // The ids that the machine makes follow from it.

	// These are for a session whose journal is empty.
	Models map[string]chat.ModelChoice // by agent
	Place  chat.Place
	Agent  string
	Mode   chat.Mode
}

// A Machine is the state of one session.
type Machine struct {
	rules  Rules
	random *rand.ChaCha8
	step   step

	state    chat.State
	access   api.Access
	trust    api.Trust
	deferred []Commanded // These commands wait for the journal to be read.
	closing  bool
	timers   [timerCount]int // The ID of each timer's newest setting.

	epoch         int
	run           run
	turn          *turn
	lastSwitch    lastSwitch
	earlierChoice chat.ModelChoice // It is what the newest choice of a model replaced.
	failedServers []string         // The MCP servers whose failure has been reported, as agent:name.
	nextFolders   *[]string        // The session's other folders, if they are about to change.
	// unclosed is a turn that waits for its last checkpoint. The next turn waits
	// too, so that the record of what changed is written in the right exchange.
	unclosed unclosedTurn

	queue      []queued
	own        *ownPrompt      // It is sent before the queue.
	journaled  map[string]bool // The ids of the newest messages in the journal. A message that is sent again is dropped.
	blocked    api.Hold        // It keeps all of the queue waiting, unless it is NothingToSend.
	afterFiles api.Hold        // It is what blocked becomes once the files are released.
	offer      *api.Offer
	failure    *chat.Notice
	// startFailure is the last start that failed, until a turn begins.
	startFailure startFailure

	requests []request
	grants   policy.Grants
	opinions []opinion
	searches []search
	audience audience
	pull     pullWatch
	setup    card
}

// A step is the input that is being reduced, and what has come of it so far.
type step struct {
	now     time.Time
	client  ClientID
	records []chat.Record
	effects []Effect
}

// New returns the machine of a session whose journal has not been read yet.
func New(rules Rules) *Machine {
	return &Machine{
		rules: rules, random: rand.NewChaCha8(rules.Seed), journaled: map[string]bool{},
		state: chat.State{Place: rules.Place, Agent: rules.Agent, Mode: rules.Mode, Status: chat.StatusIdle},
	}
}

// Step reduces one input. The records are to be saved before the effects are run.
func (m *Machine) Step(now time.Time, in Input) (records []chat.Record, effects []Effect) {
	m.step = step{now: now}
	m.reduce(in)
	m.changeFolders()
	m.restartIfNeeded()
	m.checkEffort()
	m.startNextTurn()
	m.followAudience()
	records, effects, m.step = m.step.records, m.step.effects, step{}
	return records, effects
}

func (m *Machine) reduce(in Input) {
	switch in := in.(type) {
	case Commanded:
		m.command(in)
	case Report:
		// All that a run reports passes here, so what a run says after its end is dropped.
		if in.Epoch == m.epoch {
			m.report(in.Input)
		}
	case Loaded:
		m.load(in)
	case NotLoaded:
		m.notLoaded(in)
	case QueueRead:
		m.restoreQueue(in.Queue)
	case WindowsChanged:
		m.setWindows(in.Windows)
	case TimerFired:
		if in.ID == m.timers[in.Timer] {
			m.timerFired(in.Timer)
		}
	case Closing:
		m.closing = true
		m.endUnwatchedTasks()
		m.endRun()
	case TurnClosed:
		m.turnClosed(in)
	case PullFound:
		m.pullFound(in)
	case SharingChanged:
		m.scheduleRestart()
	case VisitBegun:
		m.beginVisit()
	case VisitEnded:
		m.endVisit(in)
	case AgentsFound:
		m.agentsFound(in)
	case OpinionGiven:
		m.opinionGiven(in)
	default:
		m.reduceFiles(in)
	}
}

func (m *Machine) timerFired(timer Timer) {
	switch timer {
	case IdleTimer:
		if m.turn == nil && len(m.run.tasks) == 0 && !m.pending() {
			m.endRun()
		}
	case InterruptTimer:
		if m.turn != nil && m.turn.interrupting {
			m.endRun()
		}
	case LimitTimer:
		m.checkLimit()
	case PullTimer:
		m.refreshPull()
	case TasksTimer:
		m.endUnwatchedTasks()
	default:
	}
}

func (m *Machine) setTimer(timer Timer, after time.Duration) {
	m.timers[timer]++
	m.do(SetTimer{timer, m.timers[timer], after})
}

func (m *Machine) record(r chat.Record) int64 { return m.recordAt(m.step.now, r) }

func (m *Machine) recordAt(at time.Time, r chat.Record) int64 {
	r.Seq, r.Time = m.state.Seq+1, at.UTC().Truncate(time.Millisecond)
	m.state.Apply(r)
	m.step.records = append(m.step.records, r)
	return r.Seq
}

// recordAgent writes a record about the agent in use.
func (m *Machine) recordAgent(r chat.Record) int64 {
	r.Agent = m.state.Agent
	return m.record(r)
}

func (m *Machine) notice(n chat.Notice) int64 {
	return m.recordAgent(chat.Record{Type: chat.RecordNotice, Notice: &n})
}

func (m *Machine) do(e Effect)            { m.step.effects = append(m.step.effects, e) }
func (m *Machine) refuse(err error)       { m.do(Refuse{err}) }
func (m *Machine) agent() chat.AgentState { return m.state.Agents[m.state.Agent] }
func (m *Machine) title() string          { return chat.AgentTitle(m.state.Agent) }

// Info describes an agent, and reports whether the session knows it.
func (m *Machine) Info(agent string) (agents.Info, bool) {
	i := slices.IndexFunc(m.rules.Agents, func(info agents.Info) bool { return info.Name == agent })
	if i < 0 {
		return agents.Info{Name: agent}, false
	}
	return m.rules.Agents[i], true
}

func (m *Machine) info() agents.Info {
	info, _ := m.Info(m.state.Agent)
	return info
}

func (m *Machine) agentNames() []string {
	names := make([]string, len(m.rules.Agents))
	for i, info := range m.rules.Agents {
		names[i] = info.Name
	}
	return names
}

// newID returns a version 4 UUID, which is what the CLIs take as a prompt's id.
func (m *Machine) newID() string {
	var b [16]byte
	_, _ = m.random.Read(b[:]) // It never fails.
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func without(list []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(s string) bool { return slices.Contains(unwanted, s) })
}
