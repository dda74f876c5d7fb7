package standin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/chat"
)

// A codexTurn is what Codex says of a request in its x-codex-turn-metadata header.
type codexTurn struct {
	Kind    string `json:"request_kind"`
	Sandbox string `json:"sandbox_mode"`
}

func (s *Server) serveCodex(w http.ResponseWriter, r *http.Request) {
	var body responsesBody
	var turn codexTurn
	text, err := readJSON(r, &body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	body.text = text
	_ = json.Unmarshal([]byte(r.Header.Get("x-codex-turn-metadata")), &turn) // A side call may have no header.
	if turn.Kind != "turn" {
		s.streamResponse(w, r, body.Model, Reply{Text: "The conversation so far."}, nil)
		return
	}
	if turn.Sandbox == "" { // An older Codex tells only the model.
		for _, match := range regexp.MustCompile("sandbox_mode` is `([a-z-]+)").FindAllStringSubmatch(body.text, -1) {
			turn.Sandbox = match[1]
		}
	}
	reply := s.runScript(readCodex(body))
	s.setCodexLimit(w.Header(), reply, body.Model)
	failed := s.failCodex(w, reply.Fail)
	if failed {
		return
	}
	var call *toolCall
	switch c := reply.Call.(type) {
	case nil:
	case Plan:
		reply.Text += "\n<proposed_plan>\n" + c.Text + "\n</proposed_plan>"
	default:
		call = &toolCall{ID: s.id("call")}
		call.Name, call.Input = codexCall(c, body, turn)
	}
	s.streamResponse(w, r, body.Model, reply, call)
}

// codexAdditions are the openings of what Codex itself writes in the user's name.
var codexAdditions = []string{
	"<environment_context>", "# AGENTS.md instructions", "<skill>", "<turn_aborted>", "<subagent_notification>",
	"<user_action>", "<image", "</image>", "Another language model started",
}

func readCodex(body responsesBody) Request {
	request := Request{Agent: "codex", Model: body.Model, Effort: body.Reasoning.Effort, System: body.Instructions, Body: body.text}
	var history []string
	for _, item := range body.Input {
		var said responsesContent
		for _, part := range item.Content {
			added := slices.ContainsFunc(codexAdditions, func(start string) bool { return strings.HasPrefix(part.Text, start) })
			if added || item.Role == "developer" {
				request.System += "\n" + part.Text
			} else {
				said = append(said, part)
			}
		}
		switch text := said.text(); {
		case strings.HasSuffix(item.Type, "_call_output"):
			request.Results = append(request.Results, item.Output.text())
		case len(said) == 0:
		case item.Type == "agent_message" && strings.Contains(text, "NEW_TASK"):
			request.Prompt, request.Results = said[len(said)-1].Encrypted, nil
		case item.Role == "user" && text == "Implement the plan.": // This is Codex's way of approving a Plan.
			request.Results = append(request.Results, text)
		case item.Role == "user":
			request.Prompt, request.Images, request.Results = text, said.images(), nil
			fallthrough
		case item.Role == "assistant":
			history = append(history, text)
		}
	}
	request.History = strings.Join(history, "\n")
	return request
}

func codexCall(call Call, body responsesBody, turn codexTurn) (name string, input any) {
	// The newer models list no tools here, and have their own for some jobs.
	newer := len(body.Tools) == 0
	switch c := call.(type) {
	case Tool:
		return c.Name, c.Input
	case Run:
		input := object{"cmd": c.Command, "yield_time_ms": 30_000}
		if c.Background {
			input["yield_time_ms"] = 250
		}
		if c.Ask && turn.Sandbox != "danger-full-access" {
			input["sandbox_permissions"], input["justification"] = "require_escalated", "It has to run outside the sandbox."
		}
		return "exec_command", input
	case Read:
		return "exec_command", object{"cmd": "cat '" + c.Path + "'"}
	case Search:
		return codexCall(c.command(), body, turn)
	case MCP:
		return "mcp__" + c.Server + "." + c.Tool, c.arguments()
	case Write:
		return "apply_patch", fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n%s*** End Patch\n", c.Path, patchLines("+", c.Content))
	case Edit:
		return "apply_patch", fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n%s*** End Patch\n", c.Path, c.hunk())
	case Todos:
		var plan []object
		for _, item := range c.Items {
			plan = append(plan, object{"step": item.Text, "status": todoStatuses[item.State]})
		}
		return "update_plan", object{"plan": plan}
	case Question:
		if newer {
			return "request_user_input_async", object{"questions": asyncQuestions(c.Questions)}
		}
		questions := claudeQuestions(c.Questions) // Codex's questions differ only by an id.
		for i, question := range questions {
			question["id"] = "q" + strconv.Itoa(i)
			delete(question, "multiSelect")
		}
		return "request_user_input", object{"questions": questions}
	case SubAgent:
		if newer {
			return "collaboration.spawn_agent", object{"task_name": "helper", "message": c.Prompt}
		}
		return "multi_agent_v1.spawn_agent", object{"message": c.Prompt}
	default:
		panic("a call that Codex has no tool for")
	}
}

func asyncQuestions(questions []chat.Question) (asked []object) {
	for _, question := range questions {
		var labels []string
		for _, option := range question.Options {
			labels = append(labels, option.Label)
		}
		asked = append(asked, object{"title": question.Text, "options": labels})
	}
	return asked
}

// hunk widens the edit to the whole lines that a patch needs.
func (e Edit) hunk() string {
	content, _ := os.ReadFile(e.Path) // Without the text, the patch fails as an edit would.
	head, tail, found := strings.Cut(string(content), e.Old)
	head = head[strings.LastIndexByte(head, '\n')+1:]
	tail, _, _ = strings.Cut(tail, "\n")
	if !found {
		head = ""
	}
	return patchLines("-", head+e.Old+tail) + patchLines("+", head+e.New+tail)
}

func patchLines(sign, text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
	}
	return lines.String()
}

