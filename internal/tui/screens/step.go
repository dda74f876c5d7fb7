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
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

// This file has what /commit, /merge and /pr share.

// runStep sends a slow command, and shows a dialog meanwhile, so that no key meant for the draft reaches
// the step that follows. Esc interrupts the command, and in that case the function then is not called.
func runStep(c *Chat, doing string, command api.Command, then func(api.Reply, error)) {
	d := &dialog.Dialog{Body: dialog.Text(doing), Actions: []dialog.Action{{Name: keymap.Close, Hint: i18n.HintInterrupt}}}
	onlyReads := command == api.PlanPull{} || command == api.ReadFeedback{}
	d.OnClose = func() {
		if !onlyReads && !c.Session.Snapshot().Status.Working() { // A turn is not this dialog's to stop.
			c.Session.Do(api.Interrupt{})
		}
	}
	c.Dialogs.Open(d)
	c.Session.Request(command, func(reply api.Reply, err error) {
		switch {
		case c.Dialogs.Holds(d):
			c.Dialogs.Close(d)
			then(reply, err)
		case err != nil:
			c.Flash.Say(i18n.StepStopped.String())
		}
	})
}

// unlessFailed is for a runStep whose failure needs only a line in the flash. It passes any other reply to then.
func unlessFailed(c *Chat, then func(api.Reply)) func(api.Reply, error) {
	return func(reply api.Reply, err error) {
		if err != nil {
			c.Flash.Fail(err)
		} else {
			then(reply)
		}
	}
}

// showRefusal shows all that git, a hook or gh has said.
func showRefusal(c *Chat, title i18n.Text, err error, again func()) {
	said := strings.TrimSpace(cells.Clean(chat.Normalize(err.Error())))
	c.Dialogs.Open(&dialog.Dialog{
		Title: title.String(), Border: theme.Bad, Body: dialog.Text(said),
		Items: []dialog.Item{
			c.Dialogs.Choice("", i18n.StepAgain.String(), again),
			c.Dialogs.Choice("", i18n.StepToDraft.String(), func() { addChip(c, said+"\n") }),
		},
	})
}

func addChip(c *Chat, text string) {
	c.Draft.Replace(chat.Join(c.Draft.Segments(), []chat.Segment{c.Draft.MakePaste(text)}))
}

// textDialog edits a commit's message or a pull request's text. What is written there is kept, should the step
// not go through, and can be recalled with Up in any later chat.
func textDialog(c *Chat, title, placeholder i18n.Text, kept *string, suggested string) *dialog.Dialog {
	return &dialog.Dialog{
		Title: title.String(), Multiline: true, Field: composer.New(chat.Text(cmp.Or(*kept, suggested))), Placeholder: placeholder.String(),
		OnChange: func(text string) { *kept = text },
		OnClose: func() {
			if strings.TrimSpace(*kept) != "" {
				c.remember([]chat.Segment{chat.Text(*kept)})
			}
		},
	}
}

// writeText has the agent draft a dialog's text. The key that undoes an edit brings back what was there.
func writeText(c *Chat, d *dialog.Dialog, paths []string) {
	runStep(c, i18n.StepWriting.F(c.agentTitle()), api.DraftText{Paths: paths}, unlessFailed(c, func(reply api.Reply) {
		d.Field.Set([]chat.Segment{chat.Text(strings.TrimSpace(reply.Text))})
	}))
}
