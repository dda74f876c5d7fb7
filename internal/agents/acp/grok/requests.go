package grok

import (
	"cmp"
	"strings"

	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
)

// plainDenial stands in for the user's words, without which Grok would end the turn.
const plainDenial = "I denied that tool call. Do not try it again; go on without it, or tell me what you need."

var cancelled = outcome{Outcome: "cancelled"}

func (r *run) handleRequest(m jsonrpc.Message) bool {
	switch m.Method {
	case acp.MethodPermission:
		r.permission(m)
	case methodHook:
		r.hook(m)
	case methodQuestion:
		r.question(m)
	case methodForm:
		r.form(m)
	case methodExitPlan:
		r.plan(m)
	default:
		return false
	}
	return true
}

// permission takes a permission request. It reads only the title, since the hook has described the call.
func (r *run) permission(m jsonrpc.Message) {
	var params struct{ ToolCall struct{ Title string } }
	_ = m.Decode(&params) // Permit deals with a bad request.
	r.Permit(m, hookAsks(params.ToolCall.Title))
}

func (r *run) denial(message string) any {
	return denialMeta{Message: escape(cmp.Or(strings.TrimSpace(message), plainDenial), r.Dir)}
}

func (r *run) question(m jsonrpc.Message) {
	var params questionParams
	_ = m.Decode(&params) // A bad request has no questions.
	if len(params.Questions) == 0 {
		_ = r.Conn.Reply(m.ID, cancelled)
		return
	}
	request := params.request()
	r.Ask(m, acp.Pending{Request: request, Call: params.ToolCallID, Cancelled: cancelled, Result: func(answer chat.Answer) any {
		return replies(request.Questions, answer)
	}})
}

func (p questionParams) request() chat.Request {
	request := chat.Request{Kind: chat.RequestQuestion}
	for _, asked := range p.Questions {
		question := chat.Question{Text: asked.Question, Multiple: asked.MultiSelect || asked.MultiSelectArg, Options: asked.Options.Options()}
		request.Questions = append(request.Questions, question)
	}
	return request
}

func replies(questions []chat.Question, answer chat.Answer) outcome {
	if !answer.Allow || len(answer.Replies) == 0 {
		return cancelled
	}
	result := outcome{Outcome: "accepted", Answers: map[string][]string{}, Annotations: map[string]annotation{}}
	for i, reply := range answer.Replies[:min(len(answer.Replies), len(questions))] {
		text := questions[i].Text
		result.Answers[text] = reply.Labels
		if len(reply.Labels) == 0 {
			result.Answers[text] = []string{"Other"}
		}
		if reply.Text != "" {
			result.Annotations[text] = annotation{Notes: reply.Text}
		}
	}
	return result
}

func (r *run) plan(m jsonrpc.Message) {
	var params planParams
	_ = m.Decode(&params) // An empty plan is still the user's to judge.
	request := chat.Request{Kind: chat.RequestPlan, Detail: params.PlanContent}
	r.Ask(m, acp.Pending{Request: request, Call: params.ToolCallID, Cancelled: cancelled, Result: func(answer chat.Answer) any {
		if answer.Allow {
			return outcome{Outcome: "approved"}
		}
		return outcome{Outcome: cancelled.Outcome, Feedback: answer.Message}
	}})
}
