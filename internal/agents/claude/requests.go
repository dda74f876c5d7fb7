package claude

import (
	"cmp"
	"encoding/json"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

func respond(id string, answer any) input {
	return input{Type: "control_response", Response: controlResponse{Subtype: "success", RequestID: id, Response: encode(answer)}}
}

// encode is for this package's own types, which always encode.
func encode(value any) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

// requested takes a control request from the CLI. Even an unknown one gets a response, since the CLI would wait for ever.
func (d *decoder) requested(id string, request cliRequest) {
	switch request.Subtype {
	case "can_use_tool":
		d.askPermission(id, request)
	case "hook_callback":
		d.calledBack(id, request)
	case requestForm:
		d.elicited(id, request)
	default:
		d.post(input{Type: "control_response", Response: controlResponse{Subtype: "error", RequestID: id, Error: "unsupported request"}})
	}
}

// askPermission puts the CLI's question about a call to the user, unless they have allowed the call at the gate.
func (d *decoder) askPermission(id string, request cliRequest) {
	c := newCard("", block{ID: request.ToolUseID, Name: request.ToolName, Input: request.Input})
	// The sandbox's question about a host has the id of the command, but another name. The user has not seen that one.
	shown := d.cards[c.ID]
	isSameCall := shown == nil || shown.Name == c.Name
	if d.readsRecord(c) || d.Gate.Allowed(c.ID) && isSameCall {
		d.post(respond(id, allowed(request)))
		return
	}
	d.EnterTurn()
	d.requests[id] = request
	asked := d.describe(c, request.Input, cmp.Or(shown, c).dir)
	asked.ID = id
	if !c.hidden {
		asked.Why = cmp.Or(request.reasonToAsk(), asked.Why)
	}
	d.Emit(agents.Asked{Request: asked})
}

func questions(in toolInput) (asked []chat.Question) {
	for _, q := range in.Questions {
		question := chat.Question{Text: q.Question, Multiple: q.MultiSelect, Options: q.Options.Options()}
		asked = append(asked, question)
	}
	return asked
}

func (d *decoder) withdraw(id string) {
	d.Gate.Drop(d.callbacks[id])
	delete(d.callbacks, id)
	if _, open := d.requests[id]; open {
		delete(d.requests, id)
		d.Emit(agents.Withdrawn{RequestID: id})
	}
}

// answer settles a request, if that is still open.
func (d *decoder) answer(id string, answer chat.Answer) {
	request, open := d.requests[id]
	if !open {
		return
	}
	delete(d.requests, id)
	v := allowed(request)
	switch {
	case request.Subtype == requestForm:
		d.post(respond(id, d.filledIn(request, answer)))
		return
	case !answer.Allow:
		d.deny(request.ToolUseID)
		v = verdict{Behavior: "deny", Message: agents.Declined(answer)}
	case request.ToolName == "ExitPlanMode":
		v.Modes = []modeChange{{Type: "setMode", Mode: d.ownMode(answer.Mode), Destination: "session"}}
	case request.ToolName == "AskUserQuestion":
		v.Input = withReplies(request.Input, answer.Replies)
	}
	d.post(respond(id, v))
}

// allowed returns the verdict that lets a call run. It repeats the call's input, without which an older CLI fails the call.
func allowed(request cliRequest) verdict {
	v := verdict{Behavior: "allow", Input: map[string]json.RawMessage{}}
	parse(request.Input, &v.Input)
	return v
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

// ownMode is the CLI's mode for one of tasuki's. In mode full the CLI still asks, and tasuki answers.
func (d *decoder) ownMode(mode chat.Mode) string {
	switch {
	case mode == chat.ModePlan:
		return modePlan
	case mode == chat.ModeEdits && !d.opts.ReadOnly:
		return modeEdits
	default:
		return modeDefault
	}
}
