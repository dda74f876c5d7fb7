package panel

import (
	"strings"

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
		p.opts.Session.Do(api.DelegatePlan{Request: r.Key, Agent: agent})
		p.close(subject)
	}
	return &dialog.Dialog{
		Title: i18n.PlanTitle.F(p.agent()),
		Body:  newPlanBody(r.Detail),
		Items: []dialog.Item{
			{Text: i18n.PlanApprove.String(), Run: p.answering(r, chat.Answer{Allow: true}, api.Once)},
			{Text: i18n.PlanApproveEdits.String(), Run: p.answering(r, chat.Answer{Allow: true, Mode: chat.ModeEdits}, api.Once)},
			{Text: i18n.PlanHand.String(), Run: func() { p.opts.PickAgent(i18n.PlanHandTitle, handTo) }},
			{Text: i18n.PlanRevise.String(), Run: p.denyingWithMessage(r)},
		},
		OnClose: p.answering(r, chat.Answer{}, api.Once),
		Actions: []dialog.Action{{Name: keymap.Close, Hint: i18n.HintDeny}, {Name: keymap.Editor, Hint: i18n.HintEdit}},
	}
}

// A planBody keeps its source, which may have been edited.
type planBody struct {
	*dialog.Lines
	source string
}

func newPlanBody(source string) *planBody {
	return &planBody{dialog.NewLines(func(width int) []string { return markdown.Render(source, width) }), source}
}

// HasPlan reports whether a plan waits for its answer.
func (p *Panel) HasPlan() bool {
	if p.dialog == nil {
		return false
	}
	_, isPlan := p.dialog.Body.(*planBody)
	return isPlan
}

// EditPlan hands the waiting plan to edit, and then asks about what comes back.
func (p *Panel) EditPlan(edit func(plan string, then func(edited string))) {
	asking, r := p.dialog, p.opts.Session.Snapshot().Requests[0]
	before := asking.Body.(*planBody).source
	edit(before, func(edited string) {
		edited = strings.TrimSpace(edited)
		switch {
		case edited == "" || edited == strings.TrimSpace(before):
		case p.dialog != asking:
			p.opts.Withdrawn(edited)
		default:
			p.show(p.editedPlanDialog(r, edited))
		}
	})
}

// editedPlanDialog approves by ending the turn and sending the plan, since a CLI that is told yes carries out its own version.
func (p *Panel) editedPlanDialog(r api.Request, plan string) *dialog.Dialog {
	subject, session := p.subject, p.opts.Session
	carryOut := func(agent string, mode chat.Mode) {
		if p.subject != subject {
			p.opts.Withdrawn(plan)
			return
		}
		state := session.Snapshot().State
		session.Do(api.Interrupt{})
		if state.Mode == chat.ModePlan || mode != chat.ModeAsk {
			session.Do(api.SetMode{Mode: mode})
		}
		if agent != state.Agent {
			session.Do(api.Switch{Agent: agent})
		}
		session.Do(api.Send{Message: chat.Message{Segments: []chat.Segment{chat.Text(i18n.PlanCarryOut.F(plan))}}})
		p.close(subject)
	}
	agent := session.Snapshot().State.Agent
	d := p.planDialog(r)
	d.Title, d.Body = i18n.PlanEdited.F(p.agent()), newPlanBody(plan)
	d.Items = []dialog.Item{
		{Text: i18n.PlanApprove.String(), Run: func() { carryOut(agent, chat.ModeAsk) }},
		{Text: i18n.PlanApproveEdits.String(), Run: func() { carryOut(agent, chat.ModeEdits) }},
		{Text: i18n.PlanHand.String(), Run: func() {
			p.opts.PickAgent(i18n.PlanHandTitle, func(agent string) { carryOut(agent, chat.ModeAsk) })
		}},
		{Text: i18n.PlanSendBack.String(), Run: p.answering(r, chat.Answer{Message: i18n.PlanGoOnFrom.F(plan)}, api.Once)},
	}
	return d
}
