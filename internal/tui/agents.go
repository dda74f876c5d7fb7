package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
)

// agentName checks a name that the user has typed; none stands for the agent in use.
func (c *chatView) agentName(typed string) (string, error) {
	if typed == "" {
		return c.State.Agent, nil
	}
	info, err := c.manager.Agent(plainForm(typed))
	return info.Name, err
}

func (c *chatView) chooseAgent(typed string) error {
	name, err := c.agentName(typed)
	if typed == "" {
		c.pickAgent(i18n.AgentsTitle, c.switchTo)
	} else if err == nil {
		c.switchTo(name)
	}
	return err
}

// switchTo names the background tasks that a switch ends, and the detached processes that it leaves.
func (c *chatView) switchTo(agent string) {
	tasks, detached, other := c.taskTitles(), c.detachedLines(), agent != c.State.Agent
	if len(tasks) > 0 && other {
		c.confirm(i18n.AgentsTitle.String(), i18n.SwitchEndsTasks.String()+"\n"+strings.Join(append(tasks, detached...), "\n"),
			i18n.SwitchYes, func() { c.do(api.Switch{Agent: agent}) })
		return
	}
	if len(detached) > 0 && other {
		c.say(strings.Join(detached, " · "))
	}
	c.do(api.Switch{Agent: agent})
	c.scrollback.Bottom()
}

// An agentList is the dialog of agents. Their states and the sizes of their handoffs arrive as each is found.
type agentList struct {
	*chatView
	dialog         *dialog.Dialog
	details, sizes map[string]string // by agent
}

func (c *chatView) pickAgent(heading i18n.Text, pick func(agent string)) {
	d := c.open(&dialog.Dialog{Title: heading.String()})
	l := &agentList{c, d, map[string]string{}, map[string]string{}}
	names := c.manager.AgentNames()
	for i, name := range names {
		item := c.choice(l.row(name, i18n.AgentChecking.String(), ""), func() { pick(name) })
		item.Key = name
		d.Items = append(d.Items, item)
		c.async(func() func() {
			problem := c.manager.Probe(c.ctx, name)
			return func() {
				d.Items[i].Text = l.probedRow(name, problem)
				l.describe()
			}
		})
	}
	d.Select(names[(slices.Index(names, c.State.Agent)+1)%len(names)])
	d.Actions = []dialog.Action{
		{Name: keyPreview, Hint: i18n.HintPreview, Run: func() { c.previewHandoff(d.Selected().Key) }},
		{Name: keyLogin, Run: func() {
			if err := c.login(d.Selected().Key); err != nil {
				c.fail(err)
			} else {
				c.close(d)
			}
		}},
	}
	d.OnMove = l.describe
	l.describe()
}

// describe gives the size of the selected agent's handoff, and the end of its row if that is cut off.
func (l *agentList) describe() {
	const frame = len("| > " + " |")
	selected := l.dialog.Selected()
	name := selected.Key
	size, known := l.sizes[name]
	l.dialog.Note = i18n.AgentsNote.String() + "\n" + size
	if detail := l.details[name]; detail != "" && cells.Width(selected.Text)+frame > l.width {
		l.dialog.Note = detail + "\n" + l.dialog.Note
	}
	if known {
		return
	}
	l.sizes[name] = ""
	l.request(api.PreviewHandoff{Agent: name}, func(reply api.Reply, err error) {
		if err == nil { // the preview itself reports an error
			l.sizes[name] = handoffSize(reply.Handoff)
			l.describe()
		}
	})
}

func handoffSize(h *api.Handoff) string {
	if h.Text == "" {
		return i18n.HandoffNone.String()
	}
	return i18n.HandoffSize.F(h.Messages, float64(h.Bytes)/1000)
}

func (l *agentList) row(name, state, detail string) string {
	column := 0
	for _, name := range l.accents {
		column = max(column, cells.Width(title(name)))
	}
	if name == l.State.Agent {
		detail = strings.TrimSuffix(i18n.AgentInUse.String()+" · "+detail, " · ")
	}
	l.details[name] = detail
	state = cells.Pad(state, max(BadgeWidth, cells.Width(i18n.AgentMissing.String())))
	return l.accents.Of(name).Paint(cells.Pad(title(name), column)) + "  " + state + " " + theme.Dim.Paint(detail)
}

