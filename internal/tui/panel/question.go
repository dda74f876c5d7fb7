package panel

import (
	"fmt"
	"slices"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

// questionDialog asks the first question that has no reply yet.
func (p *Panel) questionDialog(r api.Request, replies []chat.Reply) *dialog.Dialog {
	d := &dialog.Dialog{
		Title: i18n.QuestionTitle.F(p.agent()), ExpandsCutItem: true,
		OnClose: p.answering(r, chat.Answer{}, api.Once), Actions: []dialog.Action{{Name: keymap.Close, Hint: i18n.HintDecline}},
	}
	if len(replies) >= len(r.Questions) {
		return d
	}
	q := r.Questions[len(replies)]
	d.Body = dialog.Text(cells.Clean(q.Text))
	if len(r.Questions) > 1 {
		d.Title += fmt.Sprintf(" %d/%d", len(replies)+1, len(r.Questions))
	}
	reply := func(given chat.Reply) {
		all := append(slices.Clip(replies), given)
		if len(all) < len(r.Questions) {
			p.show(p.questionDialog(r, all))
		} else {
			send := p.answering(r, chat.Answer{Allow: true, Replies: all}, api.Once)
			send()
		}
	}

	var ticked []string
	if q.Multiple {
		addTicks(d, q.Options, &ticked)
		d.Items = append(d.Items, dialog.Item{Text: i18n.QuestionDone.String(), Run: func() { reply(chat.Reply{Labels: ticked}) }})
	} else {
		for _, option := range q.Options {
			d.Items = append(d.Items, dialog.Item{Text: optionText(option), Run: func() { reply(chat.Reply{Labels: []string{option.Label}}) }})
		}
	}
	d.Items = append(d.Items, dialog.Item{Text: i18n.QuestionOther.String(), Run: func() {
		field := p.prompt(d.Title, q.Secret, func(text string) { reply(chat.Reply{Labels: ticked, Text: text}) })
		field.Body = dialog.Text(cells.Clean(q.Text))
	}})
	return d
}

func optionText(option chat.Option) string {
	return cells.Line(option.Label) + "  " + theme.Dim.Paint(cells.Line(option.Detail))
}

// addTicks lists options of which several can be chosen, and keeps their labels in ticked.
func addTicks(d *dialog.Dialog, options []chat.Option, ticked *[]string) {
	const optionKey = "option"
	for i, option := range options {
		text := optionText(option)
		d.Items = append(d.Items, dialog.Item{Key: optionKey, Text: dialog.Tick(false) + text, Run: func() {
			at := slices.Index(*ticked, option.Label)
			if at >= 0 {
				*ticked = slices.Delete(*ticked, at, at+1)
			} else {
				*ticked = append(*ticked, option.Label)
			}
			d.Items[i].Text = dialog.Tick(at < 0) + text
		}})
	}
	d.Actions = append(d.Actions, dialog.Action{Name: keymap.Toggle, Hint: i18n.HintToggle, Run: func() {
		if d.Selected().Key == optionKey {
			d.Accept()
		}
	}})
}
