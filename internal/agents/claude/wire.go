package claude

import (
	"encoding/json"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/rules"
)

// The CLI's permission modes that tasuki uses.
const (
	modeDefault = "default"
	modeEdits   = "acceptEdits"
	modePlan    = "plan"
)

// syntheticModel is the author of an assistant message that the CLI wrote itself.
const syntheticModel = "<synthetic>"

// parse outlasts a field of an unexpected type: to drop a result over one would leave its turn open.
func parse(data []byte, into any) bool { return jsonrpc.Decode(data, into) == nil }

// A line is any line of the CLI's output. Type and Subtype say which parts are set.
type line struct {
	Type    string   `json:"type"`
	Subtype string   `json:"subtype"`
	UUID    string   `json:"uuid"`
	Parent  string   `json:"parent_tool_use_id"` // on a sub-agent's lines
	Prompts []string `json:"user_message_uuids"`
	State   string   `json:"state"`
	Error   string   `json:"error"`

	Message      message     `json:"message"`
	APIError     string      `json:"api_error"`
	Local        outcome     `json:"local_command_outcome"`
	IsReplay     bool        `json:"isReplay"`
	ToolDetail   toolDetail  `json:"tool_use_result"`
	ToolMeta     []toolMeta  `json:"tool_result_meta"`
	Event        streamEvent `json:"event"`
	Abandoned    *abandoned  `json:"abandoned_blocks"`
	Supersedes   []string    `json:"supersedes"`
	Command      string      `json:"command_uuid"`
	WakeupSource string      `json:"wakeup_source"`
	RateLimit    rateLimit   `json:"rate_limit_info"`

	RequestID string          `json:"request_id"`
	Request   cliRequest      `json:"request"`
	Response  controlResponse `json:"response"`

	systemFields
	resultFields
}

type systemFields struct {
	SessionID      string     `json:"session_id"`
	PermissionMode string     `json:"permissionMode"`
	Status         string     `json:"status"`
	Model          string     `json:"model"`
	Fallback       string     `json:"fallback_model"`
	Withdrawn      []string   `json:"retracted_message_uuids"`
	Content        string     `json:"content"`
	Commands       []command  `json:"commands"`
	Servers        []struct{} `json:"mcp_servers"`

	Prevented bool `json:"prevent_continuation"`
	Blocked   *struct {
		Reason string `json:"reason"`
	} `json:"prompt_submit_outcome"`

	Attempt     int     `json:"attempt"`
	RetryDelay  float64 `json:"retry_delay_ms"`
	ErrorStatus int     `json:"error_status"`

	Compaction struct {
		Tokens int64 `json:"post_tokens"`
	} `json:"compact_metadata"`

	ToolUseID    string `json:"tool_use_id"`
	Backgrounded bool   `json:"is_backgrounded"`
	Summary      string `json:"summary"`
	OutputFile   string `json:"output_file"`
	Tasks        []struct {
		ID          string `json:"task_id"`
		Type        string `json:"task_type"`
		Description string `json:"description"`
	} `json:"tasks"`
}

type resultFields struct {
	IsError        bool                  `json:"is_error"`
	Result         string                `json:"result"`
	Errors         []string              `json:"errors"`
	Origin         struct{ Kind string } `json:"origin"`
	TerminalReason string                `json:"terminal_reason"`
	LocalCommand   string                `json:"local_command"`
	StartupFailure string                `json:"startup_failure_reason"`
	Ending         outcome               `json:"prompt_ending"`
	Tokens         tokens                `json:"usage"`
	RunningCost    float64               `json:"total_cost_usd"`
	ByModel        map[string]struct {
		Input       int64   `json:"inputTokens"`
		CacheRead   int64   `json:"cacheReadInputTokens"`
		CacheCreate int64   `json:"cacheCreationInputTokens"`
		Output      int64   `json:"outputTokens"`
		Cost        float64 `json:"costUSD"`
		Window      int64   `json:"contextWindow"`
	} `json:"model_usage_since_last_result"`
}

type outcome struct {
	Kind string `json:"kind"`
}

type message struct {
	ID      string  `json:"id,omitempty"`
	Role    string  `json:"role"`
	Model   string  `json:"model,omitempty"`
	Content content `json:"content"`
	Usage   tokens  `json:"usage,omitzero"`
}

type tokens struct {
	Input       int64 `json:"input_tokens"`
	CacheRead   int64 `json:"cache_read_input_tokens"`
	CacheCreate int64 `json:"cache_creation_input_tokens"`
	Output      int64 `json:"output_tokens"`
}

func (t tokens) input() int64 { return t.Input + t.CacheRead + t.CacheCreate }

// content is a list of blocks, which may be written as one string.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	parse(data, (*[]block)(c))
	return nil
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		if b.Type == "text" && b.Text != invisible {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}

