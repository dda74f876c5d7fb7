package codex

import (
	"encoding/json"
	"strconv"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/native"
)

// A callOutput is what the model was told of a call.
type callOutput struct {
	text    string
	exit    *int
	process string // This is the id of a command that was still running.
}

// readOutput takes the output of a command or a patch out of the forms that Codex has given it.
func readOutput(stored json.RawMessage) callOutput {
	var text string
	var parts []input
	if err := json.Unmarshal(stored, &text); err != nil {
		_ = jsonrpc.Decode(stored, &parts) // What is neither a string nor a list has no text.
		for _, part := range parts {
			text += part.Text
		}
	}
	var wrapped struct {
		Output   string
		Metadata struct {
			Exit *int `json:"exit_code"`
		}
	}
	err := json.Unmarshal([]byte(text), &wrapped)
	if err == nil && wrapped.Metadata.Exit != nil {
		return callOutput{text: wrapped.Output, exit: wrapped.Metadata.Exit}
	}
	header, rest, found := strings.Cut(text, "\nOutput:")
	if !found || !strings.Contains(header, "Wall time") {
		return callOutput{text: text}
	}
	output := callOutput{text: strings.TrimPrefix(rest, "\n")}
	for line := range strings.SplitSeq(header, "\n") {
		value := line[strings.LastIndexByte(line, ' ')+1:]
		switch number, err := strconv.Atoi(value); {
		case err != nil:
		case strings.HasPrefix(line, "Process exited"), strings.HasPrefix(line, "Exit code"):
			output.exit = &number
		case strings.HasPrefix(line, "Process running"):
			output.process = value
		}
	}
	return output
}

// storedOutput finds the result of a call that Codex has made no item for, such as one
// that its sandbox refused at once. Only the thread's rollout has it, near its end.
func (call *call) storedOutput() (output callOutput) {
	tail := native.Rest(call.thread.rollout)
	tail.From = max(tail.From-agents.MaxOutput, 0)
	tail.Skim(func(line native.Line) {
		if stored := line.Get("payload.output"); stored.Exists() && line.Get("payload.call_id").Str == call.ID {
			output = readOutput([]byte(stored.Raw))
		}
	})
	return output
}
