package screens

import (
	"slices"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/theme"
	"tasuki/internal/tui/transcript"
)

// partingRows is how much of the last reply stays in the terminal.
const partingRows = 12

// Parting is what stays in the terminal: the end of the last reply in view, what still runs, and how to come back.
func Parting(inView *Chat, width int) (rows []string) {
	if reply := lastReply(inView); reply != nil {
		rows = slices.Concat([]string{inView.inColour(reply.Agent)}, transcript.Parting(reply.Text, width, partingRows), []string{""})
	}
	for _, open := range inView.Window.Chats() {
		rows = append(rows, partingLines(open, open == inView)...)
	}
	return rows
}

func partingLines(c *Chat, inView bool) []string {
	s := c.Session.Snapshot()
	lines, resume := detachedLines(s), "tasuki --resume "+s.ID
	nothingToResume := s.State.Empty() && len(s.Queue) == 0 && c.Draft.Empty()
	switch {
	case c.leaving.abandoned:
		return append(lines, theme.Warning.Paint(i18n.UnsavedLost.F(format.Title(s.State.Title))))
	case c.leaving.savedAt != "":
		lines = append(lines, theme.Warning.Paint(i18n.UnsavedKept.F(cells.Line(c.leaving.savedAt))))
	case atWork(c):
		lines = slices.Concat([]string{i18n.StillRunning.String()}, workLines(s))
		return append(lines, theme.Dim.Paint(i18n.ReturnWith.F(resume)), theme.Dim.Paint(i18n.StopWith.F("tasuki stop "+s.ID)))
	case !inView || nothingToResume:
		return lines
	}
	return append(lines, theme.Dim.Paint(i18n.ResumeWith.F(resume)))
}
