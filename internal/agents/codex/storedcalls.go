package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/native"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// storedCalls reads the calls of one thread. A rollout has each call as the model made it, and
// the result that it got. Newer versions add the item that they showed live, which is the better account.
type storedCalls struct {
	*native.Builder
	files  rollouts
	parent string // If the thread is a sub-agent, this call made it.

	dir       string
	hasItems  bool
	open      map[string]*storedCall // It maps ids to the calls that the model has made.
	processes map[string]*storedCall // These commands were left running, by Codex's id for them.
	children  map[string]string      // It maps a sub-agent's thread, and its path, to the call that made it.
	refused   *chat.Decision         // The user's reason for this newest refusal may follow as a message.
}

type storedCall struct {
	chat.Tool
	name      string // This is the tool's name as the model called it.
	arguments native.Line
	hasItem   bool
}

func newStoredCalls(turns *native.Builder, files rollouts) *storedCalls {
	return &storedCalls{
		Builder: turns, files: files, open: map[string]*storedCall{}, processes: map[string]*storedCall{}, children: map[string]string{},
	}
}

func (s *storedCalls) add(r *record) {
	switch p := &r.Payload; {
	case r.Type == "session_meta", r.Type == "turn_context":
		s.dir, s.hasItems = cmp.Or(p.Cwd, s.dir), s.hasItems || p.History == "paginated"
	case p.Type == "item_completed":
		s.addItem(p.Item)
	case p.Type == "patch_apply_end" && s.open[p.CallID] != nil:
		s.open[p.CallID].Changes = changes(storedChanges(p.Changes))
	case p.Type == "web_search_call" && !s.hasItems:
		query := cmp.Or(native.Line(p.Action).Get("query").Str, native.Line(p.Action).Get("url").Str)
		s.addItem(storedItem{Type: "WebSearch", ID: "search-" + r.Timestamp.String(), Query: query, Action: p.Action})
	case p.Type == "function_call", p.Type == "custom_tool_call", p.Type == "local_shell_call":
		s.addCall(r)
	case strings.HasSuffix(p.Type, "_call_output") && s.open[p.CallID] != nil:
		s.addResult(s.open[p.CallID], readOutput(p.Output))
	}
}

func (s *storedCalls) show(call *storedCall, state chat.ToolState, output string) {
	call.State, call.Parent = state, s.parent
	s.Emit(agents.ToolChanged{Tool: call.Tool, Output: agents.ClipOutput(output)})
}

func (s *storedCalls) addCall(r *record) {
	p := &r.Payload
	if s.parent != "" && s.Call(p.CallID) != nil {
		return // The sub-agent began as a copy of the conversation, with its parent's calls.
	}
	call := &storedCall{name: cmp.Or(p.Name, "shell"), arguments: native.Line(cmp.Or(p.Arguments, string(p.Action)))}
	call.Tool = chat.Tool{ID: p.CallID, Kind: chat.ToolOther, Name: p.Name, Input: cmp.Or(agents.Input([]byte(call.arguments)), p.Input)}
	call.Target = chat.Head(call.Input, maxTarget)
	s.open[call.ID] = call
	switch name := strings.TrimPrefix(strings.TrimSuffix(p.Namespace, "__")+"__"+p.Name, "__"); {
	case slices.Contains([]string{"exec_command", "shell", "shell_command", "container.exec"}, call.name):
		var argv []string
		command := call.arguments.Get("command")
		_ = json.Unmarshal([]byte(command.Raw), &argv) // A command that is no list is a line.
		line := cmp.Or(call.arguments.Get("cmd").Str, command.Str, commandLine(argv))
		call.Tool = chat.Tool{ID: call.ID, Kind: chat.ToolRun, Name: string(itemCommand), Target: line}
	case call.name == toolPatch:
		call.Tool = patchTool(call.ID, cmp.Or(p.Input, call.arguments.Get("input").Str), s.dir)
	case call.name == "spawn_agent":
		call.Kind, call.Target = chat.ToolAgent, call.arguments.Get("message").Str
	case call.name == toolImage:
		call.Kind, call.Target, call.Input = chat.ToolRead, fspath.Absolute(s.dir, call.arguments.Get("path").Str), ""
	case strings.HasPrefix(name, "mcp__"):
		call.Name = strings.Replace(strings.TrimPrefix(name, "mcp__"), "__", ".", 1)
	}
	isCard := !s.hasItems && !slices.Contains(ungated, call.name) && call.name != "write_stdin"
	if isCard || call.Kind == chat.ToolRun || call.Kind == chat.ToolEdit {
		s.show(call, chat.ToolRunning, "")
	}
}