func (s *Server) setCodexLimit(header http.Header, reply Reply, model string) {
	set := func(bucket, name string, percent int) {
		if percent == 0 {
			return
		}
		header.Set("x-"+bucket+"-primary-used-percent", strconv.Itoa(percent))
		header.Set("x-"+bucket+"-primary-window-minutes", "300")
		header.Set("x-"+bucket+"-primary-reset-at", strconv.FormatInt(s.Resets.Unix(), 10))
		if name != "" {
			header.Set("x-"+bucket+"-limit-name", name)
		}
	}
	switch reply.Fail {
	case UsageLimit:
		reply.QuotaPercent = 100
	case ModelLimit:
		header.Set("x-codex-active-limit", "codex_own")
		set("codex-own", model, 100)
	default:
	}
	set("codex", "", reply.QuotaPercent)
	set("codex-spark", "Spark", reply.SidePercent)
}

// failCodex answers with a failure, and reports whether there was one.
func (s *Server) failCodex(w http.ResponseWriter, failure Failure) bool {
	switch failure {
	case Unauthorized:
		writeJSON(w, http.StatusUnauthorized, object{"error": object{"code": "invalid_api_key", "message": "Incorrect API key provided."}})
	case Capacity:
		writeJSON(w, http.StatusTooManyRequests, object{"error": object{"message": "The service is at capacity."}})
	case UsageLimit, ModelLimit:
		writeJSON(w, http.StatusTooManyRequests, object{"error": object{"type": "usage_limit_reached", "plan_type": "plus", "resets_at": s.Resets.Unix()}})
	case ServerError:
		writeJSON(w, http.StatusInternalServerError, object{"error": object{"type": "server_error", "message": "internal server error"}})
	case Overflow:
		tooLong := object{"code": "context_length_exceeded", "message": "Your input exceeds the context window of this model."}
		sendEvent(w, "response.failed", object{"type": "response.failed", "response": object{"error": tooLong}})
	default:
		return false
	}
	return true
}
