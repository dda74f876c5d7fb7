package claude

import (
	"math"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// A meter is what is known of the context and the quota.
type meter struct {
	context   int64
	hasWindow bool      // the CLI has said how much of the model's window it uses
	limitEnds time.Time // zero unless a limit has been reached
}

// measure reports the model and the context's fill from a message of the main agent.
func (d *decoder) measure(m message) {
	if m.Model != "" && m.Model != d.model {
		d.model, d.meter.hasWindow = m.Model, false
		d.emit(agents.ModelInUse{Model: m.Model})
		// In any more detail, the answer would cost dozens of requests to the API.
		d.post(d.call(control{Subtype: "get_context_usage", Detail: "summary"}, d.gotWindow))
	}
	if tokens := m.Usage.Input + m.Usage.CacheRead + m.Usage.CacheCreate; tokens > 0 && tokens != d.meter.context {
		d.meter.context = tokens
		d.emit(agents.Used{Usage: chat.Usage{Context: tokens}})
	}
}

func (d *decoder) gotWindow(answer controlResponse) {
	var context struct {
		Window int64 `json:"maxTokens"`
	}
	if parse(answer.Response, &context) && context.Window > 0 {
		d.meter.hasWindow = true
		d.emit(agents.Used{Usage: chat.Usage{Window: context.Window}})
	}
}

// account reports what a result has used. Its other totals are running ones, which outlast a resume.
func (d *decoder) account(l *line) {
	var usage chat.Usage
	for _, used := range l.ByModel {
		usage.Input += used.Input + used.CacheRead + used.CacheCreate
		usage.Output += used.Output
		usage.Cost += used.Cost
	}
	if !d.meter.hasWindow {
		usage.Window = l.ByModel[d.model].Window
	}
	if usage != (chat.Usage{}) {
		d.emit(agents.Used{Usage: usage})
	}
}

func (d *decoder) rateLimited(limit rateLimit) {
	fullest := limit.quotaWindow
	for _, window := range limit.Windows {
		if window.Utilization > fullest.Utilization {
			fullest = window
		}
	}
	if limit.Status == "rejected" {
		fullest = quotaWindow{Utilization: 1, ResetsAt: limit.ResetsAt}
	}
	quota := chat.Quota{Percent: int(math.Round(100 * min(fullest.Utilization, 1)))}
	if fullest.ResetsAt > 0 {
		quota.Resets = time.Unix(fullest.ResetsAt, 0)
	}
	d.meter.limitEnds = time.Time{}
	if limit.Status == "rejected" {
		d.meter.limitEnds = quota.Resets
	}
	if fullest.Utilization > 0 || len(limit.Windows) > 0 { // else it has given no figure
		d.emit(agents.QuotaChanged{Quota: quota})
	}
}
