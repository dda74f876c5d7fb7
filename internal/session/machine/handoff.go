package machine

import (
	"tasuki/internal/agents/kit"
	"tasuki/internal/session/api"
	"tasuki/internal/session/handoff"
)

// handoffSpec says what an agent is owed: what it missed or, in any doubt, everything.
func (m *Machine) handoffSpec(agent string) handoff.Spec {
	a := m.state.Agents[agent]
	info, _ := m.Info(agent)
	spec := handoff.Spec{
		Agent: agent, Dir: m.state.Dir, Todos: m.state.Todos, Since: a.Seen, Compacted: a.Compacted,
		Images: info.Can.Images && a.Overflows == 0,
		// Halving after each further overflow finds a size that a small model takes.
		Budget: handoff.Budget >> min(max(a.Overflows-1, 0), 4),
	}
	if a.MayHaveGaps && m.state.Owed(agent) || a.Seen == 0 {
		spec.Since, spec.Repeats = 0, a.Native != ""
	}
	if m.trust == api.Trusted {
		spec.Read = without([]string{"CLAUDE.md", "AGENTS.md"}, info.Instructions...)
	}
	for _, given := range kit.OfKind(m.run.kit.Given, kit.KindInstructions) {
		if agent == m.state.Agent && given.Project != "" {
			spec.Read = without(spec.Read, given.Name)
		}
	}
	return spec
}

// NextHandoff says what the agent's next message would carry, if it is owed anything.
func (m *Machine) NextHandoff(agent string) (spec handoff.Spec, owed bool) {
	spec = m.handoffSpec(agent)
	if m.atLimit() { // The switch would go on with the turn.
		spec.Until = m.unanswered(agent)
	}
	return spec, m.state.Owed(agent)
}
