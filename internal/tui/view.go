package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/terminal"
	"tasuki/internal/tui/theme"
	"tasuki/internal/tui/transcript"
)

const (
	maxMenuRows = 10
	narrow      = 60 // columns, below which words give way
)

// layout is where the last frame put what the mouse can reach.
type layout struct {
	transcript, dialog, composer band
	shown                        *dialog.Dialog
}

type band struct{ top, rows int }

func (b band) holds(y int) bool { return y >= b.top && y < b.top+b.rows }

func (a *app) draw(now time.Time) terminal.Frame {
	if a.width == 0 {
		return terminal.Frame{}
	}
	drawn := a.chat.frame(now)
	frame := terminal.Frame{Rows: drawn.Rows[:min(len(drawn.Rows), a.height)], Width: a.width, Title: a.chat.windowTitle()}
	if at := drawn.Cursor; at != nil && at.Y < len(frame.Rows) {
		frame.Cursor = terminal.Cursor{X: min(at.X, a.width-1), Y: at.Y, Visible: true}
	}
	return frame
}

// frame lays the screen out from the bottom up; the transcript takes what is left.
func (c *chatView) frame(now time.Time) dialog.Frame {
	room := max(c.height-2, 0) // less the header and the footer
	flash := c.flashRows(min(3, room/4))
	room -= len(flash)
	shown, box, composer := c.bottom(room, now)
	room -= len(box.Rows) + len(composer.Rows)
	var strip []string
	if c.modal() == nil {
		strip = c.strip(max(room, 0) / 2)
	}
	room = max(room-len(strip), 0)
	var air dialog.Frame // above and below the transcript, where there is room to spare
	if c.height >= 20 && room > 4 {
		air.Rows, room = []string{""}, room-2
	}

	frame := dialog.Frame{Rows: []string{c.header()}}
	frame.Add(air)
	c.layout = layout{transcript: band{len(frame.Rows), room}, shown: shown}
	frame.Add(dialog.Frame{Rows: c.transcriptRows(room, now)})
	frame.Add(air)
	frame.Add(dialog.Frame{Rows: c.cut(strip)})
	frame.Add(dialog.Frame{Rows: c.cut(flash)})
	c.layout.dialog = band{len(frame.Rows), len(box.Rows)}
	box.Rows, composer.Rows = c.cut(box.Rows), c.cut(composer.Rows)
	frame.Add(box)
	c.layout.composer = band{len(frame.Rows), len(composer.Rows)}
	frame.Add(composer)
	frame.Rows = append(frame.Rows, cells.Cut(c.footer(now), c.width))
	return frame
}

func (c *chatView) cut(rows []string) []string {
	for i, row := range rows {
		rows[i] = cells.Cut(row, c.width)
	}
	return rows
}

func (c *chatView) flashRows(most int) []string {
	if c.flash == "" {
		return nil
	}
	rows := cells.Wrap(c.flash, max(c.width-2, 1))
	rows = rows[:min(len(rows), max(most, 1))]
	for i := range rows {
		rows[i] = " " + rows[i]
	}
	return rows
}

// bottom draws the dialog in front, if there is one, and the composer if there is room for it.
func (c *chatView) bottom(room int, now time.Time) (shown *dialog.Dialog, box, composer dialog.Frame) {
	if d := c.modal(); d != nil {
		if !d.Tall {
			room = min(room, max(room*2/3, 12)) // part of the conversation stays in sight
		}
		return d, d.View(c.width, room, dialog.Focused), composer
	}
	composer = c.composerFrame(max(room/3, 1))
	left := room - len(composer.Rows)
	switch {
	case c.menu != nil && len(c.menu.Items) > 0:
		shown, box = c.menu.Dialog, c.menu.View(c.width, min(left, maxMenuRows), dialog.Focused)
	case c.panel.Dialog != nil:
		focus := c.panel.focus(c, now)
		if focus == dialog.Focused && left < 12 {
			composer, left = dialog.Frame{}, room
		}
		shown, box = c.panel.Dialog, c.panel.View(c.width, left, focus)
	}
	return shown, box, composer
}

