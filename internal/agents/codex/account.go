package codex

import (
	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// listModels reads the pages from cursor on, and then offers them all.
func (c *conversation) listModels(cursor string, offered []agents.Model) error {
	type model struct {
		Model, DisplayName        string
		SupportedReasoningEfforts []struct{ ReasoningEffort string }
	}
	return callMethod(c, "model/list", listParams{Cursor: cursor}, func(models page[model], _ error) {
		for _, m := range models.Data {
			entry := agents.Model{ID: m.Model, Name: m.DisplayName}
			for _, option := range m.SupportedReasoningEfforts {
				entry.Efforts = append(entry.Efforts, option.ReasoningEffort)
			}
			offered = append(offered, entry)
		}
		if models.NextCursor != "" {
			_ = c.listModels(models.NextCursor, offered) // A dead CLI reports itself.
			return
		}
		c.offered = offered
		c.Emit(agents.Models{Offered: offered})
	})
}

func (c *conversation) setModelInUse(model string) {
	if model != c.modelInUse && model != "" {
		c.modelInUse = model
		c.Emit(agents.ModelInUse{Model: model})
	}
}

// countTokens reports how far the thread's total has risen, since Codex repeats itself.
func (c *conversation) countTokens(th *thread, usage tokenUsage) {
	var used chat.Usage
	switch {
	case th.spent != nil:
		used.Input = max(usage.Total.InputTokens-th.spent.InputTokens, 0)
		used.Output = max(usage.Total.OutputTokens-th.spent.OutputTokens, 0)
	case th.active != "": // Outside a turn, the figure is what a resumed thread spent before.
		used.Input, used.Output = usage.Last.InputTokens, usage.Last.OutputTokens
	}
	th.spent = &usage.Total
	if th == c.main {
		used.Context, used.Window = usage.Last.TotalTokens, usage.ModelContextWindow
	}
	c.Emit(agents.Used{Usage: used})
}
