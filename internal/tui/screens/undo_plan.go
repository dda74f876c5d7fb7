package screens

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

// undoParts says what an undo or a redo takes back.
type undoParts int

const (
	undoFiles undoParts = 1 << iota
	undoConversation
)

// An undoPlan is the dialog of an undo or a redo, with the files that are ticked.
type undoPlan struct {
	chat    *Chat
	plan    *api.UndoPlan
	lead    string // The first line, which names what is taken back.
	ticked  []bool
	choices func(*undoPlan) []dialog.Item // They depend on the ticks.
	dialog  *dialog.Dialog
}

func openUndoPlan(c *Chat, title i18n.Text, lead string, plan *api.UndoPlan, choices func(*undoPlan) []dialog.Item) {
	p := &undoPlan{chat: c, plan: plan, lead: lead, choices: choices, dialog: &dialog.Dialog{Title: title.String()}}
	for _, step := range plan.Steps {
		p.ticked = append(p.ticked, step.Caution == chat.NoCaution)
	}
	p.fill()
	c.Dialogs.Open(p.dialog)
}

func (p *undoPlan) fill() {
	p.dialog.Body = dialog.Text(strings.Join(append([]string{p.lead}, p.lines()...), "\n"))
	p.dialog.ResetItems(p.choices(p))
}

func (p *undoPlan) anyTicked() bool { return slices.Contains(p.ticked, true) }

// choice carries the plan out, and then says done, if that is not empty.
func (p *undoPlan) choice(text i18n.Text, parts undoParts, done string) dialog.Item {
	return p.chat.Dialogs.Choice("", text.String(), func() {
		command := api.Undo{Plan: p.plan.ID, Conversation: parts&undoConversation != 0}
		for i, ticked := range p.ticked {
			if ticked && parts&undoFiles != 0 {
				command.Steps = append(command.Steps, i)
			}
		}
		p.chat.Session.Query(command, func(api.Reply) {
			if done != "" {
				p.chat.Flash.Say(done)
			}
		})
	})
}

// tickingChoice returns the item that opens the list of files to tick, or none if there are no files.
func (p *undoPlan) tickingChoice() []dialog.Item {
	if len(p.ticked) == 0 {
		return nil
	}
	return []dialog.Item{{Text: i18n.UndoChoose.String(), Run: func() { tickList(p.chat, i18n.UndoChooseTitle, p.ticked, p.row, p.fill) }}}
}

// lines lists the files that would change, and below them those that would be left alone.
func (p *undoPlan) lines() []string {
	plan := p.plan
	if plan.NoFiles != nil {
		return []string{theme.Warning.Paint(cells.Line(i18n.UndoNoFiles.F(plan.NoFiles)))}
	}
	lines := coverageLines(plan.Coverage, plan.Shared, len(plan.Steps) == 0 && plan.Of.Ref == 0)
	for _, event := range plan.Git {
		lines = append(lines, theme.Warning.Paint(i18n.GitEvents[event].String()))
	}
	var leftAlone []string
	for i, ticked := range p.ticked {
		if ticked {
			lines = append(lines, p.row(i))
		} else {
			leftAlone = append(leftAlone, p.row(i))
		}
	}
	if len(leftAlone) > 0 {
		lines = slices.Concat(lines, []string{theme.Bold.Paint(i18n.UndoLeftAlone.String())}, leftAlone)
	}
	return lines
}

func (p *undoPlan) row(i int) string {
	step := p.plan.Steps[i]
	row := dialog.Tick(p.ticked[i]) + theme.Dim.Paint(cells.Pad(i18n.UndoActions[step.Action].String(), 9)) + cells.Line(step.Path)
	if caution, has := i18n.Cautions[step.Caution]; has {
		row += "  " + theme.Warning.Paint(caution.String())
	}
	return row
}
