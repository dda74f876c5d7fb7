package machine

import (
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

// This file deals with the choice of a model and its effort. Only a running CLI lists
// the efforts, so one that is chosen before that is taken on trust, and checked later.

// chooseModel takes the user's choice, and reports whether it could.
func (m *Machine) chooseModel(choice chat.ModelChoice) bool {
	effort, unknown := m.listedEffort(choice, m.agent())
	if unknown != nil {
		m.refuse(i18n.AgentFailure(m.state.Agent, unknown))
		return false
	}
	m.earlierChoice = m.modelChoice()
	m.setModel(choice.Model, effort)
	return true
}

// rememberModel keeps the choice for new chats. It starts the CLI, so that a mistyped effort shows at once.
func (m *Machine) rememberModel() {
	m.do(RememberModel{m.state.Agent, m.modelChoice()})
	if m.agent().Effort != "" && m.run.offered.Models == nil {
		m.warm()
	}
}

func (m *Machine) modelChoice() chat.ModelChoice {
	a := m.agent()
	return chat.ModelChoice{Model: a.Model, Effort: a.Effort}
}

func (m *Machine) setModel(model, effort string) {
	before := m.agent()
	if model == before.Model && effort == before.Effort {
		return
	}
	m.recordAgent(chat.Record{Type: chat.RecordModel, Model: model, Effort: effort})
	if model == before.Model && before.InUse != m.agent().InUse { // The CLI names the model in use only when it changes.
		m.recordAgent(chat.Record{Type: chat.RecordUsage, Model: before.InUse})
	}
}

// listedEffort spells an effort as the CLI does, or says why the CLI's list rules it out. The CLI's default is the empty effort.
func (m *Machine) listedEffort(choice chat.ModelChoice, agent chat.AgentState) (effort string, unknown *chat.Notice) {
	if choice.Effort == "" || choice.Effort == "default" || choice.Effort == "auto" {
		return "", nil
	}
	levels := agents.Efforts(m.run.offered.Models, choice.Model, agent)
	at := slices.IndexFunc(levels, func(level string) bool { return strings.EqualFold(level, choice.Effort) })
	switch {
	case at >= 0:
		return levels[at], nil
	case len(levels) == 0:
		return choice.Effort, nil
	default:
		return "", &chat.Notice{Kind: chat.NoticeUnknownEffort, Effort: choice.Effort, Detail: strings.Join(levels, ", ")}
	}
}

// checkEffort runs after every input. It takes back an effort that the CLI's list has since ruled out, and holds any turn that was to use it.
func (m *Machine) checkEffort() {
	if m.run.phase != ready || m.turn != nil || !m.pending() && !m.audience.present() {
		return
	}
	choice, agent := m.modelChoice(), m.agent()
	agent.InUse = "" // A CLI may fall back to another model for one turn, which says nothing of the user's choice.
	effort, unknown := m.listedEffort(choice, agent)
	if unknown == nil {
		m.setModel(choice.Model, effort)
		return
	}
	if m.earlierChoice.Model == choice.Model {
		effort, _ = m.listedEffort(m.earlierChoice, agent) // It may have been mistyped too, and is then empty.
	}
	m.setModel(choice.Model, effort)
	if !m.audience.unattended {
		m.do(CorrectModel{m.state.Agent, choice, m.modelChoice()})
	}
	if m.hold() == api.TurnRunning {
		m.notice(*unknown)
		m.holdAfterFailure(unknown)
	} else {
		m.do(Alert{Err: i18n.AgentFailure(m.state.Agent, unknown)})
	}
}
