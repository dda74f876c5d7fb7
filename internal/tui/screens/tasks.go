package screens

import (
	"strconv"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
)

func listTasks(c *Chat) error {
	d := &dialog.Dialog{
		Title: i18n.TasksTitle.String(), Empty: i18n.TasksNone.String(),
		Actions: []dialog.Action{{Name: keymap.Accept, Hint: i18n.HintStop}},
	}
	if !c.Agent().Can.Tasks {
		d.Empty = i18n.TasksUnsupported.F(c.agentTitle())
	}
	d.OnUpdate = func() { d.SetItems(taskItems(c)) }
	c.Dialogs.Open(d)
	c.Session.Request(api.FindDetached{}, func(api.Reply, error) {}) // The list comes as an update.
	return nil
}

func taskItems(c *Chat) (items []dialog.Item) {
	s := c.Session.Snapshot()
	for _, task := range s.Tasks {
		items = append(items, dialog.Item{Key: task.ID, Text: cells.Line(task.Title), Run: func() { c.Session.Do(api.StopTask{ID: task.ID}) }})
	}
	for _, p := range s.Detached {
		items = append(items, dialog.Item{
			Key: strconv.Itoa(p.PID), Text: cells.Line(p.Command), RightText: i18n.TaskDetached.F(p.PID),
			Run: func() { c.Session.Query(api.StopDetached{PID: p.PID}, nil) },
		})
	}
	return items
}

func taskLines(s *api.Snapshot) (lines []string) {
	for _, task := range s.Tasks {
		lines = append(lines, format.Agent(s.State.Agent)+": "+cells.Line(task.Title))
	}
	return lines
}

func detachedLines(s *api.Snapshot) (lines []string) {
	for _, p := range s.Detached {
		lines = append(lines, i18n.StillDetached.F(cells.Line(chat.Head(p.Command, 200)), p.PID))
	}
	return lines
}
