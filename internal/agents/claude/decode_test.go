package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// Lines of a turn for the prompt "U".
const (
	begins = `{"type":"command_lifecycle","command_uuid":"U","state":"started"}
{"type":"system","subtype":"init"}
`
	streams = `{"type":"stream_event","event":{"type":"message_start","message":{"id":"M"}}}
{"type":"stream_event","event":{"type":"content_block_delta","index":0,"delta":{"text":"Hel"}}}
`
	ends = `{"type":"result","subtype":"success","user_message_uuids":["U"]}
`
	aborts = `{"type":"result","terminal_reason":"aborted_streaming","user_message_uuids":["U"]}
`
	asks = `{"type":"control_request","request_id":"R","request":{"subtype":"can_use_tool","tool_name":"Bash","input":{"command":"make"}}}
`
	edits = `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"T","name":"Edit","input":{"file_path":"/f"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"T"}]},"tool_use_result":{"structuredPatch":[{"oldStart":1,"oldLines":1,"newStart":1,"newLines":1,"lines":["-a","+b"]}]}}
`
)

// A fixture is a decoder that expects the prompt "U", with all that it has put out.
type fixture struct {
	*decoder
	events []agents.Event
	posted []input
}

func newFixture() *fixture {
	b := &fixture{}
	b.decoder = newDecoder(agents.Options{Dir: "/project", Readable: "/handoff"},
		func(e agents.Event) { b.events = append(b.events, e) },
		func(string) string { return "a\nb\na\n" })
	b.Expect("U")
	b.sendPrompt(input{UUID: "U"})
	b.Link.Outbox.Take()
	return b
}

func (b *fixture) feed(lines string) *fixture {
	for line := range strings.Lines(lines) {
		b.Receive([]byte(line))
	}
	return b
}

// sent returns the lines to the CLI so far.
func (b *fixture) sent() []input {
	for _, line := range b.Link.Outbox.Take() {
		b.posted = append(b.posted, line.(input))
	}
	return b.posted
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %s\nwant %s", encode(got), encode(want))
	}
}

func TestDecode(t *testing.T) {
	type events = []agents.Event
	delivered, ended := agents.Delivered{Prompt: "U"}, agents.TurnEnded{Prompt: "U"}
	interrupted := agents.TurnEnded{Prompt: "U", Why: agents.Interrupted()}
	asked := agents.Asked{Request: chat.Request{ID: "R", Kind: chat.RequestCommand, Command: "make", Dir: "/project", Shell: chat.ShellPOSIX}}
	for name, c := range map[string]struct {
		lines string
		want  events
	}{
		"not JSON, and unknown": {begins + "Warning!\n[1]\n{\"type\":\"novel\"}\n{\"type\":\"res\n" + ends, events{delivered, ended}},
		"mistyped fields": {
			begins + `{"type":"assistant","message":{"content":7}}` + "\n" + `{"errors":3,"type":"result","user_message_uuids":["U"]}`,
			events{delivered, ended},
		},
		"a retry that is not streamed": {
			begins + streams + `{"type":"stream_event","event":{"type":"message_stop"},"abandoned_blocks":{"from_block_index":0}}
{"type":"assistant","uuid":"A","message":{"id":"N","content":[{"type":"text","text":"Hello"}]}}`,
			events{agents.Text{Item: "1.0", Delta: "Hel"}, agents.Retracted{Item: "1.0"}, agents.Text{Item: "A.0", Delta: "Hello"}},
		},
		"the CLI's own turn gets in first": {
			`{"type":"command_lifecycle","command_uuid":"U","state":"queued"}
{"type":"system","subtype":"init"}
{"type":"result"}
` + begins + streams + ends,
			events{agents.Text{Item: "1.0", Delta: "Hel"}, delivered, ended},
		},
		"an interrupt before the echo": {begins + aborts, events{interrupted}},
		"an interrupt after the echo":  {begins + `{"type":"user","uuid":"U","isReplay":true}` + "\n" + aborts, events{delivered, interrupted}},
		"a CLI that names no prompts":  {`{"type":"result"}`, events{delivered, ended}},
		"a request after the turn": {
			begins + ends + asks + `{"type":"control_cancel_request","request_id":"R"}`,
			events{delivered, ended, agents.TurnStarted{}, asked, agents.Withdrawn{RequestID: "R"}, agents.TurnEnded{}},
		},
		"an open request holds the turn": {begins + asks + ends, events{asked, delivered}},
		"a new session id":               {`{"type":"system","subtype":"init","session_id":"S"}`, events{agents.Opened{NativeID: "S"}}},
		"the fullest quota": {
			`{"type":"rate_limit_event","rate_limit_info":{"unifiedWindows":{"five_hour":{"utilization":0.1},"seven_day":{"utilization":0.57}}}}`,
			events{agents.QuotaChanged{Quota: chat.Quota{Percent: 57}}},
		},
	} {
		t.Run(name, func(t *testing.T) { same(t, newFixture().feed(c.lines).events, c.want) })
	}
}

