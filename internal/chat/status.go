package chat

import (
	"slices"
	"strings"
	"time"
)

// Status is what a session's badge shows.
type Status string

// The statuses of a session.
const (
	StatusIdle        Status = "idle"
	StatusRunning     Status = "running"
	StatusPermission  Status = "permission"
	StatusQuestion    Status = "question"
	StatusCompleted   Status = "completed"
	StatusInterrupted Status = "interrupted"
	StatusRateLimited Status = "rate_limited"
	StatusLoginNeeded Status = "login_needed"
	StatusFailed      Status = "failed"
	StatusConflict    Status = "conflict"
	StatusWaiting     Status = "waiting"    // for a limit to reset, in a list; never stored
	StatusUnreadable  Status = "unreadable" // of a journal; never stored
)

// Working reports whether a turn is under way.
func (s Status) Working() bool { return s == StatusRunning || s.Asking() }

// Asking reports whether a turn waits for the user.
func (s Status) Asking() bool { return s == StatusPermission || s == StatusQuestion }

// Mode says what an agent may do without asking.
type Mode string

// The modes.
const (
	ModeAsk   Mode = "ask"
	ModeEdits Mode = "edits"
	ModePlan  Mode = "plan"
	ModeFull  Mode = "full"
)

// Modes lists every mode.
var Modes = []Mode{ModeAsk, ModeEdits, ModePlan, ModeFull}

// ParseMode reads a mode's name in any letter case.
func ParseMode(name string) (Mode, bool) {
	mode := Mode(strings.ToLower(strings.TrimSpace(name)))
	return mode, slices.Contains(Modes, mode)
}

// A Shell says how a command's line is read.
type Shell int

// The shells.
const (
	ShellOfSystem Shell = iota // PowerShell on Windows, and a POSIX shell elsewhere
	ShellPOSIX
	ShellPowerShell
)

// Usage is what model calls have used. A zero field was not reported.
type Usage struct {
	Input  int64   `json:"input,omitempty"` // tokens since the last report, cached ones included
	Output int64   `json:"output,omitempty"`
	Cost   float64 `json:"cost,omitempty"` // US dollars since the last report

	// RunningCost is the native session's total, from a CLI that gives no Cost.
	RunningCost float64 `json:"running_cost,omitempty"`

	Context int64 `json:"context,omitempty"` // tokens in the context now
	Window  int64 `json:"window,omitempty"`  // the most that it holds
}

// NearlyFull is the percentage from which a quota or a context is worth a warning, and another agent is offered first.
const NearlyFull = 90

// A Quota is the fullest of an account's usage windows.
type Quota struct {
	Percent int       `json:"percent"`
	Resets  time.Time `json:"resets,omitzero"`
	Paid    bool      `json:"paid,omitempty"` // it is used up, and more use is charged for
}
