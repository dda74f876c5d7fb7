package claude

import (
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

func (d *decoder) toolCalled(parent string, call block) {
	c := newCard(parent, call)
	if early := d.cards[c.ID]; early != nil {
		c.dir, c.gated, c.denied = early.dir, early.gated, early.denied
	}
	d.cards[c.ID] = c
	d.show(c, "")
}

func (d *decoder) show(c *card, output string) {
	if c.hasEnded() {
		delete(d.cards, c.ID)
	}
	if !c.hidden {
		d.Emit(agents.ToolChanged{Tool: c.Tool, Output: output})
	}
}

// deny notes our refusal of a call, which an older CLI reports as it does any failure.
func (d *decoder) deny(id string) {
	if c := d.cards[id]; c != nil {
		c.denied = true
	}
}

func (d *decoder) toolReturned(result block, l *line) {
	c := d.cards[result.ToolUseID]
	if c == nil || c.State == chat.ToolBackground && !result.IsError {
		return
	}
	onError := chat.ToolFailed
	if d.Stopping() {
		onError = chat.ToolStopped
	} else if c.denied || slices.ContainsFunc(l.ToolMeta, func(m toolMeta) bool { return m.Permission.Decision == "reject" }) {
		onError = chat.ToolDenied
	}
	if !result.IsError {
		d.checkGated(c)
	}
	d.show(c, c.finish(result, l.ToolDetail, onError, d.places.projects))
	if !result.IsError {
		d.todos.update(c, l.ToolDetail, d.Emit)
	}
}

// task follows the commands and sub-agents that go on in the background.
func (d *decoder) task(l *line) {
	c := d.cards[l.ToolUseID]
	switch {
	case l.Subtype == "background_tasks_changed":
		d.tasks = nil
		for _, task := range l.Tasks {
			d.tasks = append(d.tasks, agents.Task{ID: task.ID, Title: task.Description})
			if task.Type == "local_agent" && d.Turn != nil {
				d.Turn.delegating = true
			}
		}
		d.listTasks()
	case c == nil:
	case l.Subtype == "task_started" && l.Backgrounded:
		c.State = chat.ToolBackground
		d.show(c, "")
	case l.Subtype == "task_notification" && c.State == chat.ToolBackground:
		d.taskEnded(c, l)
	}
}

func (d *decoder) taskEnded(c *card, l *line) {
	var printed string
	if c.Kind == chat.ToolRun {
		printed = d.read(l.OutputFile)
	}
	d.show(c, c.finishInBackground(l.Status, l.Summary, printed))
}

// readFile returns the text of an ordinary file of up to 32 MB, and nothing for any other.
func readFile(path string) string {
	text, _ := agents.ReadText(path, 32<<20)
	return text
}
