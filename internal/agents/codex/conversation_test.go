package codex

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// A wire is a conversation whose other end is the test. It is for orders of
// messages, and lengths of time, that the real CLI cannot be made to give.
type wire struct {
	*conversation
	t      *testing.T
	events []agents.Event
	last   string // the newest message to Codex
}

const (
	accepted  = `{"id":1,"result":{"turn":{"id":"t1"}}}`
	started   = `{"method":"turn/started","params":{"threadId":"main","turn":{"id":"t1"}}}`
	completed = `{"method":"turn/completed","params":{"threadId":"main","turn":{"id":"t1","status":"completed"}}}`
	cutOff    = `{"method":"turn/completed","params":{"threadId":"main","turn":{"id":"t1","status":"interrupted"}}}`
	hello     = `{"method":"item/agentMessage/delta","params":{"threadId":"main","itemId":"m","delta":"hello"}}`
	offline   = `{"method":"error","params":{"threadId":"main","willRetry":true,"error":{"message":"waiting","codexErrorInfo":{"responseStreamDisconnected":{"httpStatusCode":null}}}}}`
	mayIRun   = `{"id":0,"method":"item/commandExecution/requestApproval","params":{"threadId":"main","command":"/bin/bash -lc ls"}}`
)

func newWire(t *testing.T) *wire {
	w := &wire{t: t}
	w.conversation = newConversation(agents.Options{Resume: "main"}, func(e agents.Event) { w.events = append(w.events, e) })
	return w
}

// prompted has sent the prompt "p" and heard the lines.
func prompted(t *testing.T, lines ...string) *wire {
	w := newWire(t)
	w.must(w.Send(agents.Prompt{ID: "p", Text: "hi"}))
	w.hear(lines...)
	return w
}

func (w *wire) hear(lines ...string) {
	for _, line := range lines {
		w.Receive([]byte(line))
	}
}

func (w *wire) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// want compares, and then forgets, the events so far.
func (w *wire) want(events ...agents.Event) {
	w.t.Helper()
	w.Lock()
	defer w.Unlock()
	if got, want := describe(w.events), describe(events); got != want {
		w.t.Errorf("got the events\n%swant\n%s", got, want)
	}
	w.events = nil
}

func describe(events []agents.Event) string {
	var lines strings.Builder
	for _, event := range events {
		fields, _ := json.Marshal(event)
		fmt.Fprintf(&lines, "%T %s\n", event, fields)
	}
	return lines.String()
}

func (w *wire) wantLastSent(part string) {
	w.t.Helper()
	w.Lock()
	defer w.Unlock()
	for _, message := range w.Link.Outbox.Take() {
		line, _ := json.Marshal(message)
		w.last = string(line)
	}
	if !strings.Contains(w.last, part) {
		w.t.Errorf("last sent %s, want it to hold %s", w.last, part)
	}
}

func TestABadLineCostsOnlyItself(t *testing.T) {
	prompted(t, accepted, started,
		`thread 'main' panicked`,
		`{"method":"some/new/event","params":{"item":7,"error":"text"}}`,
		`{"method":"item/completed","params":{"item":{"type":"someNewItem","text":"hidden"}}}`,
		`{"method":"item/started"}`,
		`{"method":"item/agentMessage/delta","params":{"threadId":"main","itemId":"m","summaryIndex":"mistyped","delta":"hello"}}`,
		completed,
	).want(agents.Text{Item: "text-1", Delta: "hello"}, agents.TurnEnded{Prompt: "p"})
}

func TestAnEndMayOvertakeItsReply(t *testing.T) {
	prompted(t, started, completed, accepted).want(agents.TurnEnded{Prompt: "p"})
}

func TestAnEarlyInterruptWaitsForTheTurn(t *testing.T) {
	w := prompted(t, accepted)
	w.must(w.Interrupt())
	w.wantLastSent("turn/start")
	w.hear(started)
	w.wantLastSent(`"turn/interrupt","params":{"threadId":"main","turnId":"t1"}`)
	w.hear(mayIRun, cutOff)
	w.want(agents.TurnEnded{Prompt: "p", Why: &chat.Notice{Kind: chat.NoticeInterrupted}})
}

func TestASteerThatJustMissesStaysInTheTurn(t *testing.T) {
	w := prompted(t, accepted, started)
	w.must(w.Steer(agents.Prompt{ID: "s", Text: "and this"}))
	next := strings.NewReplacer("t1", "t2", `"id":1`, `"id":2`).Replace
	w.hear(completed, next(accepted), next(started),
		`{"method":"item/completed","params":{"threadId":"main","item":{"type":"userMessage","clientId":"s"}}}`, next(completed))
	w.want(agents.Delivered{Prompt: "s"}, agents.TurnEnded{Prompt: "p"})
}

func TestAPromptJoinsATurnThatCodexBegan(t *testing.T) {
	w := newWire(t)
	w.hear(started)
	w.must(w.Send(agents.Prompt{ID: "p", Text: "hi"}))
	w.hear(accepted, completed)
	w.want(agents.TurnStarted{}, agents.TurnEnded{}, agents.TurnEnded{Prompt: "p"})
}

func TestARequestAfterTheEndOpensATurn(t *testing.T) {
	w := newWire(t)
	w.hear(strings.Replace(mayIRun, "main", "child", 1), `{"method":"serverRequest/resolved","params":{"threadId":"child","requestId":0}}`)
	w.want(agents.TurnStarted{}, agents.Asked{Request: chat.Request{ID: "request-1", Kind: chat.RequestCommand, Command: "ls", LeavesSandbox: true}},
		agents.Withdrawn{RequestID: "request-1"}, agents.TurnEnded{})
}

func TestRetriesEndAtTheLimitWithoutProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := prompted(t, accepted, started, offline)
		time.Sleep(agents.RetryLimit - time.Second)
		w.hear(hello, offline, offline)
		time.Sleep(agents.RetryLimit - time.Second)
		w.wantLastSent("turn/start")
		time.Sleep(2 * time.Second)
		w.wantLastSent("turn/interrupt")
		w.hear(cutOff)
		w.want(agents.Retrying{Attempt: 1, Detail: "waiting"}, agents.Text{Item: "text-1", Delta: "hello"}, agents.Retracted{Item: "text-1"},
			agents.Retrying{Attempt: 1, Detail: "waiting"}, agents.Retrying{Attempt: 2, Detail: "waiting"},
			agents.TurnEnded{Prompt: "p", Why: &chat.Notice{Kind: chat.NoticeOffline, Detail: "waiting"}})
	})
}

func TestOtherApprovals(t *testing.T) {
	for _, test := range []struct {
		method, params, name, detail, allowed, denied string
		kind                                          chat.ToolKind
	}{
		{"mcpServer/elicitation/request", `{"serverName":"db","mode":"form","message":"Run it?","_meta":{"tool_name":"drop","tool_params":{"t":1}}}`,
			"db.drop", "Run it?\n{\"t\":1}", `{"action":"accept","content":{}}`, `"action":"decline"`, ""},
		{"item/permissions/requestApproval", `{"permissions":{"network":{"enabled":true}}}`,
			"request_permissions", `{"network":{"enabled":true}}`, `{"permissions":{"network":{"enabled":true}},"scope":"turn"}`, `"permissions":{},`, chat.ToolRun},
		{"item/commandExecution/requestApproval", `{"kind":"writeStdin","command":"go test"}`, "writeStdin", "go test", `"accept"`, `"decline"`, chat.ToolRun},
		{"item/commandExecution/requestApproval", `{"command":"go test","networkApprovalContext":{"host":"example.com"}}`, "network", "example.com", `"accept"`, `"decline"`, chat.ToolFetch},
		{"item/fileChange/requestApproval", `{"itemId":"never seen"}`, "apply_patch", "", `"accept"`, `"decline"`, chat.ToolEdit},
	} {
		for allow, reply := range map[bool]string{true: test.allowed, false: test.denied} {
			w := prompted(t, accepted, started, fmt.Sprintf(`{"id":0,"method":%q,"params":%s}`, test.method, test.params))
			got := w.events[0].(agents.Asked).Request
			if got.Kind != chat.RequestTool || got.Name != test.name || got.Detail != test.detail || got.ToolKind != test.kind {
				t.Errorf("%s: got %+v", test.params, got)
			}
			w.must(w.Answer("request-1", chat.Answer{Allow: allow}))
			w.wantLastSent(reply)
		}
	}
}

func TestWhatCannotBeAskedIsRefused(t *testing.T) {
	w := prompted(t, accepted, started, `{"id":0,"method":"some/new/request","params":{}}`)
	w.wantLastSent(`"id":0,"error"`)
}

// Codex skips a hook in silence if its hash is filed under another name.
func TestTheHookHasCodexsNameOnEachSystem(t *testing.T) {
	for goos, want := range map[string]string{"darwin": "/<session-flags>/config.toml", "windows": `C:\<session-flags>\config.toml`} {
		if got := sessionFlagsPath(goos); got != want {
			t.Errorf("%s: got %q, want %q", goos, got, want)
		}
	}
}

func FuzzTurnsStayPaired(f *testing.F) {
	for _, seed := range [][]string{
		{accepted, started, hello, offline, mayIRun, cutOff, started},
		{started, `{"method":"item/completed","params":{"item":{"type":"plan","text":"p"}}}`, completed, accepted},
		{`{"method":"item/started","params":{"item":{"type":"commandExecution","id":"c","command":"/bin/sh -c 'a b'"}}}`, accepted, completed,
			`{"id":2,"result":{"data":[{"itemId":"c","processId":"1"}]}}`},
		{`{"method":"item/completed","params":{"item":{"type":"subAgentActivity","kind":"started","agentThreadId":"child"}}}`,
			strings.Replace(started, "main", "child", 1), `{"method":"thread/tokenUsage/updated","params":{"threadId":"child"}}`},
		{`{"method":"item/completed","params":{"item":{"type":"agentMessage","questions":[{"title":"?"}]}}}`, `{"id":1,"error":{"message":"no"}}`},
	} {
		f.Add(strings.Join(seed, "\n"))
	}
	f.Fuzz(func(t *testing.T, lines string) {
		w := prompted(t, strings.Split(lines, "\n")...)
		defer w.Close()
		open := map[string]bool{"p": true}
		for len(w.events) > 0 { // An answer adds to them.
			next := w.events[0]
			w.events = w.events[1:]
			switch event := next.(type) {
			case agents.TurnStarted:
				open[""] = true
			case agents.TurnEnded:
				if !open[event.Prompt] {
					t.Errorf("the end of %q, which is not open", event.Prompt)
				}
				delete(open, event.Prompt)
			case agents.Asked:
				if len(open) == 0 {
					t.Error("a request outside a turn")
				}
				w.must(w.Answer(event.Request.ID, chat.Answer{Allow: len(lines)%2 == 0, Message: "why"}))
			}
		}
	})
}
