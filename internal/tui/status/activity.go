package status

import (
	"slices"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/theme"
)

// Activity is the rows between the transcript and the composer: trouble, waits, the queue and the to-dos.
type Activity struct {
	queue     []api.Queued
	queueRows []string // They are drawn once for each change, since a chip's label reads all of it.
}

// Layout returns about so many rows at most, the most pressing first. Trouble may take twice as many.
func (a *Activity) Layout(s *api.Snapshot, shellRuns bool, width, most int) (rows []string) {
	rows = troubleRows(s, width)
	most = max(most, min(len(rows), 2*most))
	rows = append(rows, waitRows(s, shellRuns, width)...)
	a.followQueue(s.Queue)
	for _, row := range a.queueRows {
		rows = append(rows, cells.Cut(row, width))
	}
	if s.Status.Working() || s.State.Open {
		rows = append(rows, todoRows(s.State.Todos, width, most-len(rows))...)
	}
	return rows[:min(len(rows), most)]
}

// troubleRows says why the session cannot be read or saved, if that is so.
func troubleRows(s *api.Snapshot, width int) []string {
	switch {
	case s.Access == api.Unreadable:
		return styledRows(theme.Warning, i18n.ActivityUnreadable.F(s.Trouble), width)
	case s.Access == api.Watching:
		return styledRows(theme.Warning, s.Trouble.Error(), width)
	case s.Access == api.ReadOnly:
		return styledRows(theme.Warning, i18n.StoreNewer.String(), width)
	case s.Trouble != nil:
		return styledRows(theme.Bad, i18n.ActivityNotSaved.F(s.Trouble), width)
	default:
		return nil
	}
}

// waitRows names whatever the chat is waiting for, apart from the agent's own work.
func waitRows(s *api.Snapshot, shellRuns bool, width int) (rows []string) {
	add := func(style theme.Style, text string) { rows = append(rows, styledRows(style, text, width)...) }
	if r := s.Retrying; r != nil {
		add(theme.Warning, i18n.ActivityRetrying.F(format.Agent(s.State.Agent), r.Attempt, chat.Head(r.Detail, 200)))
	}
	if s.Hold == api.FindingAgent {
		add(theme.Dim, i18n.ActivityFinding.String())
	}
	if s.Hold == api.WaitingForLimit {
		add(theme.Dim, i18n.ActivityWaiting.F(format.Agent(s.State.Agent), i18n.Clock(s.Offer.Resets)))
	}
	if s.Hold == api.FilesInUse && s.State.SetUp && s.State.Last == 0 {
		add(theme.Dim, i18n.ActivitySetup.String())
	}
	for _, agent := range s.Advisers {
		add(theme.Dim, i18n.ActivityOpinion.F(format.Agent(agent)))
	}
	if shellRuns {
		add(theme.Dim, i18n.ActivityShell.String())
	}
	return rows
}

func styledRows(style theme.Style, text string, width int) []string {
	return wrap(style.Paint(cells.Line(text)), width)
}

func (a *Activity) followQueue(queue []api.Queued) {
	if slices.EqualFunc(queue, a.queue, func(x, y api.Queued) bool { return x.ID == y.ID && x.Held == y.Held }) {
		return
	}
	a.queue, a.queueRows = queue, make([]string, len(queue))
	for i, q := range queue {
		state := i18n.ActivityQueued
		if q.Held {
			state = i18n.ActivityHeld
		}
		a.queueRows[i] = " " + theme.Dim.Paint(state.String()+" ❯") + " " + format.Message(q.Segments)
	}
}
