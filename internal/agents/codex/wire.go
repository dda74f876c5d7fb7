package codex

import (
	"encoding/json"

	"tasuki/internal/agents"
)

// These are the parts of the protocol that we use. `codex app-server generate-json-schema
// --experimental` prints the whole. A type that is only read has no tags.

type initializeParams struct {
	ClientInfo struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	} `json:"clientInfo"`
	Capabilities struct {
		Experimental bool `json:"experimentalApi"`
	} `json:"capabilities"`
}

// threadParams are those of thread/start, thread/resume and thread/fork.
type threadParams struct {
	ThreadID     string          `json:"threadId,omitempty"`
	Before       string          `json:"beforeTurnId,omitempty"`
	DeferGoal    bool            `json:"deferGoalContinuation,omitempty"`
	ExcludeTurns bool            `json:"excludeTurns,omitempty"`
	Cwd          string          `json:"cwd,omitempty"`
	Roots        []string        `json:"runtimeWorkspaceRoots"`
	Approval     json.RawMessage `json:"approvalPolicy"`
	Reviewer     string          `json:"approvalsReviewer"`
	Ephemeral    bool            `json:"ephemeral,omitempty"`
	Config       threadConfig    `json:"config"`
}

// hookInput is what Codex writes to a hook.
type hookInput struct {
	ID    string          `json:"tool_use_id"`
	Tool  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`
	Cwd   string
}

// A hookEvent tells of a run of a hook. Before a tool, its ID ends in the call's.
type hookEvent struct {
	ID, EventName, Status string
	Entries               []struct{ Text string }
}

// settings stick to a thread, from turn/start or thread/settings/update.
type settings struct {
	ThreadID string          `json:"threadId"`
	Approval json.RawMessage `json:"approvalPolicy"`
	Profile  string          `json:"permissions,omitempty"`
	Summary  string          `json:"summary"`
	// The model and the effort go here, since a mode overrides the plain fields for them.
	Collaboration struct {
		Mode     string `json:"mode"`
		Settings struct {
			Model  string `json:"model"`
			Effort string `json:"reasoning_effort,omitempty"`
		} `json:"settings"`
	} `json:"collaborationMode"`
}

type turnParams struct {
	settings
	ClientID string                  `json:"clientUserMessageId"`
	Input    []input                 `json:"input"`
	Context  map[string]contextEntry `json:"additionalContext,omitempty"`
}

type steerParams struct {
	ThreadID string  `json:"threadId"`
	TurnID   string  `json:"expectedTurnId"`
	ClientID string  `json:"clientUserMessageId"`
	Input    []input `json:"input"`
}

type input struct {
	Type string `json:"type"`
	Text string `json:"text,omitempty"`
	URL  string `json:"url,omitempty"`
	Name string `json:"name,omitempty"`
	Path string `json:"path,omitempty"`
}

// A target names a thread, or a turn or a process of one.
type target struct {
	ThreadID  string `json:"threadId"`
	TurnID    string `json:"turnId,omitempty"`
	ProcessID string `json:"processId,omitempty"`
}

type reviewParams struct {
	ThreadID string `json:"threadId"`
	Target   struct {
		Type         string `json:"type"`
		Instructions string `json:"instructions,omitempty"`
	} `json:"target"`
}

type injectParams struct {
	ThreadID string         `json:"threadId"`
	Items    []modelMessage `json:"items"`
}

// developerMessage returns the params that add a note to the model's history.
func developerMessage(thread, text string) injectParams {
	message := modelMessage{Type: "message", Role: "developer", Content: []input{{Type: "input_text", Text: text}}}
	return injectParams{ThreadID: thread, Items: []modelMessage{message}}
}

type modelMessage struct {
	Type    string  `json:"type"`
	Role    string  `json:"role"`
	Content []input `json:"content"`
}

// listParams are those of every method that gives pages.
type listParams struct {
	Cursor    string   `json:"cursor,omitempty"`
	Hidden    bool     `json:"includeHidden,omitempty"`
	Limit     int      `json:"limit,omitempty"`
	ThreadID  string   `json:"threadId,omitempty"`
	SortKey   string   `json:"sortKey,omitempty"`
	Cwd       []string `json:"cwd,omitempty"`
	Sources   []string `json:"sourceKinds,omitempty"`
	Providers []string `json:"modelProviders,omitzero"`
}

type page[T any] struct {
	Data       []T
	NextCursor string
}

// A notification has the fields of every one that we read.
type notification struct {
	ThreadID, TurnID, ItemID string
	Turn                     nativeTurn
	Item                     item
	Run                      hookEvent
	Delta                    string
	SummaryIndex             int
	RequestID                json.RawMessage
	Plan                     plan
	RateLimits               rateLimits
	TokenUsage               tokenUsage
	Error                    turnError
	WillRetry                bool
	Message, ToModel         string
	Summary, Details         string
}

type status string

const (
	statusInProgress  status = "inProgress"
	statusCompleted   status = "completed"
	statusFailed      status = "failed"
	statusDeclined    status = "declined"
	statusInterrupted status = "interrupted"
)

type nativeTurn struct {
	ID     string
	Status status
	Error  turnError
	Items  []item
}

type turnError struct {
	Message, AdditionalDetails string
	CodexErrorInfo             json.RawMessage // It is a name, or an object with one key.
}

type itemType string

const (
	itemUserMessage   itemType = "userMessage"
	itemAgentMessage  itemType = "agentMessage"
	itemReasoning     itemType = "reasoning"
	itemPlan          itemType = "plan"
	itemCompaction    itemType = "contextCompaction"
	itemReview        itemType = "enteredReviewMode"
	itemCommand       itemType = "commandExecution"
	itemFileChange    itemType = "fileChange"
	itemMCPCall       itemType = "mcpToolCall"
	itemWebSearch     itemType = "webSearch"
	itemImageView     itemType = "imageView"
	itemImageMaking   itemType = "imageGeneration"
	itemSleep         itemType = "sleep"
	itemAgentCall     itemType = "collabAgentToolCall" // Older models direct sub-agents with this.
	itemAgentActivity itemType = "subAgentActivity"    // Newer models direct sub-agents with this.
)

// An item is one entry of a turn, live or stored, with the fields of every type.
type item struct {
	Type     itemType
	ID       string
	Status   status
	ClientID string
	Content  json.RawMessage // It is []input in a user's message, and []string in reasoning.

	Text      string
	Summary   []string
	Questions asyncQuestions

	Command, AggregatedOutput string
	ExitCode                  *int
	Changes                   []fileChange

	Server, Tool string
	Arguments    json.RawMessage
	Result       mcpResult
	Error        struct{ Message string }

	Query, Path, SavedPath string
	Action, Results        json.RawMessage

	Prompt                         string
	ReceiverThreadIDs              []string
	Kind, AgentThreadID, AgentPath string
}

type mcpResult struct {
	Content           []input
	StructuredContent json.RawMessage
}

// asyncQuestions are those that a model asks without waiting.
type asyncQuestions []struct {
	Title   string
	Options []string
}

// A plan is the to-do list.
type plan []struct{ Step, Status string }

type fileChange struct {
	Path, Diff string
	Kind       struct {
		Type     string
		MovePath string `json:"move_path"`
	}
}

type tokenUsage struct {
	Total, Last        tokens
	ModelContextWindow int64
}

type tokens struct{ TotalTokens, InputTokens, OutputTokens int64 }

type rateLimits struct {
	LimitID, LimitName string
	Primary, Secondary *rateWindow
}

type rateWindow struct {
	UsedPercent                  float64
	ResetsAt, WindowDurationMins int64
}

// A serverRequest has the fields of every request that we answer.
type serverRequest struct {
	ItemID, Reason                     string
	Kind, Command, Cwd                 string
	Network                            *struct{ Host string } `json:"networkApprovalContext"`
	Permissions, AdditionalPermissions json.RawMessage
	Questions                          []struct {
		ID, Question string
		IsSecret     bool
		Options      agents.Choices
	}

	ServerName, Message, URL string
	RequestedSchema          json.RawMessage
	Meta                     struct {
		Tool   string          `json:"tool_name"`
		Params json.RawMessage `json:"tool_params"`
	} `json:"_meta"`
}

type decisionReply struct {
	Decision string `json:"decision"`
}

type elicitationReply struct {
	Action  string   `json:"action"`
	Content struct{} `json:"content"`
}

type permissionsReply struct {
	Permissions json.RawMessage `json:"permissions"`
	Scope       string          `json:"scope"`
}

type questionsReply struct {
	Answers map[string]questionReply `json:"answers"`
}

type questionReply struct {
	Answers []string `json:"answers"`
}
