package tui

import "tasuki/internal/tui/dialog"

// scrolled returns the dialog that the scrolling keys apply to, or nil for the transcript.
func (c *chatView) scrolled() *dialog.Dialog {
	d := c.focusedDialog()
	if d == nil {
		return nil
	}
	isList := d.Body == nil && len(d.Items) > 0 && c.keyboard.focus != onPanel
	if d.Overflows() || d.Tall || isList {
		return d
	}
	return nil
}

func (c *chatView) scroll(rows int) {
	if d := c.scrolled(); d != nil {
		d.Scroll(rows)
	} else {
		c.transcript.Scroll(rows)
	}
}

func (c *chatView) page(direction int) {
	if d := c.scrolled(); d != nil && !d.Multiline {
		d.Page(direction)
	} else {
		c.scroll(direction * max(c.layout.height/2, c.layout.transcript.rows-2))
	}
}
