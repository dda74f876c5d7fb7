package acp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// A Pending is a request that an agent waits on, with the ways to settle it.
type Pending struct {
	Request   chat.Request
	Call      string // the tool call whose end makes it moot
	Result    func(chat.Answer) any
	Cancelled any // the result when its turn is cancelled
}

type request struct {
	Pending
	wireID json.RawMessage
}

// Ask puts the request that a message makes to the user.
func (s *Session) Ask(m jsonrpc.Message, pending Pending) {
	if s.ID == "" || s.Stopping() {
		_ = s.Conn.Reply(m.ID, pending.Cancelled)
		return
	}
	s.EnterTurn()
	s.asked++
	pending.Request.ID = strconv.Itoa(s.asked)
	s.requests[pending.Request.ID] = &request{pending, m.ID}
	s.Emit(agents.Asked{Request: pending.Request})
}

// Answer implements agents.Run. An answer that comes too late does nothing.
func (s *Session) Answer(requestID string, answer chat.Answer) error {
	return s.Try(func() error {
		r := s.requests[requestID]
		if r == nil {
			s.Gate.Answer(requestID, answer)
			return nil
		}
		delete(s.requests, requestID)
		return s.Conn.Reply(r.wireID, r.Result(answer))
	})
}

func (s *Session) withdraw(id string) {
	_ = s.Conn.Reply(s.requests[id].wireID, s.requests[id].Cancelled)
	delete(s.requests, id)
	s.Emit(agents.Withdrawn{RequestID: id})
}

func (s *Session) withdrawIf(moot func(*request) bool) {
	for id, r := range s.requests {
		if moot(r) {
			s.withdraw(id)
		}
	}
}

func (s *Session) withdrawn(m jsonrpc.Message) {
	var params struct{ RequestID json.RawMessage }
	if m.Decode(&params) == nil {
		s.withdrawIf(func(r *request) bool { return bytes.Equal(r.wireID, params.RequestID) })
	}
}

// Ended withdraws a call's requests if the update ends it, as when one has timed out.
func (s *Session) Ended(u *Update) {
	if u.ToolCallID != "" && (u.Status == "completed" || u.Status == "failed") {
		s.Gate.Drop(u.ToolCallID)
		s.withdrawIf(func(r *request) bool { return r.Call == u.ToolCallID })
	}
}

// Permit asks for a permission. Why is the agent's reason to mean it for a person, if it has one.
func (s *Session) Permit(m jsonrpc.Message, why chat.Reason) {
	var params permissionParams
	_ = m.Decode(&params) // with no options, every answer is "cancelled"
	id := params.ToolCall.ToolCallID
	if s.Gate.Allowed(id) && !s.Stopping() {
		_ = s.Conn.Reply(m.ID, params.choose("allow_once"))
		return
	}

	// An agent may say nothing of a call, or only its name, until it asks.
	if card := s.Call(id); id != "" && params.ToolCall.Title != "" && (card == nil || card.described == nil && string(card.Arguments) == "{}") {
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
	s.Ask(m, Pending{Request: asked, Call: id, Cancelled: params.choose(""), Result: func(answer chat.Answer) any {
		if answer.Allow {
			return params.choose("allow_once")
		}
		if card != nil {
			s.deny(card, "")
		}
		result := params.choose("reject_once")
		if s.dialect.Denial != nil {
			result.Meta = s.dialect.Denial(answer.Message)
		} else if answer.Message != "" {
			s.Turn.messages = append(s.Turn.messages, answer.Message)
		}
		return result
	}})
}

// choose picks an option by its kind. Without one, the outcome is "cancelled":
// any other option would have the agent store a rule.
func (p permissionParams) choose(kind string) (result permissionResult) {
	result.Outcome.Outcome = "cancelled"
	for _, option := range p.Options {
		// Of several, one that is named for its kind does nothing else, such as to change the mode.
		if kind != "" && option.Kind == kind && (result.Outcome.OptionID == "" || strings.HasSuffix(option.OptionID, "once")) {
			result.Outcome.Outcome, result.Outcome.OptionID = "selected", option.OptionID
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
	case c.Kind == chat.ToolEdit && len(c.Edits)+len(c.Locations) > 0 && (c.kind != "move" || len(c.Locations) > 1):
		return chat.Request{Kind: chat.RequestEdit, Changes: c.preview()}
	case c.kind == "switch_mode" && c.Output != "":
		return chat.Request{Kind: chat.RequestPlan, Detail: c.Output}
	}
	asked := agents.ToolRequest(c.Name, c.Arguments, dir, "")
	asked.ToolKind, asked.Detail, asked.Paths = c.Kind, c.Title, append(asked.Paths, c.Locations...)
	if c.Kind == chat.ToolFetch {
		asked.Host = agents.Host(in.URL)
	}
	var arguments bytes.Buffer
	if json.Indent(&arguments, c.Arguments, "", "  ") == nil && arguments.String() != "{}" {
		asked.Detail += "\n" + arguments.String()
	}
	return asked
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
