package tui

import (
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/desktop"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/markdown"
	"tasuki/internal/tui/theme"
)

// browse moves the keyboard into the transcript, and its focus by a step.
func (c *chatView) browse(step func(delta int), delta int) {
	step(delta)
	c.scrollback.browsing = c.scrollback.Focused() != nil
	c.panel.yieldKeyboard(time.Now())
}

func (c *chatView) stopBrowsing() {
	if c.scrollback.browsing {
		c.scrollback.browsing = false
		c.scrollback.Blur()
		c.panel.yieldKeyboard(time.Now())
	}
}

// openFind searches the conversation from its end, as the query is typed.
func (c *chatView) openFind(query string) {
	d := c.open(&dialog.Dialog{Title: i18n.FindTitle.String(), Field: composer.New(chat.Text(query)), Placeholder: i18n.TypeToSearch.String()})
	var find func(backward bool)
	find = func(backward bool) {
		query := d.Text()
		if d.Note = ""; c.scrollback.Find(query, backward) || query == "" {
			return
		}
		again := func() {
			if c.modal() == d && d.Text() == query {
				find(backward)
			}
		}
		if !backward || !c.scrollback.loadOlder(c, again) {
			d.Note = i18n.FindNoMore.String()
		}
	}
	d.OnChange = func(string) {
		c.scrollback.Find("", true)
		c.scrollback.Bottom()
		find(true)
	}
	d.OnSubmit = func(string) { find(true) }
	d.OnClose = func() { c.scrollback.Find("", true) }
	d.Actions = []dialog.Action{
		{Name: keyAccept, Hint: i18n.HintEarlier},
		{Name: keyComplete, Hint: i18n.HintLater, Run: func() { find(false) }},
		{Name: keyUp, Run: func() { find(true) }},
		{Name: keyDown, Run: func() { find(false) }},
	}
	find(true)
}

// copy puts text on the clipboard, through the terminal too, which works over SSH.
func (c *chatView) copy(text string) {
	c.screen.Signal(ansi.SetSystemClipboard(text))
	c.async(func() func() {
		said, err := desktop.CopyAndReport(c.ctx, text)
		if err != nil {
			return c.report(err)
		}
		return func() { c.say(said) }
	})
}

func (c *chatView) copyBlock(b *chat.Block) {
	if b != nil {
		c.copy(source(b))
	}
}

// source is a block as it was written.
func source(b *chat.Block) string {
	switch {
	case b.Kind == chat.BlockUser:
		return chat.Flatten(b.Segments)
	case b.Tool != nil && b.Text == "":
		return b.Tool.Target
	case b.Decision != nil:
		return b.Decision.Request.Command + b.Decision.Request.Detail
	default:
		return b.Text
	}
}

// maxCopyChoices bounds how many messages /copy parses for their code.
const maxCopyChoices = 30

func (c *chatView) copyReply() error {
	last := c.scrollback.last(chat.BlockReply)
	if last == nil {
		return i18n.NothingYet.Err()
	}
	c.copyBlock(last)
	return nil
}

// chooseCopy lists the newest messages, each with its code blocks.
func (c *chatView) chooseCopy() {
	d := &dialog.Dialog{Title: i18n.CopyTitle.String(), Empty: i18n.NothingYet.String()}
	add := func(lead, text string) {
		d.Items = append(d.Items, c.choice(lead+" "+cells.Line(text), func() { c.copy(text) }))
	}
	for _, b := range slices.Backward(c.scrollback.visible) {
		switch {
		case len(d.Items) >= maxCopyChoices:
		case b.Kind == chat.BlockUser:
			add(theme.Dim.Paint("❯"), source(b))
		case b.Kind == chat.BlockReply || b.Kind == chat.BlockOpinion:
			add(c.accents.Of(b.Agent).Paint(title(b.Agent)), b.Text)
			for _, code := range markdown.CodeBlocks(b.Text) {
				add(theme.Dim.Paint("  "+i18n.CopyCode.String()), code)
			}
		}
	}
	c.open(d)
}

// pickMessage lists the user's messages, newest first. An older page is read on request.
func (c *chatView) pickMessage(heading i18n.Text, pick func(*chat.Block)) error {
	d := &dialog.Dialog{Title: heading.String()}
	var fill func()
	fill = func() {
		var items []dialog.Item
		for _, b := range slices.Backward(c.scrollback.visible) {
			if b.Kind == chat.BlockUser && !b.Steer {
				item := c.choice(messageLine(b.Segments), func() { pick(b) })
				item.Key, item.Aside = "", i18n.Clock(b.Time)
				items = append(items, item)
			}
		}
		if c.scrollback.hasOlder() {
			items = append(items, dialog.Item{Text: theme.Dim.Paint(i18n.Earlier.String()), Run: func() { c.scrollback.loadOlder(c, fill) }})
		}
		d.Items = items
	}
	if fill(); len(d.Items) == 0 {
		return i18n.NothingYet.Err()
	}
	c.open(d)
	return nil
}
