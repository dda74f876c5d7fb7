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

// A Header is the top row: where the session works, and at the right what it has used.
type Header struct {
	shown headerFacts
	row   string
}

// headerFacts are all that the row is drawn from, so it is drawn again only when they change.
type headerFacts struct {
	project, branch string
	worktree        bool
	pull            chat.PullRequest
	untrusted       bool
	trustedBy       string // The agent in use, if its own settings trust the folder.
	context, window int64
	cost            float64

	width         int
	ambiguousWide bool
}

// Draw returns the row of the last Layout.
func (h *Header) Draw() string { return h.row }

// Layout works the row out.
func (h *Header) Layout(s *api.Snapshot, branch string, width int) {
	agent := s.State.Agents[s.State.Agent]
	facts := headerFacts{
		project: s.State.Project, branch: branch, worktree: s.State.Dir != s.State.Project,
		pull: s.State.Pull, untrusted: s.Trust == api.Untrusted,
		context: agent.Context, window: agent.Window, cost: s.State.Total.Cost,
		width: width, ambiguousWide: cells.AmbiguousWide(),
	}
	if slices.Contains(s.TrustedBy, s.State.Agent) {
		facts.trustedBy = s.State.Agent
	}
	if facts != h.shown {
		h.shown, h.row = facts, facts.draw()
	}
}

func (f headerFacts) draw() string {
	right := strings.Join(f.figures(), separator) + " "
	room := max(f.width-cells.Width(right)-1, 0)
	var marks string
	if f.worktree {
		marks = " " + theme.Focus.Paint("["+i18n.MarkWorktree.String()+"]")
	}
	brand, branch := " "+brandStyle.Render("tasuki")+"  ", quietStyle.Render(f.branch)
	short := brand + cells.Line(filepath.Base(f.project)) + "  " + branch
	if cell := PullCell(f.pull, max(f.width/4, room-cells.Width(short+marks)-2)); cell != "" {
		marks += "  " + cell
	}
	// The marks stay, and the rest gives way: the path, then the names of tasuki and the project, and then the branch's end.
	text := brand + format.Path(f.project) + "  " + branch
	if cells.Width(text+marks) > room {
		text = short
	}
	if cells.Width(text+marks) > room && marks != "" {
		text = " " + branch
	}
	text = cells.Cut(text, max(room-cells.Width(marks), 0)) + marks
	return cells.Cut(cells.Pad(text, room)+" "+right, f.width)
}

func (f headerFacts) figures() (parts []string) {
	switch {
	case f.untrusted && f.trustedBy != "":
		parts = append(parts, warningStyle.Render(i18n.HeaderTrustedBy.F(format.Agent(f.trustedBy))))
	case f.untrusted:
		parts = append(parts, quietStyle.Render(i18n.HeaderUntrusted.String()))
	}
	if f.window > 0 && f.context > 0 {
		percent := min(100*f.context/f.window, 100)
		text, style := fmt.Sprintf("%d%%", percent), quietStyle
		if f.width >= narrow {
			text = i18n.HeaderContext.F(text)
		}
		if percent >= chat.NearlyFull {
			style = warningStyle
		}
		parts = append(parts, style.Render(text))
	}
	if f.cost >= 0.005 { // Less would show as $0.00.
		parts = append(parts, quietStyle.Render(fmt.Sprintf("$%.2f", f.cost)))
	}
	return parts
}

var modeStyles = map[chat.Mode]theme.Style{
	chat.ModeAsk: theme.Dim, chat.ModeEdits: theme.Warning, chat.ModePlan: theme.Focus, chat.ModeFull: theme.Bad.And(theme.Bold),
}

// Caption names the agent, its model and the mode, for the composer's border. The model gives way where there is no room.
func Caption(state *chat.State, accents theme.Accents, width int) string {
	mode := cmp.Or(state.Mode, chat.ModeAsk)
	agentText := accents.Of(state.Agent).Paint(format.Agent(state.Agent))
	modeText := modeStyles[mode].Paint(cells.Line(string(mode)))
	a := state.Agents[state.Agent]
	model := cells.Line(a.InUse + " " + a.Effort)
	full := agentText + separator + theme.Dim.Paint(model) + separator + modeText
	if model != "" && cells.Width(full) <= width {
		return full
	}
	return agentText + separator + modeText
}

// WindowTitle is for the terminal's tab.
func WindowTitle(s *api.Snapshot) string {
	return i18n.Status(s.Status, s.State.Todos) + " · " + format.Title(s.State.Title) + " · tasuki"
}
