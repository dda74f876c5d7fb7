package claude

import (
	"strings"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

const transcript = `{"type":"user","uuid":"1","message":{"content":"<command-name>/model</command-name>"}}
{"type":"user","uuid":"2","message":{"content":"<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>main</command-args>"}}
{"type":"user","uuid":"3","isMeta":true,"message":{"content":"The skill's text"}}
{"type":"assistant","uuid":"4","message":{"content":[{"type":"tool_use","id":"T","name":"Bash","input":{"command":"make"}}]}}
{"type":"user","uuid":"5","toolDenialKind":"permission-rule","toolUseResult":"Error","message":{"content":[{"type":"tool_result","tool_use_id":"T","is_error":true,"content":"no"}]}}
{"type":"user","uuid":"6","isSidechain":true,"message":{"content":"A sub-agent's task"}}
{"type":"user","uuid":"7","promptSource":"sdk","message":{"content":"<bash-input> is what I typed"}}
{"type":"assistant","uuid":"8","isApiErrorMessage":true,"message":{"model":"<synthetic>","content":"API Error"}}
{"type":"user","uuid":"9","origin":{"kind":"task-notification"},"message":{"content":"<task-notification>"}}
{"type":"assistant","uuid":"10","message":{"content":"Built."}}
{"type":"assistant","uuid":"10","message":{"content":"Built."}}
{"type":"assistant","uuid":"11","message":{"content":"A torn li`

func turnsOf(t *testing.T, text string) (turns []agents.NativeTurn) {
	t.Helper()
	err := foldTurns(t.Context(), strings.NewReader(text), func(turn agents.NativeTurn) bool {
		turns = append(turns, turn)
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return turns
}

func TestOnlyTheUsersRowsArePrompts(t *testing.T) {
	denied := &chat.Tool{ID: "T", Kind: chat.ToolRun, Name: "Bash", Target: "make", State: chat.ToolDenied}
	same(t, turnsOf(t, transcript), []agents.NativeTurn{
		{ID: "2", Prompt: "/review main", Blocks: []*chat.Block{{Kind: chat.BlockTool, Tool: denied, Text: "no"}}},
		{ID: "7", Prompt: "<bash-input> is what I typed", CutOff: true},
		{ID: "9", Blocks: []*chat.Block{{Kind: chat.BlockReply, Text: "Built."}}},
	})
}

func FuzzTranscript(f *testing.F) {
	f.Add(transcript)
	f.Fuzz(func(t *testing.T, text string) {
		for _, turn := range turnsOf(t, text) {
			same(t, turn.ID == "", false)
			for _, b := range turn.Blocks {
				same(t, b.Kind == chat.BlockTool && b.Tool.State == chat.ToolRunning, false)
			}
		}
	})
}
