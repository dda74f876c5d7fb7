package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
)

// This file has the dialogs for how a session runs: its mode, model, permissions, tasks and usage.

func (c *chatView) mode() chat.Mode { return cmp.Or(c.State.Mode, chat.ModeAsk) }

func (c *chatView) setMode(mode chat.Mode) {
	c.State.Mode = mode // so that a quick second key steps on from here
	c.do(api.SetMode{Mode: mode})
	if mode == chat.ModePlan && !c.info().Can.Plan {
		c.say(i18n.ModeNoPlan.F(c.agentTitle()))
	}
}

// cycleMode never arrives at full, which is entered only by name.
func (c *chatView) cycleMode() {
	cycle := []chat.Mode{chat.ModeAsk, chat.ModeEdits, chat.ModePlan}
	c.setMode(cycle[(slices.Index(cycle, c.mode())+1)%len(cycle)])
}

func (c *chatView) chooseMode(typed string) error {
	if mode, ok := chat.ParseMode(plainForm(typed)); ok {
		c.setMode(mode)
		return nil
	} else if typed != "" {
		return i18n.ModeUnknown.Err(typed)
	}
	d := &dialog.Dialog{Title: i18n.ModeTitle.String(), Whole: true}
	for _, mode := range chat.Modes {
		item := c.choice(fmt.Sprintf("%-6s %s", mode, theme.Dim.Paint(i18n.ModeHelp[mode].String())), func() { c.setMode(mode) })
		item.Key = string(mode)
		d.Items = append(d.Items, item)
	}
	c.open(d).Select(string(c.mode()))
	return nil
}

func (c *chatView) chooseModel(typed string) error {
	if typed != "" {
		model, effort, _ := strings.Cut(typed, " ")
		c.do(api.SetModel{Model: model, Effort: strings.TrimSpace(effort)})
		// A CLI may take more names than it lists, so this is no refusal.
		if len(c.Models) > 0 && !slices.ContainsFunc(c.Models, func(m agents.Model) bool { return m.ID == model }) {
			c.say(i18n.ModelUnlisted.F(c.agentTitle(), model))
		}
		return nil
	}
	c.do(api.Warm{})
	d := c.open(&dialog.Dialog{Title: i18n.ModelTitle.F(c.agentTitle())})
	c.live(d, func() {
		d.Empty = i18n.ModelNone.F(c.agentTitle())
		var items []dialog.Item
		for _, model := range c.Models {
			item := c.choice(cells.Line(cmp.Or(model.Name, model.ID)), func() { c.chooseEffort(model) })
			item.Key, item.Aside = model.ID, cells.Line(model.ID)
			items = append(items, item)
		}
		first := len(d.Items) == 0
		if d.SetItems(items); first {
			a := c.State.Agents[c.State.Agent]
			d.Select(cmp.Or(a.Model, a.InUse))
		}
	})
	return nil
}

func (c *chatView) chooseEffort(model agents.Model) {
	if len(model.Efforts) == 0 {
		c.do(api.SetModel{Model: model.ID})
		return
	}
	d := &dialog.Dialog{Title: i18n.EffortTitle.String()}
	d.Items = []dialog.Item{c.choice(i18n.EffortDefault.String(), func() { c.do(api.SetModel{Model: model.ID}) })}
	for _, effort := range model.Efforts {
		d.Items = append(d.Items, c.choice(cells.Line(effort), func() { c.do(api.SetModel{Model: model.ID, Effort: effort}) }))
	}
	c.open(d).Select(c.State.Agents[c.State.Agent].Effort)
}

func (c *chatView) openPermissions() {
	c.query(api.ListPermissions{}, func(reply api.Reply) {
		lasting := reply.Permissions.Grants
		d := c.open(&dialog.Dialog{Title: i18n.PermissionsTitle.String(), Note: i18n.PermissionsNote.String()})
		for _, grant := range slices.Concat(lasting, c.Grants) {
			scope := i18n.GrantForSession
			if slices.Contains(lasting, grant) {
				scope = i18n.GrantForProject
			}
			d.Items = append(d.Items, dialog.Item{Key: grant, Text: grantName(grant), Aside: scope.String(), Run: func() {
				c.do(api.Revoke{Grant: grant})
				d.Remove(grant)
			}})
		}
		if len(d.Items) == 0 {
			d.Note = i18n.PermissionsNone.String()
		}
		trusted, text := c.Trust == api.Trusted, i18n.TrustYes
		if trusted {
			text = i18n.TrustRevoke
		}
		d.Items = append(d.Items, c.choice(text.String(), func() { c.do(api.SetTrust{Trusted: !trusted}) }))
	})
}

func (c *chatView) taskTitles() []string {
	var titles []string
	for _, task := range c.Tasks {
		titles = append(titles, c.agentTitle()+": "+cells.Line(task.Title))
	}
	return titles
}

func (c *chatView) openTasks() {
	d := c.open(&dialog.Dialog{Title: i18n.TasksTitle.String(), Empty: i18n.TasksNone.String()})
	if !c.info().Can.Tasks {
		d.Empty = i18n.TasksUnsupported.F(c.agentTitle())
	}
	d.Actions = []dialog.Action{{Name: keyAccept, Hint: i18n.HintStop}}
	c.request(api.FindDetached{}, func(api.Reply, error) {}) // the list comes as an update
	c.live(d, func() {
		var items []dialog.Item
		for _, task := range c.Tasks {
			items = append(items, dialog.Item{Key: task.ID, Text: cells.Line(task.Title), Run: func() { c.do(api.StopTask{ID: task.ID}) }})
		}
		for _, p := range c.Detached {
			items = append(items, dialog.Item{
				Key: strconv.Itoa(p.PID), Text: cells.Line(p.Command), Aside: i18n.TaskDetached.F(p.PID),
				Run: func() { c.query(api.StopDetached{PID: p.PID}, nil) },
			})
		}
		d.SetItems(items)
	})
}

func (c *chatView) showUsage() {
	total := c.State.Total
	lines := []string{i18n.UsageTokens.F(total.Input, total.Output)}
	if total.Cost > 0 {
		lines = append(lines, i18n.UsageCost.F(total.Cost))
	}
	for _, name := range c.accents {
		a := c.State.Agents[name]
		var facts []string
		if a.Window > 0 {
			facts = append(facts, i18n.UsageContext.F(a.Context, a.Window))
		}
		if a.Quota.Percent > 0 {
			facts = append(facts, quota(a.Quota))
		}
		if len(facts) > 0 {
			lines = append(lines, c.accents.Of(name).Paint(title(name))+"  "+strings.Join(facts, " · "))
		}
	}
	c.open(&dialog.Dialog{Title: i18n.UsageTitle.String(), Body: paragraphs(strings.Join(lines, "\n"))})
}

func quota(q chat.Quota) string {
	text := i18n.UsageQuota.F(q.Percent)
	if !q.Resets.IsZero() {
		text += ", " + i18n.Resets.F(i18n.Clock(q.Resets))
	}
	return text
}