type block struct {
	Type     string      `json:"type"`
	Text     string      `json:"text,omitempty"`
	Thinking string      `json:"thinking,omitempty"`
	Source   imageSource `json:"source,omitzero"`

	ID    string          `json:"id,omitempty"`
	Name  string          `json:"name,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`

	ToolUseID string  `json:"tool_use_id,omitempty"`
	Content   content `json:"content,omitempty"`
	IsError   bool    `json:"is_error,omitempty"`
}

type imageSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      string `json:"data"`
}

type streamEvent struct {
	Type    string  `json:"type"`
	Message message `json:"message"`
	Index   int     `json:"index"`
	Delta   block   `json:"delta"`
}

type abandoned struct {
	From int `json:"from_block_index"`
}

type rateLimit struct {
	Status  string `json:"status"`
	Window  string `json:"rateLimitType"` // the one that the status is about
	Overage string `json:"overageStatus"`
	Paid    bool   `json:"isUsingOverage"`
	quotaWindow
	Windows map[string]quotaWindow `json:"unifiedWindows"`
}

type quotaWindow struct {
	Utilization float64 `json:"utilization"`
	ResetsAt    int64   `json:"resetsAt"`
}

// toolInput has the arguments of every built-in tool that tasuki shows or acts on.
type toolInput struct {
	Command      string `json:"command"`
	Description  string `json:"description"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Path         string `json:"path"`
	Pattern      string `json:"pattern"`
	Glob         string `json:"glob"`
	Offset       int    `json:"offset"`
	Limit        int    `json:"limit"`
	NoSandbox    bool   `json:"dangerouslyDisableSandbox"`
	URL          string `json:"url"`
	Query        string `json:"query"`
	Prompt       string `json:"prompt"`
	Skill        string `json:"skill"`
	Plan         string `json:"plan"`

	Content    string `json:"content"`
	Old        string `json:"old_string"`
	New        string `json:"new_string"`
	ReplaceAll bool   `json:"replace_all"`
	NewSource  string `json:"new_source"`

	TaskID  string `json:"taskId"`
	Subject string `json:"subject"`
	Status  string `json:"status"`
	Todos   []struct {
		Content string `json:"content"`
		Status  string `json:"status"`
	} `json:"todos"`

	Questions []struct {
		Question    string         `json:"question"`
		MultiSelect bool           `json:"multiSelect"`
		Options     agents.Choices `json:"options"`
	} `json:"questions"`
}

// toolDetail is a tool's structured result. After an error it is a string, and so empty.
type toolDetail struct {
	Content        content           `json:"content"` // a new file's, or a sub-agent's report
	Type           string            `json:"type"`
	BackgroundTask string            `json:"backgroundTaskId"`
	MonitorTask    string            `json:"taskId"`
	IsAsync        bool              `json:"isAsync"`
	BenignExit     string            `json:"returnCodeInterpretation"` // such as grep's for no match
	Task           todo              `json:"task"`
	AgentID        string            `json:"agentId"`
	Plan           string            `json:"plan"`
	Answers        map[string]string `json:"answers"`
	Annotations    map[string]struct {
		Notes string `json:"notes"`
	} `json:"annotations"`
	Patch []struct {
		OldStart int      `json:"oldStart"`
		OldLines int      `json:"oldLines"`
		NewStart int      `json:"newStart"`
		NewLines int      `json:"newLines"`
		Lines    []string `json:"lines"`
	} `json:"structuredPatch"`
}

type toolMeta struct {
	Permission struct {
		Decision string `json:"decision"`
	} `json:"permission_decision"`
}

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
		Value   string   `json:"value"`
		Name    string   `json:"displayName"`
		Efforts []string `json:"supportedEffortLevels"`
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
	Literal bool    `json:"client_composed,omitempty"` // no /command is run, and no @file attached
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

	Append      string `json:"appendSystemPrompt,omitempty"`
	AppendBelow string `json:"appendSubagentSystemPrompt,omitempty"`
	Snapshot    *bool  `json:"systemPromptSnapshot,omitempty"`
}

type hookMatcher struct {
	Callbacks []string `json:"hookCallbackIds"`
	Timeout   int      `json:"timeout,omitempty"`
	OnFailure string   `json:"onFailure,omitempty"`
}

// settings last as long as the process, and are written nowhere.
type settings struct {
	Effort         string      `json:"effortLevel,omitempty"`
	AutoDuringPlan *bool       `json:"useAutoModeDuringPlan,omitempty"`
	NoHooks        bool        `json:"disableAllHooks,omitempty"`
	OffServers     []string    `json:"disabledMcpjsonServers,omitempty"`
	Permissions    permissions `json:"permissions,omitzero"`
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
