package acp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
)

// qwenQuestions takes a request for permission that is really Qwen Code's questions to the user.
func qwenQuestions(s *Session, m jsonrpc.Message) bool {
	var params permissionParams
	var asked struct {
		Questions []struct {
			Question    string
			MultiSelect bool
			Options     agents.Choices
		}
	}
	if m.Method != MethodPermission {
		return false
	}
	_ = m.Decode(&params) // Permit deals with a bad request.
	if call := params.ToolCall; call.Kind == callThink && call.RawInput != nil {
		_ = jsonrpc.Decode(*call.RawInput, &asked) // Any other input has no questions.
	}
	if len(asked.Questions) == 0 {
		return false
	}
	request := chat.Request{Kind: chat.RequestQuestion}
	for _, q := range asked.Questions {
		request.Questions = append(request.Questions, chat.Question{Text: q.Question, Multiple: q.MultiSelect, Options: q.Options.Options()})
	}
	s.Ask(m, Pending{Request: request, Call: params.ToolCall.ToolCallID, Cancelled: permissionCancelled, Result: func(answer chat.Answer) any {
		if !answer.Allow {
			return params.choose(rejectOnce)
		}
		answers := map[string]string{} // The key is the number of the question.
		for i, reply := range answer.Replies {
			answers[strconv.Itoa(i)] = strings.Join(reply.Parts(), ", ")
		}
		return struct {
			permissionResult
			Answers map[string]string `json:"answers"`
		}{params.choose(allowOnce), answers}
	}})
	return true
}

// gemini handles the two ways in which Gemini CLI departs from the specification.
func gemini(s *Session, m jsonrpc.Message) bool {
	if m.Method == MethodPermission {
		geminiCommand(s, m)
		return false
	}
	// It reports a change of mode as if the model had said it.
	update := gjson.GetBytes(m.Params, "update")
	mode, changed := strings.CutPrefix(update.Get("content.text").Str, "[MODE_UPDATE] ")
	if !changed || update.Get("sessionUpdate").Str != string(UpdateReplyChunk) || !slices.Contains(s.settings.mode.values(), mode) {
		return false
	}
	s.settings.mode.current = mode
	return true
}

// geminiCommand takes a request to run a command, which Gemini CLI gives only as a title. One
// that is to run in another folder stays a call that tasuki knows nothing of, and so always asks.
func geminiCommand(s *Session, m jsonrpc.Message) {
	var params permissionParams
	_ = m.Decode(&params) // Permit deals with a bad request.
	call := &params.ToolCall
	detail, isHere := strings.CutPrefix(call.Content.Text(), "[current working directory "+s.Dir+"]")
	if card := s.Call(call.ToolCallID); card != nil && call.Kind == CallExecute && call.RawInput == nil && isHere {
		card.described = &chat.Request{Kind: chat.RequestCommand, Command: call.Title, Dir: s.Dir, Detail: strings.TrimSpace(detail)}
	}
}
