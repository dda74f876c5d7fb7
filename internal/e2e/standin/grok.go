package standin

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

func serveGrokModels(w http.ResponseWriter, _ *http.Request) {
	var models []object
	for _, id := range []string{"grok-4.6", "grok-4.5"} {
		models = append(models, object{
			"id": id, "model": id, "context_window": 500_000, "api_backend": "responses", "supports_reasoning_effort": true,
			"reasoning_efforts": []object{{"value": "high", "label": "high", "default": true}, {"value": "low", "label": "low"}},
		})
	}
	writeJSON(w, http.StatusOK, object{"data": models})
}

// serveGrok answers Grok's side calls itself, and the rest by the script.
func (s *Server) serveGrok(w http.ResponseWriter, r *http.Request) {
	var body responsesBody
	text, err := readJSON(r, &body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	body.text = text
	request, lastCall := s.readGrok(body)
	var reply Reply
	var call *toolCall
	switch next, follows := s.nextInChain(lastCall); {
	case len(body.Tools) == 1 && body.Tools[0].Name == "session_title":
		call = &toolCall{ID: s.id("call"), Name: "session_title", Input: object{"session_title": "A scripted session"}}
	case r.Header.Get("x-grok-turn-idx") == "" || strings.HasPrefix(r.Header.Get("x-grok-req-id"), "xai-"):
		reply.Text = "<summary>" + strings.Repeat("The conversation so far. ", 50) + "</summary>" // Grok refuses a short summary.
	case follows:
		call = &next
	default:
		reply = s.runScript(request)
		if reply.Call != nil {
			call = new(s.chain("call", grokCalls(reply.Call, request)...))
		}
	}
	failed := failPlainly(w, reply.Fail)
	if !failed {
		s.streamResponse(w, r, body.Model, reply, call)
	}
}

// readGrok returns the request for the script, and the call whose result it ends with, if any.
func (s *Server) readGrok(body responsesBody) (request Request, lastCall string) {
	request = Request{Agent: "grok", Model: body.Model, Effort: body.Reasoning.Effort, Body: body.text}
	var history []string
	denied := false
	for _, item := range body.Input {
		switch text := item.Content.text(); {
		case item.Type == "function_call_output":
			lastCall = item.Call
			if _, hidden := s.nextInChain(item.Call); !hidden {
				request.Results = append(request.Results, item.Output.text())
				denied = strings.HasPrefix(item.Output.text(), "The user elected to avoid")
			}
		case item.Type != "message":
		case item.Role == "assistant":
			history = append(history, text)
		case denied: // This message came with a denial.
			request.Results[len(request.Results)-1] += "\n" + text
			denied = false
		case item.Role == "system", strings.HasPrefix(text, "<user_info>"), strings.HasPrefix(text, "<system-reminder>") && !wakesGrok(text):
			request.System += "\n" + text
		default:
			history = append(history, text)
			request.Prompt, request.Images, request.Results, lastCall = grokQuery(text), item.Content.images(), nil, ""
		}
	}
	request.History = strings.Join(history, "\n")
	return request, lastCall
}

// wakesGrok reports whether a reminder is the prompt of a turn that Grok began.
func wakesGrok(reminder string) bool {
	return strings.HasPrefix(reminder, "<system-reminder>\nBackground") || strings.HasPrefix(reminder, "<system-reminder>\nWhile you were idle")
}

// grokQuery takes off the wrapper that a prompt has unless it is sent verbatim.
func grokQuery(text string) string {
	query, wrapped := strings.CutPrefix(strings.TrimPrefix(text, "The user sent a message while you were working:\n"), "<user_query>\n")
	if end := strings.LastIndex(query, "\n</user_query>"); wrapped && end >= 0 {
		return query[:end]
	}
	return text
}

// grokCalls words a call for Grok. It cannot honour Run.Ask: Grok alone judges which commands only read.
func grokCalls(call Call, request Request) []toolCall {
	use := func(name string, input object) []toolCall { return []toolCall{{Name: name, Input: input}} }
	switch c := call.(type) {
	case Tool:
		return []toolCall{{Name: c.Name, Input: c.Input}}
	case Run:
		return use("run_terminal_command", object{"command": c.Command, "description": "Run the command", "background": c.Background})
	case Search:
		return use("grep", object{"pattern": c.Pattern, "path": c.Dir})
	case MCP:
		return use("use_tool", object{"tool_name": c.Server + "__" + c.Tool, "tool_input": c.arguments()})
	case Read:
		if c.Head {
			return use("read_file", object{"target_file": c.Path, "limit": 100})
		}
		return use("read_file", object{"target_file": c.Path})
	case Write:
		return use("write", object{"file_path": c.Path, "content": c.Content})
	case Edit:
		return use("search_replace", object{"file_path": c.Path, "old_string": c.Old, "new_string": c.New})
	case Todos:
		return use("todo_write", object{"todos": c.list()})
	case Question:
		questions := claudeQuestions(c.Questions) // Grok's questions differ only in one spelling.
		for _, question := range questions {
			question["multi_select"] = question["multiSelect"]
			delete(question, "multiSelect")
		}
		return use("ask_user_question", object{"questions": questions})
	case Plan:
		var calls []toolCall
		if file := regexp.MustCompile(`/\S+/plan\.md`).FindString(request.System); file != "" {
			calls = grokCalls(Write{file, c.Text}, request)
		}
		return append(calls, use("exit_plan_mode", object{})...)
	case SubAgent:
		return use("spawn_subagent", object{"prompt": c.Prompt, "description": c.Prompt, "background": c.Background})
	default:
		panic("a call that Grok has no tool for")
	}
}

// list is the to-do list as Grok and opencode take it.
func (t Todos) list() (todos []object) {
	for i, item := range t.Items {
		todos = append(todos, object{"id": strconv.Itoa(i + 1), "content": item.Text, "status": todoStatuses[item.State], "priority": "medium"})
	}
	return todos
}
