package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A setting is a config option or, if it has no id, a mode or model of the older kind.
type setting struct {
	id, current string
	choices     []choice
}

func (s setting) values() []string {
	var values []string
	for _, choice := range s.choices {
		values = append(values, choice.Value)
	}
	return values
}

// named returns the choice whose plainName is name, or "".
func (s setting) named(name string) string {
	for _, choice := range s.choices {
		if plainName(choice.Value) == name {
			return choice.Value
		}
	}
	return ""
}

type settings struct {
	model, effort, mode setting
	allowAll            setting // Some agents have this switch beside their modes. It is kept off.
	workMode            string  // This mode serves for all but planning.
	reportedModel       string  // ModelInUse last named this one.
}

func (s *Session) adoptSettings(session openResult, resumed bool) {
	model, mode := &s.settings.model, &s.settings.mode
	model.current = session.Models.CurrentModelID
	for _, offered := range session.Models.AvailableModels {
		model.choices = append(model.choices, choice{Value: offered.ModelID, Name: offered.Name})
	}
	mode.current = session.Modes.CurrentModeID
	for _, offered := range session.Modes.AvailableModes {
		mode.choices = append(mode.choices, choice{Value: offered.ID})
	}
	for _, id := range s.dialect.Modes {
		mode.choices = append(mode.choices, choice{Value: id})
		if !resumed {
			mode.current = cmp.Or(mode.current, id)
		}
	}
	s.configure(session.ConfigOptions)
	s.settings.workMode = askingMode(*mode)
	if !resumed || s.DefaultModel == "" {
		s.DefaultModel = model.current
	}
	if !resumed {
		s.DefaultEfforts[model.current] = s.settings.effort.current
	}
}

// configure takes the whole list of config options. Of two in one category, the first counts.
func (s *Session) configure(options []configOption) {
	set := &s.settings
	set.effort = setting{}
	byCategory := map[string]*setting{"model": &set.model, "thought_level": &set.effort, "mode": &set.mode}
	for _, option := range slices.Backward(options) {
		if target := byCategory[cmp.Or(option.Category, option.ID)]; target != nil && option.Type == "select" {
			*target = setting{id: option.ID, current: option.CurrentValue, choices: ungroup(option.Options)}
		} else if stopsAsking(option.ID) && option.Type == "select" {
			set.allowAll = setting{id: option.ID, current: option.CurrentValue, choices: ungroup(option.Options)}
		}
	}
	s.Efforts[set.model.current] = set.effort.values()
	s.DefaultEfforts[set.model.current] = cmp.Or(s.DefaultEfforts[set.model.current], set.effort.current)

	var offered []agents.Model
	for _, choice := range set.model.choices {
		offered = append(offered, agents.Model{ID: choice.Value, Name: cmp.Or(choice.Name, choice.Value), Efforts: s.Efforts[choice.Value]})
	}
	if offered != nil {
		s.Emit(agents.Models{Offered: offered})
	}
	s.reportModel()
}

func (s *Session) reportModel() {
	if set := &s.settings; set.reportedModel != set.model.current {
		set.reportedModel = set.model.current
		s.Emit(agents.ModelInUse{Model: set.reportedModel})
	}
}

// Model returns the id of the model in use.
func (s *Session) Model() string { return s.settings.model.current }

func ungroup(choices []choice) []choice {
	var flat []choice
	for _, choice := range choices {
		if choice.Options == nil {
			flat = append(flat, choice)
		}
		flat = append(flat, choice.Options...)
	}
	return flat
}

// Apply brings the agent's settings to the prompt's. The model goes first, as
// it decides the efforts. It takes the lock itself.
func (s *Session) Apply(p agents.Prompt) error {
	set := &s.settings
	s.Lock()
	mode := set.workMode
	if p.Mode == chat.ModePlan {
		mode = cmp.Or(set.mode.named(planMode), mode)
	}
	off := cmp.Or(set.allowAll.named("off"), set.allowAll.named("false"))
	if p.Model == agents.DefaultModel && !slices.Contains(set.model.values(), p.Model) {
		p.Model = s.DefaultModel
	}
	otherModel := p.Model != "" && p.Model != set.model.current
	s.Unlock()
	if err := s.change(&set.model, p.Model); err != nil {
		return err
	}
	if otherModel && s.dialect.ModelChanged != nil {
		s.dialect.ModelChanged()
	}
	if err := s.change(&set.effort, cmp.Or(p.Effort, s.defaultEffort())); err != nil {
		return err
	}
	if err := s.change(&set.allowAll, off); err != nil {
		return err
	}
	if err := s.change(&set.mode, mode); err != nil {
		return err
	}
	if p.Mode == chat.ModeFull {
		return nil
	}
	return s.checkAsks()
}

// defaultEffort returns that of the model in use, or "" if it cannot be chosen. It takes the lock itself.
func (s *Session) defaultEffort() string {
	s.Lock()
	defer s.Unlock()
	if effort := s.DefaultEfforts[s.Model()]; slices.Contains(s.settings.effort.values(), effort) {
		return effort
	}
	return ""
}

// checkAsks fails if the agent would still act without asking. One of its flags
// can hold a switch on, though it accepts the change. It takes the lock itself.
func (s *Session) checkAsks() error {
	s.Lock()
	defer s.Unlock()
	for _, loose := range []setting{s.settings.allowAll, s.settings.mode} {
		if loose.current == "on" || loose.current == "true" || stopsAsking(loose.current) {
			return &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: i18n.ACPWillNotAsk.F(cmp.Or(loose.id, "mode"), loose.current)}
		}
	}
	return nil
}

func (s *Session) change(target *setting, value string) error {
	s.Lock()
	was, params := *target, sessionParams{SessionID: s.ID}
	s.Unlock()
	var method string
	switch {
	case value == "" || value == was.current:
		return nil
	case was.id != "":
		method, params.ConfigID, params.Value = "session/set_config_option", was.id, value
	case target == &s.settings.model:
		method, params.ModelID = "session/set_model", value
	case target == &s.settings.mode:
		method, params.ModeID = "session/set_mode", value
	default:
		return nil // The model has no efforts.
	}
	return agents.Configure(func(ctx context.Context) error {
		err := s.call(ctx, method, params, func(result json.RawMessage) {
			target.current = value
			var answer openResult
			_ = jsonrpc.Decode(result, &answer) // The older methods answer with nothing.
			if answer.ConfigOptions != nil {
				s.configure(answer.ConfigOptions)
			}
			s.reportModel()
		})
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
			return i18n.ACPSettingRefused.Err(value, Detail(refusal))
		}
		return err
	})
}
