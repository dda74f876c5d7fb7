package standin

import (
	"encoding/json"
	"net/http"
	"strings"
)

// A responsesBody is a request to the Responses API.
type responsesBody struct {
	Model, Instructions string
	Reasoning           struct{ Effort string }
	Tools               []struct{ Name string }
	Input               []struct {
		Type, Role      string
		Call            string `json:"call_id"`
		Content, Output responsesContent
	}

	text string
}

type responsesPart struct {
	Type, Text string
	Encrypted  string `json:"encrypted_content"`
}

// responsesContent is a list of parts, which may be written as one string.
type responsesContent []responsesPart

func (c *responsesContent) UnmarshalJSON(data []byte) error {
	var text string
	if err := json.Unmarshal(data, &text); err == nil {
		*c = responsesContent{{Type: "input_text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]responsesPart)(c))
}

func (c responsesContent) text() string {
	var text strings.Builder
	for _, part := range c {
		text.WriteString(part.Text)
	}
	return text.String()
}

func (c responsesContent) images() (n int) {
	for _, part := range c {
		if part.Type == "input_image" {
			n++
		}
	}
	return n
}

// item is the call as an output item. A string is the input of a freeform
// tool, and a dot in the name follows a namespace.
func (c toolCall) item() object {
	item := object{"type": "function_call", "id": "fc_" + c.ID, "call_id": c.ID, "name": c.Name, "status": "completed"}
	if namespace, name, found := strings.Cut(c.Name, "."); found {
		item["namespace"], item["name"] = namespace, name
	}
	if input, freeform := c.Input.(string); freeform {
		item["type"], item["input"] = "custom_tool_call", input
	} else {
		item["arguments"] = encode(c.Input)
	}
	return item
}

// streamResponse sends a reply, and its call unless that is nil, as Responses events.
func (s *Server) streamResponse(w http.ResponseWriter, r *http.Request, model string, reply Reply, call *toolCall) {
	sequence, output := 0, []object{}
	send := func(kind string, event object) {
		event["type"], event["sequence_number"], event["output_index"] = "response."+kind, sequence, len(output)
		sequence++
		sendEvent(w, "response."+kind, event)
	}
	done := func(item object) {
		send("output_item.done", object{"item": item})
		output = append(output, item)
	}

	response := object{"id": s.id("resp"), "object": "response", "created_at": 1, "model": model, "status": "in_progress", "output": output}
	send("created", object{"response": response})
	if reply.Reasoning != "" {
		item := object{"type": "reasoning", "id": s.id("rs"), "summary": []object{}}
		send("output_item.added", object{"item": item})
		send("reasoning_summary_text.delta", object{"item_id": item["id"], "summary_index": 0, "delta": reply.Reasoning})
		item["summary"] = []object{{"type": "summary_text", "text": reply.Reasoning}}
		done(item)
	}
	message := object{"type": "message", "id": s.id("msg"), "role": "assistant", "status": "in_progress", "content": []object{}}
	if reply.Text != "" {
		send("output_item.added", object{"item": message})
	}
	reply.streamText(r, func(piece string) {
		send("output_text.delta", object{"item_id": message["id"], "content_index": 0, "delta": piece})
	})
	if reply.Text != "" {
		message["status"], message["content"] = "completed", []object{{"type": "output_text", "text": reply.Text, "annotations": []object{}}}
		done(message)
	}
	if call != nil {
		done(call.item())
	}
	response["status"], response["output"] = "completed", output
	response["usage"] = object{
		"input_tokens": reply.InputTokens, "output_tokens": OutputTokens, "total_tokens": reply.InputTokens + OutputTokens,
		"input_tokens_details": object{"cached_tokens": 0}, "output_tokens_details": object{"reasoning_tokens": 0},
	}
	send("completed", object{"response": response})
}
