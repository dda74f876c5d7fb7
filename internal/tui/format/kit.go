package format

import (
	"strings"

	"tasuki/internal/agents/kit"
	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

// SwitchNote goes under a choice of agent, and says what of the user's kit that agent would not get.
// Until the user has answered the question about sharing, it names only what a yes would leave behind too.
func SwitchNote(k api.Kit, agent string) string {
	if !k.Answered {
		k.Sharing.Files = true
	}
	left := cells.Line(i18n.LeftBehind(kit.Items(k.Of(agent).Left)))
	return strings.TrimSpace(left + "\n" + i18n.AgentsNote.String())
}

// KitTable has a row for each piece of the user's kit, and says for each agent whether it has it.
func KitTable(k api.Kit, agents []string, width int) []string {
	rows := k.Table(agents)
	if len(rows) == 0 {
		return cells.Wrap(i18n.KitNone.String(), width)
	}
	agentWidth := AgentColumn(agents) + 1
	for _, text := range reachTexts {
		agentWidth = max(agentWidth, cells.Width(text.String())+1)
	}
	nameWidth := max(min(width-agentWidth*len(agents), 36), 8)
	line := func(name string, cell func(i int) string) string {
		name = cells.Pad(cells.Cut(name, nameWidth-1), nameWidth)
		for i := range agents {
			name += cells.Pad(cell(i), agentWidth)
		}
		return cells.Cut(strings.TrimRight(name, " "), width)
	}
	var lines []string
	for i, row := range rows {
		if i == 0 || row.Kind != rows[i-1].Kind {
			lines = append(lines, line(i18n.KitKind(row.Kind), func(i int) string { return Agent(agents[i]) }))
		}
		name := row.Name
		if row.Kind == kit.KindInstructions {
			name = Path(row.Path)
			if cells.Width(name)+3 > nameWidth {
				name = row.Name
			}
		}
		lines = append(lines, line("  "+cells.Line(name), func(i int) string { return reachTexts[row.Reach[i]].String() }))
	}
	return lines
}

var reachTexts = map[api.Reach]i18n.Text{api.Loaded: i18n.KitOwn, api.Given: i18n.KitGiven, api.Left: i18n.KitLeft}
