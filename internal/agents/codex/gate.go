package codex

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// announceLimit is how long a call waits for Codex to say that its hook has started.
const announceLimit = 250 * time.Millisecond

// A hookRun is one run of our hook, of which we hear twice and in either order. The socket
// brings the call, and Codex's own notification brings its thread and its place among the events.
type hookRun struct {
	call    *hookCall
	thread  *thread
	handled bool // The call has gone to the gate, or its hook has left.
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
		if run.call != nil { // A second call with the same id has to pass the gate too.
			run = &hookRun{}
		}
		run.call = call
		if run.thread != nil {
			c.holdAtGate(run)
		} else {
			time.AfterFunc(announceLimit, func() { c.Locked(func() { c.holdAtGate(run) }) })
		}
	})
}

// hookLeft takes the end of a hook that had no answer yet.
func (c *conversation) hookLeft(call *hookCall) {
	c.Locked(func() {
		if run := c.hooks[call.ID]; run != nil && run.call == call {
			run.handled = true
		}
		c.Gate.Drop(call.ID)
	})
}

// hookChanged takes the start or the end of a hook, ours or the user's.
func (c *conversation) hookChanged(th *thread, event hookEvent, ended bool) {
	refusal := event.Status == "blocked" || event.Status == "stopped"
	if refusal && event.EventName == "userPromptSubmit" && th == c.main {
		c.promptBlocked(event.reason())
	}
	_, id, ours := strings.Cut(event.ID, hookSource+":")
	if !ours || event.EventName != "preToolUse" || !c.gated {
		return
	}
	if !ended {
		run := c.hookRun(id)
		run.thread = th
		if run.call != nil {
			c.holdAtGate(run)
		}
		return
	}
	delete(c.hooks, id)
	if call := c.calls[id]; call != nil {
		call.released = true
	}
	if event.Status == "failed" { // Codex is about to run the call all the same.
		c.Abort(&chat.Notice{Kind: chat.NoticeTurnFailed, Detail: i18n.CodexGateFailed.F(event.reason())})
	}
}

func (n hookEvent) reason() string {
	var texts []string
	for _, entry := range n.Entries {
		texts = append(texts, entry.Text)
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// ungated are tools that touch nothing, and show as a to-do list or a question.
var ungated = []string{"update_plan", "request_user_input", "request_user_input_async"}

// holdAtGate puts a call that is about to run to the gate.
func (c *conversation) holdAtGate(run *hookRun) {
	if run.handled {
		return
	}
	run.handled = true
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
		c.advance(th, modelPolling, modelMovedOn)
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
	if hook.Tool != toolPatch || patch == "" {
		return nil
	}
	for _, call := range c.calls {
		heldCommand := call.itemless && call.thread == th && call.Kind == chat.ToolRun
		if heldCommand && strings.Contains(call.Target, patch) {
			return call
		}
	}
	return nil
}

// endItemlessCalls ends the cards of the calls that Codex has finished with, and made no item for.
func (c *conversation) endItemlessCalls(th *thread) {
	state := chat.ToolFailed
	if c.Stopping() {
		state = chat.ToolStopped // An interrupt ends a command that has only just begun.
	}
	for id, call := range c.calls {
		if call.thread == th && call.itemless && call.released {
			delete(c.calls, id)
			output := call.storedOutput()
			call.Exit = output.exit
			c.report(call, state, output.text)
		}
	}
}

// checkGated warns, once, of a command that has begun without the hook, as under a policy that allows only its own.
func (c *conversation) checkGated(it item) {
	if c.gated && it.Type == itemCommand {
		c.Warn(i18n.AgentUngated.String())
	}
}
