package grok

import (
	"encoding/json"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
)

// Grok's own methods.
const (
	methodUpdate        = "_x.ai/session_notification"
	methodBackgrounded  = "_x.ai/task_backgrounded"
	methodTaskCompleted = "_x.ai/task_completed"
	methodQueue         = "_x.ai/queue/changed"
	methodQuestion      = "_x.ai/ask_user_question"
	methodExitPlan      = "_x.ai/exit_plan_mode"
	methodHook          = "_x.ai/hooks/run"
	methodJobCreated    = "_x.ai/scheduled_task_created"
	methodJobDeleted    = "_x.ai/scheduled_task_deleted"
	methodDeleteJob     = "_x.ai/scheduler/delete"
	methodDeleteSession = "_x.ai/session/delete"
	methodFork          = "_x.ai/session/fork"
	methodInterject     = "_x.ai/interject"
	methodKillTask      = "_x.ai/task/kill"
	methodKillSubagent  = "_x.ai/subagent/cancel"
	methodBilling       = "_x.ai/billing"
	methodListServers   = "_x.ai/mcp/list"
	methodServersReady  = "_x.ai/mcp_initialized"
	methodServerChanged = "_x.ai/mcp/server_status"
	methodForm          = "_x.ai/mcp/elicit"
)

// Grok's own kinds of update.
const (
	updateCallEnded     acp.UpdateKind = "response_completed" // One call of the model has ended.
	updateTurnEnded     acp.UpdateKind = "turn_completed"
	updateRetry         acp.UpdateKind = "retry_state"
	updateCompacted     acp.UpdateKind = "auto_compact_completed"
	updateImageDropped  acp.UpdateKind = "image_dropped"
	updateBackgrounded  acp.UpdateKind = "task_backgrounded"
	updateTaskEnded     acp.UpdateKind = "task_completed"
	updateSpawned       acp.UpdateKind = "subagent_spawned"
	updateSubagentEnded acp.UpdateKind = "subagent_finished"
	updateJobCreated    acp.UpdateKind = "scheduled_task_created"
	updateJobDeleted    acp.UpdateKind = "scheduled_task_deleted"
	updateHookStarted   acp.UpdateKind = "hook_run_started"
	updateCheckpoint    acp.UpdateKind = "compaction_checkpoint"
	updateRewound       acp.UpdateKind = "rewind_marker"
)

// Grok's own reasons to end a turn.
const (
	stopError     acp.StopReason = "error"
	stopRateLimit acp.StopReason = "rate_limit"
)

const (
	codeRateLimited = -32003
	ticksPerDollar  = 1e10
)

type agentMeta struct {
	AgentVersion, DefaultAuthMethodID string
	AvailableCommands                 []struct{ Name, Description string }
	ModelState                        struct {
		CurrentModelID  string
		AvailableModels []struct {
			ModelID string
			Meta    struct {
				TotalContextTokens int64
				ReasoningEffort    string
				ReasoningEfforts   []struct{ ID string }
			} `json:"_meta"`
		}
	}
}

type initializeMeta struct {
	Buffering buffering `json:"bufferingSettings"`
}

type buffering struct {
	Milliseconds int64 `json:"maxDurationMs"`
}

// sessionMeta states both modes as off, since otherwise the user's own setting would stop Grok asking.
type sessionMeta struct {
	AlwaysApprove bool  `json:"yoloMode"`
	Auto          bool  `json:"autoMode"`
	Profile       any   `json:"agentProfile,omitempty"` // It is an agentProfile, or the name of one.
	Hooks         hooks `json:"x.ai/hooks"`

	Plugins      []string `json:"pluginDirs,omitempty"`
	SystemPrompt string   `json:"systemPromptOverride,omitempty"`
}

type hooks struct {
	PreToolUse []hookGroup `json:"PreToolUse"`
}

type hookGroup struct {
	Callbacks []string `json:"hookCallbackIds"`
	Timeout   int      `json:"timeout"`
}

type hookParams struct {
	SessionID, Cwd, ToolName, ToolUseID string
	ToolInput                           json.RawMessage
	ToolInputTruncated                  bool
}

// The zero hookResult lets the call go on.
type hookResult struct {
	Decision string `json:"decision,omitempty"`
	Message  string `json:"systemMessage,omitempty"`
}

type agentProfile struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tools       []string `json:"tools"`
	Disallowed  []string `json:"disallowedTools"`
}

