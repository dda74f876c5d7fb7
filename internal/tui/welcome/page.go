package welcome

import (
	"slices"
	"strings"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/theme"
)

// maxWidth keeps a session's title and its age within one glance on a wide screen.
const maxWidth = 88

var (
	headingStyle = theme.Bold.Gloss()
	quietStyle   = theme.Dim.Gloss()
	warningStyle = theme.Warning.Gloss()
)

// A page is all that the first screen is drawn from.
type page struct {
	session.Overview
	session *api.Snapshot
	accents theme.Accents
	now     time.Time
}

// draw leaves the introduction out first where rows are few, and then the sessions.
func (p page) draw(width, height int) []string {
	inner := max(min(width-2, maxWidth), 1)
	rows := join(p.trust(inner), p.agents(inner))
	if len(rows)+2 < height { // There is room for a heading and a row.
		rows = join(rows, p.recent(inner))
	}
	intro := cells.Wrap(headingStyle.Render(i18n.Welcome.String())+"\n"+quietStyle.Render(i18n.WelcomeHints.String()), inner)
	if withIntro := join(intro, rows); len(withIntro) <= height {
		rows = withIntro
	}
	anyInstalled := slices.ContainsFunc(p.Agents, func(a session.AgentOverview) bool { return a.Installed })
	if len(p.Agents) > 0 && !anyInstalled {
		rows = p.noAgents(inner)
	}
	rows = rows[:min(len(rows), height)]
	for y, row := range rows {
		rows[y] = cells.Cut(" "+row, width)
	}
	return rows
}

// join puts a blank row between the sections that have any.
func join(sections ...[]string) (rows []string) {
	for _, section := range sections {
		if len(rows) > 0 && len(section) > 0 {
			rows = append(rows, "")
		}
		rows = append(rows, section...)
	}
	return rows
}

func (p page) trust(width int) []string {
	if p.session.Trust != api.Untrusted {
		return nil
	}
	text := i18n.Untrusted
	if len(p.session.TrustedBy) > 0 {
		text = i18n.UntrustedForOthers
	}
	lines := append(format.TrustedBy(p.session.TrustedBy), warningStyle.Render(text.String()))
	return cells.Wrap(strings.Join(lines, "\n"), width)
}

func (p page) noAgents(width int) []string {
	text := warningStyle.Render(i18n.NoAgents.String())
	for _, agent := range p.Agents {
		text += "\n  " + cells.Line(agent.Install)
	}
	return cells.Wrap(text+"\n"+i18n.TryDemo.String(), width)
}

func (p page) agents(width int) (rows []string) {
	column := format.AgentColumn(p.accents)
	for _, agent := range p.Agents {
		accent := p.accents.Of(agent.Name).Gloss()
		state, details := p.state(agent)
		row := accent.Render("▎") + " " + accent.Bold(true).Render(cells.Pad(format.Agent(agent.Name), column)) + "  " + state
		// The details come longest first, and the first that fits shows.
		padded := cells.Pad(row, cells.Width("▎ ")+column+2+format.AgentStateWidth()) + "  "
		if i := slices.IndexFunc(details, func(detail string) bool { return cells.Width(padded+detail) <= width }); i >= 0 {
			row = padded + details[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func (p page) state(agent session.AgentOverview) (state string, details []string) {
	switch {
	case !agent.Installed:
		return quietStyle.Render(i18n.AgentMissing.String()), []string{quietStyle.Render(cells.Line(agent.Install))}
	case agent.LimitedUntil.After(p.now):
		clock := i18n.Clock(agent.LimitedUntil)
		return format.Badge(chat.StatusRateLimited, nil), []string{quietStyle.Render(i18n.Resets.F(clock)), quietStyle.Render(clock)}
	case agent.Name == p.session.State.Agent:
		return i18n.AgentChosen.String(), quotaDetails(agent.Quotas)
	default:
		return quietStyle.Render(i18n.AgentInstalled.String()), quotaDetails(agent.Quotas)
	}
}

// quotaDetails returns ever shorter ways to show the quotas: all of them, the fullest, and then only its figure.
func quotaDetails(all []chat.Quota) []string {
	if len(all) == 0 {
		return nil
	}
	word := func(q chat.Quota) string { return format.Meter(q.Percent) + " " + quietStyle.Render(format.Quota(q)) }
	var each []string
	for _, q := range all {
		each = append(each, word(q))
	}
	fullest := slices.MaxFunc(all, func(a, b chat.Quota) int { return a.Percent - b.Percent })
	bare := chat.Quota{Percent: fullest.Percent}
	return []string{strings.Join(each, "  "), word(fullest), word(bare), quietStyle.Render(format.Quota(bare))}
}

func (p page) recent(width int) (rows []string) {
	for _, summary := range p.Recent {
		if summary.ID != p.session.ID {
			var item dialog.Item
			item.Text, item.RightText = format.Session(summary, p.now)
			rows = append(rows, cells.Cut(item.Row(width, false), width))
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return slices.Insert(rows, 0, headingStyle.Render(i18n.RecentSessions.String())+"  "+quietStyle.Render("/sessions"))
}
