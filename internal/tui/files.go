package tui

import (
	"context"
	"errors"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
	"tasuki/internal/tui/transcript"
	"tasuki/internal/workspace"
)

// showDiff shows what the last turn, or the whole session, did to the files.
func (c *chatView) showDiff(whole bool) {
	heading, other, since := i18n.DiffSession, i18n.HintLastTurn, int64(0)
	if !whole {
		heading, other = i18n.DiffTurn, i18n.HintWholeSession
		if message := c.scrollback.lastMessage(); message != nil {
			since = message.ID
		}
	}
	fetch(c, func(ctx context.Context) (session.Diff, error) { return c.session.Diff(ctx, since) }, func(diff session.Diff) {
		d := c.open(&dialog.Dialog{Title: heading.String(), Tall: len(diff.Files) > 0, Body: func(width int) []string { return c.diffRows(diff, width) }})
		d.Actions = []dialog.Action{{Name: keyComplete, Hint: other, Run: func() {
			c.close(d)
			c.showDiff(!whole)
		}}}
	})
}

func (c *chatView) diffRows(diff session.Diff, width int) []string {
	var rows []string
	if diff.Shared {
		rows = cells.Wrap(theme.Warning.Paint(i18n.FolderShared.String()), width)
	}
	for _, file := range diff.Files {
		var by []string
		for _, agent := range file.Agents {
			if agent == "" {
				by = append(by, "/undo")
			} else {
				by = append(by, c.accents.Of(agent).Paint(title(agent)))
			}
		}
		if file.Binary {
			by = append(by, theme.Dim.Paint(i18n.DiffBinary.String()))
		}
		if len(rows) > 0 {
			rows = append(rows, "")
		}
		lines := transcript.Diff([]chat.FileChange{file.FileChange}, width)
		rows = append(append(rows, cells.Wrap(lines[0]+"  "+strings.Join(by, ", "), width)...), lines[1:]...)
	}
	if len(diff.Files) == 0 {
		rows = append(rows, i18n.NoChanges.String())
	}
	return rows
}

// undo offers to take back the last turn.
func (c *chatView) undo() error {
	if message := c.scrollback.lastMessage(); message != nil {
		c.planUndo(message)
		return nil
	}
	return c.pickMessage(i18n.UndoPickTitle, c.planUndo)
}

func (c *chatView) planUndo(message *chat.Block) {
	fetch(c, func(ctx context.Context) (session.UndoPlan, error) { return c.session.PlanUndo(ctx, message) }, func(plan session.UndoPlan) {
		d := c.undoDialog(i18n.UndoTitle, "❯ "+messageLine(message.Segments)+"\n", plan)
		add := func(text i18n.Text, choice session.UndoChoice) {
			done := i18n.UndoDone.String()
			if choice.Conversation { // the message is back in the draft, where /redo would be a part of it
				done = i18n.UndoDoneDraft.F(c.key(keyCancel))
			}
			d.Items = append(d.Items, c.choice(text.String(), func() { c.applyUndo(plan, choice, done) }))
		}
		if len(plan.Files.Steps) > 0 {
			add(i18n.UndoBoth, session.UndoChoice{Files: true, Conversation: true})
			add(i18n.UndoFiles, session.UndoChoice{Files: true})
		}
		add(i18n.UndoConversation, session.UndoChoice{Conversation: true})
		d.Items = append(d.Items, c.choice(i18n.UndoEarlier.String(), func() { _ = c.pickMessage(i18n.UndoPickTitle, c.planUndo) }))
		if len(c.State.Redo) > 0 {
			d.Items = append(d.Items, c.choice(i18n.RedoTitle.String(), c.redo))
		}
	})
}

func (c *chatView) redo() {
	fetch(c, c.session.PlanRedo, func(plan session.UndoPlan) {
		c.undoDialog(i18n.RedoTitle, "", plan).Items = []dialog.Item{c.choice(i18n.RedoYes.String(), func() {
			undos := c.State.Redo
			c.applyUndo(plan, session.UndoChoice{Files: true, Conversation: len(undos) > 0 && undos[len(undos)-1].Conversation}, "")
		})}
	})
}

var stepNames = map[workspace.Action]i18n.Text{
	workspace.Restore: i18n.UndoRestore, workspace.Delete: i18n.UndoDelete, workspace.Recreate: i18n.UndoRecreate,
}

// undoDialog lists what a plan would change.
func (c *chatView) undoDialog(heading i18n.Text, lead string, plan session.UndoPlan) *dialog.Dialog {
	var lines []string
	warn := func(text string) { lines = append(lines, theme.Warning.Paint(cells.Line(text))) }
	switch {
	case errors.Is(plan.NoFiles, workspace.ErrNoRepository):
		warn(i18n.UndoNoRepository.String())
	case plan.NoFiles != nil:
		warn(i18n.UndoNoFiles.F(plan.NoFiles))
	case len(plan.Files.Steps) == 0:
		lines = append(lines, theme.Dim.Paint(i18n.NoChanges.String()))
	case plan.Shared:
		warn(i18n.FolderShared.String())
	}
	for _, step := range plan.Files.Steps {
		line := theme.Dim.Paint(cells.Pad(stepNames[step.Action].String(), 9)) + cells.Line(step.Path)
		if step.EditedSince {
			line += "  " + theme.Warning.Paint(i18n.UndoEdited.String())
		}
		lines = append(lines, line)
	}
	for _, path := range plan.Files.Skipped {
		warn(i18n.UndoSkipped.F(path))
	}
	for _, path := range plan.Files.Blocked {
		warn(i18n.UndoBlocked.F(path))
	}
	return c.open(&dialog.Dialog{Title: heading.String(), Body: paragraphs(lead + strings.Join(lines, "\n"))})
}

// applyUndo first asks about files that were also edited outside the turns.
func (c *chatView) applyUndo(plan session.UndoPlan, choice session.UndoChoice, done string) {
	apply := func() {
		fetch(c, func(ctx context.Context) (string, error) { return done, c.session.Undo(ctx, plan, choice) }, func(done string) {
			if done != "" {
				c.say(done)
			}
		})
	}
	var edited []string
	for _, step := range plan.Files.Steps {
		if choice.Files && step.EditedSince {
			edited = append(edited, cells.Line(step.Path))
		}
	}
	if len(edited) == 0 {
		apply()
		return
	}
	c.open(&dialog.Dialog{
		Title: i18n.UndoEditedTitle.String(), Body: paragraphs(strings.Join(edited, "\n")),
		Items: []dialog.Item{
			c.choice(i18n.UndoLeaveEdited.String(), apply),
			c.choice(i18n.UndoTakeEdited.String(), func() {
				choice.Edited = true
				apply()
			}),
		},
	})
}

func (c *chatView) merge() error {
	if c.State.Branch == "" {
		return i18n.SessionNoWorktree.Err()
	}
	worktree := workspace.Worktree(c.State.Place)
	fetch(c, worktree.Changes, func(changes []chat.FileChange) {
		if len(changes) == 0 {
			c.say(i18n.NoChanges.String())
			return
		}
		base := cells.Line(worktree.Base)
		c.open(&dialog.Dialog{
			Title: cells.Line(worktree.Branch) + " → " + base,
			Body:  func(width int) []string { return transcript.Diff(changes, width) },
			Items: []dialog.Item{
				c.choice(i18n.MergeInto.F(base), func() { c.await(func() func() { return c.report(c.session.Merge(c.ctx)) }) }),
				c.choice(i18n.Cancel.String(), nil),
			},
		})
	})
	return nil
}
