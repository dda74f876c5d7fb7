package panel

import (
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

// trustDialog asks about the session's folder. No agent starts before the answer.
func (p *Panel) trustDialog(s *api.Snapshot) *dialog.Dialog {
	lines := []string{theme.Bold.Paint(format.Path(s.State.Project)), i18n.TrustBody.String()}
	lines = append(lines, format.TrustedBy(s.TrustedBy)...)
	no := i18n.TrustNo
	if len(s.TrustedBy) > 0 {
		no = i18n.TrustNoForOthers
	}
	return &dialog.Dialog{
		Title: i18n.TrustTitle.String(), Body: dialog.Text(strings.Join(lines, "\n")), ExpandsCutItem: true,
		Items: []dialog.Item{
			{Text: i18n.TrustYes.String(), Run: p.sending(api.SetTrust{Trusted: true})},
			{Text: no.String(), Run: p.sending(api.SetTrust{Trusted: false})},
		},
		OnClose: p.opts.Quit, Actions: []dialog.Action{{Name: keymap.Close, Hint: i18n.HintLeave}},
	}
}

// moveDialog asks what to do about a session whose folder has gone.
func (p *Panel) moveDialog(s *api.Snapshot) *dialog.Dialog {
	missing, subject := s.Failure.Detail, p.subject
	text := i18n.MoveHere.F(format.Path(p.opts.Here))
	switch {
	case missing != s.State.Project && s.State.Branch != "":
		text = i18n.MoveRemake.F(cells.Line(s.State.Branch))
	case missing != s.State.Project:
		text = i18n.MoveHere.F(format.Path(s.State.Project))
	case missing == p.opts.Here:
		text = i18n.MoveRenamed.String()
	}
	later := func() { p.close(subject) }
	move := func() {
		p.opts.Session.Query(api.Move{}, nil)
		p.close(subject)
	}
	return &dialog.Dialog{
		Title: i18n.MoveTitle.String(), Body: dialog.Text(theme.Bold.Paint(format.Path(missing))), ExpandsCutItem: true, OnClose: later,
		Items: []dialog.Item{{Text: text, Run: move}, {Text: i18n.MoveLater.String(), Run: later}},
	}
}
