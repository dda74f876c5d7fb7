package tui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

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
	switch l := &c.layout; {
	case l.box.holds(y):
		again := l.dialog.Click(y - l.box.top)
		if again && l.dialog != c.panel.Dialog() { // A click never answers a request.
			l.dialog.Accept()
		} else {
			l.dialog.ClickField(x, y-l.box.top)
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
