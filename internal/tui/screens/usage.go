package screens

import (
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
)

func showUsage(c *Chat) error {
	state := c.state()
	lines := []string{i18n.UsageTokens.F(state.Total.Input, state.Total.Output)}
	if state.Total.Cost > 0 {
		lines = append(lines, i18n.UsageCost.F(state.Total.Cost))
	}
	for _, name := range c.Accents {
		a, lead := state.Agents[name], c.inColour(name)
		add := func(percent int, text string) {
			lines = append(lines, cells.Pad(lead, format.AgentColumn(c.Accents))+"  "+format.Meter(percent)+" "+text)
			lead = ""
		}
		if a.Window > 0 {
			add(int(100*a.Context/a.Window), i18n.UsageContext.F(a.Context, a.Window))
		}
		if a.Quota.Percent > 0 {
			add(a.Quota.Percent, format.Quota(a.Quota))
		}
	}
	c.Dialogs.Open(&dialog.Dialog{Title: i18n.UsageTitle.String(), Body: dialog.Text(strings.Join(lines, "\n"))})
	return nil
}
