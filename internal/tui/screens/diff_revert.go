package screens

import (
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/diff"
	"tasuki/internal/tui/theme"
)

// askToRevert shows just what would be taken back: the cursor's hunk, or its file.
func (r *reviewScreen) askToRevert(oneHunk bool) {
	c, file := r.chat, r.file()
	if file.Pending {
		c.Flash.Say(i18n.ReviewWait.String())
		return
	}
	command := api.Revert{Range: r.scopeRange, Path: file.Path, Sum: file.Sum}
	title, yes, shown := i18n.RevertFileTitle, i18n.RevertYes, file.FileChange
	if hunks := file.Hunks(); oneHunk && len(hunks) > 1 {
		hunk := r.body.Line().Hunk
		command.Hunk, shown.Diff, title = hunk+1, hunks[hunk], i18n.RevertHunkTitle
	} else if file.Created {
		yes = i18n.RevertDelete
	}
	pane := diff.NewApproval([]chat.FileChange{shown})
	pane.SkipContext = true
	if file.ByOthers() {
		pane.Above = theme.Warning.Paint(i18n.Cautions[chat.CautionNotTheAgents].String())
	}
	revert := func() {
		c.Session.Query(command, func(api.Reply) {
			c.Flash.Say(i18n.RevertDone.String())
			r.load(0, c.Loop.HoldKeys())
		})
	}
	c.Dialogs.Open(&dialog.Dialog{
		Title: title.String(), Border: theme.Warning, Body: pane,
		Items: []dialog.Item{c.Dialogs.Choice("", yes.String(), revert), c.Dialogs.CancelChoice()},
	})
}
