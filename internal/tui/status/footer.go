package status

import (
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/loop"
	"tasuki/internal/tui/theme"
)

// longTurn is how long a turn runs before its time shows.
const longTurn = 3 * time.Second

// A Footer is the bottom row: the badge, then what needs attention, then as many hints as fit.
type Footer struct {
	keys   *keymap.Map
	agents []string
	help   help.Model

	began time.Time // When the running turn began, or the zero time if none runs.
	row   string

	// Bubbles takes longer over the hints than the rest of a frame does, and they seldom change.
	hints    []key.Help
	hintsRow string
}

// NewFooter returns a footer that names these keys, and watches the limits of these agents.
func NewFooter(keys *keymap.Map, agents []string) *Footer {
	f := &Footer{keys: keys, agents: agents}
	f.help.ShortSeparator = " · "
	f.help.Styles = help.Styles{ShortDesc: quietStyle, ShortSeparator: quietStyle}
	return f
}

// Draw returns the row of the last Layout.
func (f *Footer) Draw() string { return f.row }

// Follow notes when a turn begins, which it may do while the footer is out of view.
func (f *Footer) Follow(status chat.Status, now time.Time) {
	if !status.Working() {
		f.began = time.Time{}
	} else if f.began.IsZero() {
		f.began = now
	}
}

// Layout works the row out, and returns when it will be out of date, or the zero time.
func (f *Footer) Layout(s *api.Snapshot, in Situation, width int, now time.Time) (staleAt time.Time) {
	left, right := " ", ""
	var warnings []string
	if !in.Modal || s.Status.Asking() {
		left += format.Badge(s.Status, s.State.Todos) + " "
		warnings, staleAt = f.warnings(s, in.OthersWaiting, now)
	}
	if s.Status == chat.StatusRunning && !in.Modal && width >= narrow {
		elapsed := now.Sub(f.began).Truncate(time.Second)
		staleAt = loop.Sooner(staleAt, f.began.Add(max(elapsed+time.Second, longTurn)))
		if elapsed >= longTurn {
			right = " " + theme.Dim.Paint(elapsed.String()) + " "
		}
	}

	room := rowRoom{left: width - 1 - cells.Width(left+right)}
	var parts []string
	for _, warning := range warnings {
		if room.fits(warning) {
			room.take(warning)
			parts = append(parts, warning)
		}
	}
	var hints []key.Help
	for _, hint := range in.hints(s, f.keys) {
		text := hint.Key + " " + hint.Desc
		if room.fits(text) {
			room.take(text)
			hints = append(hints, hint)
		}
	}
	if len(hints) > 0 {
		parts = append(parts, f.drawHints(hints))
	}
	f.row = cells.Cut(left+strings.Join(parts, separator), width)
	if right != "" {
		f.row = cells.Pad(f.row, width-cells.Width(right)) + right
	}
	return staleAt
}

// A rowRoom is the cells that are left for the footer's parts. The first part always
// fits, since it shows even if it is cut. A later one that does not fit gives way to a shorter.
type rowRoom struct {
	left    int
	started bool
}

func (r *rowRoom) fits(part string) bool {
	return !r.started || cells.Width(separator)+cells.Width(part) <= r.left
}

func (r *rowRoom) take(part string) {
	if r.started {
		r.left -= cells.Width(separator)
	}
	r.left -= cells.Width(part)
	r.started = true
}

func (f *Footer) drawHints(hints []key.Help) string {
	if !slices.Equal(hints, f.hints) {
		bindings := make([]key.Binding, len(hints))
		for i, hint := range hints {
			bindings[i] = key.NewBinding(key.WithKeys(hint.Key), key.WithHelp(hint.Key, hint.Desc))
		}
		f.hints, f.hintsRow = hints, f.help.ShortHelpView(bindings)
	}
	return f.hintsRow
}

// warnings returns what needs attention, and when the next usage limit ends, which makes that out of date.
func (f *Footer) warnings(s *api.Snapshot, othersWaiting int, now time.Time) (parts []string, staleAt time.Time) {
	warn := func(text string) { parts = append(parts, warningStyle.Render(text)) }
	if s.Trouble != nil && s.Access == api.Writing {
		warn(i18n.NotSaved.String())
	}
	if othersWaiting > 0 {
		warn(i18n.OthersWait.F(othersWaiting, f.keys.Name(keymap.WaitingSession)))
	}
	for _, name := range f.agents {
		a, inUse := s.State.Agents[name], name == s.State.Agent
		quotaHolds := a.Quota.Resets.IsZero() || a.Quota.Resets.After(now)
		switch until := a.LimitedUntil; {
		case until.After(now):
			staleAt = loop.Sooner(staleAt, until)
			if inUse {
				warn(i18n.Resets.F(i18n.Clock(until)))
			}
		case !until.IsZero() && now.Sub(until) < time.Hour:
			parts = append(parts, goodStyle.Render(i18n.AgentBack.F(format.Agent(name))))
		case inUse && a.Quota.Percent >= chat.NearlyFull && quotaHolds:
			warn(format.Quota(a.Quota))
		}
	}
	if n := len(s.Tasks) + len(s.Detached); n > 0 {
		parts = append(parts, theme.Dim.Paint(i18n.TasksRunning.F(n)))
	}
	return parts, staleAt
}
