package claude

import "tasuki/internal/agents"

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
	Content        content           `json:"content"` // A new file's text, or a sub-agent's report.
	Type           string            `json:"type"`
	BackgroundTask string            `json:"backgroundTaskId"`
	MonitorTask    string            `json:"taskId"`
	IsAsync        bool              `json:"isAsync"`
	BenignExit     string            `json:"returnCodeInterpretation"` // It explains an exit status that is no failure, such as grep's for no match.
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
