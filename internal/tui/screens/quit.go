package screens

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
	"tasuki/internal/tui/transcript"
)

// partingRows is how much of the last reply stays in the terminal.
const partingRows = 12

// leaving is how the user has chosen to leave a session.
type leaving struct {
	ended     bool
	abandoned bool   // with what could not be saved
	savedAt   string // where that went instead
}

func exit(c *Chat) error {
	Quit(c)
	return nil
}

// Quit leaves tasuki, asking first if work is running or cannot be saved.
func Quit(c *Chat) {
	var working []*Chat
	for _, open := range c.Window.Chats() {
		if unsaved(open) {
			askAboutUnsaved(c, open)
			return
		}
		if atWork(open) {
			working = append(working, open)
		}
	}
	if len(working) > 0 {
		askAboutWork(c, working)
		return
	}
	c.Window.Quit()
}

func atWork(c *Chat) bool {
	s := c.Session.Snapshot()
	return s.Access == api.Writing && s.Work != api.NoWork && !c.leaving.ended
}

func unsaved(c *Chat) bool {
	s := c.Session.Snapshot()
	return s.Access == api.Writing && s.Trouble != nil && !c.leaving.ended
}

func workLines(s *api.Snapshot) (lines []string) {
	if s.Work == api.Working {
		lines = append(lines, format.Agent(s.State.Agent)+": "+format.Title(s.State.Title))
	}
	return slices.Concat(lines, taskLines(s), detachedLines(s))
}

func askAboutWork(c *Chat, working []*Chat) {
	lines := []string{i18n.QuitBody.String()}
	for _, open := range working {
		lines = append(lines, workLines(open.Session.Snapshot())...)
	}
	quitAfter := func(command api.Command, ends bool) func() {
		return func() {
			for _, open := range working {
				open.Session.Do(command)
				open.leaving.ended = ends
			}
			c.Window.Quit()
		}
	}
	c.Dialogs.Open(&dialog.Dialog{
		Title: i18n.QuitTitle.String(), Body: dialog.Text(strings.Join(lines, "\n")),
		Items: []dialog.Item{
			c.Dialogs.Choice("", i18n.QuitLeaveRunning.String(), quitAfter(api.LeaveRunning{}, false)),
			c.Dialogs.Choice("", i18n.QuitStop.String(), quitAfter(api.Stop{}, true)),
		},
		Actions: []dialog.Action{{Name: keymap.Close, Hint: i18n.HintStay}},
	})
}

// askAboutUnsaved says what leaving would lose, and offers to write it where the next open finds it.
func askAboutUnsaved(c, open *Chat) {
	giveUp := func(command api.Command) func() {
		return func() {
			open.Session.Request(command, func(reply api.Reply, err error) {
				if err != nil {
					c.Flash.Fail(err)
					return
				}
				open.leaving = leaving{ended: true, abandoned: reply.Path == "", savedAt: reply.Path}
				Quit(c)
			})
		}
	}
	s := open.Session.Snapshot()
	body := i18n.UnsavedBody.F(format.Title(s.State.Title), strings.Join(wouldLose(open), ", ")) + "\n" + theme.Dim.Paint(cells.Line(s.Trouble.Error()))
	c.Dialogs.Open(&dialog.Dialog{
		Title: i18n.UnsavedTitle.String(), Border: theme.Bad, Body: dialog.Text(body),
		Items: []dialog.Item{
			c.Dialogs.Choice("", i18n.UnsavedElsewhere.String(), giveUp(api.SaveElsewhere{})),
			c.Dialogs.Choice("", i18n.UnsavedAbandon.String(), giveUp(api.Abandon{})),
		},
		Actions: []dialog.Action{{Name: keymap.Close, Hint: i18n.HintStay}},
	})
}

func wouldLose(c *Chat) (lost []string) {
	count := func(n int, text i18n.Plural) {
		if n > 0 {
			lost = append(lost, text.F(n))
		}
	}
	pending := c.Session.Snapshot().Unsaved
	count(pending.Messages+pending.Queued, i18n.UnsavedMessages)
	count(pending.Replies, i18n.UnsavedReplies)
	count(pending.Calls, i18n.UnsavedCalls)
	if !c.Draft.Empty() {
		lost = append(lost, i18n.UnsavedDraft.String())
	}
	if len(lost) == 0 {
		lost = append(lost, i18n.UnsavedState.String())
	}
	return lost
}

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
	switch {
	case c.leaving.abandoned:
		return append(lines, theme.Warning.Paint(i18n.UnsavedLost.F(format.Title(s.State.Title))))
	case c.leaving.savedAt != "":
		lines = append(lines, theme.Warning.Paint(i18n.UnsavedKept.F(cells.Line(c.leaving.savedAt))))
	case atWork(c):
		lines = slices.Concat([]string{i18n.StillRunning.String()}, workLines(s))
		return append(lines, theme.Dim.Paint(i18n.ReturnWith.F(resume)), theme.Dim.Paint(i18n.StopWith.F("tasuki stop "+s.ID)))
	case !inView || s.State.Empty() && len(s.Queue) == 0 && c.Draft.Empty():
		return lines
	}
	return append(lines, theme.Dim.Paint(i18n.ResumeWith.F(resume)))
}
