package claude

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
)

// hookTimeout is about the longest that a timer of the CLI's can run.
const hookTimeout = 20 * 24 * time.Hour

// The ids of our callbacks.
const (
	callbackGate   = "gate"
	callbackPrompt = "prompt"
	callbackStop   = "stop"
)

// hooks returns the callbacks that tasuki registers. They run even where the user's own hooks are off.
func hooks() map[string][]hookMatcher {
	return map[string][]hookMatcher{
		"PreToolUse":       {{Callbacks: []string{callbackGate}, Timeout: int(hookTimeout.Seconds()), OnFailure: "block"}},
		"UserPromptSubmit": {{Callbacks: []string{callbackPrompt}}},
		"Stop":             {{Callbacks: []string{callbackStop}}},
	}
}

func (d *decoder) calledBack(id string, request cliRequest) {
	var hook hookInput
	parse(request.Input, &hook)
	switch request.Callback {
	case callbackGate:
		d.calling(id, hook)
	case callbackPrompt:
		d.post(respond(id, d.submitted(hook.Prompt)))
	default:
		d.setJobs(hook.Jobs)
		d.post(respond(id, hookOutput{}))
	}
}

// calling puts a call that is about to run to the gate.
func (d *decoder) calling(id string, hook hookInput) {
	release := agents.Release(func(refusal string) {
		delete(d.callbacks, id)
		var output hookOutput
		if refusal != "" {
			d.deny(hook.Call)
			output.Specific = hookDecision{Event: "PreToolUse", Decision: "deny", Reason: refusal}
		}
		d.post(respond(id, output))
	})
	if d.cards[hook.Call] == nil { // A sub-agent's hook can come ahead of the line that tells of its call.
		d.cards[hook.Call] = &card{Tool: chat.Tool{ID: hook.Call, Name: hook.Tool}, hidden: true}
	}
	d.cards[hook.Call].dir, d.cards[hook.Call].gated = hook.Dir, true
	// The hook's input is the one that counts: its paths have been made absolute.
	c := newCard("", block{ID: hook.Call, Name: hook.Tool, Input: hook.Input})
	switch {
	case c.hidden || d.readsRecord(c) || d.writesOwnNotes(c):
		release("")
	case d.Stopping():
		release.Stopped()
	default:
		call := d.describe(c, hook.Input, hook.Dir)
		call.Oversight = oversight(hook.Mode)
		d.callbacks[id] = hook.Call
		d.Gate.Hold(call, release)
	}
}

// oversight goes by the mode of the call itself, since a sub-agent can have one of its own.
func oversight(mode string) chat.Oversight {
	switch mode {
	case modeDefault, modePlan:
		return chat.OversightAsks
	case modeEdits:
		return chat.OversightEditsPass
	default:
		return chat.OversightNone
	}
}

// readsRecord reports whether a call only reads in Options.Readable. An allow
// rule cannot say that, since not every path can be written as a rule's pattern.
func (d *decoder) readsRecord(c *card) bool {
	switch c.Name {
	case "Read":
		return fspath.Within(d.opts.Readable, c.input.FilePath)
	case "Grep":
		return fspath.Within(d.opts.Readable, c.input.Path)
	default:
		return false
	}
}

// writesOwnNotes reports whether a call writes the CLI's plan or its memory, which is no edit of the user's files.
func (d *decoder) writesOwnNotes(c *card) bool {
	if c.Kind != chat.ToolEdit || filepath.Ext(c.Target) != ".md" || filepath.Clean(c.Target) != c.Target {
		return false
	}
	folder := filepath.Dir(c.Target)
	isMemory := filepath.Base(folder) == "memory" && filepath.Dir(filepath.Dir(folder)) == d.places.projects
	return isMemory || slices.Contains(d.places.plans, folder)
}

