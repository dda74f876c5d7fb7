package standin

import (
	"encoding/json"
	"net/http"
	"strings"
)

// A geminiBody is a request to the Gemini API.
type geminiBody struct {
	Tools    []json.RawMessage
	Contents []struct {
		Role  string
		Parts []struct {
			Text             string
			InlineData       *struct{}
			FunctionResponse *struct{ Response json.RawMessage }
		}
	}

	text string
}

func (s *Server) serveGemini(w http.ResponseWriter, r *http.Request) {
	var body geminiBody
	text, err := readJSON(r, &body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	body.text = text
	model, method, _ := strings.Cut(r.PathValue("call"), ":")
	content := func(part object) object { return object{"role": "model", "parts": []object{part}} }
	if method != "streamGenerateContent" { // It counts tokens, or has a model judge something.
		writeJSON(w, http.StatusOK, object{"totalTokens": DefaultInputTokens, "candidates": []object{{"content": content(object{"text": "{}"}), "finishReason": "STOP"}}})
		return
	}
	reply := s.runScript(readGemini(body, model))
	if reply.Fail == UsageLimit {
		daily := object{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": []object{{"quotaId": "GenerateRequestsPerDayPerProject"}}}
		failure := object{"code": http.StatusTooManyRequests, "status": "RESOURCE_EXHAUSTED", "message": "You have used all of your quota.", "details": []object{daily}}
		writeJSON(w, http.StatusTooManyRequests, object{"error": failure})
		return
	}
	send := func(part object) { sendEvent(w, "", object{"candidates": []object{{"content": content(part)}}}) }
	if reply.Reasoning != "" {
		send(object{"text": reply.Reasoning, "thought": true})
	}
	reply.streamText(r, func(piece string) { send(object{"text": piece}) })
	if reply.Call != nil {
		name, input := geminiCall(reply.Call)
		send(object{"functionCall": object{"name": name, "args": input}})
	}
	sendEvent(w, "", object{
		"candidates":    []object{{"content": content(object{"text": ""}), "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": reply.InputTokens, "candidatesTokenCount": OutputTokens},
	})
}

func readGemini(body geminiBody, model string) Request {
	request := Request{Agent: "gemini", Model: model, Body: body.text}
	var history []string
	for _, content := range body.Contents {
		for _, part := range content.Parts {
			switch {
			case part.FunctionResponse != nil:
				request.Results = append(request.Results, string(part.FunctionResponse.Response))
			case part.InlineData != nil:
				request.Images++
			case strings.HasPrefix(part.Text, "<session_context>"):
				request.System += "\n" + part.Text
			case content.Role == "user":
				request.Prompt, request.Images, request.Results = part.Text, 0, nil
				fallthrough
			default:
				history = append(history, part.Text)
			}
		}
	}
	request.History = strings.Join(history, "\n")
	return request
}

func geminiCall(call Call) (name string, input object) {
	if c, is := call.(Edit); is {
		return "replace", object{"file_path": c.Path, "instruction": "Replace it.", "old_string": c.Old, "new_string": c.New}
	}
	return qwenCall(call) // Qwen Code began as a fork of it.
}

func qwenCall(call Call) (name string, input object) {
	switch c := call.(type) {
	case Run:
		return "run_shell_command", object{"command": c.Command, "is_background": false}
	case Read:
		return "read_file", object{"file_path": c.Path}
	case Write:
		return "write_file", object{"file_path": c.Path, "content": c.Content}
	case Edit:
		return "edit", object{"file_path": c.Path, "old_string": c.Old, "new_string": c.New}
	case Question:
		return "ask_user_question", object{"questions": claudeQuestions(c.Questions)}
	case Plan:
		return "exit_plan_mode", object{"plan": c.Text}
	default:
		panic("a call that the stand-in cannot make for this agent")
	}
}
