package claude

import (
	"encoding/json"
	"strings"

	"tasuki/internal/agents/jsonrpc"
)

// The CLI's permission modes that tasuki uses.
const (
	modeDefault = "default"
	modeEdits   = "acceptEdits"
	modePlan    = "plan"
)

// syntheticModel is the author of an assistant message that the CLI wrote itself.
const syntheticModel = "<synthetic>"

// parse decodes JSON, and reports whether it is valid. It skips a field of an
// unexpected type, since to drop a result over one would leave its turn open.
func parse(data []byte, into any) bool { return jsonrpc.Decode(data, into) == nil }

// A line is any line of the CLI's output. Type and Subtype say which parts are set.
type line struct {
	Type    string   `json:"type"`
	Subtype string   `json:"subtype"`
	UUID    string   `json:"uuid"`
	Parent  string   `json:"parent_tool_use_id"` // It is set on a sub-agent's lines.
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
	Window  string `json:"rateLimitType"` // The window that Status is about.
	Overage string `json:"overageStatus"`
	Paid    bool   `json:"isUsingOverage"`
	quotaWindow
	Windows map[string]quotaWindow `json:"unifiedWindows"`
}

type quotaWindow struct {
	Utilization float64 `json:"utilization"`
	ResetsAt    int64   `json:"resetsAt"`
}
