package screens

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/desktop"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/markdown"
	"tasuki/internal/tui/theme"
)

// maxCopyChoices bounds how many messages /copy choose parses for their code.
const maxCopyChoices = 30

// Copy puts text on the clipboard, through the terminal too, which works over SSH.
func Copy(c *Chat, text string) {
	if text == "" { // It would only empty the clipboard.
		c.Flash.Say(i18n.NothingToCopy.String())
		return
	}
	c.Window.Signal(ansi.SetSystemClipboard(text))
	c.Loop.Async(func() func() {
		report, err := desktop.CopyAndReport(c.Loop.Context(), text)
		if err != nil {
			return func() { c.Flash.Fail(err) }
		}
		return func() { c.Flash.Say(report) }
	})
}

// CopyBlock copies a block as it was written.
func CopyBlock(c *Chat, b *chat.Block) {
	switch {
	case b.Kind == chat.BlockUser:
		Copy(c, chat.Flatten(b.Segments))
	case b.Tool != nil && b.Text == "":
		Copy(c, b.Tool.Target)
	case b.Decision != nil:
		Copy(c, b.Decision.Request.Command+b.Decision.Request.Detail)
	default:
		Copy(c, b.Text)
	}
}

func copyReply(c *Chat) error {
	reply := lastReply(c)
	if reply == nil {
		return i18n.NothingYet.Err()
	}
	CopyBlock(c, reply)
	return nil
}

// chooseCopy lists the newest messages, each with its code blocks.
func chooseCopy(c *Chat) error {
	d := &dialog.Dialog{Title: i18n.CopyTitle.String(), Empty: i18n.NothingYet.String()}
	add := func(lead, text string) {
		d.Items = append(d.Items, c.Dialogs.Choice("", lead+" "+cells.Line(text), func() { Copy(c, text) }))
	}
	for _, b := range slices.Backward(c.Transcript.Blocks()) {
		switch {
		case len(d.Items) >= maxCopyChoices:
		case b.Kind == chat.BlockUser:
			add(theme.Dim.Paint("❯"), chat.Flatten(b.Segments))
		case b.Kind == chat.BlockReply || b.Kind == chat.BlockOpinion:
			add(c.inColour(b.Agent), b.Text)
			for _, code := range markdown.CodeBlocks(b.Text) {
				add(theme.Dim.Paint("  "+i18n.CopyCode.String()), code)
			}
		}
	}
	c.Dialogs.Open(d)
	return nil
}
