package screens

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/session/policy"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/theme"
)

// showPermissions lists the grants and the folder's trust, which can be revoked here.
// Above them stand the rules, which only the CLIs' own settings change.
func showPermissions(c *Chat) error {
	c.Session.Query(api.ListPermissions{}, func(reply api.Reply) {
		s, lasting := c.Session.Snapshot(), reply.Permissions.Grants
		d := &dialog.Dialog{Title: i18n.PermissionsTitle.String(), Note: i18n.PermissionsNote.String()}
		if lines := ruleLines(reply.Permissions, s.TrustedBy); len(lines) > 0 {
			d.Body = dialog.Text(strings.Join(lines, "\n"))
		}
		for _, grant := range slices.Concat(lasting, s.Grants) {
			scope := i18n.GrantForSession
			if slices.Contains(lasting, grant) {
				scope = i18n.GrantForProject
			}
			d.Items = append(d.Items, dialog.Item{Key: grant, Text: cells.Line(policy.GrantName(grant)), RightText: scope.String(), Run: func() {
				c.Session.Do(api.Revoke{Grant: grant})
				d.Remove(grant)
			}})
		}
		if len(d.Items) == 0 {
			d.Note = i18n.PermissionsNone.String()
		}
		trusted, text := s.Trust == api.Trusted, i18n.TrustYes
		if trusted {
			text = i18n.TrustRevoke
		}
		d.Items = append(d.Items, c.Dialogs.Choice("", text.String(), func() { c.Session.Do(api.SetTrust{Trusted: !trusted}) }))
		c.Dialogs.Open(d)
	})
	return nil
}

// ruleLines puts the warnings first, since there may be many denials.
func ruleLines(p *api.Permissions, trustedBy []string) []string {
	lines := format.TrustedBy(trustedBy)
	for _, file := range p.Unreadable {
		lines = append(lines, theme.Warning.Paint(i18n.GuardUnreadable.F(format.Path(file))))
	}
	if len(p.Denials) > 0 {
		lines = append(lines, theme.Bold.Paint(i18n.PermissionsDenied.String()))
	}
	var sources []string
	bySource := map[string][]string{}
	for _, rule := range p.Denials {
		if bySource[rule.Source] == nil {
			sources = append(sources, rule.Source)
		}
		if line := denialLine(rule); !slices.Contains(bySource[rule.Source], line) { // One text can make several rules.
			bySource[rule.Source] = append(bySource[rule.Source], line)
		}
	}
	for _, source := range sources {
		lines = append(append(lines, theme.Dim.Paint(format.Path(source))), bySource[source]...)
	}
	return lines
}

func denialLine(rule chat.Rule) string {
	line := "  " + cells.Line(rule.Text)
	if rule.OwnOnly {
		line += "  " + theme.Warning.Paint(i18n.PermissionsOwnOnly.F(format.Agent(rule.Agent)))
	}
	return line
}
