package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/policy"
	"tasuki/internal/tui/composer"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/diff"
	"tasuki/internal/tui/markdown"
	"tasuki/internal/tui/theme"
	"tasuki/internal/tui/transcript"
)

func (c *chatView) requestPanel(r api.Request) *dialog.Dialog {
	switch r.Kind {
	case chat.RequestQuestion:
		return c.questionPanel(r, nil)
	case chat.RequestPlan:
		return c.planPanel(r)
	default:
		return c.approvalPanel(r)
	}
}

func (c *chatView) answering(r api.Request, answer chat.Answer, scope api.Scope) func() {
	return c.closingPanel(func() { c.do(api.Answer{Request: r.Key, Answer: answer, Scope: scope}) })
}

// denyingWithMessage asks what to tell the agent, and then denies.
func (c *chatView) denyingWithMessage(r api.Request) func() {
	return func() {
		c.promptAnswer(i18n.DenyTitle.F(c.agentTitle()), func(text string) { c.answering(r, chat.Answer{Message: text}, api.Once)() })
	}
}

// promptAnswer asks for the text of an answer. If the request is withdrawn meanwhile, the draft keeps the text.
func (c *chatView) promptAnswer(title string, answer func(string)) (d *dialog.Dialog) {
	asking := c.panel.Dialog
	d = c.prompt(title, "", func(text string) {
		if c.panel.Dialog == asking {
			answer(text)
			return
		}
		if c.say(i18n.RequestGone.String()); !d.Secret {
			c.draft.Type(text)
		}
	})
	return d
}

// prompt asks for one line of text.
func (c *chatView) prompt(title, text string, then func(string)) *dialog.Dialog {
	d := c.open(&dialog.Dialog{Title: title, Field: composer.New(chat.Text(text))})
	d.OnSubmit = func(text string) {
		c.close(d)
		then(strings.TrimSpace(text))
	}
	return d
}

func (c *chatView) approvalPanel(r api.Request) *dialog.Dialog {
	allow, deny := chat.Answer{Allow: true}, c.answering(r, chat.Answer{}, api.Once)
	d := &dialog.Dialog{OnClose: deny, Actions: []dialog.Action{{Name: keyClose, Hint: i18n.HintDeny}}}
	d.Items = []dialog.Item{{Text: i18n.AllowOnce.String(), Run: c.answering(r, allow, api.Once)}}
	if len(r.Offer) > 0 && c.State.Mode != chat.ModePlan {
		var grants []string
		for _, grant := range r.Offer {
			grants = append(grants, grantName(grant))
		}
		granted := theme.Dim.Paint(": " + strings.Join(grants, ", "))
		d.Items = append(d.Items,
			dialog.Item{Text: i18n.AllowSession.String() + granted, Run: c.answering(r, allow, api.ForSession)},
			dialog.Item{Text: i18n.AllowProject.String() + granted, Run: c.answering(r, allow, api.ForProject)})
		d.Body = func(width int) []string {
			rows := c.approvalBody(r.Request, width)
			if cells.Width(d.Items[2].Text) > width-2 { // a grant is never given unseen
				rows = append(rows, cells.SafeWrap(theme.Dim.Paint(i18n.WouldGrant.String())+granted, width)...)
			}
			return rows
		}
	} else {
		d.Body = func(width int) []string { return c.approvalBody(r.Request, width) }
	}
	d.Items = append(d.Items,
		dialog.Item{Text: i18n.Deny.String(), Run: deny},
		dialog.Item{Text: i18n.DenyWithMessage.String(), Run: c.denyingWithMessage(r)})

	switch r.Kind {
	case chat.RequestCommand:
		d.Title = i18n.WantsToRun.F(c.agentTitle())
	case chat.RequestEdit:
		d.Title = i18n.WantsToEdit.F(c.agentTitle())
		if len(r.Changes) == 1 {
			d.Subject = cells.Line(filepath.Base(r.Changes[0].Path))
			d.Matters = diff.IsChange
		}
	default:
		d.Title = i18n.WantsToUse.F(c.agentTitle(), cells.Line(r.Name))
	}
	return d
}