func TestARetryBeyondTheLimitEndsTheTurn(t *testing.T) {
	b := newFixture().feed(begins + `{"type":"system","subtype":"api_retry","attempt":1,"retry_delay_ms":600000,"error_status":529,"error":"overloaded"}`)
	same(t, b.sent()[0].Request, control{Subtype: "interrupt", CancelQueued: true})
	b.feed(`{"type":"control_response","response":{"request_id":"tasuki-1"}}
{"type":"result","terminal_reason":"aborted_streaming","user_message_uuids":["U"]}`)
	same[agents.Event](t, b.events[len(b.events)-1], agents.TurnEnded{Prompt: "U", Why: &chat.Notice{Kind: chat.NoticeServerError, Detail: "529 overloaded"}})
}

func toolRequest(tool, arguments string) string {
	return `{"type":"control_request","request_id":"R","request":{"subtype":"can_use_tool","tool_name":"` + tool + `","input":` + arguments + `}}`
}

func TestRequests(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	for _, c := range []struct {
		tool, arguments string
		want            chat.Request
	}{
		{"Edit", `{"file_path":` + string(encode(path)) + `,"old_string":"a","new_string":"c","replace_all":true}`,
			chat.Request{Kind: chat.RequestEdit, Changes: []chat.FileChange{agents.Change(path, "a\nb\na\n", "c\nb\nc\n")}}},
		{"Read", `{"file_path":"/other.md"}`, chat.Request{Kind: chat.RequestTool, ToolKind: chat.ToolRead, Name: "Read", Detail: "/other.md", Paths: []string{filepath.FromSlash("/other.md")}}},
		// None of these may pass for what a mode or a grant allows.
		{"Write", `{}`, chat.Request{Kind: chat.RequestTool, ToolKind: chat.ToolEdit, Name: "Write", Detail: `{}`}},
		{"Bash", `{"command":7}`, chat.Request{Kind: chat.RequestTool, ToolKind: chat.ToolRun, Name: "Bash", Detail: `{"command":7}`}},
		{"mcp__db__run", `{"command":"ls"}`, chat.Request{
			Kind: chat.RequestTool, ToolKind: chat.ToolOther, Name: "mcp__db__run", MCPTool: "db__run", Detail: `{"command":"ls"}`, Command: "ls", Dir: "/project",
		}},
	} {
		c.want.ID = "R"
		same(t, newFixture().feed(toolRequest(c.tool, c.arguments)).events, []agents.Event{agents.Asked{Request: c.want}})
	}
}

func TestAnUnknownRequestIsRefused(t *testing.T) {
	b := newFixture().feed(`{"type":"control_request","request_id":"R","request":{"subtype":"something_new"}}`)
	same(t, b.sent()[0].Response, controlResponse{Subtype: "error", RequestID: "R", Error: "unsupported request"})
}

func TestSeveralChoicesAndFreeText(t *testing.T) {
	b := newFixture().feed(toolRequest("AskUserQuestion", `{"questions":[{"question":"Which?","header":"H"}]}`))
	b.answer("R", chat.Answer{Allow: true, Replies: []chat.Reply{{Labels: []string{"A", "B"}, Text: "or C"}, {Text: "spare"}}})
	same(t, string(b.sent()[0].Response.Response), `{"behavior":"allow","updatedInput":{"answers":{"Which?":"A, B, or C"},"questions":[{"question":"Which?","header":"H"}]}}`)
	b.answer("R", chat.Answer{Allow: true})
	same(t, len(b.sent()), 1)
}

