package codex

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
)

// A request is something that the user has been asked.
type request struct {
	kind   chat.RequestKind
	wireID string // It is empty if Codex does not wait for the answer.
	answer func(chat.Answer) error
}

// ask puts a request to the user, and keeps the turn open until it is settled.
func (c *conversation) ask(asked chat.Request, wireID string, answer func(chat.Answer) error) {
	c.EnterTurn()
	if c.Stopping() {
		return // The interrupt that is on its way cancels the request.
	}
	asked.ID = c.newID("request")
	c.requests[asked.ID] = request{asked.Kind, wireID, answer}
	c.Emit(agents.Asked{Request: asked})
}

func (c *conversation) withdraw(match func(request) bool) {
	for id, r := range c.requests {
		if match(r) {
			delete(c.requests, id)
			c.Emit(agents.Withdrawn{RequestID: id})
		}
	}
}

func (c *conversation) Answer(requestID string, answer chat.Answer) error {
	return c.Try(func() error {
		r, open := c.requests[requestID]
		if !open {
			c.Gate.Answer(requestID, answer)
			return nil
		}
		delete(c.requests, requestID)
		return r.answer(answer)
	})
}

func (c *conversation) handleRequest(m jsonrpc.Message) error {
	var params serverRequest
	if m.Decode(&params) != nil {
		return c.conn.Refuse(m)
	}
	var asked chat.Request
	var reply func(chat.Answer) any
	switch m.Method {
	case "item/commandExecution/requestApproval":
		asked, reply = params.command(c.sandboxed()), approvalResult
	case "item/fileChange/requestApproval":
		asked, reply = params.edit(c.calls[params.ItemID]), approvalResult
	case "item/tool/requestUserInput":
		asked, reply = params.questions(), params.answers
	case "item/permissions/requestApproval":
		asked, reply = toolRequest("request_permissions", params.Reason, string(params.Permissions)), params.grant
		asked.ToolKind, asked.LeavesSandbox = chat.ToolRun, true
	case "mcpServer/elicitation/request":
		if params.Meta.Tool == "" {
			c.askForm(m, params)
			return nil
		}
		asked, reply = c.mcpCall(params), mcpCallResult
	default:
		return c.conn.Refuse(m)
	}
	asked.ToolID, asked.Agent = cmp.Or(asked.ToolID, params.ItemID), c.name
	if c.Turn != nil && c.Turn.forbidden && asked.Kind != chat.RequestQuestion {
		asked.Why = chat.Reason{Kind: chat.ReasonManaged}
	}
	// The gate's approval covers the call itself, but not a host or more input that it wants later.
	isTheCall := asked.Kind == chat.RequestCommand || asked.Kind == chat.RequestEdit || asked.MCPTool != ""
	if c.Gate.Allowed(asked.ToolID) && isTheCall {
		return c.conn.Reply(m.ID, reply(chat.Answer{Allow: true}))
	}
	c.ask(asked, string(m.ID), func(answer chat.Answer) error {
		if answer.Allow || answer.Message == "" {
			return c.conn.Reply(m.ID, reply(answer))
		}
		// A denial has no room for words. They go first, so that the model reads both together.
		return c.followUp(answer.Message, func(error) { _ = c.conn.Reply(m.ID, reply(answer)) })
	})
	return nil
}

func toolRequest(name string, details ...string) chat.Request {
	details = slices.DeleteFunc(details, func(detail string) bool { return detail == "" })
	return chat.Request{Kind: chat.RequestTool, Name: name, Detail: strings.Join(details, "\n")}
}

// command describes a request about a command. One for a host or for more input
// becomes a tool request, so that no grant for a command matches it.
func (r serverRequest) command(sandboxed bool) chat.Request {
	var asked chat.Request
	switch {
	case r.Network != nil:
		asked = toolRequest("network", r.Network.Host, r.Reason)
		asked.ToolKind, asked.Host = chat.ToolFetch, strings.ToLower(r.Network.Host)
		return asked
	case r.Command == "" || r.Kind != "" && r.Kind != "command":
		asked = toolRequest(cmp.Or(r.Kind, "command"), r.Command, r.Reason)
		asked.ToolKind = chat.ToolRun
		return asked
	}
	asked = chat.Request{Kind: chat.RequestCommand, Command: unwrapShell(r.Command), Dir: r.Cwd, Detail: r.Reason, LeavesSandbox: sandboxed}
	// Only its wording tells the reason of a prompt rule from the model's own.
	if _, words, isRule := strings.Cut(r.Reason, "` requires approval"); isRule && strings.HasPrefix(r.Reason, "`") {
		asked.Detail, asked.Why = "", chat.Reason{Kind: chat.ReasonRule, Detail: strings.TrimPrefix(strings.TrimPrefix(words, " by policy"), ": ")}
	}
	if more := jsonText(r.AdditionalPermissions); more != "" {
		asked.Detail = strings.TrimSpace(asked.Detail + "\n" + more)
	}
	return asked
}