func (s *storedCalls) addItem(stored storedItem) {
	it := stored.item()
	tool, output, ok := it.tool(true)
	copiedFromParent := s.parent != "" && s.Call(it.ID) != nil && s.open[it.ID] == nil
	if !ok || copiedFromParent {
		return
	}
	call := cmp.Or(s.open[it.ID], &storedCall{})
	if tool.Kind == chat.ToolAgent || tool.Kind == chat.ToolOther {
		tool.Input = cmp.Or(tool.Input, call.Input)
	}
	call.Tool, call.hasItem = tool, true
	call.Duration = time.Duration(stored.Duration.Secs)*time.Second + time.Duration(stored.Duration.Nanos)
	s.show(call, tool.State, output)
	if tool.State == chat.ToolDenied {
		s.refused = s.Deny(call.Tool, "")
	}
	if tool.Kind == chat.ToolAgent {
		s.children[it.AgentPath] = it.ID
		s.readChild(call, it.child())
	}
}

func (s *storedCalls) addResult(call *storedCall, output callOutput) {
	_, refusal, blocked := strings.Cut(output.text, "blocked by PreToolUse hook: ")
	declined := strings.Contains(output.text, "rejected by user") || strings.Contains(output.text, mcpRejected)
	switch {
	case call.hasItem:
	case call.name == "update_plan":
		s.addTodos(call)
	case call.name == "request_user_input":
		s.addAnswers(call, output.text)
	case call.name == "write_stdin":
		s.addPoll(s.processes[call.arguments.Get("session_id").String()], output)
	case output.process != "":
		s.processes[output.process] = call
		s.show(call, chat.ToolBackground, output.text)
	case output.exit != nil:
		s.exited(call, *output.exit, output.text)
	case blocked:
		s.show(call, chat.ToolDenied, refusal)
		if message, byUser := agents.DeclinedWith(refusal); byUser {
			s.Deny(call.Tool, message)
		}
	case s.Call(call.ID) == nil: // A live run shows no card for it either.
	case declined && len(output.text) < maxTarget+len(call.Target): // A longer output only quotes those words.
		s.show(call, chat.ToolDenied, "")
		s.refused = s.Deny(call.Tool, "")
	case strings.Contains(chat.Head(output.text, 100), "aborted"):
		s.show(call, chat.ToolStopped, "")
	case call.Kind == chat.ToolRun, call.Kind == chat.ToolEdit && !strings.HasPrefix(output.text, "Success"):
		s.show(call, chat.ToolFailed, output.text)
	case call.Kind == chat.ToolAgent:
		s.show(call, chat.ToolDone, "")
		s.readChild(call, native.Line(output.text).Get("agent_id").Str)
	default:
		s.show(call, chat.ToolDone, output.text)
	}
}

func (s *storedCalls) exited(call *storedCall, exit int, output string) {
	if call.Kind == chat.ToolRun {
		call.Exit = &exit
	}
	switch {
	case exit != 0:
		s.show(call, chat.ToolFailed, output)
	case call.Kind == chat.ToolEdit:
		s.show(call, chat.ToolDone, "")
	default:
		s.show(call, chat.ToolDone, output)
	}
}

// addPoll adds to a command what the model has read of it since it was left running.
func (s *storedCalls) addPoll(call *storedCall, output callOutput) {
	switch {
	case call == nil || call.hasItem:
	case output.exit != nil:
		s.exited(call, *output.exit, s.Call(call.ID).Text+output.text)
	default:
		s.show(call, chat.ToolBackground, s.Call(call.ID).Text+output.text)
	}
}

func (s *storedCalls) addTodos(call *storedCall) {
	var arguments struct{ Plan plan }
	if s.parent == "" && jsonrpc.Decode(call.arguments, &arguments) == nil {
		s.Emit(arguments.Plan.todos())
	}
}

func (s *storedCalls) addAnswers(call *storedCall, output string) {
	var asked serverRequest
	var reply questionsReply
	if jsonrpc.Decode(call.arguments, &asked) != nil || jsonrpc.Decode([]byte(output), &reply) != nil {
		return // The question was never put to the user.
	}
	request, answer := asked.questions(), chat.Answer{Allow: len(reply.Answers) > 0}
	for i, q := range asked.Questions {
		if answer.Allow {
			answer.Replies = append(answer.Replies, native.Reply(request.Questions[i], strings.Join(reply.Answers[q.ID].Answers, ", ")))
		}
	}
	decision := s.Decide(request, answer)
	if !answer.Allow {
		s.refused = decision
	}
}

// readChild adds a sub-agent's calls and its report, which are in a rollout of its own.
func (s *storedCalls) readChild(call *storedCall, thread string) {
	path := s.files.newest(thread)
	if s.children[thread] != "" || thread == "" {
		return
	}
	s.children[thread] = call.ID
	child := newStoredCalls(s.Builder, s.files)
	child.parent, child.children = call.ID, s.children
	var report string
	// Without the file, the parent's own has the report.
	_ = readRecords(context.Background(), native.Span{Path: path}, s.Builder, func(r *record) {
		if r.Type == "event_msg" && r.kind() == recordAgentMessage {
			report = cmp.Or(r.Payload.Message, r.Payload.Item.words())
		}
		child.add(r)
	})
	s.setReport(thread, report)
}

// setReport makes a sub-agent's last words the output of the call that made it.
func (s *storedCalls) setReport(child, report string) {
	if block := s.Call(s.children[child]); block != nil && report != "" {
		block.Text = agents.ClipOutput(report)
	}
}
