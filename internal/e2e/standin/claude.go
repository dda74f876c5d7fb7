package standin

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tasuki/internal/chat"
)

// answerClaude answers Claude Code's side calls itself, and the rest by the script.
func (s *Server) answerClaude(body messagesBody) (Reply, *toolCall) {
	request, lastCall := s.readClaude(body)
	if len(body.Tools) == 0 {
		return Reply{Text: "ok"}, nil
	}
	if strings.HasPrefix(request.Prompt, "CRITICAL: Respond with TEXT ONLY") {
		return Reply{Text: "<summary>The conversation so far.</summary>"}, nil
	}
	if next, found := s.nextInChain(lastCall); found {
		return Reply{}, &next
	}
	reply := s.runScript(request)
	if reply.Call == nil {
		return reply, nil
	}
	first := s.chain("toolu", claudeCalls(reply.Call, request, body.uses("TaskCreate"))...)
	return reply, &first
}

// readClaude returns the request for the script, and the call whose result it ends with, if any.
func (s *Server) readClaude(body messagesBody) (request Request, lastCall string) {
	request = Request{Agent: "claude", Model: body.Model, Effort: body.Output.Effort, System: body.System.text(), Body: body.text}
	var history []string
	for _, message := range body.Messages {
		images := 0
		for _, block := range message.Content {
			switch {
			case block.Type == "image":
				images++
			case block.Type == "tool_result":
				lastCall = block.Call
				if _, hidden := s.nextInChain(block.Call); !hidden {
					request.Results = append(request.Results, block.Content.text())
				}
			case block.Type != "text", block.Text == "\u200b":
			case message.Role == "system", strings.HasPrefix(block.Text, "<system-reminder>"):
				request.System += "\n" + block.Text
			default:
				history = append(history, block.Text)
				if message.Role == "user" {
					request.Prompt, request.Images, request.Results, lastCall = unwrapSteer(block.Text), images, nil, ""
				}
			}
		}
	}
	request.History = strings.Join(history, "\n")
	return request, lastCall
}

// unwrapSteer takes off the frame round a message that was sent in mid-turn.
func unwrapSteer(text string) string {
	if steer, framed := strings.CutPrefix(text, "The user sent a new message while you were working:\n"); framed {
		text, _, _ = strings.Cut(steer, "\n\nThis is how Claude Code surfaces")
	}
	return text
}

// uses counts the earlier calls of a tool.
func (body messagesBody) uses(tool string) (count int) {
	for _, message := range body.Messages {
		for _, block := range message.Content {
			if block.Name == tool {
				count++
			}
		}
	}
	return count
}

// claudeCalls words a call for Claude Code. It needs the number of to-do items that exist,
// since the CLI's list is changed item by item.
func claudeCalls(call Call, request Request, todos int) []toolCall {
	use := func(name string, input object) toolCall { return toolCall{Name: name, Input: input} }
	switch c := call.(type) {
	case Tool:
		return []toolCall{{Name: c.Name, Input: c.Input}}
	case Run:
		return []toolCall{use("Bash", object{"command": c.Command, "run_in_background": c.Background})}
	case Read:
		if c.Head {
			return []toolCall{use("Read", object{"file_path": c.Path, "limit": 100})}
		}
		return []toolCall{use("Read", object{"file_path": c.Path})}
	case Search:
		if strings.Contains(request.Body, `"name":"Grep"`) {
			return []toolCall{use("Grep", object{"pattern": c.Pattern, "path": c.Dir, "output_mode": "content"})}
		}
		return claudeCalls(c.command(), request, todos)
	case MCP:
		return []toolCall{use("mcp__"+c.Server+"__"+c.Tool, c.arguments())}
	case Write:
		return []toolCall{use("Write", object{"file_path": c.Path, "content": c.Content})}
	case Edit:
		return []toolCall{
			use("Read", object{"file_path": c.Path}),
			use("Edit", object{"file_path": c.Path, "old_string": c.Old, "new_string": c.New}),
		}
	case Todos:
		var calls []toolCall
		for i, item := range c.Items {
			if i >= todos {
				calls = append(calls, use("TaskCreate", object{"subject": item.Text, "description": item.Text}))
			}
			calls = append(calls, use("TaskUpdate", object{"taskId": strconv.Itoa(i + 1), "subject": item.Text, "status": todoStatuses[item.State]}))
		}
		return calls
	case Question:
		return []toolCall{use("AskUserQuestion", object{"questions": claudeQuestions(c.Questions)})}
	case Plan:
		files := regexp.MustCompile(`/\S+/plans/[\w-]+\.md`).FindAllString(request.System, -1)
		calls := []toolCall{use("ExitPlanMode", object{})}
		if len(files) > 0 {
			calls = slices.Insert(calls, 0, use("Write", object{"file_path": files[len(files)-1], "content": c.Text}))
		}
		return calls
	case SubAgent:
		return []toolCall{use("Agent", object{"description": c.Prompt, "prompt": c.Prompt, "run_in_background": c.Background})}
	default:
		panic("a call that Claude Code has no tool for")
	}
}

func claudeQuestions(questions []chat.Question) []object {
	var asked []object
	for _, question := range questions {
		var options []object
		for _, option := range question.Options {
			options = append(options, object{"label": option.Label, "description": option.Detail})
		}
		asked = append(asked, object{"question": question.Text, "header": "Question", "multiSelect": question.Multiple, "options": options})
	}
	return asked
}
