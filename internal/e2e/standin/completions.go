package standin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// A completionsBody is a request to the Chat Completions API.
type completionsBody struct {
	Model    string
	Effort   string `json:"reasoning_effort"`
	Tools    []json.RawMessage
	Messages []struct {
		Role    string
		Content responsesContent
	}

	text string
}

// A completions serves the Chat Completions API to one agent, with that agent's tools.
type completions struct {
	*Server
	agent string
	call  func(Call) (name string, input object)
}

func (s completions) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body completionsBody
	text, err := readJSON(r, &body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	body.text = text
	reply := Reply{Text: "A scripted session"} // A request without tools is for a title or a summary.
	if len(body.Tools) > 0 {
		reply = s.runScript(readCompletions(body, s.agent))
	}
	failed := failPlainly(w, reply.Fail)
	if failed {
		return
	}
	send := func(delta object) { sendEvent(w, "", object{"choices": []object{{"index": 0, "delta": delta}}}) }
	send(object{"role": "assistant", "reasoning_content": reply.Reasoning})
	reply.streamText(r, func(piece string) { send(object{"content": piece}) })
	finish := "stop"
	if reply.Call != nil {
		name, input := s.call(reply.Call)
		function := object{"name": name, "arguments": encode(input)}
		send(object{"tool_calls": []object{{"index": 0, "id": s.id("call"), "type": "function", "function": function}}})
		finish = "tool_calls"
	}
	sendEvent(w, "", object{
		"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": reply.InputTokens, "completion_tokens": OutputTokens, "total_tokens": reply.InputTokens + OutputTokens},
	})
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func readCompletions(body completionsBody, agent string) Request {
	request := Request{Agent: agent, Model: body.Model, Effort: body.Effort, Body: body.text}
	var history []string
	for _, message := range body.Messages {
		said, images := "", 0
		for _, part := range message.Content {
			switch {
			case part.Type == "image_url":
				images++
			case message.Role == "system", strings.HasPrefix(part.Text, "<system-reminder>"):
				request.System += "\n" + part.Text
			default:
				said += part.Text
			}
		}
		switch message.Role {
		case "tool":
			request.Results = append(request.Results, said)
		case "user":
			if _, prompt, stamped := strings.Cut(said, "</current_datetime>\n\n"); stamped { // Copilot puts the time before a prompt.
				said = prompt
			}
			request.Prompt, request.Images, request.Results = said, images, nil
			fallthrough
		case "assistant":
			history = append(history, said)
		}
	}
	request.History = strings.Join(history, "\n")
	return request
}

func opencodeCall(call Call) (name string, input object) {
	switch c := call.(type) {
	case Run:
		return "bash", object{"command": c.Command, "description": "Run the command"}
	case Read:
		return "read", object{"filePath": c.Path}
	case Write:
		return "write", object{"filePath": c.Path, "content": c.Content}
	case Edit:
		return "edit", object{"filePath": c.Path, "oldString": c.Old, "newString": c.New}
	case Todos:
		return "todowrite", object{"todos": c.list()}
	case SubAgent:
		return "task", object{"prompt": c.Prompt, "description": c.Prompt, "subagent_type": "general"}
	default:
		panic("a call that opencode has no tool for over ACP")
	}
}

func copilotCall(call Call) (name string, input object) {
	switch c := call.(type) {
	case Run:
		return "bash", object{"command": c.Command, "description": "Run the command"}
	case Read:
		return "view", object{"path": c.Path}
	case Write:
		return "create", object{"path": c.Path, "file_text": c.Content}
	case Edit:
		return "edit", object{"path": c.Path, "old_str": c.Old, "new_str": c.New}
	default:
		panic("a call that the stand-in cannot make for Copilot")
	}
}
