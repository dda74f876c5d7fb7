package agents

import (
	"cmp"

	"tasuki/internal/chat"
)

// An Event is something that a run reports.
type Event interface{ event() }

// Opened gives the native session's id: before Start returns, and again if it changes.
type Opened struct{ NativeID string }

// Models lists what the CLI offers. The first list comes before Start returns.
type Models struct{ Offered []Model }

// A Model is one entry of Models.
type Model struct {
	ID, Name string
	Resolved string // If the ID is an alias, this is the model that it stands for, as ModelInUse names it.
	Efforts  []string
}

// ModelInUse names the model that answers.
type ModelInUse struct{ Model string }

// Commands lists the CLI's own commands and skills, leaving out those that
// would change permissions or reset its session, and those that Options.Kit has.
// On a CLI that has them, an MCP server's prompts are among them, as "server:prompt".
type Commands struct{ Offered []Command }

// A Command is one entry of Commands. Its name has no slash.
type Command struct{ Name, Description string }

// TurnStarted opens a turn that the CLI began by itself, after background work.
type TurnStarted struct{}

// Delivered is proof that the prompt is in the native session and would survive a kill.
type Delivered struct {
	Prompt string
	// Alias is set where the CLI keeps no id of ours, as for a steer in Grok and a compaction or a
	// review in Codex. It is then the prompt's id for Held, Options.ForkAfter and NativeTurn.
	Alias string
}

// NativeID is the id by which the native session knows the prompt.
func (d Delivered) NativeID() string { return cmp.Or(d.Alias, d.Prompt) }

// Text is the next piece of the main agent's reply or reasoning. Item is the
// same for all pieces of one block, and unique within the run.
type Text struct {
	Item, Delta string
	Reasoning   bool
	Report      bool // The CLI itself wrote it, as for /context, and no model did.
}

// Expanded gives the text that a PromptCommand stood for, as the model got it. It follows the
// prompt's Delivered, and does not come for a command that the model never sees.
type Expanded struct{ Prompt, Body string }

// Retracted withdraws an item's text, because its stream is being retried or the CLI has taken it back.
type Retracted struct{ Item string }

// ToolChanged gives the whole state of a call, apart from its Duration. An
// Output that is not empty replaces what ToolOutput has given.
type ToolChanged struct {
	Tool   chat.Tool
	Output string
}

// ToolOutput is the next piece of a running call's output.
type ToolOutput struct{ ID, Delta string }

// Calling shows a tool call before it runs. The CLI holds the call until
// Run.Rule names Call.ToolID. A background sub-agent's can come outside a turn.
type Calling struct{ Call chat.Request }

// Asked opens a request. It always falls inside a turn.
type Asked struct{ Request chat.Request }

// Withdrawn closes a request that has had no answer.
type Withdrawn struct{ RequestID string }

// Todos is the whole to-do list.
type Todos struct{ Items []chat.Todo }

// Tasks is the whole list of background tasks.
type Tasks struct{ Running []Task }

// A Task is a command or a sub-agent that goes on outside a turn, or a job that will.
type Task struct {
	ID, Title string
	Scheduled bool // Nothing runs yet, and the job would not outlive the CLI.
}

// Used reports tokens, cost and context fill.
type Used struct{ Usage chat.Usage }

// QuotaChanged reports the account's quota.
type QuotaChanged struct{ Quota chat.Quota }

// Retrying says that a model call failed and the CLI is trying again.
type Retrying struct {
	Attempt int
	Detail  string
}

// Noted is a line for the transcript: chat.NoticeCompacted or chat.NoticeFromAgent.
type Noted struct{ Notice chat.Notice }

// TurnEnded closes a turn, and with it its open requests and calls.
type TurnEnded struct {
	Prompt string       // the ID given to Send, or "" after TurnStarted
	Why    *chat.Notice // nil if it completed, else chat.NoticeInterrupted, chat.NoticeBlocked or the failure
}

// Exited is the last event of a run whose CLI ended without Close. Why is
// chat.NoticeCrashed, with the end of its stderr, or chat.NoticeLineTooLong.
type Exited struct{ Why *chat.Notice }

func (Opened) event()       {}
func (Models) event()       {}
func (ModelInUse) event()   {}
func (Commands) event()     {}
func (TurnStarted) event()  {}
func (Delivered) event()    {}
func (Text) event()         {}
func (Expanded) event()     {}
func (Retracted) event()    {}
func (ToolChanged) event()  {}
func (ToolOutput) event()   {}
func (Calling) event()      {}
func (Asked) event()        {}
func (Withdrawn) event()    {}
func (Todos) event()        {}
func (Tasks) event()        {}
func (Used) event()         {}
func (QuotaChanged) event() {}
func (Retrying) event()     {}
func (Noted) event()        {}
func (TurnEnded) event()    {}
func (Exited) event()       {}
