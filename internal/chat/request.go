package chat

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
	Kind      RequestKind  `json:"kind"`
	Command   string       `json:"command,omitempty"` // the shell line, without a wrapper such as bash -lc
	Dir       string       `json:"dir,omitempty"`
	Changes   []FileChange `json:"changes,omitempty"`
	Name      string       `json:"name,omitempty"`
	Detail    string       `json:"detail,omitempty"` // for a command or an edit, the agent's reason
	Questions []Question   `json:"questions,omitempty"`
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

// A Decision is an answer that later agents need to know: a denial, the reply
// to a question, or the verdict on a plan.
type Decision struct {
	Request Request `json:"request"`
	Answer  Answer  `json:"answer"`
}
