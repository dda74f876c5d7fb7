package tui

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
)

// undo offers to take back the last turn.
func (c *chatView) undo() error {
	if message := c.scrollback.lastMessage(); message != nil {
		c.planUndo(message)
		return nil
	}
	return c.pickMessage(i18n.UndoPickTitle, c.planUndo)
}

// An undoList is the dialog of an undo or a redo, with the files that are ticked.
type undoList struct {
	*chatView
	dialog *dialog.Dialog
	plan   *api.UndoPlan
	ticked []bool
	fill   func() // sets the choices, which depend on the ticks
}

func (c *chatView) openUndoList(heading i18n.Text, lead string, plan *api.UndoPlan) *undoList {
	l := &undoList{chatView: c, plan: plan}
	for _, step := range plan.Steps {
		l.ticked = append(l.ticked, step.Caution == chat.NoCaution)
	}
	l.dialog = c.open(&dialog.Dialog{Title: heading.String(), Body: func(width int) []string {
		return cells.Wrap(strings.Join(append([]string{lead}, l.lines()...), "\n"), width)
	}})
	return l
}

func (c *chatView) planUndo(message *chat.Block) {
	c.query(api.PlanUndo{Message: message.ID}, func(reply api.Reply) {
		l := c.openUndoList(i18n.UndoTitle, "❯ "+messageLine(message.Segments), reply.Undo)
		inDraft := i18n.UndoDoneDraft.F(c.key(keyCancel)) // the message is back there, where /redo would be a part of it
		l.fill = func() {
			l.dialog.Items = nil
			if slices.Contains(l.ticked, true) {
				l.add(i18n.UndoBoth, true, true, inDraft)
				l.add(i18n.UndoFiles, true, false, i18n.UndoDone.String())
			}
			l.add(i18n.UndoConversation, false, true, inDraft)
			l.addTicking()
			l.dialog.Items = append(l.dialog.Items, c.choice(i18n.UndoEarlier.String(), func() { _ = c.pickMessage(i18n.UndoPickTitle, c.planUndo) }))
			if c.State.LastUndo.Seq != 0 {
				l.dialog.Items = append(l.dialog.Items, c.choice(i18n.RedoTitle.String(), c.redo))
			}
		}
		l.fill()
	})
}

func (c *chatView) redo() { c.planRedo(0) }

func (c *chatView) planRedo(of int64) {
	c.query(api.PlanRedo{Of: of}, func(reply api.Reply) {
		plan := reply.Undo
		if plan.Of.Ref == 0 {
			c.pickUndo(plan.Others)
			return
		}
		l := c.openUndoList(i18n.RedoTitle, pastUndo(plan.Of), plan)
		l.fill = func() {
			l.dialog.Items = nil
			switch files := slices.Contains(l.ticked, true); {
			case !plan.Late && (files || plan.Messages):
				l.add(i18n.RedoYes, true, true, "")
			case files:
				l.add(i18n.RedoFiles, true, false, "")
			}
			if plan.Late && plan.Messages {
				l.add(i18n.RedoWithMessages, true, true, "")
			}
			l.addTicking()
			if len(plan.Others) > 0 {
				l.dialog.Items = append(l.dialog.Items, c.choice(i18n.RedoOther.String(), func() { c.pickUndo(plan.Others) }))
			}
		}
		l.fill()
	})
}

func pastUndo(u chat.PastUndo) string {
	command := "/undo"
	if u.Redo {
		command = "/redo"
	}
	return theme.Dim.Paint(command) + " " + cells.Line(u.Label)
}

func (c *chatView) pickUndo(undos []chat.PastUndo) {
	d := c.open(&dialog.Dialog{Title: i18n.RedoPickTitle.String()})
	for _, u := range undos {
		item := c.choice(pastUndo(u), func() { c.planRedo(u.Ref) })
		item.Key, item.Aside = "", i18n.FileCount.F(u.Files)+" · "+i18n.Clock(u.Time)
		d.Items = append(d.Items, item)
	}
}

func (l *undoList) add(text i18n.Text, files, conversation bool, done string) {
	l.dialog.Items = append(l.dialog.Items, l.choice(text.String(), func() {
		undo := api.Undo{Plan: l.plan.ID, Conversation: conversation}
		for i, ticked := range l.ticked {
			if files && ticked {
				undo.Steps = append(undo.Steps, i)
			}
		}
		l.query(undo, func(api.Reply) {
			if done != "" {
				l.say(done)
			}
		})
	}))
}

func (l *undoList) addTicking() {
	if len(l.ticked) > 0 {
		l.dialog.Items = append(l.dialog.Items, dialog.Item{Text: i18n.UndoChoose.String(), Run: l.tickFiles})
	}
}

// lines lists what would change, and then apart what would not.
func (l *undoList) lines() []string {
	plan := l.plan
	if plan.NoFiles != nil {
		return []string{theme.Warning.Paint(cells.Line(i18n.UndoNoFiles.F(plan.NoFiles)))}
	}
	lines := coverageLines(plan.Coverage, plan.Shared, len(plan.Steps) == 0 && plan.Of.Ref == 0)
	for _, event := range plan.Git {
		lines = append(lines, theme.Warning.Paint(i18n.GitEvents[event].String()))
	}
	var apart []string
	for i := range plan.Steps {
		if l.ticked[i] {
			lines = append(lines, l.row(i))
		} else {
			apart = append(apart, l.row(i))
		}
	}
	if len(apart) > 0 {
		lines = slices.Concat(lines, []string{theme.Bold.Paint(i18n.UndoLeftAlone.String())}, apart)
	}
	return lines
}

func (l *undoList) row(i int) string {
	step, box := l.plan.Steps[i], "[ ] "
	if l.ticked[i] {
		box = "[x] "
	}
	row := box + theme.Dim.Paint(cells.Pad(i18n.UndoActions[step.Action].String(), 9)) + cells.Line(step.Path)
	if caution, has := i18n.Cautions[step.Caution]; has {
		row += "  " + theme.Warning.Paint(caution.String())
	}
	return row
}

// tickFiles lets the user choose the files one by one, and then goes back to the list.
func (l *undoList) tickFiles() {
	d := l.open(&dialog.Dialog{Title: i18n.UndoChooseTitle.String(), Whole: true, Items: make([]dialog.Item, len(l.ticked))})
	set := func(i int, ticked bool) {
		l.ticked[i] = ticked
		d.Items[i].Text = l.row(i)
	}
	for i := range d.Items {
		d.Items[i].Run = func() { set(i, !l.ticked[i]) }
		set(i, l.ticked[i])
	}
	d.OnClose = func() {
		l.fill()
		l.dialog.Refresh()
		l.dialog.Move(-len(l.dialog.Items))
	}
	d.Actions = []dialog.Action{
		{Name: keyAccept, Hint: i18n.HintToggle},
		{Name: keyToggle, Run: d.Accept},
		{Name: keyComplete, Hint: i18n.HintToggleAll, Run: func() {
			all := slices.Contains(l.ticked, false)
			for i := range d.Items {
				set(i, all)
			}
		}},
		{Name: keyClose, Hint: i18n.HintDone},
	}
}
