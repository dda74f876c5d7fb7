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
)

// leaving is how the user has chosen to leave a session.
type leaving struct {
	ended     bool   // The session was told to end, so nothing more is asked about it.
	abandoned bool   // What could not be saved was given up.
	savedAt   string // The file that it was written to instead, if any.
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
	body := i18n.UnsavedBody.F(format.Title(s.State.Title), strings.Join(wouldLose(open), ", "))
	body += "\n" + theme.Dim.Paint(cells.Line(s.Trouble.Error()))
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
