// Package agents is the one interface that every agent CLI stands behind, and
// the events that it speaks. Only the adapters below it know a vendor's wire.
package agents

import (
	"context"
	"errors"
	"iter"
	"time"

	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
)

// ErrSessionLost is returned by Start when the CLI cannot resume the native session.
var ErrSessionLost = errors.New("the native session is gone")

// A Profile says how to launch a CLI. An empty Name or Command is the adapter's default.
type Profile struct {
	Name    string
	Command string
	Args    []string // These go in front of the adapter's own arguments.
	Env     []string // Each NAME=value overrides tasuki's environment.
}

// An Agent is a CLI that can be started. Making one does no I/O.
type Agent interface {
	// Info describes the agent, without I/O.
	Info() Info
	// Probe finds out whether the CLI is ready, in an empty folder and without a model call.
	Probe(ctx context.Context) Readiness
	// Start launches the CLI and opens or resumes a native session. Cancelling
	// ctx abandons the start, and means nothing after it. An error is
	// ErrSessionLost, ctx's or a *chat.Notice, and leaves no process behind.
	// Calls of emit never overlap. One may wait for a session that has fallen behind.
	Start(ctx context.Context, opts Options, emit func(Event)) (Run, error)
	// Login runs the vendor's sign-in until it ends or ctx does, and shows each
	// line that the user needs. A remote user has no browser on this machine.
	// A line from input, such as a pasted code, goes to the sign-in.
	Login(ctx context.Context, remote bool, show func(line string), input <-chan string) error
	// Rules reads the user's own permission rules for a folder from the CLI's settings files.
	// An untrusted project's rules count only if they deny or ask. It needs Capabilities.Gate.
	Rules(dir string, trusted bool) Rules
	// Sessions lists the CLI's own sessions of a folder, newest first.
	Sessions(ctx context.Context, dir string) ([]NativeSession, error)
	// Turns reads a native session from its start, and changes nothing. An error can follow some of its turns.
	Turns(ctx context.Context, session NativeSession) iter.Seq2[NativeTurn, error]
}

// A Forker is an Agent with Capabilities.Fork.
type Forker interface {
	// Held reads what the model would get of a native session that is resumed, and changes nothing.
	// It starts no CLI. The error is ErrSessionLost if there is no such session.
	Held(ctx context.Context, session NativeSession) (Held, error)
}

// Info is what is known of an agent without running it.
type Info struct {
	Name         string
	Command      string   // the program, looked up on PATH
	Install      string   // the shell command that installs it
	Tested       string   // the version that the contract suite runs
	Oldest       string   // the oldest version that is supported, or "" for any
	Instructions []string // which of CLAUDE.md and AGENTS.md it loads by itself in a trusted folder
	MaxChars     int      // the longest prompt that it takes; 0 for no limit
	Can          Capabilities
}

// Capabilities declares what a CLI offers. The contract suite proves each one.
type Capabilities struct {
	Steer, Compact, Plan, Images, ReadOnly, Login, Import, Tasks bool

	Gate bool // The CLI shows each call before it runs, in Calling.
	Fork bool // The agent takes Options.ForkAfter, and is a Forker.
}

// Rules is what a CLI's settings files say of permissions.
type Rules struct {
	All        []chat.Rule // Their Agent is not set.
	Files      []string    // Every file and folder that the rules depend on, present or not.
	Unreadable []string    // The files that are damaged or over 32 MB.

	Home        string   // The user's home folder, as the CLI sees it.
	Credentials []string // The files that hold the CLI's login.
	// TrustsAnyway says that the folder has hooks or servers which the CLI runs whatever Options.Trusted says.
	TrustsAnyway bool
}

// Readiness is the result of a probe.
type Readiness struct {
	Path, Version string
	Problem       *chat.Notice // nil when the agent is ready
}

// Options holds what is fixed for the life of a run.
type Options struct {
	Dir      string
	Resume   string // the native id, or "" for a new session
	Trusted  bool   // false turns the project's own settings, hooks and servers off
	ReadOnly bool   // no file may change, whatever the user's saved rules allow
	Readable string // a folder outside Dir, which may not exist yet, to be read and searched unasked and never written

	// ForkAfter names a prompt of the session Resume. The run gets a new native session, which holds all of that
	// one up to its next prompt or steer, and Resume stays as it is. If that cannot be done, Start gives ErrSessionLost.
	// The new session may not be stored before its first prompt.
	ForkAfter string

	// Folders are more folders to work in, absolute, which the CLI's own modes and sandbox treat like Dir.
	// The gate has to be told of them too. Those that a profile names with --add-dir are added by the adapter.
	Folders []string

	// Kit is what kit.Kit.For has given the agent. Each start needs all of it again, and the model then has each piece once.
	// A ReadOnly run leaves the servers out. Commands are not used here: the caller expands them.
	Kit []kit.Piece
	// KitDir is the folder "kit" in the session's own, which the gate lets agents read. It need not
	// exist, and all runs of the session can share it. Without it the run gets no skills.
	KitDir string

	// RootTrusted says that the user also trusts the root of the repository that Dir
	// lies below. Without it, the hooks and servers above Dir stay off.
	RootTrusted bool
	// Guarded lists the existing paths that a sandbox which can write Dir and Folders has to keep
	// read-only. It is called before each turn in mode edits. Nil keeps the whole sandbox read-only.
	Guarded func() []string
	// MaxHold shortens how long a call waits for Rule and Answer. Zero is as long as the CLI can.
	MaxHold time.Duration
	// MaxStart is how long the CLI has to start. Zero is AnswerLimit.
	MaxStart time.Duration

	// Detached keeps the processes that have detached from a command alive when the run ends. With nil, all are ended.
	Detached *process.Detached
}

// A Run is one live CLI process. Its methods are called one at a time, and
// return once the CLI has the request; Close alone may be called at any moment,
// and makes the others return.
type Run interface {
	// Send starts a turn. Unless it fails, one TurnEnded names the prompt, or
	// Exited comes first. An error may be a *chat.Notice.
	Send(p Prompt) error
	// Steer adds a prompt to the running turn. Either Delivered names it before
	// the turn's TurnEnded, or the model never sees it.
	Steer(p Prompt) error
	// Interrupt ends the turn and its foreground command, however early it comes.
	Interrupt() error
	// Rule settles a call that Calling has shown. After VerdictAsk, one Asked follows
	// and the CLI's own question about the call does not. If the CLI cannot wait for
	// Rule or Answer any longer, the call is refused and its turn is interrupted.
	Rule(toolID string, ruling chat.Ruling) error
	// Answer settles a request, and never has the CLI store a rule.
	Answer(requestID string, answer chat.Answer) error
	// StopTask ends a background task.
	StopTask(id string) error
	// Close denies open requests, and returns once the CLI and all its tools are
	// gone. Nothing is emitted after it has returned.
	Close()
}

// PromptKind says how a CLI is to take a prompt.
type PromptKind int

// The kinds of prompt. Each runs as a turn.
const (
	PromptMessage PromptKind = iota // Text is for the model, and stays text
	PromptCommand                   // Text is "/name arguments", naming one of the CLI's Commands
	PromptCompact                   // Text is an optional hint
)

// A Prompt is one thing to send, with the settings that its turn runs under.
type Prompt struct {
	ID     string // a UUID, never used before
	Kind   PromptKind
	Text   string
	Images []string // absolute paths
	Mode   chat.Mode
	Model  string // "" leaves the session's model as it is; see also DefaultModel
	Effort string // "" is the CLI's default, whatever an earlier prompt had
}
