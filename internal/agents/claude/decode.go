package claude

import (
	"cmp"
	"log/slog"
	"strconv"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A decoder turns the CLI's lines into events. Its methods need the core's lock.
type decoder struct {
	*agents.Core[turn]
	opts agents.Options
	read func(path string) string // It returns a file's text. Tests replace it.

	name        string // The agent's name.
	places      places
	expectsGate bool // The CLI has taken our hook, and has not been seen to skip it.

	session, mode, model string // These are as the CLI last reported them.
	chosenModel          string // The model that tasuki last set.
	tracksPrompts        bool   // The CLI says what becomes of each prompt.
	takesLiterals        bool   // The CLI heeds input.Literal.
	sessionLost          bool   // The session to resume does not exist.

	lastRequest int                              // The number of our newest control request.
	awaiting    map[string]func(controlResponse) // What takes the response to each of ours, by request id.

	stream    stream
	cards     map[string]*card      // The calls that have not ended, by tool id.
	requests  map[string]cliRequest // The CLI's open requests, by request id.
	callbacks map[string]string     // The tool id of each call at the gate, by request id.
	tasks     []agents.Task
	schedule  schedule
	todos     todoList
	meter     meter
	limits    limits
	commands  []command
	command   sentCommand // The newest command that was sent.

	servers        agents.ServerList
	listingServers bool // A request for the servers' states is open, or is due.
}

// places are the folders that are needed to understand the CLI's calls.
type places struct {
	home, projects string
	plans          []string
}

func newDecoder(opts agents.Options, emit func(agents.Event), read func(string) string) *decoder {
	d := &decoder{
		opts: opts, read: read, mode: modeDefault,
		awaiting: map[string]func(controlResponse){}, cards: map[string]*card{}, requests: map[string]cliRequest{},
		callbacks: map[string]string{}, schedule: schedule{stopped: map[string]bool{}},
	}
	d.Core = agents.NewCore(agents.Driver[turn]{
		HoldLimit: opts.HoldLimit(hookTimeout), Receive: d.decode, NewTurn: newTurn, Cancel: d.cancel, Settle: d.settle,
	}, emit)
	return d
}

// post sends a line to the CLI, unless the run is closing. The CLI drops its open
// requests as it ends, whereas a denial of one would let its turn go on.
func (d *decoder) post(line input) {
	if !d.Silent() {
		d.Link.Outbox.Put(line)
	}
}

// request sends a control request, whose response will go to then.
func (d *decoder) request(request control, then func(controlResponse)) {
	d.lastRequest++
	id := "tasuki-" + strconv.Itoa(d.lastRequest)
	d.awaiting[id] = then
	d.post(input{Type: "control_request", RequestID: id, Request: request})
}

// greeted reports the session, and what the CLI has said of itself in its handshake.
func (d *decoder) greeted(id string, hello handshake) {
	d.identify(id)
	d.takesLiterals = hello.takesLiterals()
	var models []agents.Model
	for _, model := range hello.Models {
		resolved, _, _ := strings.Cut(model.Resolved, "[") // A reply names its model without a suffix such as "[1m]".
		models = append(models, agents.Model{ID: model.Value, Name: model.Name, Resolved: resolved, Efforts: model.Efforts})
	}
	d.limits.offered = models
	d.Emit(agents.Models{Offered: models})
	if d.commands == nil { // Otherwise an MCP server has brought a newer list already.
		d.commands = hello.Commands
	}
	d.setCommands(d.commands)
	d.setJobs(hello.Work.Jobs)
	d.expectsGate = true
}

func (d *decoder) identify(session string) {
	if session != "" && session != d.session {
		d.session = session
		d.Opened(session)
	}
}

func (d *decoder) decode(data []byte) {
	if index, delta, found := parseDelta(data); found {
		d.delta(index, delta)
		return
	}
	var l line
	if !parse(data, &l) {
		slog.Debug("claude: a line is not JSON", "bytes", len(data))
		return
	}
	framesTurn := l.Subtype == "init" || l.Blocked != nil || l.Type == "result"
	if d.schedule.hidingTurn && framesTurn {
		d.schedule.hidingTurn = l.Type != "result"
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
		if then, ours := d.awaiting[l.Response.RequestID]; ours {
			delete(d.awaiting, l.Response.RequestID)
			then(l.Response)
		}
	}
}

func (d *decoder) system(l *line) {
	d.mode = cmp.Or(l.PermissionMode, d.mode)
	switch l.Subtype {
	case "init":
		d.began(l)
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
		d.fellBack(l)
	case "informational", "model_refusal_no_fallback":
		d.informed(l)
	case "commands_changed":
		d.setCommands(l.Commands)
	case "task_started", "task_notification", "background_tasks_changed":
		d.task(l)
	}
}

// began takes the line that starts each of the CLI's turns.
func (d *decoder) began(l *line) {
	d.identify(l.SessionID)
	d.EnterTurn().busy = true
	d.limits.model = l.Model
	if d.Stopping() { // An older CLI misses an interrupt that comes before this line.
		d.cancel()
	}
	if len(l.Servers) > 0 { // The line's own list lacks their errors.
		d.listServers()
	}
}

// fellBack takes the news that another model answers in place of the chosen one.
func (d *decoder) fellBack(l *line) {
	d.chosenModel = "" // The CLI may stay on the other model, so the next prompt has to set its own again.
	d.retract(l.Withdrawn)
	text := l.Content
	if l.Fallback != "" { // The CLI's own words name the model too late to fit on one line.
		text = i18n.ClaudeFellBack.F(l.Fallback, text)
	}
	d.Tell(text)
}

// informed shows a note of the CLI's, unless it tells of a blocked prompt. That one quotes the whole prompt, handoff and all.
func (d *decoder) informed(l *line) {
	switch t := d.Turn; {
	case t != nil && l.Blocked != nil:
		t.hookSaid, t.prevented = l.Blocked.Reason, true
	case t != nil && l.Prevented && (!t.answered || strings.Contains(l.Content, quotedPrompt)):
		t.hookSaid, t.prevented = hookReason(l.Content), true
	default:
		d.Tell(l.Content)
	}
}
