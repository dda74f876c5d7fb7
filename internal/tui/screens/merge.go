package screens

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/diff"
	"tasuki/internal/tui/theme"
)

// merge shows all that would enter the history, and then asks for the files and the message as /commit does.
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
					c.Dialogs.Choice("", i18n.MergeInto.F(base), func() { commitAndMerge(c, plan) }),
					c.Dialogs.CancelChoice(),
				},
			})
		}
	})
	return nil
}

func mergeBody(plan *api.MergePlan) dialog.Body {
	lines := slices.Concat(
		section(theme.Bad, i18n.MergeCopies, plan.Copies),
		section(theme.Bold, i18n.MergeCommits, plan.Commits),
		section(theme.Bold, i18n.MergeUncommitted, plan.Uncommitted),
		section(theme.Warning, i18n.MergeOnlyInCommits, plan.OnlyInCommits),
	)
	if len(plan.Changes) == 0 {
		return dialog.Text(strings.Join(lines, "\n"))
	}
	pane := diff.NewApproval(plan.Changes)
	pane.Above = strings.Join(lines, "\n")
	return pane
}

func commitAndMerge(c *Chat, plan *api.MergePlan) {
	s := newCommitStep(c, plan.Commit)
	s.hint, s.doing, s.refused = i18n.HintMerge, i18n.Merging, i18n.MergeRefused
	s.command = func(message string) api.Command {
		return api.Merge{Plan: plan.ID, Message: message, Leave: s.paths(false)}
	}
	s.open()
}
