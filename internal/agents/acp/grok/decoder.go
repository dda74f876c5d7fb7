package grok

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// A decoder turns Grok's updates, live or stored, into the events of a transcript.
type decoder struct {
	*acp.Decoder
	home, userHome string // These are Grok's own folder and the user's home.

	stream        int64    // It is when the newest call of the model began, which tells calls apart.
	unfinished    []string // These items came from a call of the model that has not ended.
	retried       bool     // That call has failed, and Grok is trying again.
	streamAtRetry int64

	spawning []*acp.Call // The sub-agents of these calls have not appeared yet.
	tasks    []task
	jobs     []agents.Task
	listed   []agents.Task // These were last reported.
}

// decode takes an update of the main session.
func (d *decoder) decode(n *notification) {
	switch u := &n.Update; u.Variant {
	case acp.UpdateReplyChunk, acp.UpdateThought:
		d.chunk(n)
	case acp.UpdatePlan:
		// The copy that closes a turn has no prompt, and shows unfinished items as done.
		if n.Meta.PromptID != "" {
			d.Decode(&u.Update)
		}
	case updateRetry:
		d.retried, d.streamAtRetry = true, d.stream
	case updateCallEnded:
		if d.retried && d.stream == d.streamAtRetry { // The retry has brought tool calls and no text.
			d.retract()
		}
		d.unfinished, d.retried = nil, false
	case acp.UpdateCall, updateTurnEnded:
		d.unfinished, d.retried = nil, false
		d.decodeWork(n)
	case updateCompacted:
		d.Note(chat.Notice{Kind: chat.NoticeCompacted})
	case updateImageDropped:
		d.Note(chat.Notice{Kind: chat.NoticeFromAgent, Detail: strings.Join(u.Notes, "\n")})
	case acp.UpdateUsage, acp.UpdateNotice:
		d.Decode(&u.Update)
	default:
		d.decodeWork(n)
	}
}

// chunk takes a piece of text. It retracts a broken stream only when the next one
// begins, since the last piece of the broken one can come after the retry is reported.
func (d *decoder) chunk(n *notification) {
	if n.Meta.Stream != d.stream {
		if d.retried {
			d.retract()
		}
		d.stream, d.unfinished = n.Meta.Stream, nil
		d.Break()
	}
	n.Update.Report = n.Update.Meta.Command
	item := d.Chunk(&n.Update.Update)
	if item != "" && !slices.Contains(d.unfinished, item) {
		d.unfinished = append(d.unfinished, item)
	}
}

func (d *decoder) retract() {
	for _, item := range d.unfinished {
		d.Emit(agents.Retracted{Item: item})
	}
}

// decodeWork takes what the main session and its sub-agents have in common: tools and tasks.
func (d *decoder) decodeWork(n *notification) {
	switch u := &n.Update; u.Variant {
	case acp.UpdateCall:
		d.tool(n)
	case acp.UpdateCallChange:
		if d.Call(u.ToolCallID) != nil { // A command's output can outlast its turn.
			d.tool(n)
		}
	case updateBackgrounded:
		d.backgrounded(n)
	case updateSpawned:
		d.spawned(n)
	case updateTaskEnded:
		d.taskEnded(u)
	case updateJobCreated, updateJobDeleted:
		d.jobChanged(u)
	case updateSubagentEnded:
		d.subagentEnded(u)
	default:
	}
}

const spawnTool = "spawn_subagent"

// toolKinds gives the kind that Grok leaves out of a call's first update.
var toolKinds = map[string]acp.CallKind{
	"run_terminal_command": acp.CallExecute,
	"monitor":              acp.CallExecute,
	"read_file":            acp.CallRead,
	"list_dir":             acp.CallRead,
	"search_replace":       acp.CallEdit,
	"write":                acp.CallEdit,
	"grep":                 acp.CallSearch,
	"web_search":           acp.CallFetch,
	"web_fetch":            acp.CallFetch,
	"use_tool":             acp.CallOther,
}

func (d *decoder) tool(n *notification) {
	u := &n.Update
	known := d.Call(u.ToolCallID)
	wasRunning := known == nil || known.State == chat.ToolRunning
	var output gjson.Result
	if u.RawOutput != nil && u.Status.Final() {
		output = gjson.ParseBytes(*u.RawOutput)
	}
	u.Name = u.Meta.Tool.Name
	u.Kind = cmp.Or(toolKinds[u.Name], u.Kind)
	if u.Status == "" && u.Kind == acp.CallExecute || output.Get("type").Str == "BackgroundTaskStarted" {
		u.Content = nil // The content describes the command, and is not its output.
	}
	if text := d.resultText(output); text != "" {
		u.Content = acp.Contents{{Block: acp.Block{Type: "text", Text: text}}}
	}
	if known != nil && known.Arguments != nil {
		u.RawInput = nil // Later updates repeat it in Grok's own form.
	}

	c := d.Merge(&u.Update)
	in := inputOf(c)
	if u.Variant == acp.UpdateCall {
		c.Parent, c.Hidden = d.parentOf(n.SessionID), hasOwnEvent(c.Name, in.Path, n.SessionID)
	}
	switch {
	case c.Name == spawnTool:
		d.spawn(c, u, output, wasRunning)
	case in.MCPTool != "":
		c.Input = agents.Input(in.MCPInput)
		c.Name, c.Target = strings.Replace(in.MCPTool, "__", ".", 1), chat.Head(c.Input, maxTarget)
	case c.Kind == chat.ToolEdit && len(c.Changes) == 0 && in.Path != "":
		c.Target = resolve(d.Dir, d.userHome, in.Path)
	}
	d.Show(c)
	d.listTasks()
}

// maxTarget is how much of an MCP call's arguments stands for it.
const maxTarget = 1 << 10

// resultText returns the result of the tools whose content has none of it, or only a part.
func (d *decoder) resultText(output gjson.Result) string {
	switch output.Get("type").Str {
	case "Bash":
		if path := output.Get("output_file").Str; output.Get("truncated").Bool() && fspath.Within(d.home, path) {
			text, _ := agents.ReadText(path, 32<<20) // Without the file, the content still has both ends of the output.
			return text
		}
	case "GrepSearch":
		var found []byte
		_ = json.Unmarshal([]byte(output.Get("stdout").Raw), &found) // Without the matches, the content still has their number.
		return string(found)
	case "ListDir":
		return output.Get("Content.content").Str
	case "WebSearch":
		return output.Get("content").Str
	case "MCP":
		return cmp.Or(output.Get("output.OkayOutput").Str, output.Get("output.Error").Str)
	}
	return ""
}

func inputOf(c *acp.Call) (in toolInput) {
	_ = jsonrpc.Decode(c.Arguments, &in) // The model may have sent anything.
	return in
}

// conversational are the tools that touch nothing, and show as a to-do list, a question or a plan.
var conversational = []string{"todo_write", "ask_user_question", "exit_plan_mode"}

// hasOwnEvent reports whether a call needs no card.
func hasOwnEvent(tool, path, session string) bool {
	isPlan := filepath.Base(path) == "plan.md" && filepath.Base(filepath.Dir(path)) == session
	return isPlan || slices.Contains(conversational, tool)
}
