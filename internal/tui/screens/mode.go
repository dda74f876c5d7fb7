package screens

import (
	"cmp"
	"fmt"
	"slices"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
)

func currentMode(c *Chat) chat.Mode { return cmp.Or(c.state().Mode, chat.ModeAsk) }

func setMode(c *Chat, mode chat.Mode) {
	c.Session.SetMode(mode)
	if mode == chat.ModePlan && !c.Agent().Can.Plan {
		c.Flash.Say(i18n.ModeNoPlan.F(c.agentTitle()))
	}
}

// CycleMode steps to the next mode. It never arrives at full, which is entered only by name.
func CycleMode(c *Chat) {
	cycle := []chat.Mode{chat.ModeAsk, chat.ModeEdits, chat.ModePlan}
	setMode(c, cycle[(slices.Index(cycle, currentMode(c))+1)%len(cycle)])
}

func chooseMode(c *Chat, typed string) error {
	if typed != "" {
		mode, known := chat.ParseMode(cells.Fold(typed))
		if !known {
			return i18n.ModeUnknown.Err(typed)
		}
		setMode(c, mode)
		return nil
	}
	d := &dialog.Dialog{Title: i18n.ModeTitle.String(), ExpandsCutItem: true}
	for _, mode := range chat.Modes {
		text := fmt.Sprintf("%-6s %s", mode, theme.Dim.Paint(i18n.ModeHelp[mode].String()))
		d.Items = append(d.Items, c.Dialogs.Choice(string(mode), text, func() { setMode(c, mode) }))
	}
	d.Select(string(currentMode(c)))
	c.Dialogs.Open(d)
	return nil
}

func plan(c *Chat, message []chat.Segment) error {
	setMode(c, chat.ModePlan)
	if chat.Blank(message) {
		return nil
	}
	return c.Input.SendWithChips(message)
}
