package screens

import "tasuki/internal/i18n"

func toggleVim(c *Chat) error {
	on := c.Window.ToggleVim()
	if on {
		c.Flash.Say(i18n.VimOn.String())
	} else {
		c.Flash.Say(i18n.VimOff.String())
	}
	return nil
}
