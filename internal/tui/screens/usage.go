package screens

import (
	"context"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/theme"
)

// showUsage shows what the session knows at once, and each agent's quota as its CLI gives it.
func showUsage(c *Chat) error {
	ctx, stop := context.WithCancel(c.Loop.Context())
	quotas := map[string][]agents.Bucket{}
	body := dialog.NewLines(func(width int) []string { return cells.Wrap(strings.Join(usageLines(c, quotas), "\n"), width) })
	for _, name := range c.Accents {
		readQuota(ctx, c, name, func(buckets []agents.Bucket) {
			quotas[name] = buckets
			body.Refresh()
		})
	}
	c.Dialogs.Open(&dialog.Dialog{Title: i18n.UsageTitle.String(), Body: body, OnClose: stop})
	return nil
}

func readQuota(ctx context.Context, c *Chat, agent string, then func([]agents.Bucket)) {
	c.Loop.Async(func() func() {
		buckets := c.Manager.Quota(ctx, agent)
		return func() { then(buckets) }
	})
}

func usageLines(c *Chat, quotas map[string][]agents.Bucket) []string {
	state := c.state()
	lines := []string{i18n.UsageTokens.F(state.Total.Input, state.Total.Output)}
	if state.Total.Cost > 0 {
		lines = append(lines, i18n.UsageCost.F(state.Total.Cost))
	}
	for _, name := range c.Accents {
		a, lead := state.Agents[name], c.inColour(name)
		add := func(text string) {
			lines = append(lines, cells.Pad(lead, format.AgentColumn(c.Accents))+"  "+text)
			lead = ""
		}
		if a.Window > 0 {
			add(format.Meter(int(100*a.Context/a.Window)) + " " + i18n.UsageContext.F(a.Context, a.Window))
		}
		buckets, read := quotas[name]
		if len(buckets) == 0 && a.Quota.Percent > 0 {
			buckets = []agents.Bucket{{Quota: a.Quota}}
		}
		for _, bucket := range buckets {
			add(format.Meter(bucket.Percent) + " " + format.Quota(bucket.Quota) + " " + theme.Dim.Paint(bucketName(bucket)))
		}
		switch {
		case len(buckets) > 0:
		case read:
			add(theme.Dim.Paint(i18n.QuotaNone.String()))
		default:
			add(theme.Dim.Paint(i18n.AgentChecking.String()))
		}
	}
	return lines
}

// bucketName tells an account's windows apart, as in "Opus 7d".
func bucketName(b agents.Bucket) string {
	if b.Window < time.Minute {
		return cells.Line(b.Name)
	}
	return strings.TrimSpace(cells.Line(b.Name) + " " + i18n.Ago(b.Window))
}
