package claude

import (
	"cmp"
	"context"
	"html"
	"path/filepath"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
	"tasuki/internal/chat"
)

// addCall takes a call of the main agent's, or of the sub-agent that the call parent started.
func (f *fold) addCall(parent string, call block) {
	if parent != "" && (f.cards[call.ID] != nil || f.ended[call.ID]) {
		return // A sub-agent that began as a copy of the conversation repeats its calls.
	}
	if f.ended[call.ID] { // A provider may use an id again.
		delete(f.ended, call.ID)
		f.ForgetCall(call.ID)
	}
	c := newCard(parent, call)
	f.cards[c.ID] = c
	f.show(c, "")
	if r := f.early[c.ID]; r != nil {
		delete(f.early, c.ID)
		f.addResults(parent, r)
	}
}

// show puts a call's state in its turn. Of a call that has ended, the fold keeps only the id.
func (f *fold) show(c *card, output string) {
	if c.hasEnded() {
		delete(f.cards, c.ID)
		f.ended[c.ID] = true
	}
	if !c.hidden {
		f.Emit(agents.ToolChanged{Tool: c.Tool, Output: output})
	}
}

func (f *fold) addResults(parent string, r *row) {
	for _, b := range r.Message.Content {
		switch c := f.cards[b.ToolUseID]; {
		case b.Type != "tool_result", f.ended[b.ToolUseID]:
		case c == nil:
			f.early[b.ToolUseID] = r
		case c.State == chat.ToolRunning && c.Parent == parent:
			f.addResult(c, b, r)
		}
	}
}

func (f *fold) addResult(c *card, result block, r *row) {
	text := c.withoutHookPrefix(result.Content.text())
	message, refused := refusal(text)
	if !refused && r.Permission.Source == "user_reject" { // Another program that drove the CLI has worded the refusal.
		message, refused = text, true
	}
	onError := chat.ToolFailed
	switch {
	case strings.HasPrefix(r.ToolEnded, "stopped"), strings.HasPrefix(text, interruptMark):
		onError = chat.ToolStopped
	case r.ToolDenial != "" || refused:
		onError = chat.ToolDenied
	}
	f.show(c, c.finish(result, r.ToolDetail, onError, f.projects))

	userRefused := refused && onError != chat.ToolStopped
	if result.IsError && !userRefused {
		return
	}
	f.addOutcome(c, chat.Answer{Allow: !result.IsError, Message: message}, r.ToolDetail)
}

// addOutcome adds what a call brings beside its card, once it has succeeded or the user has refused it.
func (f *fold) addOutcome(c *card, answer chat.Answer, detail toolDetail) {
	switch {
	case c.Name == "AskUserQuestion":
		asked := questions(c.input)
		if answer.Allow {
			for _, question := range asked {
				answer.Replies = append(answer.Replies, detail.reply(question))
			}
		}
		f.Decide(chat.Request{Kind: chat.RequestQuestion, Questions: asked}, answer)
	case c.Name == "ExitPlanMode":
		f.Decide(chat.Request{Kind: chat.RequestPlan, Detail: cmp.Or(detail.Plan, c.input.Plan)}, answer)
	case !answer.Allow:
		call := c.Tool
		if c.Kind == chat.ToolEdit {
			call.Changes = []chat.FileChange{c.proposedChange("")}
		}
		f.Deny(call, answer.Message)
	case c.Kind == chat.ToolAgent:
		f.readSubAgent(c, detail.AgentID)
	default:
		f.todos.update(c, detail, f.Emit)
	}
}

// refusal reports whether a result is the user's refusal, in tasuki or in the CLI's own client, and returns their words.
func refusal(result string) (message string, refused bool) {
	if !strings.HasPrefix(result, "The user doesn't want to") && !strings.HasPrefix(result, "Permission for this tool use was denied") {
		return agents.DeclinedWith(result)
	}
	_, message, _ = strings.Cut(result, "user said:\n")
	message, _, _ = strings.Cut(message, "\n\nNote: The user's next message")
	return strings.TrimSpace(message), true
}

func (d toolDetail) reply(question chat.Question) chat.Reply {
	reply := native.Reply(question, d.Answers[question.Text])
	reply.Text = strings.TrimSpace(reply.Text + " " + d.Annotations[question.Text].Notes)
	return reply
}

// readSubAgent adds a sub-agent's calls, which are in a file of its own.
func (f *fold) readSubAgent(c *card, id string) {
	if id == "" || f.subAgents[id] || filepath.Base(id) != id {
		return
	}
	f.subAgents[id] = true
	path := filepath.Join(strings.TrimSuffix(f.path, ".jsonl"), "subagents", "agent-"+id+".jsonl")
	// A fork has no such file. The sub-agent's report is still in the call's result.
	_ = native.Span{Path: path}.Read(context.Background(), func(line native.Line) {
		var r row
		if !line.Has(`"uuid"`) || !parse(line, &r) {
			return
		}
		for _, b := range r.Message.Content {
			if b.Type == "tool_use" {
				f.addCall(c.ID, b)
			}
		}
		f.addResults(c.ID, &r)
	}, f.Unread)
}

// addNotifications ends the background calls that a text tells of.
func (f *fold) addNotifications(text string) {
	for _, note := range notifications(text) {
		c := f.cards[tagged(note, "tool-use-id")]
		status := tagged(note, "status")
		if c == nil || c.State != chat.ToolBackground || status == "" {
			continue
		}
		printed := html.UnescapeString(native.Between(note, "<result>", "</result>"))
		if path := tagged(note, "output-file"); c.Kind == chat.ToolRun && filepath.Ext(path) == ".output" {
			printed = readFile(path)
		}
		f.show(c, c.finishInBackground(status, tagged(note, "summary"), printed))
	}
}
