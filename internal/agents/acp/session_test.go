//go:build unix

package acp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// A bench plays the agent to a session that has no process.
type bench struct {
	testing.TB
	*Session
	events []agents.Event
	unread []any
}

func newBench(t testing.TB, capabilities string) *bench {
	b := &bench{TB: t}
	b.Session = NewSession("/work", Dialect{}, func(e agents.Event) { b.events = append(b.events, e) })
	if err := json.Unmarshal([]byte(capabilities), &b.peer.Can); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

// inTurn is a bench whose session "s" has had the prompt "p", as call 1.
func inTurn(t testing.TB) *bench {
	b := newBench(t, `{}`)
	b.Opened("s")
	if err := b.Send(agents.Prompt{ID: "p", Text: "hi"}); err != nil {
		t.Fatal(err)
	}
	b.wantSent(`"session/prompt"`)
	b.events = nil
	return b
}

func (b *bench) say(line string) { b.Receive([]byte(line)) }

func (b *bench) update(fields string) {
	b.say(`{"method":"session/update","params":{"sessionId":"s","update":{` + fields + `}}}`)
}

func (b *bench) answer(id int, result string) {
	b.say(fmt.Sprintf(`{"id":%d,"result":%s}`, id, result))
}

func (b *bench) permission(call, options string) {
	b.say(`{"id":"r","method":"session/request_permission","params":{"sessionId":"s","toolCall":` + call + `,"options":` + options + `}}`)
}

// wantSent checks the next message to the agent.
func (b *bench) wantSent(part string) {
	b.Helper()
	for len(b.unread) == 0 {
		select {
		case <-b.Link.Outbox.Bell():
			b.unread = b.Link.Outbox.Take()
		case <-time.After(time.Minute):
			b.Fatalf("nothing was sent, want %s", part)
		}
	}
	line, _ := json.Marshal(b.unread[0])
	b.unread = b.unread[1:]
	if !strings.Contains(string(line), part) {
		b.Fatalf("sent %s, want it to hold %s", line, part)
	}
}

func (b *bench) wantEvents(want ...agents.Event) {
	b.Helper()
	if !reflect.DeepEqual(b.events, want) {
		b.Fatalf("got  %+v\nwant %+v", b.events, want)
	}
	b.events = nil
}

func (b *bench) lastEvent() agents.Event { return b.events[len(b.events)-1] }

func async(work func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	return done
}

const okChunk = `"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"ok"}`

func TestABadLineCostsOnlyItself(t *testing.T) {
	b := inTurn(t)
	b.say(`not JSON`)
	b.update(`"sessionUpdate":"from_the_future","content":7`)
	b.update(`"sessionUpdate":"plan","entries":"none"`)
	b.say(`{"method":"session/update","params":{"sessionId":"another","update":{` + okChunk + `}}}`)
	b.update(okChunk + `,"messageId":5`)
	b.say(`{"id":9,"method":"fs/write_text_file","params":{}}`)
	b.wantSent(`"id":9,"error":{"code":-32601`)
	b.answer(1, `{"stopReason":"end_turn"}`)
	b.wantEvents(agents.Todos{}, agents.Delivered{Prompt: "p"}, agents.Text{Item: "1", Delta: "ok"}, agents.TurnEnded{Prompt: "p"})
}

func TestLoadReplaysNothingAndOlderSettingsWork(t *testing.T) {
	b := newBench(t, `{"loadSession":true}`)
	done := async(func() error { return b.openSession(t.Context(), agents.Options{Dir: "/work", Resume: "s"}) })
	b.wantSent(`"session/load","params":{"sessionId":"s","cwd":"/work","mcpServers":[]}`)
	b.update(okChunk)
	b.update(`"sessionUpdate":"available_commands_update","availableCommands":[{"name":"review"},{"name":"Clear"}]`)
	b.answer(1, `{"modes":{"currentModeId":"plan","availableModes":[{"id":"plan"},{"id":"code"}]},
		"models":{"currentModelId":"a","availableModels":[{"modelId":"a","name":"A"},{"modelId":"b"}]}}`)
	if err := <-done; err != nil {
		t.Fatal(err)
	}
	b.wantEvents(agents.Commands{Offered: []agents.Command{{Name: "review"}}}, agents.Opened{NativeID: "s"},
		agents.Models{Offered: []agents.Model{{ID: "a", Name: "A"}, {ID: "b", Name: "b"}}}, agents.ModelInUse{Model: "a"})

	done = async(func() error {
		return b.Send(agents.Prompt{Text: "hi", Mode: chat.ModeFull, Model: "b", Effort: "high"})
	})
	b.wantSent(`"session/set_model","params":{"sessionId":"s","modelId":"b"}`)
	b.answer(2, `{}`)
	b.wantSent(`"session/set_mode","params":{"sessionId":"s","modeId":"code"}`)
	b.say(`{"id":3,"error":{"code":-32602,"message":"Invalid params","data":{"details":"no such mode"}}}`)
	if err := <-done; err == nil || !strings.Contains(err.Error(), "Invalid params: no such mode") {
		t.Errorf("got %v, want the agent's refusal", err)
	}
}

func TestAnAgentThatCannotResumeHasLostTheSession(t *testing.T) {
	if err := newBench(t, `{}`).openSession(t.Context(), agents.Options{Resume: "s"}); !errors.Is(err, agents.ErrSessionLost) {
		t.Errorf("got %v", err)
	}
}

func TestAResumeThatIsOnlyAdvertisedBecomesALoad(t *testing.T) {
	b := newBench(t, `{"loadSession":true,"sessionCapabilities":{"resume":{}}}`)
	done := async(func() error { return b.openSession(t.Context(), agents.Options{Resume: "s"}) })
	b.wantSent(`"session/resume"`)
	b.say(`{"id":1,"error":{"code":-32601,"message":"Method not found"}}`)
	b.wantSent(`"session/load"`)
	b.answer(2, `null`)
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestAnErrorsCodeTellsItsCause(t *testing.T) {
	for code, kind := range map[int]chat.NoticeKind{
		429: chat.NoticeUsageLimit, -32003: chat.NoticeUsageLimit, 401: chat.NoticeLoggedOut, 503: chat.NoticeServerError,
		-32004: chat.NoticeServerError, -32800: chat.NoticeInterrupted, -32603: chat.NoticeTurnFailed,
	} {
		b := inTurn(t)
		b.say(fmt.Sprintf(`{"id":1,"error":{"code":%d,"message":"no"}}`, code))
		if got := b.lastEvent().(agents.TurnEnded).Why.Kind; got != kind {
			t.Errorf("%d: got %s, want %s", code, got, kind)
		}
	}
}

func TestGroupedChoicesAreOffered(t *testing.T) {
	b := inTurn(t)
	b.update(`"sessionUpdate":"config_option_update","configOptions":[
		{"id":"fast","category":"model","type":"boolean","currentValue":true},
		{"id":"m","category":"model","type":"select","currentValue":"a","options":[{"group":"g","options":[{"value":"a","name":"A"}]}]},
		{"id":"e","category":"thought_level","type":"select","currentValue":"low","options":[{"value":"low"}]}]`)
	b.wantEvents(agents.Models{Offered: []agents.Model{{ID: "a", Name: "A", Efforts: []string{"low"}}}}, agents.ModelInUse{Model: "a"})
}

func TestNoAnswerStoresARule(t *testing.T) {
	const lasting = `{"optionId":"always","kind":"allow_always"},{"optionId":"never","kind":"reject_always"}`
	const all = `[` + lasting + `,{"optionId":"no","kind":"reject_once"},{"optionId":"yes","kind":"allow_once"}]`
	for _, c := range []struct {
		options string
		allow   bool
		want    string
	}{
		{all, true, `"optionId":"yes"`},
		{all, false, `"optionId":"no"`},
		{`[` + lasting + `]`, true, `{"outcome":"cancelled"}`},
		{`[` + lasting + `]`, false, `{"outcome":"cancelled"}`},
		{`"none"`, true, `{"outcome":"cancelled"}`},
	} {
		b := inTurn(t)
		b.permission(`{"toolCallId":"c"}`, c.options)
		if err := b.Answer("1", chat.Answer{Allow: c.allow}); err != nil {
			t.Fatal(err)
		}
		b.wantSent(c.want)
	}
}

func TestARequestClaimsOnlyWhatTheAgentSaid(t *testing.T) {
	for call, want := range map[string]chat.Request{
		`{"kind":"execute","title":"ls"}`:                             {Kind: chat.RequestTool, ToolKind: chat.ToolRun, Name: "ls", Detail: "ls"},
		`{"kind":"execute","rawInput":{"command":"ls","cwd":"/etc"}}`: {Kind: chat.RequestCommand, Command: "ls", Dir: "/etc"},
		`{"kind":"edit","title":"a.go","name":"patch"}`:               {Kind: chat.RequestTool, ToolKind: chat.ToolEdit, Name: "patch", Detail: "a.go"},
		`{"kind":"move","title":"mv","locations":[{"path":"a"}]}`:     {Kind: chat.RequestTool, ToolKind: chat.ToolEdit, Name: "mv", Detail: "mv", Paths: []string{"/work/a"}},
		`{"kind":"move","locations":[{"path":"a"},{"path":"b"}]}`:     {Kind: chat.RequestEdit, Changes: []chat.FileChange{{Path: "/work/a"}, {Path: "/work/b"}}},
		`{"kind":"edit","locations":[{"path":"link/../b"}],"content":[{"type":"diff","path":"a","oldText":"x","newText":"y"}]}`: {
			Kind: chat.RequestEdit, Changes: []chat.FileChange{{Path: "/work/a", Diff: "@@ -1 +1 @@\n-x\n+y\n"}, {Path: "/work/link/../b"}},
		},
		`{"kind":"switch_mode","content":[{"type":"content","content":{"type":"text","text":"# Plan"}}]}`: {Kind: chat.RequestPlan, Detail: "# Plan"},
	} {
		b := inTurn(t)
		b.permission(call, `[]`)
		want.ID = "1"
		b.wantEvents(agents.Asked{Request: want})
	}
}

func TestAnEditIsTriedOnItsFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	if err := os.WriteFile(path, []byte("one two\nthree two\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for edit, want := range map[Edit]string{
		{path, "hree", "3", false}: "@@ -1,2 +1,2 @@\n one two\n-three two\n+t3 two\n",
		{path, "two", "2", true}:   "@@ -1,2 +1,2 @@\n-one two\n-three two\n+one 2\n+three 2\n",
		{path, "two", "2", false}:  "@@ -1 +1 @@\n-two\n+2\n",
	} {
		if got := edit.Preview().Diff; got != want {
			t.Errorf("%+v: got %q, want %q", edit, got, want)
		}
	}
}

func TestARequestIsWithdrawn(t *testing.T) {
	for name, cause := range map[string]func(*bench){
		"by the agent":      func(b *bench) { b.say(`{"method":"$/cancel_request","params":{"requestId":"r"}}`) },
		"by its call's end": func(b *bench) { b.update(`"sessionUpdate":"tool_call_update","toolCallId":"c","status":"failed"`) },
	} {
		t.Run(name, func(t *testing.T) {
			b := inTurn(t)
			b.permission(`{"toolCallId":"c"}`, `[]`)
			cause(b)
			b.wantSent(`"id":"r","result":{"outcome":{"outcome":"cancelled"}}`)
			if b.lastEvent() != (agents.Withdrawn{RequestID: "1"}) {
				t.Errorf("got %+v", b.events)
			}
		})
	}
}

func TestAnInterruptIsRepeatedUntilTheTurnEnds(t *testing.T) {
	b := inTurn(t)
	if err := b.Interrupt(); err != nil {
		t.Fatal(err)
	}
	b.wantSent(`"session/cancel"`)
	b.wantSent(`"session/cancel"`)
	b.permission(`{"toolCallId":"c"}`, `[{"optionId":"yes","kind":"allow_once"}]`)
	b.answer(1, `{"stopReason":"end_turn"}`)
	b.wantEvents(agents.TurnEnded{Prompt: "p", Why: &chat.Notice{Kind: chat.NoticeInterrupted}})
}

func TestEndsOfATurn(t *testing.T) {
	for answer, want := range map[string]chat.NoticeKind{
		`"result":{"stopReason":"max_tokens"}`:    chat.NoticeTurnFailed,
		`"result":{"stopReason":"refusal"}`:       chat.NoticeTurnFailed,
		`"error":{"code":-32000,"message":"who"}`: chat.NoticeLoggedOut,
		`"error":{"code":-32603,"data":[1]}`:      chat.NoticeTurnFailed,
	} {
		b := inTurn(t)
		b.say(`{"id":1,` + answer + `}`)
		if end, _ := b.lastEvent().(agents.TurnEnded); end.Why == nil || end.Why.Kind != want {
			t.Errorf("%s: got %+v, want %s", answer, end.Why, want)
		}
	}
}

func TestOutputIsSentOnce(t *testing.T) {
	b := inTurn(t)
	output := func(status, text string) {
		b.update(`"sessionUpdate":"tool_call_update","toolCallId":"c","status":"` + status + `","content":[{"type":"content","content":{"type":"text","text":"` + text + `"}}]`)
	}
	b.update(`"sessionUpdate":"tool_call","toolCallId":"c","kind":"execute"`)
	b.events = nil
	long := strings.Repeat("x", 2*maxRedraw)
	output("in_progress", "a")
	output("in_progress", "ab")
	output("in_progress", long)
	output("completed", long)
	b.wantEvents(agents.ToolOutput{ID: "c", Delta: "a"}, agents.ToolOutput{ID: "c", Delta: "b"},
		agents.ToolChanged{Tool: chat.Tool{ID: "c", Kind: chat.ToolRun, State: chat.ToolDone}, Output: long})
}

func TestNoticesAndCompactions(t *testing.T) {
	b := inTurn(t)
	b.update(`"sessionUpdate":"notice","severity":"warning","title":"A server is down"`)
	for _, status := range []string{"in_progress", "completed", "completed"} {
		b.update(`"sessionUpdate":"compaction_update","compactionId":"1","status":"` + status + `"`)
	}
	b.wantEvents(agents.Noted{Notice: chat.Notice{Kind: chat.NoticeFromAgent, Detail: "A server is down"}},
		agents.Noted{Notice: chat.Notice{Kind: chat.NoticeCompacted}})
}

func TestLaunchProblems(t *testing.T) {
	const greets = `read line; echo '{"id":1,"result":{"protocolVersion":%d,"authMethods":[{"description":"Run it by hand"}]}}'; read line;`
	for script, want := range map[string]string{
		fmt.Sprintf(greets, 2): "launch_failed: It speaks version 2",
		fmt.Sprintf(greets, 1) + `echo '{"id":2,"error":{"code":-32000}}'; read line`: "logged_out: Run it by hand",
		fmt.Sprintf(greets, 1) + `echo '{"id":2,"result":{}}'; read line`:             "launch_failed: It gave its session no id",
	} {
		_, err := shell(script).Start(t.Context(), agents.Options{Dir: t.TempDir(), Trusted: true}, func(agents.Event) {})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := shell("read line; read line").Start(ctx, agents.Options{Dir: t.TempDir(), Trusted: true}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
}

func shell(script string) agents.Agent {
	return New(agents.Profile{Command: "sh", Args: []string{"-c", script}})
}

func FuzzReceive(f *testing.F) {
	f.Add(`{"method":"session/update","params":{"sessionId":"s","update":{` + okChunk + `}}}` + "\n" + `{"id":1,"result":null}`)
	f.Add(`{"method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"tool_call","toolCallId":"c","kind":"edit","content":[{"type":"diff","path":"a","newText":"b"}]}}}
{"id":0,"method":"session/request_permission","params":{"toolCall":{"toolCallId":"c","rawInput":[]},"options":[{"kind":"allow_once"}]}}
{"id":1,"error":{"code":-32000,"data":"x"}}`)
	f.Fuzz(func(t *testing.T, lines string) {
		b := inTurn(t)
		for line := range strings.Lines(lines) {
			b.say(line)
		}
		for id := range b.requests {
			_ = b.Answer(id, chat.Answer{Allow: true})
		}
		b.answer(1, `{}`)
		ends := 0
		for _, event := range b.events {
			if end, _ := event.(agents.TurnEnded); end.Prompt == "p" {
				ends++
			}
		}
		if ends != 1 {
			t.Errorf("the prompt ended %d times", ends)
		}
	})
}

func TestAnAgentIsPutInItsAskingMode(t *testing.T) {
	const url = "https://agentclientprotocol.com/protocol/session-modes#"
	for _, c := range []struct{ current, offered, want string }{
		{"auto", "plan default auto-edit auto yolo", "default"},
		{"auto", "auto approve smart_approve chat", "approve"},
		{"full-access", "read-only auto full-access", "read-only"},
		{url + "autopilot", url + "agent " + url + "plan " + url + "autopilot", url + "agent"},
		{"plan", "build plan", "build"},
		{"agent", "agent plan ask", "agent"}, // its "ask" only answers questions
		{"", "", ""},
	} {
		mode := setting{current: c.current}
		for id := range strings.FieldsSeq(c.offered) {
			mode.choices = append(mode.choices, choice{Value: id})
		}
		if got := askingMode(mode); got != c.want {
			t.Errorf("of %q: got %q, want %q", c.offered, got, c.want)
		}
	}
	for name, want := range map[string]bool{"allow-all": true, "YOLO": true, "approval-mode": true, "add-dir": true, "review": false, "autofix": false} {
		if isHiddenCommand(name) != want {
			t.Errorf("/%s: got withheld %t", name, !want)
		}
	}
}
