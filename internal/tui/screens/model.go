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
	id, typedEffort := words[0], strings.Join(words[1:], " ")
	model, listed := listedModel(c, id)
	c.Session.Do(api.SetModel{Model: id, Effort: effortLevel(model, typedEffort)})
	// A CLI may take more names than it lists, so an unlisted one is only pointed out.
	if !listed && len(c.Session.Snapshot().Models) > 0 {
		c.Flash.Say(i18n.ModelUnlisted.F(c.agentTitle(), id))
	}
	return nil
}

// listedModel finds a model among those that the CLI has listed.
func listedModel(c *Chat, id string) (model agents.Model, listed bool) {
	for _, model := range c.Session.Snapshot().Models {
		if model.ID == id {
			return model, true
		}
	}
	return agents.Model{}, false
}

// effortLevel reads a typed level in any case or width, and spells it as the model does. The CLI's default is the empty level.
func effortLevel(model agents.Model, typed string) string {
	level := cells.Fold(typed)
	if level == "default" || level == "auto" {
		return ""
	}
	for _, listed := range model.Efforts {
		if cells.Fold(listed) == level {
			return listed
		}
	}
	return level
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
	a := c.agentState()
	model, _ := listedModel(c, cmp.Or(a.Model, a.InUse))
	level, knowsLevels := effortLevel(model, typed), len(model.Efforts) > 0
	switch {
	case typed == "" && !knowsLevels:
		listModels(c)
	case typed == "":
		model.ID = a.Model // It is empty if the user has left the model to the CLI, and has to stay so.
		chooseEffort(c, model)
	case level != "" && knowsLevels && !slices.Contains(model.Efforts, level):
		return i18n.EffortUnknown.Err(cmp.Or(model.Name, model.ID), typed, strings.Join(model.Efforts, ", "))
	default:
		c.Session.Do(api.SetModel{Model: a.Model, Effort: level})
	}
	return nil
}
