package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
	"tasuki/internal/tui/transcript"
)

// quit leaves, asking first if work is running or cannot be saved.
func (c *chatView) quit() {
	if i := slices.IndexFunc(c.chats, (*chatView).unsaved); i >= 0 {
		c.askAboutUnsaved(c.chats[i])
		return
	}
	var working []*chatView
	var work []string
	for _, open := range c.chats {
		if open.atWork() {
			working, work = append(working, open), append(work, open.workLines()...)
		}
	}
	if len(working) == 0 {
		c.run(tea.Quit)
		return
	}
	c.open(&dialog.Dialog{
		Title: i18n.QuitTitle.String(), Body: paragraphs(i18n.QuitBody.String() + "\n" + strings.Join(work, "\n")),
		Items: []dialog.Item{
			c.choice(i18n.QuitLeaveRunning.String(), func() { c.quitAfter(working, api.LeaveRunning{}) }),
			c.choice(i18n.QuitStop.String(), func() { c.quitAfter(working, api.Stop{}) }),
		},
		Actions: []dialog.Action{{Name: keyClose, Hint: i18n.HintStay}},
	})
}

func (c *chatView) atWork() bool { return c.Access == api.Writing && c.Work != api.NoWork && !c.ended }

func (c *chatView) unsaved() bool { return c.Access == api.Writing && c.Trouble != nil && !c.ended }

func (c *chatView) workLines() (lines []string) {
	if c.Work == api.Working {
		lines = append(lines, c.agentTitle()+": "+c.sessionTitle())
	}
	return slices.Concat(lines, c.taskTitles(), c.detachedLines())
}

func (c *chatView) detachedLines() (lines []string) {
	for _, p := range c.Detached {
		lines = append(lines, i18n.StillDetached.F(cells.Line(chat.Head(p.Command, 200)), p.PID))
	}
	return lines
}

func (a *app) quitAfter(chats []*chatView, command api.Command) {
	for _, c := range chats {
		c.do(command)
		_, c.ended = command.(api.Stop)
	}
	a.run(tea.Quit)
}

// askAboutUnsaved says what leaving would lose, and offers to write it where the next open finds it.
func (c *chatView) askAboutUnsaved(open *chatView) {
	var lost []string
	count := func(n int, text i18n.Plural) {
		if n > 0 {
			lost = append(lost, text.F(n))
		}
	}
	count(open.Unsaved.Messages+open.Unsaved.Queued, i18n.UnsavedMessages)
	count(open.Unsaved.Replies, i18n.UnsavedReplies)
	count(open.Unsaved.Calls, i18n.UnsavedCalls)
	if !open.draft.Empty() {
		lost = append(lost, i18n.UnsavedDraft.String())
	}
	if len(lost) == 0 {
		lost = append(lost, i18n.UnsavedState.String())
	}
	giveUp := func(command api.Command) func() {
		return func() {
			open.request(command, func(reply api.Reply, err error) {
				if err != nil {
					c.fail(err)
					return
				}
				open.ended, open.savedAt = true, reply.Path
				open.abandoned = reply.Path == ""
				c.quit()
			})
		}
	}
	c.open(&dialog.Dialog{
		Title: i18n.UnsavedTitle.String(), Border: theme.Bad,
		Body: paragraphs(i18n.UnsavedBody.F(open.sessionTitle(), strings.Join(lost, ", ")) + "\n" + theme.Dim.Paint(cells.Line(open.Trouble.Error()))),
		Items: []dialog.Item{
			c.choice(i18n.UnsavedElsewhere.String(), giveUp(api.SaveElsewhere{})),
			c.choice(i18n.UnsavedAbandon.String(), giveUp(api.Abandon{})),
		},
		Actions: []dialog.Action{{Name: keyClose, Hint: i18n.HintStay}},
	})
}

const farewellRows = 12

// farewell is what stays in the terminal: the end of the last reply, what still runs, and how to come back.
func (a *app) farewell() (rows []string) {
	c := a.chat
	if reply := c.scrollback.last(chat.BlockReply); reply != nil {
		rows = transcript.Parting(reply.Text, c.width, farewellRows)
		rows = slices.Concat([]string{c.accents.Of(reply.Agent).Paint(title(reply.Agent))}, rows, []string{""})
	}
	for _, open := range a.chats {
		rows = append(rows, open.partingLines()...)
	}
	return rows
}

func (c *chatView) partingLines() []string {
	lines, resume := c.detachedLines(), "tasuki --resume "+c.ID
	switch {
	case c.abandoned:
		return append(lines, theme.Warning.Paint(i18n.UnsavedLost.F(c.sessionTitle())))
	case c.savedAt != "":
		lines = append(lines, theme.Warning.Paint(i18n.UnsavedKept.F(cells.Line(c.savedAt))))
	case c.atWork():
		lines = slices.Concat([]string{i18n.StillRunning.String()}, c.workLines())
		return append(lines, theme.Dim.Paint(i18n.ReturnWith.F(resume)), theme.Dim.Paint(i18n.StopWith.F("tasuki stop "+c.ID)))
	case c != c.chat || c.State.Empty() && len(c.Queue) == 0 && c.draft.Empty():
		return lines
	}
	return append(lines, theme.Dim.Paint(i18n.ResumeWith.F(resume)))
}
