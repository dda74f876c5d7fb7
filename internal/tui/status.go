package tui

import (
	"cmp"
	"slices"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/theme"
)

// BadgeWidth is the width in cells of the status column, wherever it is drawn.
const BadgeWidth = 12

const (
	quotaWarning = 90 // percent
	maxTodoRows  = 5
	longTurn     = 3 * time.Second // from here on, its time shows
)

var statusStyles = map[chat.Status]theme.Style{
	chat.StatusIdle: theme.Dim, chat.StatusRunning: theme.Focus, chat.StatusCompleted: theme.Good,
	chat.StatusFailed: theme.Bad, chat.StatusConflict: theme.Bad, chat.StatusUnreadable: theme.Bad,
}

func badge(status chat.Status, todos []chat.Todo) string {
	return cells.Pad(cmp.Or(statusStyles[status], theme.Warning).Paint(i18n.Status(status, todos)), BadgeWidth)
}

// strip is the rows between the transcript and the composer, the most pressing first.
func (c *chatView) strip(most int) []string {
	var rows []string
	add := func(style theme.Style, text string) {
		for _, row := range cells.Wrap(style.Paint(cells.Line(text)), max(c.width-2, 1)) {
			rows = append(rows, " "+row)
		}
	}
	switch {
	case c.Access == api.Unreadable:
		add(theme.Warning, i18n.StripUnreadable.F(c.Trouble))
	case c.Access == api.Watching:
		add(theme.Warning, c.Trouble.Error())
	case c.Access == api.ReadOnly:
		add(theme.Warning, i18n.StoreNewer.String())
	case c.Trouble != nil:
		add(theme.Bad, i18n.StripNotSaved.F(c.Trouble))
	}
	most = max(most, min(len(rows), 2*most))
	if r := c.Retrying; r != nil {
		add(theme.Warning, i18n.StripRetrying.F(c.agentTitle(), r.Attempt, chat.Head(r.Detail, 200)))
	}
	if c.Hold == api.WaitingForLimit {
		add(theme.Dim, i18n.StripWaiting.F(c.agentTitle(), i18n.Clock(c.Offer.Resets)))
	}
	for _, agent := range c.Asking {
		add(theme.Dim, i18n.StripAsking.F(title(agent)))
	}
	if c.cancelShell != nil {
		add(theme.Dim, i18n.StripShell.String())
	}
	rows = append(rows, c.queueRows...)
	if c.Status.Working() || c.State.Open {
		rows = append(rows, todoRows(c.State.Todos)...)
	}
	return rows[:min(len(rows), most)]
}

// queueRows is drawn once for each change, since a chip's label reads all of it.
func queueRows(queue []api.Queued) []string {
	rows := make([]string, len(queue))
	for i, q := range queue {
		state := i18n.StripQueued
		if q.Held {
			state = i18n.StripHeld
		}
		rows[i] = " " + theme.Dim.Paint(state.String()+" ❯") + " " + messageLine(q.Segments)
	}
	return rows
}

// todoRows shows the list from just before the first open item.
func todoRows(todos []chat.Todo) []string {
	open := slices.IndexFunc(todos, func(t chat.Todo) bool { return t.State != chat.TodoDone })
	if open < 0 {
		return nil
	}
	todos = todos[max(min(open-1, len(todos)-maxTodoRows), 0):]
	var rows []string
	for _, todo := range todos[:min(len(todos), maxTodoRows)] {
		switch text := cells.Line(todo.Text); todo.State {
		case chat.TodoDone:
			rows = append(rows, theme.Dim.Paint(" [x] "+text))
		case chat.TodoActive:
			rows = append(rows, theme.Focus.Paint(" [>] ")+text)
		default:
			rows = append(rows, theme.Dim.Paint(" [ ] ")+text)
		}
	}
	return rows
}

// footer is the badge, then what needs attention, then as many hints as fit.
func (c *chatView) footer(now time.Time) string {
	line := " "
	var parts []string
	if c.modal() == nil || c.Status.Asking() {
		line += badge(c.Status, c.State.Todos) + " "
		parts = c.warnings(now)
	}
	for _, hint := range c.hints() {
		parts = append(parts, theme.Dim.Paint(hint))
	}
	if c.Status == chat.StatusRunning && c.modal() == nil {
		elapsed := now.Sub(c.began).Truncate(time.Second)
		if c.redrawBy(c.began.Add(max(elapsed+time.Second, longTurn))); elapsed >= longTurn && c.width >= narrow {
			parts = append(parts, theme.Dim.Paint(elapsed.String()))
		}
	}
	for i, part := range parts {
		if i > 0 {
			part = theme.Dim.Paint(" · ") + part
		}
		if i == 0 || cells.Width(line+part) < c.width {
			line += part
		}
	}
	return line
}

func (c *chatView) warnings(now time.Time) []string {
	var parts []string
	warn := func(text string) { parts = append(parts, theme.Warning.Paint(text)) }
	if c.Trouble != nil && c.Access == api.Writing {
		warn(i18n.NotSaved.String())
	}
	if n := len(c.waiting()) + len(c.unanswered()); n > 0 {
		warn(i18n.OthersWait.F(n, c.key(keyWaiting)))
	}
	for _, name := range c.accents {
		a := c.State.Agents[name]
		switch until := a.LimitedUntil; {
		case until.After(now):
			c.redrawBy(until)
			if name == c.State.Agent {
				warn(i18n.Resets.F(i18n.Clock(until)))
			}
		case !until.IsZero() && now.Sub(until) < time.Hour:
			parts = append(parts, theme.Good.Paint(i18n.AgentBack.F(title(name))))
		case name == c.State.Agent && a.Quota.Percent >= quotaWarning && (a.Quota.Resets.IsZero() || a.Quota.Resets.After(now)):
			warn(quota(a.Quota))
		}
	}
	if n := len(c.Tasks) + len(c.Detached); n > 0 {
		parts = append(parts, theme.Dim.Paint(i18n.TasksRunning.F(n)))
	}
	return parts
}