// describe makes the request for a call that is to run in dir. That may not be the run's own folder, since a `cd` lasts.
func (d *decoder) describe(c *card, arguments json.RawMessage, dir string) chat.Request {
	dir = cmp.Or(dir, d.opts.Dir)
	absolute := func(path string) string { return fspath.Absolute(dir, fspath.ExpandHome(d.places.home, path)) }
	request := chat.Request{Kind: chat.RequestTool, Name: c.Name, Detail: c.Target}
	switch in := c.input; {
	case c.Name == "AskUserQuestion":
		request = chat.Request{Kind: chat.RequestQuestion, Questions: questions(in)}
	case c.Name == "ExitPlanMode":
		request = chat.Request{Kind: chat.RequestPlan, Detail: in.Plan}
	case c.Kind == chat.ToolRun && c.Target != "":
		request = chat.Request{Kind: chat.RequestCommand, Command: c.Target, Dir: dir, Detail: in.Description, LeavesSandbox: in.NoSandbox}
		request.Shell = chat.ShellPOSIX // On Windows too, where its Bash is Git's.
		if c.Name == "PowerShell" {
			request.Shell = chat.ShellPowerShell
		}
	case c.Kind == chat.ToolEdit && filepath.IsAbs(c.Target):
		request = chat.Request{Kind: chat.RequestEdit, Changes: []chat.FileChange{c.proposedChange(d.read(c.Target))}}
	case c.Kind == chat.ToolRead:
		request.Paths = []string{absolute(c.Target)}
	case c.Kind == chat.ToolSearch:
		request.Paths = searchPaths(c, absolute(in.Path))
		request.Detail += "\n" + request.Paths[0]
	case c.Kind == chat.ToolAgent:
		request.Detail = strings.TrimSpace(in.Description + "\n" + in.Prompt)
	case c.Kind == chat.ToolFetch:
		request.Host = agents.Host(in.URL)
	default:
		request = agents.ToolRequest(c.Name, arguments, dir, d.places.home)
		if tool, isMCP := strings.CutPrefix(c.Name, "mcp__"); isMCP {
			request.MCPTool = tool
		}
	}
	if c.Name == "EnterWorktree" {
		request.Why = chat.Reason{Kind: chat.ReasonMovesSession}
	}
	if request.Kind == chat.RequestTool {
		request.ToolKind = c.Kind
	}
	request.ToolID, request.Agent = c.ID, d.name
	return request
}

// searchPaths returns the folder of a search, and the pattern of the files that it reads if there is one.
func searchPaths(c *card, folder string) []string {
	switch pattern := c.input.Pattern; {
	case c.Name == "Glob": // It reads only names, in the folder that its pattern begins with.
		if wild := strings.IndexAny(pattern, "*?[{"); wild >= 0 {
			pattern = pattern[:strings.LastIndexByte(pattern[:wild], '/')+1]
		}
		return []string{fspath.Absolute(folder, pattern)}
	case c.input.Glob != "":
		return []string{folder, fspath.Absolute(folder, c.input.Glob)}
	default:
		return []string{folder}
	}
}

// reasonToAsk says why the CLI means a question for a person, if it does. For a line
// of several commands it names a safety check only by ClassifierApprovable, and
// an ask rule not at all, so the policy looks those up itself.
func (r cliRequest) reasonToAsk() chat.Reason {
	switch {
	case r.RuleSource == "policySettings":
		return chat.Reason{Kind: chat.ReasonManaged, Detail: r.Reason}
	case r.ReasonType == "rule", r.AskRule != nil:
		return chat.Reason{Kind: chat.ReasonRule, Detail: r.Reason}
	case r.ReasonType == "hook":
		return chat.Reason{Kind: chat.ReasonHook, Detail: r.Reason}
	case r.ReasonType == "safetyCheck", r.ClassifierApprovable != nil, r.NeedsUser, r.DefaultToNo:
		return chat.Reason{Kind: chat.ReasonSafety, Detail: r.Reason}
	default:
		return chat.Reason{}
	}
}

// checkGated warns, once, of a CLI that runs calls without the hook, as it does under --bare.
func (d *decoder) checkGated(c *card) {
	if d.expectsGate && !c.gated && c.Kind == chat.ToolRun {
		d.expectsGate = false
		d.Tell(i18n.AgentUngated.String())
	}
}
