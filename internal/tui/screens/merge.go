package screens

import (
	"cmp"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/diff"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

// merge shows all that would enter the history, and then the commit's message.
func merge(c *Chat) error {
	c.Session.Query(api.PlanMerge{}, func(reply api.Reply) {
		plan, base := reply.Merge, cells.Line(c.state().Base)
		switch {
		case len(plan.Marked) > 0:
			c.Flash.Fail(i18n.WorktreeMarked.Err(someOf(plan.Marked)))
		case plan.Empty():
			c.Flash.Say(i18n.NothingToMerge.String())
		default:
			c.Dialogs.Open(&dialog.Dialog{
				Title: cells.Line(c.state().Branch) + " → " + base, Body: mergeBody(plan),
				Items: []dialog.Item{
					c.Dialogs.Choice("", i18n.MergeInto.F(base), func() { editMergeMessage(c, plan) }),
					c.Dialogs.Choice("", i18n.Cancel.String(), nil),
				},
			})
		}
	})
	return nil
}

func mergeBody(plan *api.MergePlan) dialog.Body {
	var lines []string
	section := func(style theme.Style, heading i18n.Text, items []string) {
		if len(items) > 0 {
			lines = append(lines, style.Paint(heading.String()))
		}
		for _, item := range items {
			lines = append(lines, "  "+cells.Reveal(item))
		}
	}
	section(theme.Bad, i18n.MergeCopies, plan.Copies)
	section(theme.Bold, i18n.MergeCommits, plan.Commits)
	section(theme.Bold, i18n.MergeUncommitted, plan.Uncommitted)
	section(theme.Warning, i18n.MergePassing, plan.Passing)
	if len(plan.Changes) == 0 {
		return dialog.Text(strings.Join(lines, "\n"))
	}
	pane := diff.NewApproval(plan.Changes)
	pane.Above = strings.Join(lines, "\n")
	return pane
}

// editMergeMessage keeps the message if the merge is refused, and shows in full what a hook said.
func editMergeMessage(c *Chat, plan *api.MergePlan) {
	d := &dialog.Dialog{
		Title: i18n.MergeMessageTitle.String(), Multiline: true, Field: composer.New(chat.Text(cmp.Or(c.mergeMessage, plan.Commit.Message))),
		Actions: []dialog.Action{{Name: keymap.Accept, Hint: i18n.HintMerge}, {Name: keymap.Newline, Hint: i18n.HintNewline}},
	}
	d.OnSubmit = func(message string) {
		c.Dialogs.Close(d)
		c.mergeMessage = message
		c.Flash.Say(i18n.Merging.String())
		release := c.Loop.HoldKeys()
		c.Session.Request(api.Merge{Plan: plan.ID, Message: message}, func(_ api.Reply, err error) {
			release()
			c.Flash.Clear()
			if err != nil {
				c.Dialogs.Open(&dialog.Dialog{Title: i18n.MergeRefused.String(), Border: theme.Bad, Body: dialog.Text(cells.Clean(err.Error()))})
				return
			}
			c.mergeMessage = ""
		})
	}
	c.Dialogs.Open(d)
}
