package screens

import (
	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/i18n"
	"tasuki/internal/tui/desktop"
)

// OpenLink shows a page in the browser. Where there is none, as over SSH, the terminal gets its address to paste.
func OpenLink(c *Chat, address string) {
	c.Loop.Async(func() func() {
		err := desktop.Browse(address)
		if err == nil {
			return nil
		}
		return func() {
			c.Window.Signal(ansi.SetSystemClipboard(address))
			c.Flash.Say(i18n.LinkCopied.String() + " " + address)
		}
	})
}
