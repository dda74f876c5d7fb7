package codex

import (
	"cmp"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// A call is a tool call that has begun.
//
// Codex has no background commands as such. It waits some seconds for any
// command, then lets the model go on, and leaves it running even at an interrupt.
type call struct {
	chat.Tool
	thread   *thread
	wait     waitState
	checked  bool   // It has been looked up among Codex's running commands.
	process  string // This is Codex's id for the command, if it was found running.
	stopped  bool   // We have told Codex to end it.
	itemless bool   // Only the hook has reported it, and no item has.
	released bool   // Its hook has ended.
}

// A waitState says whether the model still waits for a command that is running.
type waitState int

const (
	modelWaiting waitState = iota // The model has had no result yet.
	modelPolling                  // The model has had a first result, and may be polling, which Codex does not show.
	modelMovedOn                  // The model has gone on to another tool, or finished.
)

func (c *conversation) report(call *call, state chat.ToolState, output string) {
	call.State = state
	c.Emit(agents.ToolChanged{Tool: call.Tool, Output: output})
}

func (c *conversation) toolChanged(th *thread, it item, ended bool) {
	tool, output, ok := it.tool(ended)
	if !ok {
		return
	}
	if th.card != nil {
		tool.Parent = th.card.ID
	}
	if c.Turn != nil { // A sub-agent's item has only a part of its input.
		tool.Input = cmp.Or(tool.Input, c.Turn.inputs[it.ID])
	}
	current := c.calls[it.ID]
	if current == nil {
		if !ended {
			c.checkGated(it)
		}
		c.advance(th, modelPolling, modelMovedOn)
		current = &call{thread: th}
		c.calls[it.ID] = current
	}
	current.Tool, current.itemless = tool, false
	if ended {
		delete(c.calls, it.ID)
		if current.stopped {
			current.Exit, tool.State = nil, chat.ToolStopped
		}
		if tool.Kind == chat.ToolAgent {
			working := c.attachSubAgent(current, it)
			if working {
				tool.State = chat.ToolRunning
			}
		}
	}
	c.report(current, tool.State, output)
	at := slices.IndexFunc(c.tasks, func(task agents.Task) bool { return task.ID == it.ID })
	if ended && at >= 0 {
		c.setTasks(slices.Concat(c.tasks[:at], c.tasks[at+1:]))
	}
}

func (c *conversation) toolPrinted(id, delta string) {
	if c.calls[id] != nil {
		c.Emit(agents.ToolOutput{ID: id, Delta: delta})
	}
}

// attachSubAgent ties a new sub-agent to the call that made it, and reports whether it is still at work.
func (c *conversation) attachSubAgent(card *call, spawn item) bool {
	child := c.thread(spawn.child())
	if child == c.main {
		return false
	}
	child.card, child.busy = card, !child.hasEndedTurn
	return child.busy
}

func (c *conversation) subAgentEnded(th *thread, ended nativeTurn) {
	th.hasEndedTurn = true
	if th.card == nil {
		return
	}
	output := ended.Error.Message
	for _, it := range ended.Items {
		if it.Type == itemAgentMessage {
			output = it.Text
		}
	}
	c.report(th.card, ended.Status.toolState(), agents.ClipOutput(output))
}

// advance moves a thread's open calls from one stage to the next.
func (c *conversation) advance(th *thread, from, to waitState) {
	for _, call := range c.calls {
		if call.thread == th && call.wait == from {
			call.wait = to
		}
	}
}

// settleCommands deals with commands that are open as the turn ends: each
// becomes a task, unless the turn was cut off while the model waited for it.
func (c *conversation) settleCommands() {
	type terminal struct{ ItemID, ProcessID string }
	for id, call := range c.calls {
		if call.Kind != chat.ToolRun || call.checked || call.itemless {
			continue
		}
		call.checked = true
		// A dead CLI reports itself.
		_ = callInTurn(c, "thread/backgroundTerminals/list", listParams{ThreadID: call.thread.id, Limit: 1000}, func(running page[terminal], _ error) {
			at := slices.IndexFunc(running.Data, func(t terminal) bool { return t.ItemID == id })
			if at < 0 || c.calls[id] == nil {
				return
			}
			call.process = running.Data[at].ProcessID
			if c.Stopping() && call.wait != modelMovedOn {
				_ = callInTurn(c, methodTerminate, call.markStopped(), ignoreReply)
				return
			}
			c.report(call, chat.ToolBackground, "")
			c.setTasks(slices.Concat(c.tasks, []agents.Task{{ID: id, Title: call.Target}}))
		})
	}
}

const methodTerminate = "thread/backgroundTerminals/terminate"

// markStopped marks a command as ended by us, and returns the params that end it.
func (call *call) markStopped() target {
	call.stopped = true
	return target{ThreadID: call.thread.id, ProcessID: call.process}
}

func (c *conversation) StopTask(id string) error {
	c.Lock()
	defer c.Unlock()
	call := c.calls[id]
	if call == nil || call.process == "" {
		return nil
	}
	return callMethod(c, methodTerminate, call.markStopped(), ignoreReply)
}

func (c *conversation) setTasks(tasks []agents.Task) {
	c.tasks = tasks
	c.Emit(agents.Tasks{Running: tasks})
}
