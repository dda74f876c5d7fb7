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

func (f *fold) called(parent string, call block) {
	if known := f.cards[call.ID]; known != nil && parent != "" {
		return // a sub-agent that began as a copy of the conversation
	}
	c := newCard(parent, call)
	f.cards[c.ID] = c
	f.show(c, "")
	if r := f.early[c.ID]; r != nil {
		delete(f.early, c.ID)
		f.results(parent, r)
	}
}

func (f *fold) show(c *card, output string) {
	if !c.hidden {
		f.Emit(agents.ToolChanged{Tool: c.Tool, Output: output})
	}
}

func (f *fold) results(parent string, r *row) {
	for _, b := range r.Message.Content {
		switch c := f.cards[b.ToolUseID]; {
		case b.Type != "tool_result":
		case c == nil:
			f.early[b.ToolUseID] = r
		case c.State == chat.ToolRunning && c.Parent == parent:
			f.returned(c, b, r)
		}
	}
}

func (f *fold) returned(c *card, result block, r *row) {
	text := strings.TrimPrefix(result.Content.text(), "PreToolUse:"+c.Name+" hook error: ")
	message, refused := refusal(text)
	if !refused && r.Permission.Source == "user_reject" { // in the words of another host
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

	answer := chat.Answer{Allow: !result.IsError, Message: message}
	switch {
	case result.IsError && (!refused || onError == chat.ToolStopped):
	case c.Name == "AskUserQuestion":
		asked := questions(c.input)
		for _, question := range asked {
			if answer.Allow {
				answer.Replies = append(answer.Replies, r.ToolDetail.reply(question))
			}
		}
		f.Decide(chat.Request{Kind: chat.RequestQuestion, Questions: asked}, answer)
	case c.Name == "ExitPlanMode":
		f.Decide(chat.Request{Kind: chat.RequestPlan, Detail: cmp.Or(r.ToolDetail.Plan, c.input.Plan)}, answer)
	case result.IsError:
		call := c.Tool
		if c.Kind == chat.ToolEdit {
			call.Changes = []chat.FileChange{c.proposed("")}
		}
		f.Deny(call, message)
	case c.Kind == chat.ToolAgent:
		f.readChild(c, r.ToolDetail.AgentID)
	case c.Parent == "" && f.todos.apply(c, r.ToolDetail):
		f.Emit(agents.Todos{Items: f.todos.items()})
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

// readChild adds a sub-agent's calls, which are in a file of its own.
func (f *fold) readChild(c *card, id string) {
	if id == "" || f.children[id] || filepath.Base(id) != id {
		return
	}
	f.children[id] = true
	path := filepath.Join(strings.TrimSuffix(f.path, ".jsonl"), "subagents", "agent-"+id+".jsonl")
	// Without the file, as in a fork, the report is still there.
	_ = native.Span{Path: path}.Read(context.Background(), func(line native.Line) {
		var r row
		if !line.Has(`"uuid"`) || !parse(line, &r) {
			return
		}
		for _, b := range r.Message.Content {
			if b.Type == "tool_use" {
				f.called(c.ID, b)
			}
		}
		f.results(c.ID, &r)
	}, f.Unread)
}

// notified ends the background calls that a text tells of.
func (f *fold) notified(text string) {
	for _, note := range strings.Split(text, notificationMark)[1:] {
		c := f.cards[tagged(note, "tool-use-id")]
		status := tagged(note, "status")
		if c == nil || c.State != chat.ToolBackground || status == "" {
			continue
		}
		printed := html.UnescapeString(native.Between(note, "<result>", "</result>"))
		if path := tagged(note, "output-file"); c.Kind == chat.ToolRun && filepath.Ext(path) == ".output" {
			printed = readFile(path)
		}
		f.show(c, c.end(status, tagged(note, "summary"), printed))
	}
}
