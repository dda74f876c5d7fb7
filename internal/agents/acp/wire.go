package acp

import (
	"encoding/json"

	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/kit"
)

const protocolVersion = 1

// CodeAuthRequired is the error of an agent that is not signed in.
const CodeAuthRequired = -32000

// The protocol's other errors that tasuki tells apart.
const (
	codeCancelled     = -32800
	codeQuotaExceeded = -32003
	codeOverloaded    = -32004
)

// The methods that an agent calls.
const (
	MethodUpdate     = "session/update"
	MethodPermission = "session/request_permission"
	methodWithdraw   = "$/cancel_request"
)

type initializeParams struct {
	ProtocolVersion int            `json:"protocolVersion"`
	Info            implementation `json:"clientInfo"`
	// With no fs and no terminal on offer, the agent does that work itself.
	Capabilities struct {
		Session struct {
			Notices    struct{} `json:"notices"`
			Compaction struct{} `json:"compaction"`
		} `json:"session"`
	} `json:"clientCapabilities"`
	Meta any `json:"_meta,omitempty"`
}

type implementation struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type initializeResult struct {
	ProtocolVersion int            `json:"protocolVersion"`
	Info            implementation `json:"agentInfo"`
	Can             struct {
		Load    bool                   `json:"loadSession"`
		Prompt  struct{ Image bool }   `json:"promptCapabilities"`
		MCP     map[kit.Transport]bool `json:"mcpCapabilities"`
		Session struct {
			Resume, Close, AdditionalDirectories *struct{}
		} `json:"sessionCapabilities"`
	} `json:"agentCapabilities"`
	AuthMethods []struct{ Description string }
	Meta        json.RawMessage `json:"_meta"`
}

type openParams struct {
	SessionID  string   `json:"sessionId,omitempty"`
	Cwd        string   `json:"cwd"`
	Additional []string `json:"additionalDirectories,omitempty"`
	Servers    []any    `json:"mcpServers"`
	Meta       any      `json:"_meta,omitempty"`
}

// An openResult answers session/new, session/resume and session/load. Modes and
// Models are the forms that came before ConfigOptions.
type openResult struct {
	SessionID     string
	ConfigOptions []configOption
	Modes         struct {
		CurrentModeID  string
		AvailableModes []struct{ ID string }
	}
	Models struct {
		CurrentModelID  string
		AvailableModels []struct{ ModelID, Name string }
	}
}

type configOption struct {
	ID, Category, Type, CurrentValue string
	Options                          []choice
}

// A choice is a value or, if it has Options, a group of them.
type choice struct {
	Value, Name string
	Options     []choice
}

// sessionParams serves every method that names a session and little else.
type sessionParams struct {
	SessionID string `json:"sessionId"`
	ConfigID  string `json:"configId,omitempty"`
	Value     string `json:"value,omitempty"`
	ModeID    string `json:"modeId,omitempty"`
	ModelID   string `json:"modelId,omitempty"`
	Meta      any    `json:"_meta,omitempty"`
}

type promptParams struct {
	SessionID string  `json:"sessionId"`
	Prompt    []Block `json:"prompt"`
	Meta      any     `json:"_meta,omitempty"`
}

// A Block is a piece of a message.
type Block struct {
	Type     string                     `json:"type"`
	Text     string                     `json:"text,omitempty"`
	MimeType string                     `json:"mimeType,omitempty"`
	Data     string                     `json:"data,omitempty"`
	Name     string                     `json:"name,omitempty"`
	URI      string                     `json:"uri,omitempty"`
	Resource struct{ URI, Text string } `json:"resource,omitzero"` // It is only ever read.
	Meta     json.RawMessage            `json:"_meta,omitempty"`
}

// A Content is a Block of a message, or one thing that a tool produced: a Block or a diff.
type Content struct {
	Block
	Content                *Block
	Path, OldText, NewText string
}

// Contents is the "content" member, which is a list in a tool call and one value in a chunk.
type Contents []Content

