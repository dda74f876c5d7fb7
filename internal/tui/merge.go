package tui

import (
	"cmp"
	"slices"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
	"tasuki/internal/tui/transcript"
)

// merge shows all that would enter the history, and then the commit's message.
func (c *chatView) merge() {
	c.query(api.PlanMerge{}, func(reply api.Reply) {
		plan, base := reply.Merge, cells.Line(c.State.Base)
		switch {
		case len(plan.Marked) > 0:
			c.fail(i18n.WorktreeMarked.Err(someOf(plan.Marked)))
		case plan.Empty():
			c.say(i18n.NothingToMerge.String())
		default:
			c.open(&dialog.Dialog{
				Title: cells.Line(c.State.Branch) + " → " + base,
				Body:  func(width int) []string { return mergeRows(plan, width) },
				Items: []dialog.Item{
					c.choice(i18n.MergeInto.F(base), func() { c.editMergeMessage(plan) }),
					c.choice(i18n.Cancel.String(), nil),
				},
			})
		}
	})
}

func mergeRows(plan *api.MergePlan, width int) (rows []string) {
	section := func(style theme.Style, heading i18n.Text, lines []string) {
		if len(lines) > 0 {
			rows = append(rows, cells.Wrap(style.Paint(heading.String()), width)...)
		}
		for _, line := range lines {
			rows = append(rows, cells.Wrap("  "+cells.Reveal(line), width)...)
		}
	}
	section(theme.Bad, i18n.MergeCopies, plan.Copies)
	section(theme.Bold, i18n.MergeCommits, plan.Commits)
	section(theme.Bold, i18n.MergeUncommitted, plan.Uncommitted)
	section(theme.Warning, i18n.MergePassing, plan.Passing)
	return slices.Concat(rows, []string{""}, transcript.Diff(plan.Changes, width))
}

// editMergeMessage keeps the message if the merge is refused, and shows in full what a hook said.
func (c *chatView) editMergeMessage(plan *api.MergePlan) {
	d := c.open(&dialog.Dialog{
		Title: i18n.MergeMessageTitle.String(), Multiline: true, Field: composer.New(chat.Text(cmp.Or(c.mergeMessage, plan.Commit.Message))),
		Actions: []dialog.Action{{Name: keyAccept, Hint: i18n.HintMerge}, {Name: keyNewline, Hint: i18n.HintNewline}},
	})
	d.OnSubmit = func(message string) {
		c.close(d)
		c.mergeMessage = message
		c.say(i18n.Merging.String())
		release := c.holdKeys()
		c.request(api.Merge{Plan: plan.ID, Message: message}, func(_ api.Reply, err error) {
			release()
			c.flash = ""
			if err == nil {
				c.mergeMessage = ""
				return
			}
			c.open(&dialog.Dialog{Title: i18n.MergeRefused.String(), Border: theme.Bad, Body: paragraphs(cells.Clean(err.Error()))})
		})
	}
}
