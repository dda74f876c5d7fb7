package codex

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/fspath"
	"tasuki/internal/i18n"
)

// announceLimit is how long a call waits for Codex to say that its hook has started.
const announceLimit = 250 * time.Millisecond

// A hookRun joins the two halves of what is known of a run of our hook. The call
// comes by the socket, and its thread and its place among the events by Codex's own pipe.
type hookRun struct {
	call   *hookCall
	thread *thread
	shown  bool
}

func (c *conversation) hookRun(id string) *hookRun {
	if c.hooks[id] == nil {
		c.hooks[id] = &hookRun{}
	}
	return c.hooks[id]
}

func (c *conversation) hookCalled(call *hookCall) {
	c.Locked(func() {
		run := c.hookRun(call.ID)
		if run.call != nil {
			run = &hookRun{}
		}
		run.call = call
		if run.thread != nil {
			c.calling(run)
		} else {
			time.AfterFunc(announceLimit, func() { c.Locked(func() { c.calling(run) }) })
		}
	})
}

func (c *conversation) hookLeft(call *hookCall) {
	c.Locked(func() {
		if run := c.hooks[call.ID]; run != nil && run.call == call {
			run.shown = true
		}
		c.Gate.Drop(call.ID)
	})
}

// hookChanged takes Codex's news of a hook, ours or the user's.
func (c *conversation) hookChanged(th *thread, news hookNews, ended bool) {
	if news.EventName == "userPromptSubmit" && th == c.main && (news.Status == "blocked" || news.Status == "stopped") {
		c.promptBlocked(news.reason())
	}
	_, id, ours := strings.Cut(news.ID, "/<session-flags>/config.toml:")
	if !ours || news.EventName != "preToolUse" || !c.gated {
		return
	}
	if !ended {
		run := c.hookRun(id)
		run.thread = th
		if run.call != nil {
			c.calling(run)
		}
		return
	}
	delete(c.hooks, id)
	if call := c.calls[id]; call != nil {
		call.released = true
	}
	if news.Status == "failed" { // Codex is about to run the call all the same
		c.Abort(&chat.Notice{Kind: chat.NoticeTurnFailed, Detail: i18n.CodexGateFailed.F(news.reason())})
	}
}