type promptMeta struct {
	PromptID string `json:"promptId,omitempty"`
	Verbatim bool   `json:"verbatim"` // Grok then adds no wrapper, and does not cut at 100,000 bytes.
}

// blockMeta is stored with a prompt's text. Grok's own record of the id comes only with the reply, which a kill can lose.
type blockMeta struct {
	PromptID    string `json:"tasuki/promptId,omitempty"`
	DisplayText string `json:"displayText,omitempty"` // These are the user's words, without Grok's around them.
}

type cancelMeta struct {
	Subagents bool `json:"cancelSubagents"`
}

type denialMeta struct {
	Message string `json:"followup_message"`
}

// sessionParams serves Grok's own methods that name a session.
type sessionParams struct {
	SessionID  string `json:"sessionId"`
	Cwd        string `json:"cwd,omitempty"`
	Text       string `json:"text,omitempty"`
	TaskID     string `json:"taskId,omitempty"`
	SubagentID string `json:"subagentId,omitempty"`
}

type forkParams struct {
	Source    string `json:"sourceSessionId"`
	SourceCwd string `json:"sourceCwd"`
	Cwd       string `json:"newCwd"`
	Last      int    `json:"targetPromptIndex"`
}

// A notification is an update of either family, live or stored.
type notification struct {
	SessionID string
	Update    update
	Meta      struct {
		PromptID string
		Stream   int64 `json:"streamStartMs"` // It tells one call of the model from the next.
	} `json:"_meta"`
}

type update struct {
	acp.Update
	Meta struct {
		Tool struct{ Name string } `json:"x.ai/tool"`

		PromptIndex  *int
		Interjection bool
		Command      bool `json:"hostTurn"`
		Synthetic    bool `json:"hideFromScrollback"`
	} `json:"_meta"`

	PromptID    string         `json:"prompt_id"`
	StopReason  acp.StopReason `json:"stop_reason"`
	Result      string         `json:"agent_result"`
	Usage       usage
	TokensAfter int64 `json:"tokens_after"`
	RewindTo    int   `json:"target_prompt_index"`
	Notes       []string
	Event       string `json:"event_name"` // A hook has this.
	Prompt      string // A job has this.
	Schedule    string `json:"human_schedule"`

	Type, Reason string // A retry has these.
	ErrorType    string `json:"error_type"`

	CallID     string `json:"tool_call_id"`
	TaskID     string `json:"task_id"`
	SubagentID string `json:"subagent_id"`
	Child      string `json:"child_session_id"`
	Command    string
	Output     string
	Task       struct {
		ID     string `json:"task_id"`
		Output string
		Exit   *int `json:"exit_code"`
		Killed bool `json:"explicitly_killed"`
	} `json:"task_snapshot"`
}

// usage is spelt one way for a turn, and another for a call, whose input leaves the cache out.
type usage struct {
	InputTokens, OutputTokens, CostUsdTicks int64

	Fresh  int64 `json:"input_tokens"`
	Cached int64 `json:"cache_read_input_tokens"`
	Stored int64 `json:"cache_creation_input_tokens"`
	Output int64 `json:"output_tokens"`
}

// toolInput has the arguments of Grok's tools that bear on a card or a request.
type toolInput struct {
	Path       string          `json:"file_path"`
	ReplaceAll bool            `json:"replace_all"`
	Old        string          `json:"old_string"`
	New        string          `json:"new_string"`
	File       string          `json:"target_file"`
	Folder     string          `json:"target_directory"`
	SearchPath string          `json:"path"`
	MCPTool    string          `json:"tool_name"`
	MCPInput   json.RawMessage `json:"tool_input"`

	Command, Description, Content, Glob, URL, Prompt string
}

type questionParams struct {
	ToolCallID string
	Questions  []struct {
		Question       string
		MultiSelect    bool
		MultiSelectArg bool `json:"multi_select"` // The model's own call spells MultiSelect like this.
		Options        agents.Choices
	}
}

type planParams struct{ ToolCallID, PlanContent string }

// An outcome answers a question or a plan.
type outcome struct {
	Outcome     string                `json:"outcome"`
	Answers     map[string][]string   `json:"answers,omitempty"`
	Annotations map[string]annotation `json:"annotations,omitempty"`
	Feedback    string                `json:"feedback,omitempty"`
}

type annotation struct {
	Notes string `json:"notes"`
}
