package tui

import (
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
)

const (
	// typingPause is how long after typing a request leaves the keyboard alone.
	typingPause = time.Second
	// answerPause keeps a repeated Enter from answering the next request too.
	answerPause = 300 * time.Millisecond
)

// A panel is a dialog that the session opens by itself: the trust question, a request,
// or the offer after a usage limit. It shows at once, but has to wait for the keyboard.
type panel struct {
	*dialog.Dialog
	subject   any // what it is about: a request, the offer or the folder
	focused   bool
	notBefore time.Time
}

// follow keeps the panel on what the session has waited for longest.
func (p *panel) follow(c *chatView) {
	var subject any
	var build func() *dialog.Dialog
	if offer := c.Offer; c.Hold == api.ChoosingAgent {
		subject, build = offer.ID, func() *dialog.Dialog { return c.offerPanel(*offer) }
	}
	if len(c.Requests) > 0 {
		subject, build = c.Requests[0].Key, func() *dialog.Dialog { return c.requestPanel(c.Requests[0]) }
	}
	if c.Trust == api.Unanswered {
		subject, build = c.State.Project, c.trustPanel
	}
	if c.Hold == api.FolderGone {
		subject, build = c.Hold, c.movePanel
	}
	if c.Access != api.Writing {
		subject, build = nil, nil
	}
	if subject == p.subject {
		return
	}
	if p.Dialog != nil { // an Enter that was meant for the last one must not answer this
		p.yieldKeyboard(time.Now())
	}
	p.subject, p.Dialog = subject, nil
	if build != nil {
		p.Dialog = build()
		p.Border = theme.Warning
	}
}

// focus gives the panel the keyboard if the user is not using it, and says how to draw it.
func (p *panel) focus(c *chatView, now time.Time) dialog.Focus {
	from := c.draft.typedAt.Add(typingPause)
	if p.notBefore.After(from) {
		from = p.notBefore
	}
	switch {
	case p.focused:
	case !c.draft.Empty() || c.scrollback.browsing:
		return dialog.Waiting
	case now.Before(from):
		c.redrawBy(from)
		return dialog.Arriving
	default:
		p.focused = true
	}
	return dialog.Focused
}

// yieldKeyboard makes the panel wait for the keyboard again, after it was out of sight or answered.
func (p *panel) yieldKeyboard(now time.Time) { p.focused, p.notBefore = false, now.Add(answerPause) }

// closingPanel is an answer that closes the panel at once, ahead of the session's update.
func (c *chatView) closingPanel(answer func()) func() {
	subject := c.panel.subject
	return func() {
		answer()
		if c.panel.subject == subject {
			c.panel.Dialog = nil
			c.panel.yieldKeyboard(time.Now())
		}
	}
}

func (c *chatView) offerPanel(offer api.Offer) *dialog.Dialog {
	answer := func(a api.AnswerOffer) func() {
		a.Offer = offer.ID
		return c.closingPanel(func() { c.do(a) })
	}
	d := &dialog.Dialog{Title: i18n.OfferTitle.F(c.agentTitle()), OnClose: answer(api.AnswerOffer{})}
	if offer.Next != "" {
		d.Items = append(d.Items, dialog.Item{Text: i18n.OfferContinue.F(title(offer.Next)), Run: answer(api.AnswerOffer{Agent: offer.Next})})
		d.Note = i18n.AgentsNote.String()
	}
	d.Items = append(d.Items, dialog.Item{Text: i18n.OfferWait.F(i18n.Clock(offer.Resets)), Run: answer(api.AnswerOffer{Wait: true})})
	return d
}

// movePanel asks what to do about a session whose folder has gone.
func (c *chatView) movePanel() *dialog.Dialog {
	missing := c.Failure.Detail
	move := i18n.MoveHere.F(shortPath(c.manager.Project))
	switch {
	case missing != c.State.Project && c.State.Branch != "":
		move = i18n.MoveRemake.F(cells.Line(c.State.Branch))
	case missing != c.State.Project:
		move = i18n.MoveHere.F(shortPath(c.State.Project))
	case missing == c.manager.Project:
		move = i18n.MoveRenamed.String()
	}
	later := c.closingPanel(func() {})
	return &dialog.Dialog{
		Title: i18n.MoveTitle.String(), Body: paragraphs(theme.Bold.Paint(shortPath(missing))), Whole: true, OnClose: later,
		Items: []dialog.Item{
			{Text: move, Run: c.closingPanel(func() { c.query(api.Move{}, nil) })},
			{Text: i18n.MoveLater.String(), Run: later},
		},
	}
}

// trustPanel asks about the session's folder. No agent starts before the answer.
func (c *chatView) trustPanel() *dialog.Dialog {
	return &dialog.Dialog{
		Title: i18n.TrustTitle.String(),
		Body:  paragraphs(theme.Bold.Paint(shortPath(c.State.Project)) + "\n" + i18n.TrustBody.String()),
		Items: []dialog.Item{
			{Text: i18n.TrustYes.String(), Run: c.closingPanel(func() { c.do(api.SetTrust{Trusted: true}) })},
			{Text: i18n.TrustNo.String(), Run: c.closingPanel(func() { c.do(api.SetTrust{Trusted: false}) })},
		},
		OnClose: c.quit, Actions: []dialog.Action{{Name: keyClose, Hint: i18n.HintLeave}},
	}
}

// paragraphs is a body of clean text.
func paragraphs(text string) func(int) []string {
	return func(width int) []string { return cells.Wrap(text, width) }
}

// confirm asks before something that cannot be taken back. The body is outside text.
func (c *chatView) confirm(title, body string, yes i18n.Text, then func()) {
	c.open(&dialog.Dialog{
		Title: title, Body: paragraphs(cells.Clean(chat.Head(body, maxSearched))),
		Items: []dialog.Item{c.choice(yes.String(), then), c.choice(i18n.Cancel.String(), nil)},
	})
}
