package panel

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

// mostNamed is how many pieces of a kind the question names for each agent. /status has them all.
const mostNamed = 12

// shareDialog asks whether the agent may be shown what was written for the others. Esc says no.
func (p *Panel) shareDialog(items []chat.KitItem) *dialog.Dialog {
	var lines, owners []string
	for _, item := range items {
		if !slices.Contains(owners, item.Agent) {
			owners = append(owners, item.Agent)
		}
	}
	for _, owner := range owners {
		own := slices.DeleteFunc(slices.Clone(items), func(item chat.KitItem) bool { return item.Agent != owner })
		lines = append(lines, theme.Bold.Paint(format.Agent(owner))+": "+cells.Line(strings.Join(i18n.KitGroups(own, mostNamed), ", ")))
	}
	lines = append(lines, i18n.ShareBody.String())
	no := p.sending(api.ShareKit{})
	return &dialog.Dialog{
		Title: i18n.ShareTitle.F(p.agent()), Body: dialog.Text(strings.Join(lines, "\n")), ExpandsCutItem: true,
		OnClose: no, Actions: []dialog.Action{{Name: keymap.Close, Hint: i18n.HintShareNo}},
		Items: []dialog.Item{{Text: i18n.ShareYes.String(), Run: p.sending(api.ShareKit{Shared: true})}, {Text: i18n.ShareNo.String(), Run: no}},
	}
}
