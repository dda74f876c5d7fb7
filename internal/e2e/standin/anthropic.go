package standin

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
)

func (s *Server) routeAnthropic(mux *http.ServeMux) {
	mux.HandleFunc("POST /v1/messages", s.serveMessages)
	mux.HandleFunc("POST /v1/messages/count_tokens", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, object{"input_tokens": DefaultInputTokens})
	})
}

// A messagesBody is a request to the Messages API.
type messagesBody struct {
	Model    string
	Stream   bool
	System   messageBlocks
	Tools    []struct{ Name string }
	Messages []struct {
		Role    string
		Content messageBlocks
	}
	Output struct{ Effort string } `json:"output_config"`

	text string
}

type messageBlock struct {
	Type, Text, Name string
	Call             string `json:"tool_use_id"`
	Content          messageBlocks
}

// messageBlocks is content, which may be written as one string.
type messageBlocks []messageBlock

func (b *messageBlocks) UnmarshalJSON(data []byte) error {
	var text string
	if err := json.Unmarshal(data, &text); err == nil {
		*b = messageBlocks{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]messageBlock)(b))
}

func (b messageBlocks) text() string {
	texts := make([]string, len(b))
	for i, block := range b {
		texts[i] = block.Text
	}
	return strings.Join(texts, "\n")
}

func (s *Server) serveMessages(w http.ResponseWriter, r *http.Request) {
	var body messagesBody
	text, err := readJSON(r, &body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	body.text = text
	reply, call := s.answerClaude(body)
	s.setUnifiedLimit(w.Header(), reply, body.Model)
	if status, kind, text := messagesError(reply.Fail); status != http.StatusOK {
		writeJSON(w, status, object{"type": "error", "error": object{"type": kind, "message": text}})
		return
	}
	message := object{
		"type": "message", "id": s.id("msg"), "role": "assistant", "model": body.Model, "content": []object{},
		"usage": object{"input_tokens": reply.InputTokens, "output_tokens": OutputTokens},
	}
	stop := "end_turn"
	if call != nil {
		stop = "tool_use"
	}
	if reply.Fail == Refusal {
		stop = "refusal"
	}
	if body.Stream {
		streamMessage(w, r, message, reply, call, stop)
		return
	}
	reply.streamText(r, func(string) {})
	content := []object{{"type": "text", "text": reply.Text}}
	if call != nil {
		content = append(content, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": call.Input})
	}
	message["content"], message["stop_reason"] = content, stop
	writeJSON(w, http.StatusOK, message)
}

func streamMessage(w http.ResponseWriter, r *http.Request, message object, reply Reply, call *toolCall, stop string) {
	index := 0
	send := func(kind string, event object) {
		event["type"] = kind
		sendEvent(w, kind, event)
	}
	start := func(block object) { send("content_block_start", object{"index": index, "content_block": block}) }
	delta := func(kind, field, value string) {
		send("content_block_delta", object{"index": index, "delta": object{"type": kind, field: value}})
	}
	end := func() {
		send("content_block_stop", object{"index": index})
		index++
	}

	send("message_start", object{"message": message})
	if reply.Reasoning != "" {
		start(object{"type": "thinking", "thinking": ""})
		delta("thinking_delta", "thinking", reply.Reasoning)
		delta("signature_delta", "signature", "stand-in")
		end()
	}
	if reply.Text != "" {
		start(object{"type": "text", "text": ""})
	}
	reply.streamText(r, func(piece string) { delta("text_delta", "text", piece) })
	if reply.Text != "" {
		end()
	}
	if call != nil {
		start(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}})
		delta("input_json_delta", "partial_json", encode(call.Input))
		end()
	}
	ending := object{"stop_reason": stop}
	if reply.Fail == Refusal {
		ending["stop_details"] = object{"type": "refusal", "category": "cyber"}
	}
	send("message_delta", object{"delta": ending, "usage": object{"output_tokens": OutputTokens}})
	send("message_stop", object{})
}

func messagesError(failure Failure) (status int, kind, text string) {
	switch failure {
	case Unauthorized:
		return http.StatusUnauthorized, "authentication_error", "invalid x-api-key"
	case Capacity:
		return http.StatusTooManyRequests, "rate_limit_error", "the service is at capacity"
	case UsageLimit, ModelLimit:
		return http.StatusTooManyRequests, "rate_limit_error", "usage limit reached"
	case ServerError:
		return http.StatusInternalServerError, "api_error", "internal server error"
	case Overflow:
		return http.StatusBadRequest, "invalid_request_error", "prompt is too long: 1200000 tokens > 1000000 maximum"
	default:
		return http.StatusOK, "", ""
	}
}

// setUnifiedLimit reports a subscription's quota, which the CLI heeds only with an OAuth token.
func (s *Server) setUnifiedLimit(header http.Header, reply Reply, model string) {
	set := func(name, value string) { header.Set("anthropic-ratelimit-unified-"+name, value) }
	status, claim, percent := "allowed", "five_hour", reply.QuotaPercent
	switch {
	case reply.Fail == ModelLimit:
		status, claim, percent = "rejected", "seven_day_"+strings.Split(model, "-")[1], ShortQuota
	case reply.Fail == UsageLimit:
		status, percent = "rejected", 100
	case reply.Paid:
		status, percent = "rejected", 100
		set("overage-status", "allowed")
	case percent == 0:
		return
	}
	resets := strconv.FormatInt(s.Resets.Unix(), 10)
	set("status", status)
	set("reset", resets)
	set("representative-claim", claim)
	set("5h-utilization", encode(float64(percent)/100))
	set("5h-reset", resets)
}
