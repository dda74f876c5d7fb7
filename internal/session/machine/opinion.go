package machine

import (
	"errors"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

// An opinion is a second opinion that another agent is working on.
type opinion struct {
	id, agent string
	client    ClientID
}

// A search is a probe of agents that is under way.
type search struct {
	id        string
	forLimit  bool // It looks for an agent to carry on. Otherwise it looks for agents to give opinions.
	automatic bool // An agent on the fallback list may take over without the user being asked.
	listOnly  bool // No window is there for an offer, so only the fallback list counts.
	client    ClientID
	question  []chat.Segment
}

func (m *Machine) startSearch(s search, candidates []string) {
	s.id = m.newID()
	m.searches = append(m.searches, s)
	m.do(FindAgents{s.id, candidates, s.forLimit})
}

func (m *Machine) cancelSearches(unwanted func(search) bool) {
	for _, s := range m.searches {
		if unwanted(s) {
			m.do(CancelSearch{s.id})
		}
	}
	m.searches = slices.DeleteFunc(m.searches, unwanted)
}

func (m *Machine) agentsFound(in AgentsFound) {
	i := slices.IndexFunc(m.searches, func(s search) bool { return s.id == in.ID })
	if i < 0 {
		return
	}
	s := m.searches[i]
	m.searches = slices.Delete(m.searches, i, i+1)
	if s.forLimit {
		m.nextAgentFound(s, in.Ready)
		return
	}
	if err := m.startOpinions(s.client, in.Ready, s.question); err != nil {
		m.do(Alert{s.client, err})
	}
}

func (m *Machine) getOpinions(c api.GetOpinions) {
	var err error
	switch {
	case m.trust == api.Unanswered:
		err = i18n.SessionTrustUnanswered.Err()
	case m.blocked == api.FolderGone:
		err = i18n.SessionFolderGone.Err(m.state.Dir)
	case c.Agents != nil:
		err = m.startOpinions(m.step.client, c.Agents, c.Question)
	default:
		others := slices.DeleteFunc(m.agentNames(), func(name string) bool {
			info, _ := m.Info(name)
			return name == m.state.Agent || !info.Can.ReadOnly
		})
		m.startSearch(search{client: m.step.client, question: c.Question}, others)
	}
	if err != nil {
		m.refuse(err)
	}
}

// startOpinions starts an opinion with each agent that can give one, and returns why the others cannot.
func (m *Machine) startOpinions(client ClientID, names []string, question []chat.Segment) (refusals error) {
	if len(names) == 0 {
		return i18n.SessionNoAgentForOpinion.Err()
	}
	for _, name := range names {
		info, _ := m.Info(name)
		err := api.Fits(info, question)
		switch {
		case !info.Can.ReadOnly:
			err = i18n.SessionNotReadOnly.Err(chat.AgentTitle(name))
		case slices.ContainsFunc(m.opinions, func(o opinion) bool { return o.agent == name }):
			err = i18n.SessionOpinionPending.Err(chat.AgentTitle(name))
		case err == nil:
			a, spec := m.state.Agents[name], m.handoffSpec(name)
			spec.Since, spec.Repeats, spec.Compacted = 0, false, false
			prompt := agents.Prompt{ID: m.newID(), Mode: chat.ModeAsk, Model: a.Model, Effort: a.Effort}
			m.opinions = append(m.opinions, opinion{prompt.ID, name, client})
			m.do(StartOpinion{prompt, spec, question})
		}
		refusals = errors.Join(refusals, err)
	}
	return refusals
}

func (m *Machine) opinionGiven(in OpinionGiven) {
	i := slices.IndexFunc(m.opinions, func(o opinion) bool { return o.id == in.ID })
	if i < 0 {
		return
	}
	given := m.opinions[i]
	m.opinions = slices.Delete(m.opinions, i, i+1)
	if in.Err != nil {
		m.do(Alert{given.client, i18n.AgentFailure(given.agent, in.Err)})
	} else {
		m.record(in.Answer)
	}
}

func (m *Machine) cancelWork() {
	m.cancelSearches(func(s search) bool { return !s.forLimit })
	m.opinions = nil
	m.do(CancelWork{})
}
