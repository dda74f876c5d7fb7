package claude

import (
	"bytes"
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A decoder turns the CLI's lines into events. Its methods need the core's lock.
type decoder struct {
	*agents.Core[turn]
	opts agents.Options
	read func(path string) string

	name        string // the agent's
	places      places
	expectsGate bool // the CLI has taken our hook, and has not been seen to skip it

	session, mode, model string
	chosen               string // the model that we last set
	tracksPrompts        bool   // the CLI says what becomes of each prompt
	takesLiterals        bool
	lost                 bool // the session to resume does not exist

	lastCall int
	calls    map[string]func(controlResponse)

	stream    stream
	cards     map[string]*card      // calls that have not ended
	requests  map[string]cliRequest // open, by request id
	callbacks map[string]string     // the tool id of each call at the gate, by request id
	tasks     []agents.Task
	schedule  schedule
	todos     todoList
	meter     meter
	limits    limits
	commands  []command
	command   sentCommand // the newest
	servers   agents.ServerList
	listing   bool // the servers' states have been asked for, or will be
}

// places are the folders that the CLI's calls are understood by.
type places struct {
	home, projects string
	plans          []string
}

// A stream is the main agent's newest streamed message.
type stream struct {
	count  int // messages so far: a gateway's ids need not be unique
	id     string
	blocks []int // the indexes that have had text
	open   bool  // it has given no reason to stop
}

func (s *stream) item(index int) string { return fmt.Sprintf("%d.%d", s.count, index) }

func newDecoder(opts agents.Options, emit func(agents.Event), read func(string) string) *decoder {
	d := &decoder{
		opts: opts, read: read, mode: modeDefault,
		calls: map[string]func(controlResponse){}, cards: map[string]*card{}, requests: map[string]cliRequest{},
		callbacks: map[string]string{}, schedule: schedule{stopped: map[string]bool{}},
	}
	d.Core = agents.NewCore(agents.Driver[turn]{
		HoldLimit: opts.HoldLimit(hookTimeout), Receive: d.decode, NewTurn: newTurn, Cancel: d.cancel, Settle: d.settle,
	}, emit)
	return d
}

// post says nothing more once the run is closing: the CLI drops its requests as it ends, where one that was denied would go on.
func (d *decoder) post(line input) {
	if !d.Silent() {
		d.Link.Outbox.Put(line)
	}
}

// ask makes a control request, whose answer will go to then.
func (d *decoder) ask(request control, then func(controlResponse)) {
	d.lastCall++
	id := "tasuki-" + strconv.Itoa(d.lastCall)
	d.calls[id] = then
	d.post(input{Type: "control_request", RequestID: id, Request: request})
}

func (d *decoder) opened(id string, hello handshake) {
	d.identify(id)
	d.takesLiterals = hello.takesLiterals()
	var models []agents.Model
	for _, model := range hello.Models {
		models = append(models, agents.Model{ID: model.Value, Name: model.Name, Efforts: model.Efforts})
	}
	d.limits.offered = models
	d.Emit(agents.Models{Offered: models})
	if d.commands == nil { // or a server has brought a newer list
		d.commands = hello.Commands
	}
	d.offer(d.commands)
	d.scheduled(hello.Work.Jobs)
	d.expectsGate = true
}

func (d *decoder) identify(session string) {
	if session != "" && session != d.session {
		d.session = session
		d.Opened(session)
	}
}

// decodeDelta takes a line if it is a piece of a stream, as most are. Decoding those whole was a fifth of a stream's cost.
func (d *decoder) decodeDelta(data []byte) bool {
	if !bytes.HasPrefix(data, []byte(`{"type":"stream_event"`)) {
		return false
	}
	l := gjson.ParseBytes(data)
	event := l.Get("event")
	if event.Get("type").Str != "content_block_delta" || l.Get("parent_tool_use_id").Str != "" {
		return false
	}
	delta := event.Get("delta")
	d.delta(int(event.Get("index").Int()), block{Text: delta.Get("text").Str, Thinking: delta.Get("thinking").Str})
	return true
}

func (d *decoder) decode(data []byte) {
	if d.decodeDelta(data) {
		return
	}
	var l line
	if !parse(data, &l) {
		slog.Debug("claude: a line is not JSON", "bytes", len(data))
		return
	}
	if d.schedule.muted && (l.Subtype == "init" || l.Blocked != nil || l.Type == "result") {
		d.schedule.muted = l.Type != "result"
		return
	}
	switch l.Type {
	case "stream_event":
		d.streamed(&l)
	case "assistant":
		d.assistant(&l)
	case "user":
		d.user(&l)
	case "system":
		d.system(&l)
	case "result":
		d.result(&l)
	case "command_lifecycle":
		d.lifecycle(&l)
	case "rate_limit_event":
		d.rateLimited(l.RateLimit)
	case "control_request":
		d.requested(l.RequestID, l.Request)
	case "control_cancel_request":
		d.withdraw(l.RequestID)
	case "control_response":
		// The CLI also echoes our answers to its own requests.
		if then, ours := d.calls[l.Response.RequestID]; ours {
			delete(d.calls, l.Response.RequestID)
			then(l.Response)
		}
	}
}

func (d *decoder) system(l *line) {
	d.mode = cmp.Or(l.PermissionMode, d.mode)
	switch l.Subtype {
	case "init": // at the start of each of the CLI's turns
		d.identify(l.SessionID)
		d.EnterTurn().busy = true
		d.limits.model = l.Model
		if d.Stopping() { // An older CLI misses an interrupt that comes before this.
			d.cancel()
		}
		if len(l.Servers) > 0 { // without their errors
			d.listServers()
		}
	case "status":
		if l.Status == "requesting" {
			d.delivered(l.Prompts...)
		}
	case "session_state_changed":
		if l.State == "idle" && d.Turn != nil {
			d.Turn.busy, d.Turn.delegating = false, false
		}
	case "api_retry":
		d.retrying(l)
	case "compact_boundary":
		d.Emit(agents.Noted{Notice: chat.Notice{Kind: chat.NoticeCompacted}})
		d.Emit(agents.Used{Usage: chat.Usage{Context: l.Compaction.Tokens}})
	case "model_fallback", "model_refusal_fallback":
		d.chosen = "" // The CLI may stay on the other model, so the next prompt states its own again.
		d.retract(l.Withdrawn)
		if l.Fallback != "" { // Its own words come to that only after a line's length.
			l.Content = i18n.ClaudeFellBack.F(l.Fallback, l.Content)
		}
		d.Tell(l.Content)
	case "informational", "model_refusal_no_fallback":
		if t := d.Turn; t != nil && l.Blocked != nil { // its Content quotes the whole prompt, handoff and all
			t.hookSaid, t.prevented = l.Blocked.Reason, true
		} else if t != nil && l.Prevented && (!t.answered || strings.Contains(l.Content, quotedPrompt)) {
			t.hookSaid, t.prevented = hookReason(l.Content), true
		} else {
			d.Tell(l.Content)
		}
	case "commands_changed":
		d.offer(l.Commands)
	case "task_started", "task_notification", "background_tasks_changed":
		d.task(l)
	}
}

func (d *decoder) streamed(l *line) {
	if l.Parent != "" {
		return
	}
	switch event := l.Event; event.Type {
	case "message_start":
		if d.stream.open { // An older CLI retries a broken stream without a word.
			d.abandon(0)
		}
		d.stream = stream{count: d.stream.count + 1, id: event.Message.ID, open: true}
	case "message_delta":
		d.stream.open = false
	case "content_block_delta":
		d.delta(event.Index, event.Delta)
	case "message_stop":
		if l.Abandoned != nil {
			d.abandon(l.Abandoned.From)
			d.stream.open = false
		}
	}
}

// abandon withdraws the stream's blocks from an index on.
func (d *decoder) abandon(from int) {
	for _, index := range d.stream.blocks {
		if index >= from {
			d.Emit(agents.Retracted{Item: d.stream.item(index)})
			d.stream.id = ""
		}
	}
}

func (d *decoder) delta(index int, delta block) {
	d.answering()
	if d.say(d.stream.item(index), delta) && !slices.Contains(d.stream.blocks, index) {
		d.stream.blocks = append(d.stream.blocks, index)
	}
}

// say emits the text or the reasoning in a block or a delta, and reports whether it had any.
func (d *decoder) say(item string, b block) bool {
	text := cmp.Or(b.Text, b.Thinking)
	if text != "" {
		d.Emit(agents.Text{Item: item, Delta: text, Reasoning: b.Text == ""})
	}
	return text != ""
}

func (d *decoder) assistant(l *line) {
	main := l.Parent == ""
	d.retract(l.Supersedes)
	if l.Message.Model == syntheticModel {
		// Other than a failure, it is a command's output: the result has that too, and a compaction repeats this line.
		if main && (l.Error != "" || l.Local.Kind == "failed") && d.Turn != nil {
			d.Turn.failure = d.failure(l.Error, l.APIError, l.Message.Content.text())
		} else if main && d.Turn != nil {
			d.Turn.printed = true
		}
		return
	}
	d.answering()
	if main {
		d.measure(l.Message)
	}
	// The retry of a broken stream may not be streamed.
	wasStreamed := l.Message.ID == d.stream.id && len(d.stream.blocks) > 0
	for i, b := range l.Message.Content {
		item := l.UUID + "." + strconv.Itoa(i)
		switch {
		case b.Type == "tool_use":
			d.toolCalled(l.Parent, b)
			continue
		case !main || b.Text+b.Thinking == "":
			continue
		case wasStreamed: // The line for a block follows its last piece.
			item = d.stream.item(d.stream.blocks[len(d.stream.blocks)-1])
		default:
			d.say(item, b)
		}
		if d.Turn != nil {
			d.Turn.said[l.UUID] = append(d.Turn.said[l.UUID], item)
		}
	}
}

// retract withdraws the text of messages that the CLI has taken out of its session.
func (d *decoder) retract(messages []string) {
	if d.Turn == nil {
		return
	}
	for _, id := range messages {
		for _, item := range d.Turn.said[id] {
			d.Emit(agents.Retracted{Item: item})
		}
		delete(d.Turn.said, id)
	}
}

func (d *decoder) user(l *line) {
	if l.IsReplay {
		d.echoed(l.UUID)
		return
	}
	for _, b := range l.Message.Content {
		if b.Type == "tool_result" {
			d.toolReturned(b, l)
		}
	}
}