func (l *agentList) probedRow(name string, problem *chat.Notice) string {
	if until := l.State.Agents[name].LimitedUntil; until.After(time.Now()) {
		problem = &chat.Notice{Kind: chat.NoticeUsageLimit, Resets: until}
	} else if name == l.State.Agent && l.Status == chat.StatusLoginNeeded {
		problem = &chat.Notice{Kind: chat.NoticeLoggedOut}
	}
	switch {
	case problem == nil:
		return l.row(name, i18n.AgentReady.String(), "")
	case problem.Kind == chat.NoticeNotInstalled:
		return l.row(name, i18n.AgentMissing.String(), cells.Line(problem.Detail))
	case problem.Kind == chat.NoticeUsageLimit:
		return l.row(name, badge(problem.Status(), nil), timeLeft(problem.Resets))
	case problem.Kind == chat.NoticeLoggedOut:
		return l.row(name, badge(problem.Status(), nil), i18n.AgentSignIn.F(l.key(keyLogin)))
	default:
		return l.row(name, badge(problem.Status(), nil), cells.Line(problem.Detail))
	}
}

func timeLeft(until time.Time) string {
	minutes := int(time.Until(until).Minutes()) + 1
	if minutes < 60 {
		return i18n.Minutes.F(minutes)
	}
	return i18n.Hours.F(minutes/60) + " " + i18n.Minutes.F(minutes%60)
}

// showHandoff shows what the named agent would be told or, with no name, the next one that is owed anything.
func (c *chatView) showHandoff(typed string) error {
	name, err := c.agentName(typed)
	if names := c.manager.AgentNames(); typed == "" && !c.State.Owed(name) {
		name = names[(slices.Index(names, name)+1)%len(names)]
	}
	if err == nil {
		c.previewHandoff(name)
	}
	return err
}

func (c *chatView) previewHandoff(agent string) {
	c.query(api.PreviewHandoff{Agent: agent}, func(reply api.Reply) {
		h := reply.Handoff
		if h.Text == "" {
			c.say(handoffSize(h))
			return
		}
		c.read(fmt.Sprintf("%s · %s", i18n.HandoffTitle.F(title(agent)), handoffSize(h)), h.Text)
	})
}

func (c *chatView) ask(arguments []chat.Segment) error {
	typed, question := firstWord(arguments)
	switch name, err := c.agentName(typed); {
	case typed == "all":
		c.do(api.Ask{Question: question})
	case typed == "":
		c.pickAgent(i18n.AskTitle, func(name string) { c.do(api.Ask{Agents: []string{name}, Question: question}) })
	case err != nil:
		return err
	default:
		c.do(api.Ask{Agents: []string{name}, Question: question})
	}
	if !chat.Blank(question) { // only an answer is journalled, so Up keeps a question that gets none
		c.manager.Remember(c.ID, slices.Concat([]chat.Segment{chat.Text("/ask ")}, arguments))
	}
	c.scrollback.Bottom()
	return nil
}

// opinion returns the second opinion that one key would pass on: the one in focus, or one since the last message.
func (c *chatView) opinion() *chat.Block {
	b := c.scrollback.Focused()
	if b == nil {
		if b = c.scrollback.last(chat.BlockOpinion); b != nil && b.ID < c.State.Message {
			return nil
		}
	}
	if b == nil || b.Kind != chat.BlockOpinion || b.ID == c.passed {
		return nil
	}
	return b
}

// passOpinion sends it after the draft. Both go as a message, even if the draft begins like a command.
func (c *chatView) passOpinion() {
	b := c.opinion()
	segments := []chat.Segment{chat.Text(i18n.PassOpinion.F(title(b.Agent))), chat.Paste(c.nextPaste(), b.Text)}
	if !c.draft.Empty() {
		segments = slices.Concat(c.draft.Segments(), []chat.Segment{chat.Text("\n")}, segments)
	}
	if err := c.sendable(segments); err != nil {
		c.fail(err)
		return
	}
	c.passed = b.ID
	c.stopBrowsing()
	c.send(segments)
	c.clearDraft()
	c.scrollback.Bottom()
}
