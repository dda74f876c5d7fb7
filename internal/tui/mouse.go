package tui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/cells"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/screens"
)

const wheelRows = 3

func (c *chatView) handleMouse(msg tea.MouseMsg, now time.Time) {
	mouse := msg.Mouse()
	switch msg.(type) {
	case tea.MouseWheelMsg:
		rows := map[tea.MouseButton]int{tea.MouseWheelUp: -wheelRows, tea.MouseWheelDown: wheelRows}[mouse.Button]
		if c.layout.box.holds(mouse.Y) {
			c.layout.dialog.Scroll(rows)
		} else {
			c.transcript.Scroll(rows)
		}
	case tea.MouseClickMsg:
		if mouse.Button == tea.MouseLeft {
			c.click(mouse.X, mouse.Y, now)
		}
	case tea.MouseMotionMsg:
		c.transcript.Drag(mouse.X, mouse.Y-c.layout.transcript.top)
	case tea.MouseReleaseMsg:
		selected, _ := c.transcript.Release()
		if strings.TrimSpace(selected) != "" { // A double click beside a word must not empty the clipboard.
			screens.Copy(c.screens, selected)
		}
	}
}

func (c *chatView) click(x, y int, now time.Time) {
	switch l, link := &c.layout, c.linkAt(x, y); {
	case link != "":
		screens.OpenLink(c.screens, link)
	case l.box.holds(y):
		again := l.dialog.Click(y - l.box.top)
		if again && l.dialog != c.panel.Dialog() { // A click never answers a request.
			l.dialog.Accept()
		} else {
			l.dialog.ClickField(x, y-l.box.top)
			l.dialog.ClickBody(x, y-l.box.top)
		}
	case l.draft.holds(y):
		at := dialog.Inside(x, y-l.draft.top)
		c.draft.Click(at.X, at.Y)
	case l.transcript.holds(y):
		y -= l.transcript.top
		switch c.clicks.Count(x, y, now) {
		case 1:
			c.transcript.Press(x, y)
		case 2:
			c.transcript.PressWord(x, y)
		default:
			c.transcript.PressLine(x, y)
		}
	}
}

// linkAt returns the address under a cell of the header or of a dialog. What an agent wrote is never opened by a plain click.
func (c *chatView) linkAt(x, y int) string {
	var row string
	switch l := &c.layout; {
	case y == 0:
		row = c.header.Draw()
	case l.box.holds(y) && l.dialog == c.dialogs.Top():
		row = l.dialog.ItemRow(y - l.box.top)
	}
	// A link starts with its address, and ends with an empty one.
	address, column := "", 0
	for i, piece := range strings.Split(row, "\x1b]8;;") {
		if i > 0 {
			address, piece, _ = strings.Cut(piece, "\x1b\\")
		}
		column += cells.Width(piece)
		if x < column {
			return address
		}
	}
	return ""
}
