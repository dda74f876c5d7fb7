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
	limits, quotas := g.Store.Limits(), g.lastQuotas(o.Recent)
	for _, info := range g.Agents() {
		o.Agents = append(o.Agents, AgentOverview{
			Name: info.Name, Install: info.Install, Installed: g.Installed(info.Name),
			LimitedUntil: limits[info.Name], Quotas: quotas[info.Name],
		})
	}
	return o
}

// lastQuotas is where an Overview's quotas come from: by agent, what the newest of these sessions
// that used it was told. One with no time of reset is left out, since it may be long out of date.
func (g *Manager) lastQuotas(newestFirst []chat.Summary) map[string][]chat.Quota {
	quotas := map[string][]chat.Quota{}
	for _, summary := range slices.Backward(newestFirst) {
		state, _ := g.Store.Session(summary.ID).State() // An unreadable session has none.
		for name, agent := range state.Agents {
			if agent.Quota.Resets.After(time.Now()) {
				quotas[name] = []chat.Quota{agent.Quota}
			}
		}
	}
	return quotas
}

// LastBlocks returns the end of a session's transcript, without opening the session.
func (g *Manager) LastBlocks(id string) ([]*chat.Block, error) {
	page, err := g.Store.Session(id).Tail()
	return slices.DeleteFunc(chat.Fold(page.Records), func(b *chat.Block) bool { return page.State.Hidden(b.ID) }), err
}