// mcpCall describes a request to call an MCP tool. It finds the call by its name, as the request has no id for it.
func (c *conversation) mcpCall(r serverRequest) chat.Request {
	name := r.ServerName + "." + r.Meta.Tool
	asked := agents.ToolRequest(name, r.Meta.Params, c.opts.Dir, c.home)
	asked.Detail = strings.TrimSpace(r.Message + "\n" + asked.Detail)
	asked.MCPTool = r.ServerName + "__" + r.Meta.Tool
	var ids []string
	for id, call := range c.calls {
		if call.Name == name {
			ids = append(ids, id)
		}
	}
	if len(ids) == 1 {
		asked.ToolID = ids[0]
	}
	return asked
}

// edit describes a request to apply a patch. The changes come from the call, as the request has none.
func (r serverRequest) edit(patch *call) chat.Request {
	if patch == nil || len(patch.Changes) == 0 {
		return chat.Request{Kind: chat.RequestTool, ToolKind: chat.ToolEdit, Name: toolPatch, Detail: r.Reason}
	}
	return chat.Request{Kind: chat.RequestEdit, Changes: patch.Changes, Detail: r.Reason}
}

func decision(answer chat.Answer) string {
	if answer.Allow {
		return "accept"
	}
	return "decline"
}

func approvalResult(answer chat.Answer) any { return decisionReply{Decision: decision(answer)} }
func mcpCallResult(answer chat.Answer) any  { return elicitationReply{Action: decision(answer)} }

func (r serverRequest) grant(answer chat.Answer) any {
	if !answer.Allow {
		r.Permissions = json.RawMessage("{}")
	}
	return permissionsReply{Permissions: r.Permissions, Scope: "turn"}
}

func (r serverRequest) questions() chat.Request {
	asked := chat.Request{Kind: chat.RequestQuestion}
	for _, q := range r.Questions {
		question := chat.Question{Text: q.Question, Secret: q.IsSecret, Options: q.Options.Options()}
		asked.Questions = append(asked.Questions, question)
	}
	return asked
}

func (r serverRequest) answers(answer chat.Answer) any {
	reply := questionsReply{Answers: map[string]questionReply{}}
	for i, q := range r.Questions {
		if said := replyTo(answer, i); len(said) > 0 {
			reply.Answers[q.ID] = questionReply{Answers: said}
		}
	}
	return reply
}

// replyTo returns the labels chosen and the text typed for one question.
func replyTo(answer chat.Answer, question int) []string {
	if !answer.Allow || question >= len(answer.Replies) {
		return nil
	}
	return answer.Replies[question].Parts()
}

func (questions asyncQuestions) request() chat.Request {
	asked := chat.Request{Kind: chat.RequestQuestion}
	for _, q := range questions {
		question := chat.Question{Text: q.Title}
		for _, label := range q.Options {
			question.Options = append(question.Options, chat.Option{Label: label})
		}
		asked.Questions = append(asked.Questions, question)
	}
	return asked
}

// askAsync puts the questions that a model asks without waiting. The answer is a message.
func (c *conversation) askAsync(it item) {
	asked := it.Questions.request()
	c.ask(asked, "", func(answer chat.Answer) error {
		var lines []string
		for i, question := range asked.Questions {
			if said := replyTo(answer, i); len(said) > 0 {
				lines = append(lines, "> "+question.Text+"\n"+strings.Join(said, ", "))
			}
		}
		return c.continueWith(cmp.Or(strings.Join(lines, "\n\n"), answer.Message))
	})
}

// approvePlan is the message with which Codex's own screen approves a plan.
const approvePlan = "Implement the plan."

// proposePlan asks about the plan that ended a turn of Codex's, as its own screen does.
func (c *conversation) proposePlan(plan string) {
	c.ask(chat.Request{Kind: chat.RequestPlan, Detail: plan}, "", func(answer chat.Answer) error {
		if !answer.Allow {
			return c.continueWith(answer.Message)
		}
		c.Turn.prompt.Mode = cmp.Or(answer.Mode, chat.ModeAsk)
		return c.continueWith(approvePlan)
	})
}

// continueWith goes on with the turn if the user's answer has a message.
func (c *conversation) continueWith(message string) error {
	if message == "" {
		return nil
	}
	return c.followUp(message, c.failIfRefused)
}
