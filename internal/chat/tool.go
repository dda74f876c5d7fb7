package chat

import (
	"strconv"
	"strings"
	"time"
)

// ToolKind says what a tool does, whatever its CLI calls it.
type ToolKind string

// The kinds of tool.
const (
	ToolRun    ToolKind = "run"
	ToolRead   ToolKind = "read"
	ToolEdit   ToolKind = "edit"
	ToolSearch ToolKind = "search"
	ToolFetch  ToolKind = "fetch"
	ToolAgent  ToolKind = "agent" // a sub-agent
	ToolOther  ToolKind = "other"
)

// ToolState is how far a tool call has come.
type ToolState string

// The states of a tool call.
const (
	ToolRunning    ToolState = "running"
	ToolDone       ToolState = "done"
	ToolFailed     ToolState = "failed" // a non-zero exit too
	ToolDenied     ToolState = "denied"
	ToolBackground ToolState = "background" // goes on outside the turn
	ToolStopped    ToolState = "stopped"    // its turn ended first
)

// A Tool is the whole state of one tool call, apart from its output.
type Tool struct {
	ID       string        `json:"id"`
	Parent   string        `json:"parent,omitempty"` // the ID of the sub-agent that made the call
	Kind     ToolKind      `json:"kind"`
	Name     string        `json:"name,omitempty"`   // the CLI's name for it, shown for ToolOther
	Target   string        `json:"target,omitempty"` // the command, path, pattern, URL or task
	Lines    string        `json:"lines,omitempty"`  // of a read that was not of the whole file, as "10-60" or "10-"
	Input    string        `json:"input,omitempty"`  // all its arguments as JSON, unless the other fields hold them all
	State    ToolState     `json:"state"`
	Exit     *int          `json:"exit,omitempty"`
	Changes  []FileChange  `json:"changes,omitempty"`
	Duration time.Duration `json:"duration_ns,omitempty"`
}

// Outcome is the exit status or, without one, the state, in English.
func (t *Tool) Outcome() string {
	if t.Exit != nil {
		return "exit " + strconv.Itoa(*t.Exit)
	}
	return string(t.State)
}

// A FileChange is an edit to one file.
type FileChange struct {
	Path string `json:"path"`
	Diff string `json:"diff,omitempty"` // unified hunks, from the first "@@"; no file headers
}

// Counts returns how many lines the change adds and removes.
func (c FileChange) Counts() (added, removed int) {
	return strings.Count(c.Diff, "\n+"), strings.Count(c.Diff, "\n-")
}

// TodoState is how far a to-do item has come.
type TodoState string

// The states of a to-do item.
const (
	TodoPending TodoState = "pending"
	TodoActive  TodoState = "active"
	TodoDone    TodoState = "done"
)

// A Todo is one item of an agent's to-do list.
type Todo struct {
	Text  string    `json:"text"`
	State TodoState `json:"state"`
}
