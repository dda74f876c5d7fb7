package screens

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

func pullRequest(c *Chat) error {
	planPull(c, true)
	return nil
}

// planPull takes the next step that is needed: a branch, a commit, and then the push.
func planPull(c *Chat, mayCommit bool) {
	runStep(c, i18n.PullLooking.String(), api.PlanPull{}, unlessFailed(c, func(reply api.Reply) {
		plan := reply.Pull
		commits := mayCommit && len(plan.Commit.Files) > 0
		switch {
		case plan.OnBase && !commits && len(plan.Commits) == 0:
			c.Flash.Fail(i18n.PullNothing.Err(plan.Base))
		case plan.OnBase:
			offerBranch(c, plan, plan.Branch)
		case commits:
			commitForPull(c, plan.Commit)
		case plan.Existing.Number > 0 && len(plan.Commits) == 0:
			c.Flash.Say(i18n.PullUpToDate.F(plan.Existing.Number))
		case plan.Existing.Number > 0:
			confirmPush(c, plan, i18n.PullPushTo.F(plan.Existing.Number))
		default:
			editPull(c, plan)
		}
	}))
}

// offerBranch comes before the commit, which would otherwise land on the base.
func offerBranch(c *Chat, plan *api.PullPlan, name string) {
	d := c.Dialogs.Prompt(i18n.PullTitle.String(), name, func(name string) {
		runStep(c, i18n.PullBranching.String(), api.NameBranch{Name: name}, func(_ api.Reply, err error) {
			if err != nil {
				c.Flash.Fail(err)
				offerBranch(c, plan, name)
				return
			}
			planPull(c, true)
		})
	})
	d.Body = dialog.Text(i18n.PullBranchOffer.F(cells.Line(cmp.Or(plan.Current, "HEAD"))))
	d.Actions = []dialog.Action{{Name: keymap.Accept, Hint: i18n.HintMakeBranch}}
}

// commitForPull goes on without a commit if no file is ticked.
func commitForPull(c *Chat, plan api.CommitPlan) {
	s := newCommitStep(c, plan)
	commitCommand := s.command
	s.command = func(message string) api.Command {
		if !slices.Contains(s.ticked, true) {
			return nil
		}
		return commitCommand(message)
	}
	s.done = func() { planPull(c, false) }
	s.open()
}

// pushSummary says all that would be published.
func pushSummary(plan *api.PullPlan) dialog.Body {
	route := theme.Bold.Paint(cells.Line(plan.Branch)) + " → " + theme.Bold.Paint(cells.Line(plan.Base))
	if plan.Draft {
		route += "  " + theme.Dim.Paint(i18n.PullStates[chat.PullDraft].String())
	}
	lines := []string{route}
	if len(plan.Secrets) > 0 {
		lines = append(lines, theme.Bad.Paint(i18n.PullSecrets.F(cells.Line(someOf(plan.Secrets)))))
	}
	if len(plan.Commits) > 0 {
		lines = append(lines, theme.Dim.Paint(i18n.PullCommits.F(len(plan.Commits), cells.Line(plan.Remote))))
	}
	for _, commit := range plan.Commits {
		lines = append(lines, theme.Dim.Paint("  "+cells.Line(commit)))
	}
	return dialog.Text(strings.Join(lines, "\n"))
}

// confirmPush starts on Cancel if anything looks like a secret.
func confirmPush(c *Chat, plan *api.PullPlan, yes string) {
	d := &dialog.Dialog{Title: i18n.PullTitle.String(), Body: pushSummary(plan)}
	d.Items = []dialog.Item{c.Dialogs.Choice("", yes, func() { push(c, plan) }), c.Dialogs.CancelChoice()}
	if len(plan.Secrets) > 0 {
		d.Border = theme.Bad
		slices.Reverse(d.Items)
	}
	c.Dialogs.Open(d)
}

func editPull(c *Chat, plan *api.PullPlan) {
	d := textDialog(c, i18n.PullTitle, i18n.PullField, &c.pullText, plan.Text)
	d.Body = pushSummary(plan)
	d.Actions = []dialog.Action{
		{Name: keymap.Accept, Hint: i18n.HintOpenPull},
		{Name: keymap.Complete, Hint: i18n.HintPullFields, Run: func() { editPullFields(c, plan, func() { d.Body = pushSummary(plan) }) }},
		{Name: keymap.Write, Hint: i18n.HintWrite, Run: func() { writeText(c, d, nil) }},
		{Name: keymap.Newline, Hint: i18n.HintNewline},
	}
	d.OnSubmit = func(text string) {
		if strings.TrimSpace(text) == "" {
			c.Flash.Fail(i18n.PullNoTitle.Err())
			return
		}
		c.Dialogs.Close(d)
		plan.Text = text
		if len(plan.Secrets) > 0 {
			confirmPush(c, plan, i18n.PullPushAnyway.String())
		} else {
			push(c, plan)
		}
	}
	c.Dialogs.Open(d)
}

func editPullFields(c *Chat, plan *api.PullPlan, changed func()) {
	field := func(title i18n.Text, value *string) dialog.Item {
		return c.Dialogs.Choice("", cells.Pad(title.String(), 9)+cells.Line(*value), func() {
			c.Dialogs.Prompt(title.String(), *value, func(text string) {
				*value = cmp.Or(text, *value)
				changed()
			})
		})
	}
	asDraft := c.Dialogs.Choice("", dialog.Tick(plan.Draft)+i18n.PullAsDraft.String(), func() {
		plan.Draft = !plan.Draft
		changed()
	})
	c.Dialogs.Open(&dialog.Dialog{
		Title: i18n.PullTitle.String(),
		Items: []dialog.Item{field(i18n.PullBranchTitle, &plan.Branch), field(i18n.PullBaseTitle, &plan.Base), asDraft},
	})
}

func push(c *Chat, plan *api.PullPlan) {
	runStep(c, i18n.PullPushing.String(), plan.OpenPull, func(_ api.Reply, err error) {
		switch {
		case err == nil:
			c.pullText = ""
			c.Transcript.Bottom()
		case plan.Existing.Number > 0:
			showRefusal(c, i18n.PullRefused, err, func() { planPull(c, true) })
		default:
			showRefusal(c, i18n.PullRefused, err, func() { editPull(c, plan) })
		}
	})
}

func openPull(c *Chat) error {
	if c.state().Pull.URL == "" {
		return i18n.PullNone.Err()
	}
	OpenLink(c, c.state().Pull.URL)
	return nil
}
