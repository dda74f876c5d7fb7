package codex

import (
	"cmp"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// followUpPrefix begins the id of a message that carries an answer, and is no prompt of the user's.
const followUpPrefix = "tasuki-follow-up"

func (c *conversation) Send(p agents.Prompt) error {
	return c.Try(func() error { return c.send(p) })
}

func (c *conversation) send(p agents.Prompt) error {
	name, arguments := splitCommand(p.Text)
	switch {
	case p.Kind == agents.PromptCompact:
		return c.compact(p)
	case p.Kind == agents.PromptCommand && name == reviewCommand:
		return c.review(p, arguments)
	}
	content, err := c.content(p)
	if err != nil {
		return err
	}
	c.begin(p)
	return c.addMessage(p.ID, content, c.failIfRefused)
}

func (c *conversation) Steer(p agents.Prompt) error {
	c.Lock()
	defer c.Unlock()
	content, err := c.content(p)
	if err != nil || c.Turn == nil {
		return err
	}
	c.Turn.prompt.Mode = cmp.Or(p.Mode, c.Turn.prompt.Mode)
	c.withdraw(func(r request) bool { return r.kind == chat.RequestPlan })
	return c.addMessage(p.ID, content, func(error) {})
}

// followUp tells the model something within the turn, and calls then once Codex has it.
func (c *conversation) followUp(message string, then func(error)) error {
	return c.addMessage(c.newID(followUpPrefix), c.literal(message), then)
}

// addMessage adds a message to the turn. Codex takes turn/start as a steer while it is
// working, so there is no moment at which the message would be too late.
func (c *conversation) addMessage(id string, content []input, then func(error)) error {
	t := c.Turn
	if c.Stopping() {
		return nil
	}
	if c.oldProtocol && c.main.active != "" { // It would answer turn/start with the id of a turn that never comes.
		steer := steerParams{ThreadID: c.main.id, TurnID: c.main.active, ClientID: id, Input: content}
		return callInTurn(c, "turn/steer", steer, func(_ struct{}, err error) {
			if err != nil && c.main.active != steer.TurnID { // That turn has just ended.
				_ = c.addMessage(id, content, then) // A dead CLI reports itself.
				return
			}
			then(err)
		})
	}
	params := turnParams{settings: c.chooseSettings(t.prompt), ClientID: id, Input: content, Context: c.instructions}
	return callInTurn(c, "turn/start", params, func(reply struct{ Turn nativeTurn }, err error) {
		if err == nil {
			t.await(reply.Turn.ID)
			c.setModelInUse(params.Collaboration.Settings.Model)
		}
		then(err)
	})
}

func (c *conversation) failIfRefused(err error) {
	if err != nil {
		c.Abort(&chat.Notice{Kind: chat.NoticeTurnFailed, Detail: err.Error()})
	}
}

// chooseSettings states every setting, since Codex keeps some across turns and resumes.
// It also notes in the turn which profile it chose, by which the turn's calls are judged.
func (c *conversation) chooseSettings(p agents.Prompt) settings {
	s := settings{ThreadID: c.main.id, Approval: c.policy.approval(askOnRequest), Profile: c.profiles.read, Summary: "auto"}
	s.Collaboration.Mode = "default"
	mode := c.policy.within(p.Mode)
	c.Turn.forbidden = mode != p.Mode
	if c.Turn.forbidden {
		c.Warn(i18n.CodexModeForbidden.F(p.Mode, mode))
	}
	switch {
	case c.opts.ReadOnly:
		s.Approval = c.policy.approval(askNever)
	case mode == chat.ModeFull:
		s.Approval, s.Profile = c.policy.approval(askAlways), profileFull // Codex asks about everything, and tasuki answers.
		c.Turn.unwatched = !askAlways.is(s.Approval)
	case mode == chat.ModeEdits:
		s.Profile = c.profiles.write
	case mode == chat.ModePlan:
		s.Collaboration.Mode = "plan"
	}
	c.Turn.profiles = append(c.Turn.profiles, s.Profile)
	choice := &s.Collaboration.Settings
	choice.Model, choice.Effort = cmp.Or(p.Model, c.model), p.Effort
	if p.Model == agents.DefaultModel {
		choice.Model = c.defaults.Model
	}
	if p.Model == "" || choice.Model == c.defaults.Model {
		choice.Effort = cmp.Or(p.Effort, c.defaults.Effort)
	}
	return s
}

func (c *conversation) content(p agents.Prompt) ([]input, error) {
	content := c.literal(p.Text)
	if p.Kind == agents.PromptCommand {
		name, arguments := splitCommand(p.Text)
		path, known := c.skills[name]
		if !known {
			return nil, &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: i18n.CodexNoCommand.F(name)}
		}
		content = []input{{Type: "text", Text: strings.TrimSpace("$" + name + " " + arguments)}, {Type: "skill", Name: name, Path: path}}
	}
	for _, path := range p.Images {
		// Given a path, Codex would tell only the model that the file is missing.
		mediaType, data, err := agents.ReadImage(path)
		if err != nil {
			return nil, err
		}
		content = append(content, input{Type: "image", URL: "data:" + mediaType + ";base64," + data})
	}
	return content, nil
}

// literal keeps text from attaching a skill. Codex looks for $name in each part
// of a message, so a part ends between the two, and no byte changes.
func (c *conversation) literal(text string) (parts []input) {
	from, at := 0, 0
	for piece := range strings.SplitAfterSeq(text, "$") {
		if at > 0 && c.startsWithSkill(piece) {
			parts = append(parts, input{Type: "text", Text: text[from:at]})
			from = at
		}
		at += len(piece)
	}
	if from < len(text) {
		parts = append(parts, input{Type: "text", Text: text[from:]})
	}
	return parts
}
