package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/input"
)

const wheelRows = 3

// focused returns the dialog that has the keyboard, or nil if the chat has it.
func (c *chatView) focused() *dialog.Dialog {
	switch {
	case c.modal() != nil:
		return c.modal()
	case c.panel.focused:
		return c.panel.Dialog
	case c.menu != nil && len(c.menu.Items) > 0:
		return c.menu.Dialog
	default:
		return nil
	}
}

func (c *chatView) scopes() []scope {
	switch {
	case c.modal() != nil && c.modal().Field != nil:
		return []scope{inDialog, inText, anywhere}
	case c.modal() != nil:
		return []scope{inDialog, anywhere}
	case c.panel.focused:
		return []scope{inDialog, inChat, anywhere}
	case c.focused() != nil:
		return []scope{inDialog, inChat, inText, anywhere}
	case c.scrollback.browsing:
		return []scope{inTranscript, inChat, inText, anywhere}
	default:
		return []scope{inChat, inText, anywhere}
	}
}

// editor returns the text that keys edit: a dialog's field, or the draft.
func (c *chatView) editor() *composer.Model {
	if d := c.modal(); d != nil {
		return d.Field
	}
	return c.draft.Model
}

func (c *chatView) handleInput(msg tea.Msg) {
	quitting, escaped := c.draft.quitting, false
	c.flash = ""
	c.scrollback.Deselect()
	switch msg := msg.(type) {
	case input.PasteMsg:
		c.paste(msg)
	case tea.KeyPressMsg:
		if !c.runBinding(msg.String()) && msg.Text != "" && c.takeText() {
			c.editor().Type(msg.Text)
			escaped = msg.Text == `\` && c.modal() == nil
		}
	}
	c.draft.quitting, c.draft.escaped = c.draft.quitting && !quitting, escaped
	c.draft.escapedAt = c.draft.Rev()
	if d := c.modal(); d != nil {
		d.Edited()
	}
	c.draftEdited()
	if path, found := c.mention(); c.menu != nil && c.menu.forFiles && (!found || path != c.menu.query) {
		c.menu = nil // the cursor has left the word
	}
}

func (c *chatView) runBinding(key string) bool {
	for _, scope := range c.scopes() {
		for _, b := range c.bindings {
			if b.scope == scope && slices.Contains(b.keys, key) && (b.when == nil || b.when(c)) {
				b.run(c)
				return true
			}
		}
	}
	return false
}

// takeText readies the editor for text, if there is one. Text takes the keyboard
// from a request, since what an IME is composing cannot be seen before it arrives.
func (c *chatView) takeText() bool {
	if d := c.modal(); d != nil {
		return d.Field != nil
	}
	c.panel.focused, c.draft.typedAt = false, time.Now()
	c.stopBrowsing()
	return true
}

// step is Up or Down in a dialog. A request's list does not wrap, so a key too many after Deny never lands on a grant.
func (c *chatView) step(action string, delta int) {
	switch d := c.focused(); {
	case d.Action(action) != nil:
		d.Action(action)()
	case d == c.panel.Dialog:
		d.Move(delta)
	default:
		d.Cycle(delta)
	}
}

// dismiss is Esc in a dialog.
func (c *chatView) dismiss() {
	d := c.focused()
	c.close(d)
	if d.OnClose != nil {
		d.OnClose()
	}
}

// cancel is Ctrl+C: it stops the nearest thing that can be stopped.
func (c *chatView) cancel() {
	switch {
	case c.modal() != nil:
		c.dismiss()
	case c.stoppable():
		c.interrupt()
	case !c.draft.Empty():
		c.clearDraft()
	default:
		c.quitTwice()
	}
}

func (c *chatView) stoppable() bool {
	return c.Access == api.Writing && c.Work == api.Working || c.cancelShell != nil
}

func (c *chatView) interrupt() {
	if c.cancelShell != nil {
		c.cancelShell()
		return
	}
	c.do(api.Interrupt{})
	if !c.stoppable() {
		c.scrollback.Bottom()
	}
}

func (c *chatView) quitTwice() {
	if c.draft.quitting {
		c.quit()
		return
	}
	c.draft.quitting = true
	c.say(i18n.ScreenPressAgain.String())
}

// scrolled returns the dialog that scrolling applies to, or nil for the transcript.
func (c *chatView) scrolled() *dialog.Dialog {
	if d := c.focused(); d != nil && (d.Overflows() || d.Tall || d.Body == nil && len(d.Items) > 0 && d != c.panel.Dialog) {
		return d
	}
	return nil
}

func (c *chatView) scroll(rows int) {
	if d := c.scrolled(); d != nil {
		d.Scroll(rows)
		return
	}
	c.scrollback.loading = false
	c.scrollback.Scroll(rows)
}

func (c *chatView) page(direction int) {
	if d := c.scrolled(); d != nil && !d.Multiline {
		d.Page(direction)
		return
	}
	c.scroll(direction * max(c.height/2, c.layout.transcript.rows-2))
}

func (c *chatView) redraw()  { c.screen.Forget() }
func (c *chatView) suspend() { c.away(uv.Suspend, func(error) {}) } // Windows cannot, and stays

func (c *chatView) handleMouse(msg tea.MouseMsg) {
	mouse := msg.Mouse()
	x, y := mouse.X, mouse.Y-c.layout.transcript.top
	overDialog := c.layout.dialog.holds(mouse.Y)
	switch msg.(type) {
	case tea.MouseWheelMsg:
		rows := map[tea.MouseButton]int{tea.MouseWheelUp: -wheelRows, tea.MouseWheelDown: wheelRows}[mouse.Button]
		if overDialog {
			c.layout.shown.Scroll(rows)
		} else {
			c.scrollback.Scroll(rows)
		}
	case tea.MouseClickMsg:
		if mouse.Button == tea.MouseLeft {
			c.click(mouse, x, y)
		}
	case tea.MouseMotionMsg:
		c.scrollback.Drag(x, y)
	case tea.MouseReleaseMsg:
		if selected, _ := c.scrollback.Release(); selected != "" {
			c.copy(selected)
		}
	}
}

// click never answers a request: only Enter grants. The x and y are in the transcript.
func (c *chatView) click(mouse tea.Mouse, x, y int) {
	switch d := c.layout.shown; {
	case c.layout.dialog.holds(mouse.Y):
		if row := mouse.Y - c.layout.dialog.top; d.Click(row) && d != c.panel.Dialog {
			d.Accept()
			c.draftEdited()
		} else {
			d.ClickField(x, row)
		}
	case c.layout.composer.holds(mouse.Y):
		at := dialog.Inside(x, mouse.Y-c.layout.composer.top)
		c.draft.Click(at.X, at.Y)
	case c.layout.transcript.holds(mouse.Y):
		switch c.clicks.Count(x, y, time.Now()) {
		case 1:
			c.scrollback.Press(x, y)
		case 2:
			c.scrollback.PressWord(x, y)
		default:
			c.scrollback.PressLine(x, y)
		}
	}
}
