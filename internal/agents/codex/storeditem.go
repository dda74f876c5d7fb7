package codex

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A storedItem is an item as a rollout spells it.
type storedItem struct {
	Type, ID, Status string
	ClientID         string `json:"client_id"`
	Content          []storedPart
	Text             string
	Summary          []string `json:"summary_text"`
	Raw              []string `json:"raw_content"`
	Questions        asyncQuestions
	Target           struct{ Instructions string }

	Command  []string
	Output   string `json:"aggregated_output"`
	Exit     *int   `json:"exit_code"`
	Duration struct{ Secs, Nanos int64 }
	Changes  map[string]storedChange

	Server, Tool string
	Arguments    json.RawMessage
	Result       mcpResult
	Error        struct{ Message string }

	Query, Path     string
	SavedPath       string `json:"saved_path"`
	Action, Results json.RawMessage

	Prompt, Kind string
	Receivers    []string `json:"receiver_thread_ids"`
	Thread       string   `json:"agent_thread_id"`
	AgentPath    string   `json:"agent_path"`
}

type storedChange struct {
	Type, Content string
	Diff          string `json:"unified_diff"`
	MovePath      string `json:"move_path"`
}

func (s storedItem) words() string {
	var text strings.Builder
	for _, part := range s.Content {
		text.WriteString(part.Text)
	}
	return text.String()
}

// item returns a call as the app-server would have shown it.
func (s storedItem) item() item {
	it := item{
		Type: itemType(camelCase(s.Type)), ID: s.ID, Status: status(camelCase(s.Status)),
		Command: commandLine(s.Command), AggregatedOutput: s.Output, ExitCode: s.Exit, Changes: storedChanges(s.Changes),
		Server: s.Server, Tool: s.Tool, Arguments: s.Arguments, Result: s.Result, Error: s.Error,
		Query: s.Query, Path: s.Path, SavedPath: s.SavedPath, Action: s.Action, Results: s.Results,
		Prompt: s.Prompt, Kind: s.Kind, ReceiverThreadIDs: s.Receivers, AgentThreadID: s.Thread, AgentPath: s.AgentPath,
	}
	if it.Type == itemAgentCall {
		it.Tool = camelCase(s.Tool)
	}
	if address, err := url.Parse(s.Path); err == nil && address.Scheme == "file" {
		it.Path = address.Path
	}
	return it
}

// camelCase turns both "in_progress" and "InProgress" into "inProgress".
func camelCase(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' })
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
		if i == 0 {
			words[i] = strings.ToLower(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// commandLine returns the line that a shell was given, or else the words as a line.
func commandLine(argv []string) string {
	if len(argv) == 3 && (argv[1] == "-lc" || argv[1] == "-c") && strings.HasSuffix(argv[0], "sh") {
		return argv[2]
	}
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i], _ = syntax.Quote(word, syntax.LangBash) // Only a word that no program could have been given is refused.
	}
	return strings.Join(words, " ")
}

func storedChanges(stored map[string]storedChange) (patch []fileChange) {
	for _, path := range slices.Sorted(maps.Keys(stored)) {
		change := fileChange{Path: path, Diff: stored[path].Diff + stored[path].Content}
		change.Kind.Type, change.Kind.MovePath = stored[path].Type, stored[path].MovePath
		patch = append(patch, change)
	}
	return patch
}
