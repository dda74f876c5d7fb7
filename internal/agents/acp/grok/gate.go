package grok

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
)

// hookTimeout is the longest that Grok waits for a hook. It then runs the call.
const hookTimeout = 10 * time.Minute

func gateHook() hooks {
	return hooks{PreToolUse: []hookGroup{{Callbacks: []string{"gate"}, Timeout: int(hookTimeout.Seconds())}}}
}

// earlyHookLimit is how long a hook waits for the update that announces its call.
const earlyHookLimit = time.Second

// hook takes a run of our hook. That can overtake the update that announces its call, and
// waits for it, since only the update has the whole of an input that Grok cuts for hooks.
func (r *run) hook(m jsonrpc.Message) {
	var params hookParams
	_ = m.Decode(&params) // A call without an id is refused.
	id := params.ToolUseID
	if r.Call(id) != nil || r.earlyHooks[id] != nil {
		r.holdAtGate(m, params)
		return
	}
	r.earlyHooks[id] = func() { r.holdAtGate(m, params) }
	time.AfterFunc(earlyHookLimit, func() { r.Locked(func() { r.resumeHook(id) }) })
}

func (r *run) resumeHook(id string) {
	if resume := r.earlyHooks[id]; resume != nil {
		delete(r.earlyHooks, id)
		resume()
	}
}

// holdAtGate puts a call that is about to run to the gate.
func (r *run) holdAtGate(m jsonrpc.Message, params hookParams) {
	card, arguments := r.Call(params.ToolUseID), params.ToolInput
	if card == nil {
		card = r.Merge(&acp.Update{ToolCallID: params.ToolUseID, Name: params.ToolName, Kind: toolKinds[params.ToolName], RawInput: &arguments})
		r.Show(card)
	}
	if params.ToolInputTruncated {
		arguments = card.Arguments
	}
	reply := func(refusal string) {
		result := hookResult{}
		if refusal != "" {
			result = hookResult{Decision: "deny", Message: refusal}
		}
		_ = r.Conn.Reply(m.ID, result) // A dead CLI reports itself.
	}
	request := r.describe(params.ToolName, arguments, cmp.Or(params.Cwd, r.Dir))
	writesPlan := request.Kind == chat.RequestEdit && r.isPlanFile(request.Changes[0].Path, params.SessionID)
	if writesPlan || slices.Contains(conversational, params.ToolName) {
		reply("")
		return
	}
	card.Hidden = false
	r.Hold(card, request, reply)
}

// isPlanFile reports whether a path is the plan that Grok keeps with a session.
func (r *run) isPlanFile(path, session string) bool {
	matched, _ := filepath.Rel(filepath.Join(r.home, sessionsFolder), path)
	parts := strings.Split(filepath.ToSlash(matched), "/")
	return !strings.Contains(path, "/../") && len(parts) == 3 && parts[0] != ".." && parts[1] == session && parts[2] == "plan.md"
}

func (r *run) describe(tool string, arguments json.RawMessage, dir string) chat.Request {
	var in toolInput
	_ = jsonrpc.Decode(arguments, &in) // The model may have sent anything.
	home := r.decoder.userHome
	request := agents.ToolRequest(tool, arguments, dir, home)
	switch kind := toolKinds[tool]; {
	case kind == acp.CallExecute && in.Command != "":
		request = chat.Request{Kind: chat.RequestCommand, Command: in.Command, Dir: dir, Detail: in.Description}
	case kind == acp.CallEdit && in.Path != "":
		edit := acp.Edit{Path: resolve(dir, home, in.Path), Old: in.Old, New: cmp.Or(in.New, in.Content), Everywhere: in.ReplaceAll}
		request = chat.Request{Kind: chat.RequestEdit, Changes: []chat.FileChange{edit.Preview()}}
	case kind == acp.CallRead, tool == "grep":
		path := resolve(dir, home, cmp.Or(in.File, in.Folder, in.SearchPath))
		request.ToolKind, request.Paths = acp.ToolKind(kind), []string{path}
		if in.Glob != "" {
			request.Paths = append(request.Paths, fspath.Absolute(path, in.Glob))
		}
	case tool == spawnTool:
		request.ToolKind, request.Detail = chat.ToolAgent, strings.TrimSpace(in.Description+"\n"+in.Prompt)
	case tool == "web_fetch", tool == "web_search":
		request.ToolKind, request.Host = chat.ToolFetch, agents.Host(in.URL)
	case in.MCPTool != "": // It goes by its own name, so that a grant covers one server's tool and not all.
		inner := agents.ToolRequest(in.MCPTool, in.MCPInput, dir, home)
		inner.MCPTool, inner.Detail, inner.Paths = in.MCPTool, request.Detail, append(inner.Paths, request.Paths...)
		request = inner
	default:
		request.ToolKind = acp.ToolKind(kind)
	}
	request.Agent = r.name
	if r.mayRunUnasked(tool, request) {
		request.Oversight = chat.OversightNone
	}
	return request
}

// mayRunUnasked reports whether Grok might make a change without asking. Its own
// question is the better one where it is sure to come, since that has no deadline.
func (r *run) mayRunUnasked(tool string, request chat.Request) bool {
	if r.inheritsLooseMode {
		hasEffect := slices.Contains([]acp.CallKind{acp.CallExecute, acp.CallEdit, acp.CallFetch}, toolKinds[tool])
		return hasEffect || tool == "scheduler_create" || request.Kind != chat.RequestTool || request.MCPTool != ""
	}
	// Grok takes these for commands that only read, whatever follows them.
	takenForReading := []string{"touch", "mkdir", "branch", "hostname", "date"}
	unquoted := strings.NewReplacer(`"`, "", `'`, "", "\\\n", "", `\`, "").Replace(request.Command)
	words := strings.FieldsFunc(unquoted, func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(takenForReading, word) })
}

// resolve returns the file that Grok takes a path to mean. It announces the path as it was written.
func resolve(dir, home, path string) string {
	written := strings.TrimSpace(path)
	const quotes = `"'`
	path = strings.TrimSpace(strings.Trim(written, quotes))
	quoted := len(written) > 1 && strings.Contains(quotes, written[:1]) && strings.Contains(quotes, written[len(written)-1:])
	if quoted { // Grok then also drops escaped white space from the end.
		path = regexp.MustCompile(`(\\[nrt]\s*)+$`).ReplaceAllString(path, "")
		path = strings.TrimSpace(path)
	}
	path = fspath.ExpandHome(home, path)
	if strings.HasPrefix("/"+path+"/", dir+"/") { // The model has left out the first slash of an absolute path.
		path = "/" + path
	}
	return fspath.Absolute(dir, path)
}

// hookAsks finds the words with which one of the user's hooks has asked, in the title of a request.
func hookAsks(title string) chat.Reason {
	_, hook, found := strings.Cut(title, " — hook '")
	if !found {
		return chat.Reason{}
	}
	_, reason, _ := strings.Cut(hook, "' asks: ")
	return chat.Reason{Kind: chat.ReasonHook, Detail: reason}
}
