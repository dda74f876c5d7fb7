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
	add := func(style theme.Style, text string) {
		rows = append(rows, wrap(style.Paint(cells.Line(text)), width)...)
	}
	switch {
	case s.Access == api.Unreadable:
		add(theme.Warning, i18n.StripUnreadable.F(s.Trouble))
	case s.Access == api.Watching:
		add(theme.Warning, s.Trouble.Error())
	case s.Access == api.ReadOnly:
		add(theme.Warning, i18n.StoreNewer.String())
	case s.Trouble != nil:
		add(theme.Bad, i18n.StripNotSaved.F(s.Trouble))
	}
	most = max(most, min(len(rows), 2*most))
	if r := s.Retrying; r != nil {
		add(theme.Warning, i18n.StripRetrying.F(format.Agent(s.State.Agent), r.Attempt, chat.Head(r.Detail, 200)))
	}
	if s.Hold == api.WaitingForLimit {
		add(theme.Dim, i18n.StripWaiting.F(format.Agent(s.State.Agent), i18n.Clock(s.Offer.Resets)))
	}
	if s.Hold == api.FilesInUse && s.State.SetUp && s.State.Last == 0 {
		add(theme.Dim, i18n.StripSetup.String())
	}
	for _, agent := range s.Advisers {
		add(theme.Dim, i18n.StripOpinion.F(format.Agent(agent)))
	}
	if shellRuns {
		add(theme.Dim, i18n.StripShell.String())
	}
	a.followQueue(s.Queue)
	for _, row := range a.queueRows {
		rows = append(rows, cells.Cut(row, width))
	}
	if s.Status.Working() || s.State.Open {
		rows = append(rows, todoRows(s.State.Todos, width, most-len(rows))...)
	}
	return rows[:min(len(rows), most)]
}

func (a *Activity) followQueue(queue []api.Queued) {
	if slices.EqualFunc(queue, a.queue, func(x, y api.Queued) bool { return x.ID == y.ID && x.Held == y.Held }) {
		return
	}
	a.queue, a.queueRows = queue, make([]string, len(queue))
	for i, q := range queue {
		state := i18n.StripQueued
		if q.Held {
			state = i18n.StripHeld
		}
		a.queueRows[i] = " " + theme.Dim.Paint(state.String()+" ❯") + " " + format.Message(q.Segments)
	}
}
