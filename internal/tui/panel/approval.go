package panel

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/policy"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/diff"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

func (p *Panel) approvalDialog(r api.Request) *dialog.Dialog {
	state := &p.opts.Session.Snapshot().State
	allow, deny := chat.Answer{Allow: true}, p.answering(r, chat.Answer{}, api.Once)
	d := &dialog.Dialog{
		Title: p.approvalTitle(r), OnClose: deny, Actions: []dialog.Action{{Name: keymap.Close, Hint: i18n.HintDeny}},
		Items: []dialog.Item{{Text: i18n.AllowOnce.String(), Run: p.answering(r, allow, api.Once)}},
	}
	a := approval{Request: r.Request, sessionDir: state.Dir}
	if len(r.Offer) > 0 && state.Mode != chat.ModePlan {
		a.grants = grantNames(r.Offer)
		d.Items = append(d.Items,
			dialog.Item{Text: grantLead(i18n.AllowSession), Detail: a.grants, Run: p.answering(r, allow, api.ForSession)},
			dialog.Item{Text: grantLead(i18n.AllowProject), Detail: a.grants, Run: p.answering(r, allow, api.ForProject)})
	}
	d.Items = append(d.Items,
		dialog.Item{Text: i18n.Deny.String(), Run: deny},
		dialog.Item{Text: i18n.DenyWithMessage.String(), Run: p.denyingWithMessage(r)})
	d.Body = a.body()
	return d
}

func (p *Panel) approvalTitle(r api.Request) string {
	switch r.Kind {
	case chat.RequestCommand:
		return i18n.WantsToRun.F(p.agent())
	case chat.RequestEdit:
		return i18n.WantsToEdit.F(p.agent())
	default:
		return i18n.WantsToUse.F(p.agent(), cells.Line(r.Name))
	}
}

func grantNames(grants []string) string {
	names := make([]string, len(grants))
	for i, grant := range grants {
		names[i] = cells.Line(policy.GrantName(grant))
	}
	return theme.Dim.Paint(strings.Join(names, ", "))
}

func grantLead(text i18n.Text) string { return text.String() + theme.Dim.Paint(": ") }

// An approval is what the user answers for, so its body spells controls out and drops nothing.
type approval struct {
	chat.Request
	sessionDir string
	grants     string // What an allow for the session or the project would cover. It is empty if there is no such choice.
}

func (a approval) body() dialog.Body {
	if len(a.Changes) == 0 {
		return dialog.NewLines(func(width int) []string {
			return cells.SafeWrap(strings.Join(slices.Concat(a.summary(), a.remarks(width)), "\n"), width)
		})
	}
	changes := slices.Clone(a.Changes)
	for i, change := range changes {
		changes[i].Path = fspath.Shorten(a.sessionDir, change.Path)
	}
	pane := diff.NewApproval(changes)
	pane.Above = strings.Join(a.summary(), "\n")
	pane.Below = func(width int) string { return strings.Join(a.remarks(width), "\n") }
	pane.SkipContext = pane.Above == "" // Otherwise the reason would start out of view.
	return pane
}

// summary returns the command, if there is one, and why the user is asked.
func (a approval) summary() (lines []string) {
	paint := func(style theme.Style, text string) {
		for line := range strings.SplitSeq(cells.Reveal(text), "\n") {
			lines = append(lines, style.Paint(line))
		}
	}
	if a.Kind == chat.RequestCommand {
		paint(theme.Bold, a.Command)
		paint(theme.Dim, i18n.InFolder.F(format.Path(cmp.Or(a.Dir, a.sessionDir))))
	}
	if why := i18n.Why(a.Why); why != "" {
		paint(theme.Warning, why)
	}
	if a.LeavesSandbox {
		paint(theme.Warning, i18n.GuardLeavesSandbox.String())
	}
	return lines
}

// remarks returns the agent's own words. It adds the grants if the choices have no room for them, since none is given unseen.
func (a approval) remarks(width int) (lines []string) {
	if a.Detail != "" {
		lines = append(lines, cells.Reveal(a.Detail))
	}
	longest := max(cells.Width(grantLead(i18n.AllowSession)), cells.Width(grantLead(i18n.AllowProject)))
	if a.grants != "" && longest+cells.Width(a.grants) > dialog.ItemWidth(width) {
		lines = append(lines, theme.Dim.Paint(i18n.WouldGrant.String()+": ")+a.grants)
	}
	return lines
}