// approvalBody spells controls out and drops nothing, since the user answers for what it shows.
func (c *chatView) approvalBody(r chat.Request, width int) []string {
	var rows []string
	if r.Kind == chat.RequestCommand {
		for line := range strings.SplitSeq(cells.Reveal(r.Command), "\n") {
			rows = append(rows, cells.SafeWrap(theme.Bold.Paint(line), width)...)
		}
		rows = append(rows, cells.SafeWrap(theme.Dim.Paint(i18n.InFolder.F(shortPath(cmp.Or(r.Dir, c.State.Dir)))), width)...)
	}
	changes := slices.Clone(r.Changes)
	for i, change := range changes {
		if path, err := filepath.Rel(c.State.Dir, change.Path); err == nil && filepath.IsLocal(path) {
			changes[i].Path = path
		}
	}
	rows = append(rows, transcript.Diff(changes, width)...)
	if r.Detail != "" {
		rows = append(rows, cells.SafeWrap(cells.Reveal(r.Detail), width)...)
	}
	return rows
}

func grantName(grant string) string {
	if grant == policy.EditGrant {
		return i18n.GrantEdits.String()
	}
	if tool, found := strings.CutPrefix(grant, policy.ToolPrefix); found {
		return cells.Line(tool)
	}
	return cells.Line(grant) + " …"
}

func (c *chatView) planPanel(r api.Request) *dialog.Dialog {
	keepPlanning := c.answering(r, chat.Answer{}, api.Once)
	var chosen string
	hand := c.closingPanel(func() { c.do(api.HandPlan{Request: r.Key, Agent: chosen}) })
	return &dialog.Dialog{
		Title: i18n.PlanTitle.F(c.agentTitle()), OnClose: keepPlanning, Actions: []dialog.Action{{Name: keyClose, Hint: i18n.HintDeny}},
		Body: func(width int) []string { return markdown.Render(r.Detail, width) },
		Items: []dialog.Item{
			{Text: i18n.PlanApprove.String(), Run: c.answering(r, chat.Answer{Allow: true}, api.Once)},
			{Text: i18n.PlanApproveEdits.String(), Run: c.answering(r, chat.Answer{Allow: true, Mode: chat.ModeEdits}, api.Once)},
			{Text: i18n.PlanHand.String(), Run: func() {
				c.pickAgent(i18n.PlanHandTitle, func(agent string) {
					chosen = agent
					hand()
				})
			}},
			{Text: i18n.PlanRevise.String(), Run: c.denyingWithMessage(r)},
		},
	}
}

// questionPanel asks the first question that has no reply yet.
func (c *chatView) questionPanel(r api.Request, replies []chat.Reply) *dialog.Dialog {
	decline := c.answering(r, chat.Answer{}, api.Once)
	d := &dialog.Dialog{Title: i18n.QuestionTitle.F(c.agentTitle()), Border: theme.Warning, OnClose: decline, Whole: true}
	d.Actions = []dialog.Action{{Name: keyClose, Hint: i18n.HintDecline}}
	if len(replies) >= len(r.Questions) {
		return d
	}
	q := r.Questions[len(replies)]
	if d.Body = paragraphs(cells.Clean(q.Text)); len(r.Questions) > 1 {
		d.Title += fmt.Sprintf(" %d/%d", len(replies)+1, len(r.Questions))
	}

	var labels []string
	reply := func(text string) {
		all := append(slices.Clip(replies), chat.Reply{Labels: labels, Text: text})
		if len(all) < len(r.Questions) {
			c.panel.Dialog = c.questionPanel(r, all)
		} else {
			c.answering(r, chat.Answer{Allow: true, Replies: all}, api.Once)()
		}
	}
	for i, option := range q.Options {
		text := cells.Line(option.Label) + "  " + theme.Dim.Paint(cells.Line(option.Detail))
		item := dialog.Item{Key: "option", Text: text, Run: func() {
			labels = []string{option.Label}
			reply("")
		}}
		if q.Multiple {
			item.Text, item.Run = "[ ] "+text, func() {
				if at := slices.Index(labels, option.Label); at >= 0 {
					labels, d.Items[i].Text = slices.Delete(labels, at, at+1), "[ ] "+text
				} else {
					labels, d.Items[i].Text = append(labels, option.Label), "[x] "+text
				}
			}
		}
		d.Items = append(d.Items, item)
	}
	if q.Multiple {
		d.Items = append(d.Items, dialog.Item{Text: i18n.QuestionDone.String(), Run: func() { reply("") }})
		d.Actions = append(d.Actions, dialog.Action{Name: keyToggle, Hint: i18n.HintToggle, Run: func() {
			if d.Selected().Key != "" {
				d.Accept()
			}
		}})
	}
	d.Items = append(d.Items, dialog.Item{Text: i18n.QuestionOther.String(), Run: func() {
		field := c.promptAnswer(d.Title, reply)
		field.Body, field.Secret = d.Body, q.Secret
	}})
	return d
}
