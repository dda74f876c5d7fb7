package panel

import (
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/markdown"
)

func (p *Panel) planDialog(r api.Request) *dialog.Dialog {
	subject := p.subject
	handTo := func(agent string) {
		p.opts.Session.Do(api.HandPlan{Request: r.Key, Agent: agent})
		p.close(subject)
	}
	return &dialog.Dialog{
		Title: i18n.PlanTitle.F(p.agent()),
		Body:  dialog.NewLines(func(width int) []string { return markdown.Render(r.Detail, width) }),
		Items: []dialog.Item{
			{Text: i18n.PlanApprove.String(), Run: p.answering(r, chat.Answer{Allow: true}, api.Once)},
			{Text: i18n.PlanApproveEdits.String(), Run: p.answering(r, chat.Answer{Allow: true, Mode: chat.ModeEdits}, api.Once)},
			{Text: i18n.PlanHand.String(), Run: func() { p.opts.PickAgent(i18n.PlanHandTitle, handTo) }},
			{Text: i18n.PlanRevise.String(), Run: p.denyingWithMessage(r)},
		},
		OnClose: p.answering(r, chat.Answer{}, api.Once),
		Actions: []dialog.Action{{Name: keymap.Close, Hint: i18n.HintDeny}},
	}
}
