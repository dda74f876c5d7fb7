package session

import (
	"slices"
	"time"

	"tasuki/internal/chat"
)

// An Overview is what a new chat shows. It comes from the disk alone, since a
// probe starts a CLI, which takes CPU and writes into the CLI's own folder.
type Overview struct {
	Agents []AgentOverview
	Recent []chat.Summary // of this project, newest first
}

// An AgentOverview is what is known of an agent without starting it.
type AgentOverview struct {
	Name         string
	Install      string // the command that installs it
	Installed    bool
	LimitedUntil time.Time
	Quotas       []chat.Quota // as last reported, and not reset since
}

// Overview lists the agents, and at most so many sessions.
func (g *Manager) Overview(sessions int) (o Overview) {
	summaries, _ := g.Store.List(g.Project) // /sessions reports a list that cannot be read.
	for summary := range summaries {
		o.Recent = append(o.Recent, summary)
		if len(o.Recent) >= sessions {
			break
		}
	}
	limits, quotas := g.Store.Limits(), g.Store.Quotas()
	for _, info := range g.Agents() {
		agent := AgentOverview{Name: info.Name, Install: info.Install, Installed: g.Installed(info.Name), LimitedUntil: limits[info.Name]}
		if quota := quotas[info.Name]; quota.Resets.After(time.Now()) { // One with no time of reset may be long out of date.
			agent.Quotas = []chat.Quota{quota}
		}
		o.Agents = append(o.Agents, agent)
	}
	return o
}

// LastBlocks returns the end of a session's transcript, without opening the session.
func (g *Manager) LastBlocks(id string) ([]*chat.Block, error) {
	page, err := g.Store.Session(id).Tail()
	return slices.DeleteFunc(chat.Fold(page.Records), func(b *chat.Block) bool { return page.State.Hidden(b.ID) }), err
}
