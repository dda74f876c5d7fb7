package claude

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// What the model is told of a denial.
const (
	plainDenial    = "The user declined this."
	denialWithWord = "The user declined this, and said: "
)

// folderHook has the CLI call back before each command, with the folder that it
// will run in. An earlier `cd` lasts, and the request for approval does not say so.
func folderHook() map[string][]hookMatcher {
	return map[string][]hookMatcher{"PreToolUse": {{Tool: "Bash", Callbacks: []string{"folder"}}}}
}

func respond(id string, answer any) input {
	return input{Type: "control_response", Response: controlResponse{Subtype: "success", RequestID: id, Response: encode(answer)}}
}

// encode is for this package's own types, which always encode.
func encode(value any) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

// requested leaves no request unanswered, since the CLI would wait for ever.
func (d *decoder) requested(id string, request cliRequest) {
	switch request.Subtype {
	case "can_use_tool":
		c := newCard("", block{Name: request.ToolName, Input: request.Input})
		if d.readsHandoff(c) {
			d.post(respond(id, verdict{Behavior: "allow"}))
			return
		}
		d.begin()
		d.requests[id] = request
		asked := d.describe(c, request)
		asked.ID = id
		d.emit(agents.Asked{Request: asked})
	case "hook_callback":
		var hook struct {
			Call string `json:"tool_use_id"`
			Dir  string `json:"cwd"`
		}
		if parse(request.Input, &hook) && d.cards[hook.Call] != nil {
			d.cards[hook.Call].dir = hook.Dir
		}
		d.post(respond(id, struct{}{}))
	default:
		d.post(input{Type: "control_response", Response: controlResponse{Subtype: "error", RequestID: id, Error: "unsupported request"}})
	}
}

// readsHandoff stands in for an allow rule, whose pattern syntax not every path fits.
func (d *decoder) readsHandoff(c *card) bool {
	path := d.opts.Readable
	return path != "" && (c.Name == "Read" && c.input.FilePath == path || c.Name == "Grep" && c.input.Path == path)
}

func (d *decoder) describe(c *card, request cliRequest) chat.Request {
	switch {
	case c.Name == "AskUserQuestion":
		return chat.Request{Kind: chat.RequestQuestion, Questions: questions(c.input)}
	case c.Name == "ExitPlanMode":
		return chat.Request{Kind: chat.RequestPlan, Detail: c.input.Plan}
	case c.Name == "Bash" && c.Target != "":
		dir := cmp.Or(d.cards[request.ToolUseID], c).dir
		return chat.Request{Kind: chat.RequestCommand, Command: c.Target, Dir: cmp.Or(dir, d.opts.Dir), Detail: c.input.Description}
	case c.Kind == chat.ToolEdit && filepath.IsAbs(c.Target):
		return chat.Request{Kind: chat.RequestEdit, Changes: []chat.FileChange{c.proposed(d.read(c.Target))}}
	case c.Kind == chat.ToolRead, c.Kind == chat.ToolFetch:
		return chat.Request{Kind: chat.RequestTool, Name: c.Name, Detail: c.Target}
	default:
		return chat.Request{Kind: chat.RequestTool, Name: c.Name, Detail: string(request.Input)}
	}
}

func questions(in toolInput) (asked []chat.Question) {
	for _, q := range in.Questions {
		question := chat.Question{Text: q.Question, Multiple: q.MultiSelect, Options: q.Options.Options()}
		asked = append(asked, question)
	}
	return asked
}

func (d *decoder) withdraw(id string) {
	if _, open := d.requests[id]; open {
		delete(d.requests, id)
		d.emit(agents.Withdrawn{RequestID: id})
	}
}

// answer makes the line that settles a request, if that is still open.
func (d *decoder) answer(id string, answer chat.Answer) (input, bool) {
	request, open := d.requests[id]
	if !open {
		return input{}, false
	}
	delete(d.requests, id)
	v := verdict{Behavior: "allow"}
	switch {
	case !answer.Allow && answer.Message != "":
		v = verdict{Behavior: "deny", Message: denialWithWord + answer.Message}
	case !answer.Allow:
		v = verdict{Behavior: "deny", Message: plainDenial}
	case request.ToolName == "AskUserQuestion":
		v.Input = withReplies(request.Input, answer.Replies)
	}
	return respond(id, v), true
}

// withReplies returns a question's input, whole, with the answers keyed by each question's text.
func withReplies(asked json.RawMessage, replies []chat.Reply) map[string]json.RawMessage {
	var in toolInput
	parse(asked, &in)
	answers := map[string]string{}
	for i, reply := range replies[:min(len(replies), len(in.Questions))] {
		answers[in.Questions[i].Question] = strings.Join(reply.Parts(), ", ")
	}
	var fields map[string]json.RawMessage
	if parse(asked, &fields) && fields != nil {
		fields["answers"] = encode(answers)
	}
	return fields
}
