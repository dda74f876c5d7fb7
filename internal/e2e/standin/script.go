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
	Agent   string // This is the name of the CLI's program.
	Model   string
	Effort  string
	System  string
	History string   // It has every user and assistant text in the request, in order.
	Prompt  string   // This is the newest user message as it was sent, without what the CLI adds.
	Images  int      // The newest user message has this many.
	Results []string // The calls since Prompt gave these. Their number is the step within the turn.
	Body    string   // This is the whole request, as JSON.
}

// A Reply is what the model does next.
type Reply struct {
	Reasoning, Text string
	Chunk           int             // Each piece of Text has this many characters. With 0, it is one piece.
	Pace            time.Duration   // This pause follows each piece.
	Hold            <-chan struct{} // After Text, the stream stays open until this is closed or the client leaves.
	Call            Call            // Without one, the turn ends.
	Fail            Failure
	QuotaPercent    int
	SidePercent     int  // Codex is told that this much is used of another model's quota.
	Paid            bool // The plan's quota is used up, and Claude Code goes on with paid usage.
	InputTokens     int  // It defaults to DefaultInputTokens.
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
	UsageLimit           // It lasts until Server.Resets.
	ServerError
	Overflow
	Capacity     // It is a 429 that is not about the account.
	ModelLimit   // It is a weekly limit on the model alone, until Server.Resets.
	NoCredit     // It is a 403 in the words of Grok's service.
	Forbidden    // It is a 403 for any other cause.
	Refusal      // Claude's model stops after Text, and refuses to go on.
	BrokenStream // The connection is cut after Text.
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
