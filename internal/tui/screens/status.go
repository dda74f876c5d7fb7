package screens

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/theme"
)

func showStatus(c *Chat) error {
	c.Session.Query(api.ListKit{}, func(reply api.Reply) {
		k := reply.Kit
		d := &dialog.Dialog{Title: i18n.StatusTitle.String(), Note: i18n.ShareOff.String(), Tall: true}
		d.Body = dialog.NewLines(func(width int) []string {
			facts := cells.Wrap(strings.Join(statusLines(c), "\n")+"\n", width)
			return append(facts, format.KitTable(k, c.Accents, width)...)
		})
		change := i18n.ShareYes
		if k.Sharing.Files {
			d.Note, change = i18n.ShareOn.String(), i18n.ShareNo
		}
		if k.BySetting {
			d.Note += " " + i18n.ShareBySetting.String()
		} else if len(k.Pieces) > 0 { // Close comes first, so that Enter alone changes nothing.
			d.Items = []dialog.Item{
				c.Dialogs.Choice("close", i18n.StatusClose.String(), nil),
				c.Dialogs.Choice("share", change.String(), func() { c.Session.Do(api.ShareKit{Shared: !k.Sharing.Files}) }),
			}
		}
		c.Dialogs.Open(d)
	})
	return nil
}

func statusLines(c *Chat) (lines []string) {
	s := c.Session.Snapshot()
	add := func(label i18n.Text, facts ...string) {
		known := slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
		lines = append(lines, theme.Dim.Paint(cells.Pad(label.String(), 13))+strings.Join(known, " "))
	}
	a := c.agentState()
	add(i18n.StatusSession, s.ID)
	add(i18n.StatusAgent, c.inColour(s.State.Agent), cells.Line(cmp.Or(a.InUse, a.Model)), cells.Line(a.Effort))
	add(i18n.StatusMode, string(currentMode(c)))
	for _, folder := range append([]string{s.State.Dir}, s.State.Folders...) {
		add(i18n.StatusFolder, format.Path(folder))
	}
	return lines
}
