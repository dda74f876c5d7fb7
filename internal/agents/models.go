package agents

import (
	"slices"

	"tasuki/internal/chat"
)

// DefaultModel is the Model of a Prompt that goes back to the one that the CLI calls its default.
const DefaultModel = "default"

// Efforts returns the efforts that an agent lists for a model, or none if it does not say. An empty model
// is the one in use. As long as the CLI has not named that one, it may take the efforts of any.
func Efforts(offered []Model, model string, agent chat.AgentState) (levels []string) {
	if model == "" && agent.Model == "" {
		model = agent.InUse
	}
	at := slices.IndexFunc(offered, func(m Model) bool { return model != "" && (m.ID == model || m.Resolved == model) })
	if at >= 0 {
		return offered[at].Efforts
	}
	if model != "" && model != DefaultModel {
		return nil
	}
	for _, m := range offered {
		for _, level := range m.Efforts {
			if !slices.Contains(levels, level) {
				levels = append(levels, level)
			}
		}
	}
	return levels
}
