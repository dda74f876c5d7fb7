package claude

import (
	"encoding/json"

	"tasuki/internal/agents/rules"
)

// A cliRequest is a control request from the CLI.
type cliRequest struct {
	Subtype   string          `json:"subtype"`
	ToolName  string          `json:"tool_name"`
	ToolUseID string          `json:"tool_use_id"`
	Input     json.RawMessage `json:"input"`
	Callback  string          `json:"callback_id"`

	Reason               string    `json:"decision_reason"`
	ReasonType           string    `json:"decision_reason_type"`
	RuleSource           string    `json:"decision_reason_rule_source"`
	AskRule              *struct{} `json:"matched_ask_rule"`
	ClassifierApprovable *bool     `json:"classifier_approvable"`
	NeedsUser            bool      `json:"requires_user_interaction"`
	DefaultToNo          bool      `json:"default_to_no"`

	Server  string          `json:"mcp_server_name"`
	Message string          `json:"message"`
	URL     string          `json:"url"`
	Schema  json.RawMessage `json:"requested_schema"`
}

// hookInput has the fields of each hook that calls back.
type hookInput struct {
	Call   string          `json:"tool_use_id"`
	Tool   string          `json:"tool_name"`
	Input  json.RawMessage `json:"tool_input"`
	Dir    string          `json:"cwd"`
	Mode   string          `json:"permission_mode"`
	Prompt string          `json:"prompt"`
	Jobs   []job           `json:"session_crons"`
}

// The zero hookOutput lets the CLI go on.
type hookOutput struct {
	Decision string       `json:"decision,omitempty"`
	Reason   string       `json:"reason,omitempty"`
	Specific hookDecision `json:"hookSpecificOutput,omitzero"`
}

type hookDecision struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// A job is a prompt that CronCreate or ScheduleWakeup has set a time for.
type job struct {
	ID        string `json:"id"`
	Schedule  string `json:"schedule"`
	Prompt    string `json:"prompt"`
	Recurring bool   `json:"recurring"`
}

// A controlResponse answers a control request, in either direction.
type controlResponse struct {
	Subtype   string          `json:"subtype"`
	RequestID string          `json:"request_id"`
	Response  json.RawMessage `json:"response,omitempty"`
	Error     string          `json:"error,omitempty"`
}

type handshake struct {
	Version  string    `json:"claude_code_version"`
	Commands []command `json:"commands"`
	Models   []struct {
		Value    string   `json:"value"`
		Resolved string   `json:"resolvedModel"`
		Name     string   `json:"displayName"`
		Efforts  []string `json:"supportedEffortLevels"`
	} `json:"models"`
	Work struct {
		Jobs []job `json:"session_cron_list"`
	} `json:"work_in_flight"`
	Account struct {
		TokenSource string `json:"tokenSource"`
		KeySource   string `json:"apiKeySource"`
		Provider    string `json:"apiProvider"`
	} `json:"account"`
}

type command struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Short       string `json:"menuDescription"`
	Builtin     bool   `json:"builtin"`
}

// An input is any line to the CLI.
type input struct {
	Type string `json:"type"`

	UUID    string  `json:"uuid,omitempty"`
	Message message `json:"message,omitzero"`
	Literal bool    `json:"client_composed,omitempty"` // With it, no /command is run and no @file is attached.
	Query   *bool   `json:"shouldQuery,omitempty"`

	RequestID string          `json:"request_id,omitempty"`
	Request   control         `json:"request,omitzero"`
	Response  controlResponse `json:"response,omitzero"`
}

// A control is a control request to the CLI.
type control struct {
	Subtype      string                   `json:"subtype"`
	Hooks        map[string][]hookMatcher `json:"hooks,omitempty"`
	Mode         string                   `json:"mode,omitempty"`
	Model        string                   `json:"model,omitempty"`
	Settings     settings                 `json:"settings,omitzero"`
	TaskID       string                   `json:"task_id,omitempty"`
	Detail       string                   `json:"detail,omitempty"`
	CancelQueued bool                     `json:"cancel_queued,omitempty"`
	Servers      map[string]server        `json:"servers,omitempty"`
	OnlyLimits   bool                     `json:"skip_behaviors,omitempty"`

	Append             string `json:"appendSystemPrompt,omitempty"`
	AppendForSubAgents string `json:"appendSubagentSystemPrompt,omitempty"`
	Snapshot           *bool  `json:"systemPromptSnapshot,omitempty"`
}

type hookMatcher struct {
	Callbacks []string `json:"hookCallbackIds"`
	Timeout   int      `json:"timeout,omitempty"`
	OnFailure string   `json:"onFailure,omitempty"`
}

// settings last as long as the process, and are written nowhere.
type settings struct {
	Effort         json.RawMessage `json:"effortLevel,omitempty"`
	AutoDuringPlan *bool           `json:"useAutoModeDuringPlan,omitempty"`
	NoHooks        bool            `json:"disableAllHooks,omitempty"`
	OffServers     []string        `json:"disabledMcpjsonServers,omitempty"`
	Permissions    permissions     `json:"permissions,omitzero"`
}

type permissions struct {
	rules.Lists
	Folders []string `json:"additionalDirectories,omitempty"`
}

// A verdict answers can_use_tool. It has no field with which to save a rule.
type verdict struct {
	Behavior string                     `json:"behavior"`
	Message  string                     `json:"message,omitempty"`
	Input    map[string]json.RawMessage `json:"updatedInput,omitzero"`
	Modes    []modeChange               `json:"updatedPermissions,omitempty"`
}

type modeChange struct {
	Type        string `json:"type"`
	Mode        string `json:"mode"`
	Destination string `json:"destination"`
}