func (n hookNews) reason() string {
	var texts []string
	for _, entry := range n.Entries {
		texts = append(texts, entry.Text)
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// ungated are tools that touch nothing, and show as a to-do list or a question.
var ungated = []string{"update_plan", "request_user_input", "request_user_input_async"}

// calling puts a call that is about to run to the gate.
func (c *conversation) calling(run *hookRun) {
	if run.shown {
		return
	}
	run.shown = true
	hook, th := run.call, cmp.Or(run.thread, c.main)
	switch {
	case c.Stopping():
		agents.Release(hook.answer).Stopped()
		return
	case slices.Contains(ungated, hook.Tool):
		hook.answer("")
		return
	}
	request, tool := c.describe(hook.hookInput)
	hold, card := c.Gate.Hold, c.shellPatch(th, hook.hookInput)
	if card != nil {
		hold, request.ToolID = c.Gate.HoldAgain, card.ID
	} else {
		card = &call{Tool: tool, thread: th, itemless: true}
		if th.card != nil {
			card.Parent = th.card.ID
		}
	}
	// Codex sends no item for a call that is refused, even by its own sandbox, so the card begins here.
	if request.Kind != chat.RequestTool && c.calls[card.ID] != card {
		c.advance(th, returned, leftOn)
		c.calls[card.ID] = card
		c.report(card, chat.ToolRunning, "")
	}
	if request.Kind == chat.RequestTool && c.Turn != nil {
		c.Turn.inputs[card.ID] = card.Input
	}
	hold(request, func(refusal string) {
		if refusal != "" {
			delete(c.calls, card.ID)
			c.report(card, chat.ToolDenied, refusal)
		}
		hook.answer(refusal)
	})
}

// shellPatch finds the command that a patch came in. Codex takes `apply_patch <<EOF`
// out of a command, and calls the hook again with an id that no item will have.
func (c *conversation) shellPatch(th *thread, hook hookInput) *call {
	patch := strings.TrimSpace(hook.arguments().Command)
	for _, call := range c.calls {
		if hook.Tool == toolPatch && patch != "" && call.itemless && call.thread == th && call.Kind == chat.ToolRun && strings.Contains(call.Target, patch) {
			return call
		}
	}
	return nil
}

// The names that the hook gives to Codex's own tools.
const (
	toolCommand = "Bash"
	toolPatch   = "apply_patch"
	toolImage   = "view_image"
)

func (h hookInput) arguments() (arguments struct{ Command, Path string }) {
	_ = jsonrpc.Decode(h.Input, &arguments) // the model may have sent anything
	return arguments
}

func (c *conversation) describe(hook hookInput) (request chat.Request, tool chat.Tool) {
	in, dir := hook.arguments(), cmp.Or(hook.Cwd, c.opts.Dir)
	tool = chat.Tool{ID: hook.ID, Kind: chat.ToolOther, Name: hook.Tool}
	switch hook.Tool {
	case toolCommand:
		// The hook is not told whether the command asks to leave the sandbox, and no call asks twice.
		request = chat.Request{Kind: chat.RequestCommand, Command: in.Command, Dir: dir, LeavesSandbox: c.sandboxed()}
		tool.Kind, tool.Name, tool.Target = chat.ToolRun, string(itemCommand), in.Command
	case toolPatch:
		tool = patchTool(hook.ID, in.Command, dir)
		request = chat.Request{Kind: chat.RequestEdit, Changes: tool.Changes}
	case toolImage:
		tool.Kind, tool.Target = chat.ToolRead, fspath.Absolute(dir, in.Path)
		request = chat.Request{Kind: chat.RequestTool, ToolKind: chat.ToolRead, Name: hook.Tool, Detail: tool.Target, Paths: []string{tool.Target}}
	default:
		tool.Input = agents.Input(hook.Input)
		tool.Target = chat.Head(tool.Input, maxTarget)
		request = agents.ToolRequest(hook.Tool, hook.Input, dir, c.home)
		if name, isMCP := strings.CutPrefix(hook.Tool, "mcp__"); isMCP {
			request.MCPTool, request.Name = name, strings.Replace(name, "__", ".", 1)
			tool.Name = request.Name
		}
	}
	request.ToolID, request.Agent = hook.ID, c.name
	if request.Kind != chat.RequestTool && c.Turn != nil {
		request.Oversight = c.Turn.oversight()
	}
	return request, tool
}

func patchTool(id, patch, dir string) chat.Tool {
	tool := chat.Tool{ID: id, Kind: chat.ToolEdit, Name: string(itemFileChange), Changes: patchChanges(patch, dir)}
	if len(tool.Changes) > 0 {
		tool.Target = tool.Changes[0].Path
	}
	return tool
}

// patchChanges names every path in a patch that has not been applied yet, with
// its lines as they stand. It reads a header as loosely as Codex might.
func patchChanges(patch, dir string) (all []chat.FileChange) {
	var body strings.Builder
	finish := func() {
		if diff := body.String(); len(all) > 0 && diff != "" {
			if !strings.HasPrefix(diff, "@@") {
				diff = "@@\n" + diff
			}
			all[len(all)-1].Diff = agents.Hunks(diff)
		}
		body.Reset()
	}
	headers := []string{"*** Add File", "*** Update File", "*** Delete File", "*** Move to"}
	for line := range strings.Lines(patch) {
		header, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if slices.Contains(headers, header) {
			finish()
			all = append(all, chat.FileChange{Path: fspath.Absolute(dir, path)})
		} else if !strings.HasPrefix(header, "***") {
			body.WriteString(line)
		}
	}
	finish()
	return all
}

// closeItemless ends the cards of the calls that Codex has finished with, and made no item for.
func (c *conversation) closeItemless(th *thread) {
	state := chat.ToolFailed
	if c.Stopping() {
		state = chat.ToolStopped // an interrupt ends a command that has only just begun
	}
	for id, call := range c.calls {
		if call.thread == th && call.itemless && call.released {
			delete(c.calls, id)
			c.report(call, state, call.storedOutput())
		}
	}
}

// checkGated warns, once, of a command that has begun without the hook, as under a policy that allows only its own.
func (c *conversation) checkGated(it item) {
	if c.gated && it.Type == itemCommand {
		c.Warn(i18n.AgentUngated.String())
	}
}