func TestTodosOutlastAProcess(t *testing.T) {
	dir := t.TempDir()
	for _, id := range []string{"10", "9", "8"} {
		if err := os.WriteFile(filepath.Join(dir, id+".json"), encode(todo{ID: id, Subject: "step " + id, Status: "pending"}), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	list := savedTodos(dir)
	for _, change := range []string{`{"taskId":"8","status":"deleted"}`, `{"taskId":"9","status":"completed"}`} {
		list.apply(newCard("", block{Name: "TaskUpdate", Input: json.RawMessage(change)}), toolDetail{})
	}
	same(t, list.items(), []chat.Todo{{Text: "step 9", State: chat.TodoDone}, {Text: "step 10", State: chat.TodoPending}})
}

func FuzzDecode(f *testing.F) {
	f.Add(begins + streams + asks + edits + ends)
	f.Add(ends + asks + `{"type":"system","subtype":"api_retry","attempt":3,"error":"authentication_failed"}`)
	f.Add(toolRequest("AskUserQuestion", "null") + "\n" + `{"type":"system","subtype":"task_notification","tool_use_id":"T"}`)
	f.Fuzz(func(t *testing.T, lines string) {
		b := newFixture().feed(lines)
		b.answer("R", chat.Answer{Allow: true, Replies: []chat.Reply{{}}})
		open := map[string]bool{"U": true}
		for _, event := range b.events {
			switch event := event.(type) {
			case agents.TurnStarted:
				same(t, len(open), 0)
				open[""] = true
			case agents.TurnEnded:
				same(t, open[event.Prompt], true)
				delete(open, event.Prompt)
			case agents.Asked:
				same(t, len(open), 1)
			}
		}
	})
}

func TestAStoppedJobFiresUnseen(t *testing.T) {
	hook := func(callback, input string) string {
		return `{"type":"control_request","request_id":"H","request":{"subtype":"hook_callback","callback_id":"` + callback + `","input":` + input + "}}\n"
	}
	const wakes = `{"type":"command_lifecycle","command_uuid":"W","state":"started","wakeup_source":"schedule_wakeup"}` + "\n"
	b := newFixture().feed(begins + hook("stop", `{"session_crons":[{"id":"a","prompt":"one","recurring":true},{"id":"b","prompt":"two"}]}`) + ends)
	b.stopJob("a")
	b.events = nil
	b.feed(wakes + hook("prompt", `{"prompt":"one"}`) + `{"type":"system","subtype":"init"}
{"type":"system","subtype":"informational","prompt_submit_outcome":{"reason":"stopped"}}
{"type":"result","prompt_ending":{"kind":"blocked_by_hook"}}`)
	same(t, strings.Contains(string(b.sent()[1].Response.Response), `"decision":"block"`), true)
	same(t, b.events, nil)

	b.feed(wakes + hook("prompt", `{"prompt":"two"}`) + `{"type":"system","subtype":"init"}`)
	same(t, b.events, []agents.Event{agents.Tasks{}, agents.TurnStarted{}})
}

func TestQuotaHasABucketForEachLimitWithAFigure(t *testing.T) {
	got := readBuckets([]byte(`{"rate_limits":{"five_hour":{"utilization":12.5,"resets_at":"2030-01-02T03:04:05.5+00:00"},
		"seven_day":{"utilization":104,"resets_at":null},"seven_day_opus":{"utilization":3},"seven_day_sonnet":{"utilization":null},
		"model_scoped":[{"display_name":"Opus","utilization":3},{"display_name":"Other","utilization":0}]}}`))
	var all []string
	for _, b := range got {
		all = append(all, fmt.Sprint(b.Name, ":", b.Percent, " ", b.Window.Hours(), " ", b.Resets.Year()))
	}
	if want := []string{":12 5 2030", ":100 168 1", "Opus:3 168 1", "Other:0 168 1"}; !slices.Equal(all, want) {
		t.Errorf("got %q, want %q", all, want)
	}
}

func TestAServersPromptGetsItsSuffixBack(t *testing.T) {
	b := newFixture()
	b.setCommands([]command{{Name: "db:find" + promptSuffix}})
	for typed, want := range map[string]string{
		"/db:find": "/db:find (MCP) ", "/db:find x": "/db:find (MCP) x", "/db:find\u3000注文": "/db:find (MCP) 注文", "/db:finder": "/db:finder",
	} {
		same(t, b.withPromptSuffix(typed), want)
	}
}
