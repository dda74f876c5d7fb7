package acp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// Permit takes a permission request, and asks the user unless the gate has allowed the call.
// Why is the agent's reason, if it has one, for wanting a person to answer.
func (s *Session) Permit(m jsonrpc.Message, why chat.Reason) {
	var params permissionParams
	_ = m.Decode(&params) // With no options, every answer is "cancelled".
	id := params.ToolCall.ToolCallID
	if s.Gate.Allowed(id) && !s.Stopping() {
		_ = s.Conn.Reply(m.ID, params.choose(allowOnce))
		return
	}

	// An agent may say nothing of a call, or only its name, until it asks.
	known := s.Call(id)
	undescribed := known == nil || known.described == nil && string(known.Arguments) == "{}"
	if undescribed && id != "" && params.ToolCall.Title != "" {
		s.Show(s.Merge(&params.ToolCall))
	}
	// The request is described from a copy, since it may be about only a part of the call.
	card, subject := s.Call(id), Call{}
	if card != nil {
		subject = *card
	}
	subject.merge(&params.ToolCall, s.Dir)
	asked := subject.request(s.Dir)
	asked.ToolID, asked.Why = id, why
	if card != nil {
		s.showPreview(card, asked)
	}
	s.Ask(m, Pending{Request: asked, Call: id, Cancelled: permissionCancelled, Result: func(answer chat.Answer) any {
		if answer.Allow {
			return params.choose(allowOnce)
		}
		if card != nil {
			s.deny(card, "")
		}
		result := params.choose(rejectOnce)
		if s.dialect.Denial != nil {
			result.Meta = s.dialect.Denial(answer.Message)
		} else if answer.Message != "" {
			s.Turn.messages = append(s.Turn.messages, answer.Message)
		}
		return result
	}})
}

// choose picks an option by its kind, and cancels the request if it has none of that kind.
func (p permissionParams) choose(kind optionKind) permissionResult {
	result := permissionCancelled
	for _, option := range p.Options {
		// Of several, one that is named for its kind does nothing else, such as to change the mode.
		better := result.Outcome.OptionID == "" || strings.HasSuffix(option.OptionID, "once")
		if option.Kind == kind && better {
			result.Outcome = permissionOutcome{Outcome: "selected", OptionID: option.OptionID}
		}
	}
	return result
}

// request describes a call as a command or an edit only if the agent has said
// exactly what it would run or touch, since tasuki may allow those unseen. A title never counts.
func (c *Call) request(dir string) chat.Request {
	in := c.input()
	switch {
	case c.described != nil:
		return *c.described
	case c.Kind == chat.ToolRun && in.Command != "":
		return chat.Request{Kind: chat.RequestCommand, Command: in.Command, Dir: fspath.Absolute(dir, cmp.Or(in.Workdir, in.Cwd, dir)), Detail: in.Description}
	case c.Kind == chat.ToolEdit && c.namesItsPaths():
		return chat.Request{Kind: chat.RequestEdit, Changes: c.preview()}
	case c.kind == callSwitchMode && c.Output != "":
		return chat.Request{Kind: chat.RequestPlan, Detail: c.Output}
	}
	asked := agents.ToolRequest(c.Name, c.Arguments, dir, "")
	asked.ToolKind, asked.Detail, asked.Paths = c.Kind, c.Title, append(asked.Paths, c.Locations...)
	if c.Kind == chat.ToolFetch {
		asked.Host = agents.Host(in.URL)
	}
	var arguments bytes.Buffer
	err := json.Indent(&arguments, c.Arguments, "", "  ")
	if err == nil && arguments.String() != "{}" {
		asked.Detail += "\n" + arguments.String()
	}
	return asked
}

// namesItsPaths reports whether an edit has said what it touches. A move has to name both of its ends.
func (c *Call) namesItsPaths() bool {
	if c.kind == callMove {
		return len(c.Locations) > 1
	}
	return len(c.Edits)+len(c.Locations) > 0
}

func (c *Call) preview() []chat.FileChange {
	var changes []chat.FileChange
	for _, edit := range c.Edits {
		changes = append(changes, edit.Preview())
	}
	return c.withLocations(changes)
}

// withLocations adds the paths that a call names and has no diff for.
func (c *Call) withLocations(changes []chat.FileChange) []chat.FileChange {
	for _, path := range c.Locations {
		if !slices.ContainsFunc(changes, func(change chat.FileChange) bool { return change.Path == path }) {
			changes = append(changes, chat.FileChange{Path: path})
		}
	}
	return changes
}
