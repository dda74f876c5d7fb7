// Package panel is the dialog that a session opens by itself, above the composer:
// an approval, a question, a plan, the offer after a usage limit, or a question about
// its folder or the user's kit. It shows at once. When it gets the keyboard is for its owner to say.
package panel

import (
	"strings"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/theme"
)

// A Session is where a panel's questions come from, and where its answers go.
type Session interface {
	Snapshot() *api.Snapshot
	Do(api.Command)
	Query(api.Command, func(api.Reply))
}

// Options are what a Panel works with.
type Options struct {
	Session Session
	Dialogs *dialog.Stack // An answer that has to be typed opens a dialog here.
	Here    string        // The folder that tasuki was started in.

	PickAgent func(title i18n.Text, pick func(agent string))
	Withdrawn func(typed string) // It is called if a request has gone by the time that its typed answer is ready.
	Quit      func()
}

// A Panel shows what its session has waited for longest.
type Panel struct {
	opts    Options
	subject Subject
	dialog  *dialog.Dialog // It is nil from the moment of the answer, before the session's update shows that.
}

// A Subject tells one thing that is asked from another. The zero Subject is nothing.
type Subject struct {
	kind kind
	id   string
}

type kind int

const (
	nothing kind = iota
	folderGone
	trust
	request
	offer
	share
)

// New returns a panel on what the session waits for now.
func New(opts Options) *Panel {
	p := &Panel{opts: opts}
	p.Follow()
	return p
}

// Dialog returns what is asked, or nil.
func (p *Panel) Dialog() *dialog.Dialog { return p.dialog }

// Subject returns what the Dialog is about.
func (p *Panel) Subject() Subject {
	if p.dialog == nil {
		return Subject{}
	}
	return p.subject
}

// Follow brings the panel up to date with the session.
func (p *Panel) Follow() {
	if subjectOf(p.opts.Session.Snapshot()) != p.subject {
		p.Reopen()
	}
}

func subjectOf(s *api.Snapshot) Subject {
	switch {
	case s.Access != api.Writing:
		return Subject{}
	case s.Hold == api.FolderGone:
		return Subject{kind: folderGone}
	case s.Trust == api.Unanswered:
		return Subject{trust, s.State.Project + "\n" + strings.Join(s.TrustedBy, "\n")}
	case len(s.Requests) > 0:
		return Subject{request, s.Requests[0].Key}
	case s.Hold == api.ChoosingAgent:
		return Subject{offer, s.Offer.ID}
	case len(s.ToShare) > 0:
		return Subject{share, s.State.Agent}
	default:
		return Subject{}
	}
}

// Reopen asks anew, even what the user has put off.
func (p *Panel) Reopen() {
	s := p.opts.Session.Snapshot()
	p.subject, p.dialog = subjectOf(s), nil
	switch p.subject.kind {
	case nothing:
	case folderGone:
		p.show(p.moveDialog(s))
	case trust:
		p.show(p.trustDialog(s))
	case request:
		p.show(p.requestDialog(s.Requests[0]))
	case offer:
		p.show(p.offerDialog(*s.Offer))
	case share:
		p.show(p.shareDialog(s.ToShare))
	}
}

// show keeps the list from going round at its ends, so that a key too many after Deny never lands on a grant.
func (p *Panel) show(d *dialog.Dialog) {
	d.Border, d.StopsAtEnds = theme.Warning, true
	p.dialog = d
}

func (p *Panel) requestDialog(r api.Request) *dialog.Dialog {
	switch r.Kind {
	case chat.RequestQuestion:
		return p.questionDialog(r, nil)
	case chat.RequestPlan:
		return p.planDialog(r)
	default:
		return p.approvalDialog(r)
	}
}

func (p *Panel) agent() string { return format.Agent(p.opts.Session.Snapshot().State.Agent) }

// close takes the dialog away at once, unless the panel has moved on from that subject.
func (p *Panel) close(subject Subject) {
	if p.subject == subject {
		p.dialog = nil
	}
}

// sending returns a function that answers the present subject with a command.
func (p *Panel) sending(command api.Command) func() {
	subject := p.subject
	return func() {
		p.opts.Session.Do(command)
		p.close(subject)
	}
}

func (p *Panel) answering(r api.Request, answer chat.Answer, scope api.Scope) func() {
	return p.sending(api.Answer{Request: r.Key, Answer: answer, Scope: scope})
}

// denyingWithMessage returns a function that asks for a message to the agent, and then denies.
func (p *Panel) denyingWithMessage(r api.Request) func() {
	return func() {
		p.prompt(i18n.DenyTitle.F(p.agent()), false, func(text string) {
			deny := p.answering(r, chat.Answer{Message: text}, api.Once)
			deny()
		})
	}
}

// prompt asks for the text of an answer. If the request is withdrawn meanwhile, that text is not lost, unless it is secret.
func (p *Panel) prompt(title string, secret bool, answer func(string)) *dialog.Dialog {
	asking := p.dialog
	d := p.opts.Dialogs.Prompt(title, "", func(text string) {
		switch {
		case p.dialog == asking:
			answer(text)
		case secret:
			p.opts.Withdrawn("")
		default:
			p.opts.Withdrawn(text)
		}
	})
	d.Secret = secret
	return d
}