// UnmarshalJSON accepts either form.
func (c *Contents) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return jsonrpc.Decode(data, (*[]Content)(c))
	}
	*c = make(Contents, 1)
	return jsonrpc.Decode(data, &(*c)[0])
}

// UpdateKind tells the variants of an Update apart.
type UpdateKind string

// The kinds of update that tasuki has a use for.
const (
	UpdateUserChunk  UpdateKind = "user_message_chunk"
	UpdateReplyChunk UpdateKind = "agent_message_chunk"
	UpdateThought    UpdateKind = "agent_thought_chunk"
	UpdateCall       UpdateKind = "tool_call"
	UpdateCallChange UpdateKind = "tool_call_update"
	UpdatePlan       UpdateKind = "plan"
	UpdateCommands   UpdateKind = "available_commands_update"
	UpdateMode       UpdateKind = "current_mode_update"
	UpdateConfig     UpdateKind = "config_option_update"
	UpdateUsage      UpdateKind = "usage_update"
	UpdateNotice     UpdateKind = "notice"
	UpdateCompaction UpdateKind = "compaction_update"
)

// A CallKind is the protocol's word for what a tool call does.
type CallKind string

// The kinds of call that tasuki tells apart.
const (
	CallExecute    CallKind = "execute"
	CallRead       CallKind = "read"
	CallEdit       CallKind = "edit"
	CallSearch     CallKind = "search"
	CallFetch      CallKind = "fetch"
	CallOther      CallKind = "other"
	callDelete     CallKind = "delete"
	callMove       CallKind = "move"
	callThink      CallKind = "think"
	callSwitchMode CallKind = "switch_mode"
)

// A Status says how far a call, a to-do or a compaction has got.
type Status string

// The statuses that tasuki tells apart.
const (
	StatusCompleted  Status = "completed"
	StatusFailed     Status = "failed"
	StatusCancelled  Status = "cancelled"
	statusInProgress Status = "in_progress"
)

// Final reports whether a call with this status has ended.
func (s Status) Final() bool { return s == StatusCompleted || s == StatusFailed }

// A StopReason says why an agent has ended its turn.
type StopReason string

// The reasons that tasuki tells apart.
const (
	StopEndTurn   StopReason = "end_turn"
	StopCancelled StopReason = "cancelled"
	stopRefusal   StopReason = "refusal"
)

// An Update holds the members of every variant. In a tool call, one that is absent is unchanged.
type Update struct {
	Variant UpdateKind `json:"sessionUpdate"`

	MessageID string
	Content   Contents
	Report    bool `json:"-"` // A dialect knows that no model wrote the chunk.

	ToolCallID, Title, Name string
	Kind                    CallKind
	Status                  Status
	Locations               []struct{ Path string }
	RawInput, RawOutput     *json.RawMessage

	Entries           []planEntry
	AvailableCommands []struct{ Name, Description string }
	CurrentModeID     string
	ConfigOptions     []configOption
	CompactionID      string
	Description       string

	Used, Size int64
	Cost       struct {
		Amount   float64
		Currency string
	}
}

type planEntry struct {
	Content string
	Status  Status
}

// An optionKind says what choosing an option of a permission request does.
type optionKind string

// The other kinds make the agent store a rule, so tasuki never chooses one.
const (
	allowOnce  optionKind = "allow_once"
	rejectOnce optionKind = "reject_once"
)

type permissionParams struct {
	ToolCall Update
	Options  []struct {
		OptionID string
		Kind     optionKind
	}
}

type permissionResult struct {
	Outcome permissionOutcome `json:"outcome"`
	Meta    any               `json:"_meta,omitempty"`
}

type permissionOutcome struct {
	Outcome  string `json:"outcome"`
	OptionID string `json:"optionId,omitempty"`
}

// permissionCancelled answers a permission request with none of its options.
var permissionCancelled = permissionResult{Outcome: permissionOutcome{Outcome: "cancelled"}}
