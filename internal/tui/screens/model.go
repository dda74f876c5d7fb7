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
	model, effort, _ := strings.Cut(typed, " ")
	c.Session.Do(api.SetModel{Model: model, Effort: strings.TrimSpace(effort)})
	// A CLI may take more names than it lists, so an unlisted one is only pointed out.
	models := c.Session.Snapshot().Models
	listed := slices.ContainsFunc(models, func(m agents.Model) bool { return m.ID == model })
	if len(models) > 0 && !listed {
		c.Flash.Say(i18n.ModelUnlisted.F(c.agentTitle(), model))
	}
	return nil
}

func listModels(c *Chat) {
	c.Session.Do(api.Warm{}) // Only a running CLI tells its models.
	d := &dialog.Dialog{Title: i18n.ModelTitle.F(c.agentTitle()), Empty: i18n.ModelNone.F(c.agentTitle())}
	d.OnUpdate = func() {
		var items []dialog.Item
		for _, model := range c.Session.Snapshot().Models {
			item := c.Dialogs.Choice(model.ID, cells.Line(cmp.Or(model.Name, model.ID)), func() { chooseEffort(c, model) })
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

func chooseEffort(c *Chat, model agents.Model) {
	set := func(effort string) { c.Session.Do(api.SetModel{Model: model.ID, Effort: effort}) }
	if len(model.Efforts) == 0 {
		set("")
		return
	}
	d := &dialog.Dialog{Title: i18n.EffortTitle.String()}
	d.Items = append(d.Items, c.Dialogs.Choice("", i18n.EffortDefault.String(), func() { set("") }))
	for _, effort := range model.Efforts {
		d.Items = append(d.Items, c.Dialogs.Choice(effort, cells.Line(effort), func() { set(effort) }))
	}
	d.Select(c.agentState().Effort)
	c.Dialogs.Open(d)
}

// setEffort keeps the model. Without a level it lists those of the model in use, which only a running CLI tells.
func setEffort(c *Chat, typed string) error {
	a, level := c.agentState(), cells.Fold(typed)
	model := modelInUse(c)
	switch {
	case level == "" && model.ID == "":
		listModels(c)
	case level == "":
		model.ID = a.Model
		chooseEffort(c, model)
	case level == "default" || level == "auto":
		c.Session.Do(api.SetModel{Model: a.Model})
	case len(model.Efforts) > 0 && !slices.Contains(model.Efforts, level):
		return i18n.EffortUnknown.Err(cmp.Or(model.Name, model.ID), typed, strings.Join(model.Efforts, ", "))
	default:
		c.Session.Do(api.SetModel{Model: a.Model, Effort: level})
	}
	return nil
}

// modelInUse returns the zero Model unless the CLI has listed that one with its efforts.
func modelInUse(c *Chat) agents.Model {
	a := c.agentState()
	for _, model := range c.Session.Snapshot().Models {
		if model.ID == cmp.Or(a.Model, a.InUse) && len(model.Efforts) > 0 {
			return model
		}
	}
	return agents.Model{}
}
