package chat

import (
	"cmp"
	"slices"
	"strings"
)

// RequestKind says what an agent is asking for.
type RequestKind string

// The kinds of request, with the fields that each one uses.
const (
	RequestCommand  RequestKind = "command"  // Command, Dir
	RequestEdit     RequestKind = "edit"     // Changes, with every path that it touches, absolute
	RequestTool     RequestKind = "tool"     // Name, Detail, and what it names: any other approval
	RequestQuestion RequestKind = "question" // Questions
	RequestPlan     RequestKind = "plan"     // Detail is the plan, in Markdown
)

// A Request is something that an agent waits on the user for.
type Request struct {
	ID        string       `json:"id,omitempty"`
	ToolID    string       `json:"tool_id,omitempty"` // the ID of its Tool, where the CLI tells
	Kind      RequestKind  `json:"kind"`
	Command   string       `json:"command,omitempty"` // the shell line, without a wrapper such as bash -lc
	Dir       string       `json:"dir,omitempty"`
	Changes   []FileChange `json:"changes,omitempty"`
	Name      string       `json:"name,omitempty"`
	Detail    string       `json:"detail,omitempty"` // for a command or an edit, the agent's reason
	Questions []Question   `json:"questions,omitempty"`

	Paths []string `json:"paths,omitempty"` // the absolute paths that a tool names; one may be a pattern
	Host  string   `json:"host,omitempty"`  // the host that a tool would reach

	Why           Reason `json:"why,omitzero"`             // why the user is asked, if there is more to that than the mode
	LeavesSandbox bool   `json:"leaves_sandbox,omitempty"` // once allowed, it can run outside the CLI's sandbox

	// The rest is for the policy alone.
	Agent     string    `json:"-"` // the name of the agent that makes the call
	ToolKind  ToolKind  `json:"-"` // It is set for a RequestTool. ToolRun and ToolEdit mean that the CLI has not said which command or file.
	MCPTool   string    `json:"-"` // as server__tool
	Oversight Oversight `json:"-"`
	Shell     Shell     `json:"-"`
}

// UnknownHost is the Host of an address that programs might read in different ways. No grant names it.
const UnknownHost = "?"

// Oversight says what a CLI itself does with a call that the gate passes.
type Oversight int

// The kinds of oversight. Under each, a rule saved in the CLI can let any call run.
const (
	OversightAsks         Oversight = iota // it asks, unless the call only reads
	OversightReadSandbox                   // it runs the call where nothing can be written, or asks
	OversightWriteSandbox                  // it runs the call where only the folder can be written, or asks
	OversightEditsPass                     // it asks, unless the call only reads or changes files in the folder
	OversightNone                          // it may run the call as it is
)

// A Reason says why a request needs the user.
type Reason struct {
	Kind   ReasonKind `json:"kind"`
	Detail string     `json:"detail,omitempty"`
}

// ReasonKind says what a Reason is, and what its Detail holds.
type ReasonKind string

// The reasons for which only a person may answer, in any mode.
const (
	ReasonRule         ReasonKind = "rule"          // the user's ask rule, or the CLI's words for it
	ReasonHook         ReasonKind = "hook"          // the words of the user's hook
	ReasonSafety       ReasonKind = "safety"        // the words of the CLI's own check
	ReasonManaged      ReasonKind = "managed"       // the words of an organisation's policy
	ReasonCredentials  ReasonKind = "credentials"   // the path
	ReasonDataFolder   ReasonKind = "data_folder"   // the path
	ReasonMovesSession ReasonKind = "moves_session" // nothing
)

// The reasons for which the mode edits and the usual grants do not answer.
const (
	ReasonRunsLater   ReasonKind = "runs_later"  // the path
	ReasonOutside     ReasonKind = "outside"     // the path
	ReasonDestructive ReasonKind = "destructive" // the word that makes it so, if one does
)

// Reserved reports whether only a person may answer.
func (r Reason) Reserved() bool {
	return r.Kind != "" && r.Kind != ReasonRunsLater && r.Kind != ReasonOutside && r.Kind != ReasonDestructive
}

// Subject is what an approval is for: its command, its paths with separator between them, or its tool.
func (r Request) Subject(separator string) string {
	paths := make([]string, len(r.Changes))
	for i, change := range r.Changes {
		paths[i] = change.Path
	}
	return cmp.Or(r.Command, strings.Join(paths, separator), r.Name)
}

// A Verdict is what the gate does with a call that is about to run.
type Verdict int

// The verdicts. The zero value refuses.
const (
	VerdictDeny Verdict = iota
	VerdictAsk          // the user is asked, whatever the CLI's own rules allow
	VerdictPass         // the CLI's own rules and sandbox decide
)

// A Ruling is a Verdict with its reason, which a denial gives to the model.
type Ruling struct {
	Verdict Verdict
	Reason  string
}

// A Question offers options, and always takes free text as well.
type Question struct {
	Text     string   `json:"text"`
	Options  []Option `json:"options,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
	Secret   bool     `json:"secret,omitempty"` // the reply is neither shown nor stored
}

// An Option is one choice of a Question.
type Option struct {
	Label  string `json:"label"`
	Detail string `json:"detail,omitempty"`
}

// An Answer settles a Request. The zero value denies or declines it.
type Answer struct {
	Allow   bool    `json:"allow,omitempty"`   // It allows the call once. For a question, it says that Replies are given.
	Message string  `json:"message,omitempty"` // with a denial, what to tell the agent
	Replies []Reply `json:"replies,omitempty"` // one for each question
	Mode    Mode    `json:"mode,omitempty"`    // the mode to carry an approved plan out in
}

// A Reply answers one Question with option labels, free text or both.
type Reply struct {
	Labels []string `json:"labels,omitempty"`
	Text   string   `json:"text,omitempty"`
}

// Parts returns the labels that were chosen, and then the text if there is any.
func (r Reply) Parts() []string {
	if r.Text == "" {
		return r.Labels
	}
	return append(slices.Clip(r.Labels), r.Text)
}

// Words is the reply as a transcript quotes it.
func (r Reply) Words() string { return strings.TrimSpace(strings.Join(r.Labels, ", ") + " " + r.Text) }

// A Decision is an answer that later agents need to know: a denial, the reply
// to a question, or the verdict on a plan.
type Decision struct {
	Request Request `json:"request"`
	Answer  Answer  `json:"answer"`
}
