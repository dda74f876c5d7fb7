package screens

import (
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/format"
)

func export(c *Chat, path string) error {
	c.Session.Query(api.Export{Path: path}, func(reply api.Reply) {
		c.Flash.Say(i18n.Exported.F(format.Path(reply.Path)))
		if reply.Skipped > 0 {
			c.Flash.Warn(i18n.ScreenDamaged.F(reply.Skipped))
		}
	})
	return nil
}
