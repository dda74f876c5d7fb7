package screens

import (
	"cmp"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
)

func chooseModel(c *Chat, typed string) error {
	if typed == "" {
		listModels(c)
		return nil
	}
	words := strings.Fields(typed)
	id, effort := words[0], cells.Fold(strings.Join(words[1:], " "))
	if cells.Fold(id) == agents.DefaultModel {
		id = agents.DefaultModel
	}
	c.Session.Do(api.SetModel{Model: id, Effort: effort})
	// A CLI may take more names than it lists, so an unlisted one is only pointed out.
	offered := c.Session.Snapshot().Models
	listed := slices.ContainsFunc(offered, func(model agents.Model) bool { return model.ID == id || model.Resolved == id })
	if !listed && len(offered) > 0 && id != agents.DefaultModel {
		c.Flash.Say(i18n.ModelUnlisted.F(c.agentTitle(), id))
	}
	return nil
}

func listModels(c *Chat) {
	c.Session.Do(api.Warm{}) // Only a running CLI tells its models.
	d := &dialog.Dialog{Title: i18n.ModelTitle.F(c.agentTitle()), Empty: i18n.ModelNone.F(c.agentTitle())}
	d.OnUpdate = func() {
		var items []dialog.Item
		for _, model := range c.Session.Snapshot().Models {
			item := c.Dialogs.Choice(model.ID, cells.Line(cmp.Or(model.Name, model.ID)), func() { pickModel(c, model) })
			item.RightText = cells.Line(model.ID)
			items = append(items, item)
		}
		wasEmpty := len(d.Items) == 0
		d.SetItems(items)
		if wasEmpty {
			a := c.agentState()
			d.Select(cmp.Or(a.Model, a.InUse))
		}
	}
	c.Dialogs.Open(d)
}

func pickModel(c *Chat, model agents.Model) {
	if len(model.Efforts) == 0 {
		c.Session.Do(api.SetModel{Model: model.ID})
		return
	}
	listEfforts(c, model.ID)
}

// listEfforts offers a model's efforts as soon as the CLI has listed them. An empty model is the one in use.
func listEfforts(c *Chat, model string) {
	d := &dialog.Dialog{Title: i18n.EffortTitle.String(), Empty: i18n.EffortNone.F(c.agentTitle())}
	choice := func(effort, text string) dialog.Item {
		return c.Dialogs.Choice(effort, text, func() { c.Session.Do(api.SetModel{Model: model, Effort: effort}) })
	}
	d.OnUpdate = func() {
		levels := agents.Efforts(c.Session.Snapshot().Models, model, c.agentState())
		if len(levels) == 0 || len(d.Items) > 0 {
			return
		}
		items := []dialog.Item{choice("", i18n.EffortDefault.String())}
		for _, level := range levels {
			items = append(items, choice(level, cells.Line(level)))
		}
		d.SetItems(items)
		d.Select(c.agentState().Effort)
	}
	c.Dialogs.Open(d)
}

// setEffort keeps the model. The session refuses a level that the model lacks.
func setEffort(c *Chat, typed string) error {
	model := c.agentState().Model
	if typed == "" {
		c.Session.Do(api.Warm{}) // Only a running CLI tells the levels.
		listEfforts(c, model)
	} else {
		c.Session.Do(api.SetModel{Model: model, Effort: cells.Fold(typed)})
	}
	return nil
}
