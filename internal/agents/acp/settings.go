package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// planMode is the id that agents give their plan mode. The protocol names none.
const planMode = "plan"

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

// named returns the value that has a plain name, or "".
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
	allowAll            setting // a switch beside the modes, which stays off
	workMode            string  // the mode for all but planning
	announced           string  // the model in use
}

func (s *Session) adopt(session opened, resumed bool) {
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
}

// askingMode picks the mode in which an agent asks before it acts. The protocol
// says nothing of what a mode does, so this goes by the names that agents use.
func askingMode(mode setting) string {
	for _, name := range []string{"default", "approve", "manual", "alwaysask", "supervised"} {
		if id := mode.named(name); id != "" {
			return id
		}
	}
	for _, id := range append([]string{mode.current}, mode.values()...) {
		if id != "" && plainName(id) != planMode && !stopsAsking(id) {
			return id
		}
	}
	return mode.current
}

// plainName reduces "auto-edit", "autoEdit" and "https://example.com/modes#auto_edit" to one spelling.
func plainName(id string) string {
	return strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(id[strings.LastIndexByte(id, '#')+1:]))
}

// stopsAsking reports whether a mode, a switch or a command is named for letting calls run unasked.
func stopsAsking(id string) bool {
	name := plainName(id)
	signs := []string{
		"yolo", "bypass", "allowall", "acceptall", "acceptedits", "approveall", "alwaysallow", "alwaysapprove", "smartapprove", "trustall",
		"autoedit", "autoaccept", "autoapprove", "autopilot", "fullauto", "fullaccess", "dontask", "skippermission", "dangerous",
	}
	return name == "auto" || slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(name, sign) })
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

	var offered []agents.Model
	for _, choice := range set.model.choices {
		offered = append(offered, agents.Model{ID: choice.Value, Name: cmp.Or(choice.Name, choice.Value), Efforts: s.Efforts[choice.Value]})
	}
	if offered != nil {
		s.Emit(agents.Models{Offered: offered})
	}
	s.announceModel()
}

func (s *Session) announceModel() {
	if set := &s.settings; set.announced != set.model.current {
		set.announced = set.model.current
		s.Emit(agents.ModelInUse{Model: set.announced})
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
	otherModel := p.Model != "" && p.Model != set.model.current
	s.Unlock()
	if err := s.change(&set.model, p.Model); err != nil {
		return err
	}
	if otherModel && s.dialect.ModelChanged != nil {
		s.dialect.ModelChanged()
	}
	if err := s.change(&set.effort, p.Effort); err != nil {
		return err
	}
	if err := s.change(&set.allowAll, off); err != nil {
		return err
	}
	if err := s.change(&set.mode, mode); err != nil || p.Mode == chat.ModeFull {
		return err
	}
	s.Lock()
	defer s.Unlock()
	for _, loose := range []setting{set.allowAll, set.mode} { // A flag can hold a switch on, though the agent takes the change.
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
		return nil // the model has no efforts
	}
	return agents.Configure(func(ctx context.Context) error {
		err := s.call(ctx, method, params, func(result json.RawMessage) {
			target.current = value
			var answer opened
			if jsonrpc.Decode(result, &answer) == nil && answer.ConfigOptions != nil {
				s.configure(answer.ConfigOptions)
			}
			s.announceModel()
		})
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
			return i18n.ACPSettingRefused.Err(value, Detail(refusal))
		}
		return err
	})
}

// withheld reports whether a command is named like those that change permissions,
// the sign-in, the settings or the session behind tasuki's back.
func withheld(command string) bool {
	names := []string{
		"adddir", "allow", "approvalmode", "approvals", "cd", "clear", "cwd", "directory", "exit", "fork", "login", "logout", "mode", "new",
		"permission", "permissions", "quit", "reset", "restore", "resume", "rewind", "sandbox", "trust", "undo",
		"auth", "config", "settings", "importconfig", "model", "effort", "plan", "remote", "update",
	}
	return stopsAsking(command) || slices.Contains(names, plainName(command))
}

func (s *Session) offerCommands(u *Update) {
	var offered []agents.Command
	for _, command := range u.AvailableCommands {
		if name := strings.TrimPrefix(command.Name, "/"); name != "" && !withheld(name) && !strings.Contains(name, " ") { // with a space, it is another's argument
			offered = append(offered, agents.Command{Name: name, Description: command.Description})
		}
	}
	if !slices.Equal(offered, s.commands) {
		s.commands = offered
		s.Emit(files.Offer(s.given, offered))
	}
}
