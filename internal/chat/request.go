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
	RequestTool     RequestKind = "tool"     // Name, Detail: any other approval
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
	Allow   bool    `json:"allow,omitempty"`   // once; for a question, that Replies are given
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
