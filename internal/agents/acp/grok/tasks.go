package grok

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/chat"
)

// A task is a command in the background or a sub-agent, with its card.
type task struct {
	id    string
	owner string // This session began it.
	child string // This is a sub-agent's own session.
	call  *acp.Call
}

func (d *decoder) backgrounded(n *notification) {
	u := &n.Update
	c := d.Call(u.CallID)
	if c == nil {
		c = d.Merge(&acp.Update{ToolCallID: cmp.Or(u.CallID, u.TaskID), Kind: acp.CallExecute, Title: u.Command})
	}
	c.State = chat.ToolBackground
	d.begin(task{id: u.TaskID, owner: n.SessionID, call: c})
}

// spawn follows the call that starts a sub-agent, which may return long before the sub-agent does.
func (d *decoder) spawn(c *acp.Call, u *update, output gjson.Result, wasRunning bool) {
	c.Kind, c.Target = chat.ToolAgent, inputOf(c).Description
	switch {
	case u.Variant == acp.UpdateCall:
		d.spawning = append(d.spawning, c)
	case output.Get("type").Str == "SubagentCompleted":
		c.Output = output.Get("output").Str
	case u.Status == acp.StatusCompleted && wasRunning:
		c.State, c.Output = chat.ToolBackground, ""
	}
}

// spawned finds a sub-agent's call by its description, as no id joins them.
// One that a workflow or a schedule began has no call, and is given a card.
func (d *decoder) spawned(n *notification) {
	u := &n.Update
	d.spawning = slices.DeleteFunc(d.spawning, func(c *acp.Call) bool {
		return d.Call(c.ID) != c || !c.Live()
	})
	var c *acp.Call
	if at := slices.IndexFunc(d.spawning, func(c *acp.Call) bool { return c.Target == u.Description }); at >= 0 {
		c, d.spawning = d.spawning[at], slices.Concat(d.spawning[:at], d.spawning[at+1:])
	} else {
		c = d.Merge(&acp.Update{ToolCallID: u.SubagentID, Title: u.Description})
		c.Kind, c.State = chat.ToolAgent, chat.ToolBackground
	}
	d.begin(task{id: u.SubagentID, owner: n.SessionID, child: u.Child, call: c})
}

func (d *decoder) begin(t task) {
	d.tasks = append(d.tasks, t)
	d.Show(t.call)
	d.listTasks()
}

func (d *decoder) taskEnded(u *update) {
	state := chat.ToolFailed
	if u.Task.Killed {
		state = chat.ToolStopped
	} else if u.Task.Exit != nil && *u.Task.Exit == 0 {
		state = chat.ToolDone
	}
	d.end(u.Task.ID, state, u.Task.Exit, u.Task.Output)
}

func (d *decoder) subagentEnded(u *update) {
	state := chat.ToolFailed
	switch u.Status {
	case acp.StatusCompleted:
		state = chat.ToolDone
	case acp.StatusCancelled:
		state = chat.ToolStopped
	default:
	}
	d.end(u.SubagentID, state, nil, u.Output)
}

func (d *decoder) end(id string, state chat.ToolState, exit *int, output string) {
	if t, found := d.task(id); found {
		t.call.State, t.call.Exit, t.call.Output = state, exit, output
		d.tasks = slices.DeleteFunc(d.tasks, func(t task) bool { return t.id == id })
		d.Show(t.call)
		d.listTasks()
	}
}

func (d *decoder) task(id string) (task, bool) {
	for _, t := range d.tasks {
		if t.id == id {
			return t, true
		}
	}
	return task{}, false
}

// parentOf returns the card of the sub-agent whose session it is, or "".
func (d *decoder) parentOf(session string) string {
	for _, t := range d.tasks {
		if t.child != "" && t.child == session {
			return t.call.ID
		}
	}
	return ""
}

// jobChanged follows the prompts that Grok will send itself at intervals. A change comes as a new job.
func (d *decoder) jobChanged(u *update) {
	d.jobs = slices.DeleteFunc(d.jobs, func(job agents.Task) bool { return job.ID == u.TaskID })
	if u.Variant == updateJobCreated {
		d.jobs = append(d.jobs, agents.Task{ID: u.TaskID, Title: u.Prompt + " (" + u.Schedule + ")", Scheduled: true})
	}
	d.listTasks()
}

func (d *decoder) listTasks() {
	running := append([]agents.Task(nil), d.jobs...)
	for _, t := range d.tasks {
		if t.call.State == chat.ToolBackground {
			running = append(running, agents.Task{ID: t.id, Title: t.call.Target})
		}
	}
	if !slices.Equal(running, d.listed) {
		d.listed = running
		d.Emit(agents.Tasks{Running: running})
	}
}

// StopTask implements agents.Run. Grok reports the end as it does any other.
func (r *run) StopTask(id string) error {
	r.Lock()
	defer r.Unlock()
	if t, found := r.decoder.task(id); found { // A task that is not found has just ended, or is a job.
		return r.kill(t)
	}
	if slices.ContainsFunc(r.decoder.jobs, func(job agents.Task) bool { return job.ID == id }) {
		return r.request(methodDeleteJob, sessionParams{SessionID: r.ID, TaskID: id})
	}
	return nil
}

// stopForegroundSubagents finishes a cancellation, with which Grok ends either every sub-agent or none.
func (r *run) stopForegroundSubagents() {
	for _, t := range r.decoder.tasks {
		if t.call.State == chat.ToolRunning && t.call.Parent == "" {
			_ = r.kill(t) // Only a dead connection refuses it.
		}
	}
}

func (r *run) kill(t task) error {
	if t.child != "" {
		return r.request(methodKillSubagent, sessionParams{SessionID: t.owner, SubagentID: t.id})
	}
	return r.request(methodKillTask, sessionParams{SessionID: t.owner, TaskID: t.id})
}
