package format

import (
	"cmp"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/theme"
)

// BadgeWidth is the width in cells of the status column, wherever it is drawn.
const BadgeWidth = 12

// AgentStateWidth is the width in cells of the column for an agent's state, which is a badge or says that it is not installed.
func AgentStateWidth() int { return max(BadgeWidth, cells.Width(i18n.AgentMissing.String())) }

var statusStyles = map[chat.Status]theme.Style{
	chat.StatusIdle: theme.Dim, chat.StatusRunning: theme.Focus, chat.StatusCompleted: theme.Good,
	chat.StatusFailed: theme.Bad, chat.StatusConflict: theme.Bad, chat.StatusUnreadable: theme.Bad,
}

func statusStyle(status chat.Status) theme.Style { return cmp.Or(statusStyles[status], theme.Warning) }

// Badge is a status in its column.
func Badge(status chat.Status, todos []chat.Todo) string {
	return styledBadge(statusStyle(status), status, todos)
}

func styledBadge(style theme.Style, status chat.Status, todos []chat.Todo) string {
	return cells.Pad(style.Paint(i18n.Status(status, todos)), BadgeWidth)
}

// Session is a session's row in a list: its badge and title, and for the right-hand side its agent and age.
// Most sessions are Completed, so that is dim, and one that is at work is bold.
func Session(s chat.Summary, now time.Time) (left, right string) {
	badge, title := statusStyle(s.Status), theme.Style("")
	switch {
	case s.Status == chat.StatusCompleted:
		badge = theme.Dim
	case s.Status.Working() || s.Status == chat.StatusWaiting:
		badge, title = badge.And(theme.Bold), theme.Bold
	}
	left = styledBadge(badge, s.Status, s.Todos) + " " + title.Paint(cells.Line(cmp.Or(s.Title, s.ID)))
	right = cells.Pad(Agent(s.Agent), 8) + " " + cells.Pad(i18n.Ago(now.Sub(s.Updated)), 6)
	return left, right
}
