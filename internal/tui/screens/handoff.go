package screens

import (
	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

// showHandoff shows what the named agent would be told or, with no name, the next one that is owed anything.
func showHandoff(c *Chat, typed string) error {
	name, err := agentName(c, typed)
	if err != nil {
		return err
	}
	if typed == "" && !c.state().Owed(name) {
		name = nextAgent(c)
	}
	previewHandoff(c, name)
	return nil
}

func previewHandoff(c *Chat, agent string) {
	c.Session.Query(api.PreviewHandoff{Agent: agent}, func(reply api.Reply) {
		h := reply.Handoff
		if h.Text == "" {
			c.Flash.Say(i18n.HandoffNone.String())
			return
		}
		body := dialog.Text(theme.Dim.Paint(i18n.HandoffSize(h.HandoffSize)) + "\n\n" + cells.Clean(h.Text))
		c.Dialogs.Open(&dialog.Dialog{
			Title: i18n.HandoffTitle.F(format.Agent(agent)), Tall: true, Body: body,
			Actions: []dialog.Action{{Name: keymap.Complete, Hint: i18n.HintCopy, Run: func() { Copy(c, h.Text) }}},
		})
	})
}
