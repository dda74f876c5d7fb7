package status

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/theme"
)

var (
	brandStyle   = theme.Bold.Gloss()
	quietStyle   = theme.Dim.Gloss()
	warningStyle = theme.Warning.Gloss()
	goodStyle    = theme.Good.Gloss()

	separator = quietStyle.Render(" · ")
)

// Header is the top row: where the session works, and at the right what it has used.
func Header(s *api.Snapshot, branch string, width int) string {
	right := strings.Join(headerFacts(s, width), separator) + " "
	room := max(width-cells.Width(right)-1, 0)
	left := func(dir string) string {
		return " " + brandStyle.Render("tasuki") + "  " + dir + "  " + quietStyle.Render(branch)
	}
	text := left(format.Path(s.State.Project))
	if cells.Width(text) > room {
		text = left(cells.Line(filepath.Base(s.State.Project)))
	}
	return cells.Cut(cells.Pad(text, room)+" "+right, width)
}

func headerFacts(s *api.Snapshot, width int) (facts []string) {
	switch {
	case s.Trust != api.Untrusted:
	case slices.Contains(s.TrustedBy, s.State.Agent):
		facts = append(facts, warningStyle.Render(i18n.HeaderTrustedBy.F(format.Agent(s.State.Agent))))
	default:
		facts = append(facts, quietStyle.Render(i18n.HeaderUntrusted.String()))
	}
	if a := s.State.Agents[s.State.Agent]; a.Window > 0 && a.Context > 0 {
		percent := min(100*a.Context/a.Window, 100)
		text, style := fmt.Sprintf("%d%%", percent), quietStyle
		if width >= narrow {
			text = i18n.HeaderContext.F(text)
		}
		if percent >= format.NearlyFull {
			style = warningStyle
		}
		facts = append(facts, style.Render(text))
	}
	if cost := s.State.Total.Cost; cost >= 0.005 {
		facts = append(facts, quietStyle.Render(fmt.Sprintf("$%.2f", cost)))
	}
	return facts
}

var modeStyles = map[chat.Mode]theme.Style{
	chat.ModeAsk: theme.Dim, chat.ModeEdits: theme.Warning, chat.ModePlan: theme.Focus, chat.ModeFull: theme.Bad.And(theme.Bold),
}

// Caption names the agent, its model and the mode, for the composer's border. The model gives way where there is no room.
func Caption(state *chat.State, accents theme.Accents, width int) string {
	mode := cmp.Or(state.Mode, chat.ModeAsk)
	first, last := accents.Of(state.Agent).Paint(format.Agent(state.Agent)), modeStyles[mode].Paint(cells.Line(string(mode)))
	a := state.Agents[state.Agent]
	model := cells.Line(a.InUse + " " + a.Effort)
	if full := first + separator + theme.Dim.Paint(model) + separator + last; model != "" && cells.Width(full) <= width {
		return full
	}
	return first + separator + last
}

// WindowTitle is for the terminal's tab.
func WindowTitle(s *api.Snapshot) string {
	return i18n.Status(s.Status, s.State.Todos) + " · " + format.Title(s.State.Title) + " · tasuki"
}
