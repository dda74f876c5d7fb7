package screens

import (
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

// Undo offers to take back the last turn.
func Undo(c *Chat) error {
	if c.state().Message == 0 {
		return i18n.NothingYet.Err()
	}
	withLastMessage(c, func(message chat.Record) { planUndo(c, message) })
	return nil
}

func pickUndoMessage(c *Chat) {
	pickMessage(c, i18n.UndoPickTitle, func(message chat.Record) { planUndo(c, message) })
}

func planUndo(c *Chat, message chat.Record) {
	c.Session.Query(api.PlanUndo{Message: message.Seq}, func(reply api.Reply) {
		// The undo puts the message back in the draft, so the user has to clear that before typing /redo.
		doneInDraft := i18n.UndoDoneDraft.F(c.Keys.Name(keymap.Cancel))
		openUndoPlan(c, i18n.UndoTitle, "❯ "+format.Message(message.Segments), reply.Undo, func(p *undoPlan) (items []dialog.Item) {
			if p.anyTicked() {
				items = append(items,
					p.choice(i18n.UndoBoth, undoFiles|undoConversation, doneInDraft),
					p.choice(i18n.UndoFiles, undoFiles, i18n.UndoDone.String()))
			}
			items = append(items, p.choice(i18n.UndoConversation, undoConversation, doneInDraft))
			items = append(items, p.tickingChoice()...)
			items = append(items, c.Dialogs.Choice("", i18n.UndoEarlier.String(), func() { pickUndoMessage(c) }))
			if c.state().LastUndo.Seq != 0 {
				items = append(items, c.Dialogs.Choice("", i18n.RedoTitle.String(), func() { planRedo(c, 0) }))
			}
			return items
		})
	})
}

func redo(c *Chat) error {
	planRedo(c, 0)
	return nil
}

// planRedo offers to take back an undo. For 0, that is the newest one.
func planRedo(c *Chat, of int64) {
	c.Session.Query(api.PlanRedo{Of: of}, func(reply api.Reply) {
		plan := reply.Undo
		if plan.Of.Ref == 0 {
			pickPastUndo(c, plan.Others)
			return
		}
		openUndoPlan(c, i18n.RedoTitle, pastUndo(plan.Of), plan, func(p *undoPlan) (items []dialog.Item) {
			switch {
			case !plan.Late && (p.anyTicked() || plan.Messages):
				items = append(items, p.choice(i18n.RedoYes, undoFiles|undoConversation, ""))
			case p.anyTicked():
				items = append(items, p.choice(i18n.RedoFiles, undoFiles, ""))
			}
			if plan.Late && plan.Messages {
				items = append(items, p.choice(i18n.RedoWithMessages, undoFiles|undoConversation, ""))
			}
			items = append(items, p.tickingChoice()...)
			if len(plan.Others) > 0 {
				items = append(items, c.Dialogs.Choice("", i18n.RedoOther.String(), func() { pickPastUndo(c, plan.Others) }))
			}
			return items
		})
	})
}

func pastUndo(u chat.PastUndo) string {
	command := "/undo"
	if u.Redo {
		command = "/redo"
	}
	return theme.Dim.Paint(command) + " " + cells.Line(u.Label)
}

func pickPastUndo(c *Chat, undos []chat.PastUndo) {
	d := &dialog.Dialog{Title: i18n.RedoPickTitle.String()}
	for _, u := range undos {
		item := c.Dialogs.Choice("", pastUndo(u), func() { planRedo(c, u.Ref) })
		item.RightText = i18n.FileCount.F(u.Files) + " · " + i18n.Clock(u.Time)
		d.Items = append(d.Items, item)
	}
	c.Dialogs.Open(d)
}
