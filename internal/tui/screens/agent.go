package screens

import (
	"context"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

// agentName checks a name that the user has typed. An empty one stands for the agent in use.
func agentName(c *Chat, typed string) (string, error) {
	if typed == "" {
		return c.state().Agent, nil
	}
	info, err := c.Manager.Agent(cells.Fold(typed))
	return info.Name, err
}

func nextAgent(c *Chat) string {
	names := c.Manager.AgentNames()
	return names[(slices.Index(names, c.state().Agent)+1)%len(names)]
}

func switchAgent(c *Chat, typed string) error {
	if typed == "" {
		PickAgent(c, i18n.AgentsTitle, func(agent string) { switchTo(c, agent) })
		return nil
	}
	name, err := agentName(c, typed)
	if err == nil {
		switchTo(c, name)
	}
	return err
}

// switchTo asks first if the switch would end background tasks. It also names the detached processes, which go on running.
func switchTo(c *Chat, agent string) {
	doSwitch := func() {
		c.Session.Do(api.Switch{Agent: agent})
		c.Transcript.Bottom()
	}
	s := c.Session.Snapshot()
	switch tasks, detached := taskLines(s), detachedLines(s); {
	case agent == s.State.Agent || len(tasks)+len(detached) == 0:
		doSwitch()
	case len(tasks) == 0:
		c.Flash.Say(strings.Join(detached, " · "))
		doSwitch()
	default:
		body := strings.Join(slices.Concat([]string{i18n.SwitchEndsTasks.String()}, tasks, detached), "\n")
		c.Dialogs.Confirm(i18n.AgentsTitle.String(), body, i18n.SwitchYes, doSwitch)
	}
}

// An agentList is the dialog of agents. Their states, quotas and handoffs arrive as each is found.
type agentList struct {
	chat     *Chat
	dialog   *dialog.Dialog
	probed   map[string]*chat.Notice // The notice is nil for an agent that is ready.
	handoffs map[string]string       // The size of each agent's handoff, in words.
	quotas   map[string][]agents.Bucket
	kit      api.Kit
}

// PickAgent lists the agents, each with its state and what it would be handed.
func PickAgent(c *Chat, title i18n.Text, pick func(agent string)) {
	// The probes end with the list, since a start of their agent would wait behind them.
	ctx, stop := context.WithCancel(c.Loop.Context())
	d := &dialog.Dialog{Title: title.String(), Note: i18n.AgentsNote.String(), OnClose: stop}
	l := &agentList{
		chat: c, dialog: d,
		probed: map[string]*chat.Notice{}, handoffs: map[string]string{}, quotas: map[string][]agents.Bucket{},
	}
	for _, name := range c.Manager.AgentNames() {
		d.Items = append(d.Items, c.Dialogs.Choice(name, "", func() {
			stop()
			pick(name)
		}))
		l.probe(ctx, name)
	}
	c.Session.Query(api.ListKit{}, func(reply api.Reply) {
		l.kit = reply.Kit
		l.fill()
	})
	d.Select(nextAgent(c))
	d.OnMove, d.OnUpdate = l.fill, l.fill
	d.Actions = []dialog.Action{
		{Name: keymap.Preview, Hint: i18n.HintPreview, Run: func() { previewHandoff(c, d.Selected().Key) }},
		{Name: keymap.SignIn, Run: l.signIn},
	}
	c.Dialogs.Open(d)
	l.measureHandoff(d.Selected().Key)
}

// probe finds out whether an agent is ready and, if it is, reads its quota.
func (l *agentList) probe(ctx context.Context, name string) {
	c := l.chat
	c.Loop.Async(func() func() {
		problem := c.Manager.Probe(ctx, name)
		return func() {
			l.probed[name] = problem
			l.fill()
			if problem == nil && c.Dialogs.Holds(l.dialog) {
				readQuota(ctx, c, name, func(buckets []agents.Bucket) {
					l.quotas[name] = buckets
					l.fill()
				})
			}
		}
	})
}

func (l *agentList) signIn() {
	err := login(l.chat, l.dialog.Selected().Key)
	if err != nil {
		l.chat.Flash.Fail(err)
		return
	}
	l.chat.Dialogs.Dismiss(l.dialog)
}

// measureHandoff finds the size of an agent's handoff, and then the next agent's, for as long
// as the list shows. It takes one at a time, since each reads the history.
func (l *agentList) measureHandoff(agent string) {
	l.chat.Session.Request(api.PreviewHandoff{Agent: agent}, func(reply api.Reply, err error) {
		l.handoffs[agent] = ""
		if err == nil && reply.Handoff.Text != "" { // The preview itself reports an error.
			l.handoffs[agent] = i18n.HandoffSize(reply.Handoff.HandoffSize)
		}
		l.fill()
		for _, name := range append([]string{l.dialog.Selected().Key}, l.chat.Manager.AgentNames()...) {
			if _, known := l.handoffs[name]; !known && l.chat.Dialogs.Holds(l.dialog) {
				l.measureHandoff(name)
				return
			}
		}
	})
}

func (l *agentList) fill() {
	c, d := l.chat, l.dialog
	nameWidth, stateWidth := format.AgentColumn(c.Accents), format.AgentStateWidth()
	for i := range d.Items {
		name := d.Items[i].Key
		state, advice := l.state(name)
		var details []string
		if name == c.state().Agent {
			details = append(details, i18n.AgentInUse.String())
		}
		if fullest, found := agents.FullestBucket(l.quotas[name]); found {
			details = append(details, format.Quota(fullest.Quota))
		}
		details = slices.DeleteFunc(append(details, advice, l.handoffs[name]), func(text string) bool { return text == "" })
		d.Items[i].Text = cells.Pad(c.inColour(name), nameWidth) + "  " + cells.Pad(state, stateWidth) + " "
		d.Items[i].Detail = theme.Dim.Paint(strings.Join(details, " · "))
	}
	d.Note = format.SwitchNote(l.kit, d.Selected().Key)
}

// state says whether an agent can work and, if not, what would help.
func (l *agentList) state(name string) (state, advice string) {
	s := l.chat.Session.Snapshot()
	problem, probed := l.probed[name]
	if until := s.State.Agents[name].LimitedUntil; until.After(time.Now()) {
		problem = &chat.Notice{Kind: chat.NoticeUsageLimit, Resets: until}
	} else if name == s.State.Agent && s.Status == chat.StatusLoginNeeded {
		problem = &chat.Notice{Kind: chat.NoticeLoggedOut}
	}
	switch {
	case problem == nil && !probed:
		return i18n.AgentChecking.String(), ""
	case problem == nil:
		return i18n.AgentReady.String(), ""
	case problem.Kind == chat.NoticeNotInstalled:
		return i18n.AgentMissing.String(), cells.Line(problem.Detail)
	case problem.Kind == chat.NoticeUsageLimit:
		return format.Badge(problem.Status(), nil), format.TimeLeft(time.Until(problem.Resets))
	case problem.Kind == chat.NoticeLoggedOut:
		return format.Badge(problem.Status(), nil), i18n.AgentSignIn.F(l.chat.Keys.Name(keymap.SignIn))
	default:
		return format.Badge(problem.Status(), nil), cells.Line(problem.Detail)
	}
}
