package codex

import (
	"context"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// readModels reads all the pages of the list of models, and says which is Codex's own default.
func (r *run) readModels(ctx context.Context) (offered []agents.Model, byDefault string, err error) {
	type model struct {
		Model, DisplayName        string
		IsDefault                 bool
		SupportedReasoningEfforts []struct{ ReasoningEffort string }
	}
	for cursor := ""; ; {
		var models page[model]
		err := r.conn.Call(ctx, "model/list", listParams{Cursor: cursor}, &models)
		if err != nil && !refused(err) { // Codex can work without its list.
			return nil, "", err
		}
		for _, m := range models.Data {
			entry := agents.Model{ID: m.Model, Name: m.DisplayName}
			for _, option := range m.SupportedReasoningEfforts {
				entry.Efforts = append(entry.Efforts, option.ReasoningEffort)
			}
			offered = append(offered, entry)
			if m.IsDefault {
				byDefault = m.Model
			}
		}
		cursor = models.NextCursor
		if cursor == "" {
			return offered, byDefault, nil
		}
	}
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