func (c *chatView) composerFrame(maxRows int) dialog.Frame {
	rows, x, y := c.draft.View(max(c.width-dialog.Margin(), 1), maxRows)
	if c.draft.Empty() && c.Access != api.Opening {
		rows = []string{dialog.Placeholder(i18n.Placeholder.F(c.agentTitle()), c.width-dialog.Margin())}
	}
	content := dialog.Frame{Rows: rows, Cursor: &dialog.Point{X: x, Y: y}}
	return dialog.Box(content, c.width, theme.Dim, "", c.caption())
}

var modeStyles = map[chat.Mode]theme.Style{
	chat.ModeAsk: theme.Dim, chat.ModeEdits: theme.Warning, chat.ModePlan: theme.Focus, chat.ModeFull: theme.Bad.And(theme.Bold),
}

// caption names the agent, its model and the mode. The model gives way where there is no room.
func (c *chatView) caption() string {
	if c.Access == api.Opening {
		return ""
	}
	dot := theme.Dim.Paint(" · ")
	agent, mode := c.accents.Of(c.State.Agent).Paint(c.agentTitle()), modeStyles[c.mode()].Paint(cells.Line(string(c.mode())))
	a := c.State.Agents[c.State.Agent]
	if model := cells.Line(a.InUse + " " + a.Effort); model != "" {
		if full := agent + dot + theme.Dim.Paint(model) + dot + mode; cells.Width(full) <= c.width-6 {
			return full
		}
	}
	return agent + dot + mode
}

func (c *chatView) transcriptRows(height int, now time.Time) []string {
	if height == 0 {
		return nil
	}
	h := &c.scrollback
	h.SetSize(c.width, height)
	h.SetWaiting(c.Status.Asking())
	rows := h.View(now)
	if h.NearTop() && !h.loading {
		h.loadOlder(c, func() {})
	}
	if h.Animating() {
		c.redrawBy(now.Add(transcript.SpinnerFrame))
	}
	if len(h.visible) == 0 && c.Access == api.Writing {
		rows = make([]string, height)
		if welcome := c.welcome(); len(welcome) <= height || len(c.missing) > 0 {
			copy(rows, c.cut(welcome))
		}
	}
	return rows
}

// welcome fills an empty transcript.
func (c *chatView) welcome() []string {
	text := theme.Dim.Paint(i18n.Welcome.String())
	if len(c.missing) > 0 {
		text = theme.Warning.Paint(i18n.NoAgents.String())
		for _, info := range c.missing {
			text += "\n  " + cells.Line(info.Install)
		}
		text += "\n" + i18n.TryDemo.String()
	} else if c.Trust == api.Untrusted {
		text += "\n" + theme.Warning.Paint(i18n.Untrusted.String())
	}
	var rows []string
	for _, row := range cells.Wrap(text, max(c.width-2, 1)) {
		rows = append(rows, " "+row)
	}
	return rows
}

func (c *chatView) header() string {
	var facts []string
	if c.Trust == api.Untrusted {
		facts = append(facts, i18n.HeaderUntrusted.String())
	}
	if a := c.State.Agents[c.State.Agent]; a.Window > 0 && a.Context > 0 {
		fill := fmt.Sprintf("%d%%", min(100*a.Context/a.Window, 100))
		if c.width >= narrow {
			fill = i18n.HeaderContext.F(fill)
		}
		facts = append(facts, fill)
	}
	if cost := c.State.Total.Cost; cost >= 0.005 {
		facts = append(facts, fmt.Sprintf("$%.2f", cost))
	}
	right := theme.Dim.Paint(strings.Join(facts, " · ")) + " "
	room := max(c.width-cells.Width(right)-1, 0)
	dir := shortPath(c.State.Project)
	if cells.Width(dir)+cells.Width(c.branch)+11 > room {
		dir = cells.Line(filepath.Base(c.State.Project))
	}
	left := " " + theme.Bold.Paint("tasuki") + "  " + dir + "  " + theme.Dim.Paint(c.branch)
	return cells.Cut(cells.Pad(left, room)+" "+right, c.width)
}

// shortPath is a path for the screen, with ~ for the home folder.
func shortPath(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if rest, err := filepath.Rel(home, path); err == nil && filepath.IsLocal(rest) {
			path = filepath.Join("~", rest)
		}
	}
	return cells.Line(path)
}
