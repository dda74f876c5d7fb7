// Package standin is a scripted model on loopback, for the real CLIs to run
// against with no account. A script knows no vendor: each dialect turns its
// replies into one vendor's stream and tool names.
package standin

import (
	"time"

	"tasuki/internal/chat"
)

// A Script answers each call of the model. Calls may overlap.
type Script func(Request) Reply

// A Request is one call of the model, by a CLI's main agent or a sub-agent.
type Request struct {
	Agent   string // the name of the CLI's program
	Model   string
	Effort  string
	System  string
	History string   // every user and assistant text in the request, in order
	Prompt  string   // the newest user message as it was sent, without what the CLI adds
	Images  int      // in that message
	Results []string // of the calls since Prompt; their number is the step within the turn
	Body    string   // the whole request, as JSON
}

// A Reply is what the model does next.
type Reply struct {
	Reasoning, Text string
	Chunk           int             // characters in each piece of Text; 0 for one piece
	Pace            time.Duration   // the pause after each piece
	Hold            <-chan struct{} // after Text, keeps the stream open until closed or the client leaves
	Call            Call            // nil ends the turn
	Fail            Failure
	QuotaPercent    int
	SidePercent     int  // of a quota for another model than the one in use, in Codex
	Paid            bool // the plan's quota is used up, and Claude Code goes on with paid usage
	InputTokens     int  // 0 for DefaultInputTokens
}

// The usage that a reply reports.
const (
	DefaultInputTokens = 100
	OutputTokens       = 20
)

// A Failure is a way for a call of the model to go wrong.
type Failure int

// The failures.
const (
	Unauthorized Failure = iota + 1
	UsageLimit           // until Server.Resets
	ServerError
	Overflow
	Capacity     // a 429 that is not about the account
	ModelLimit   // a weekly limit on the model alone, until Server.Resets
	NoCredit     // as Grok's service says it
	Forbidden    // a 403 for any other cause
	Refusal      // Claude's model stops after Text, and refuses to go on
	BrokenStream // the connection is cut after Text
)

// A Call is a use of a tool. Paths are absolute.
type Call interface{ call() }

// Run runs a shell command. With Ask, the CLI asks first even if it thinks the command harmless.
type Run struct {
	Command         string
	Ask, Background bool
}

// Write makes a file.
type Write struct{ Path, Content string }

// Edit replaces text in a file.
type Edit struct{ Path, Old, New string }

// Read reads a file. With Head, a CLI that refuses a large file reads only its first lines.
type Read struct {
	Path string
	Head bool
}

// Todos sets the to-do list.
type Todos struct{ Items []chat.Todo }

// todoStatuses are the words that every vendor has for the state of an item.
var todoStatuses = map[chat.TodoState]string{chat.TodoPending: "pending", chat.TodoActive: "in_progress", chat.TodoDone: "completed"}

// Question asks the user.
type Question struct{ Questions []chat.Question }

// Plan offers a plan for approval.
type Plan struct{ Text string }

// SubAgent starts a sub-agent, whose requests have this Prompt.
type SubAgent struct {
	Prompt     string
	Background bool
}

// Search searches the files in a folder, with a command where the CLI offers no tool for that.
type Search struct{ Pattern, Dir string }

// MCP calls a tool of an MCP server.
type MCP struct {
	Server, Tool string
	Input        map[string]any
}

func (s Search) command() Run { return Run{Command: "grep -rn '" + s.Pattern + "' '" + s.Dir + "'"} }

func (m MCP) arguments() object {
	if m.Input == nil {
		return object{}
	}
	return m.Input
}

// Tool calls one vendor's tool by its own name, for what the other calls cannot say.
type Tool struct {
	Name  string
	Input any
}

func (Tool) call()     {}
func (Run) call()      {}
func (Write) call()    {}
func (Edit) call()     {}
func (Read) call()     {}
func (Todos) call()    {}
func (Question) call() {}
func (Plan) call()     {}
func (SubAgent) call() {}
func (Search) call()   {}
func (MCP) call()      {}
