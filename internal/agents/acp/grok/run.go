package grok

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/native"
	"tasuki/internal/chat"
)

// mergeWindow is how long Grok collects the pieces of a stream into one update, since its CPU time goes by
// updates and not by bytes. It sends them before any later call or end of a turn, and on a timer at twice
// this interval. That timer also runs at rest, so a shorter window costs more than it saves.
const mergeWindow = 20 * time.Millisecond

// A run is an ACP session that follows Grok's own news of its turns.
type run struct {
	*acp.Session
	agent         agent
	untether      func()
	decoder       decoder
	name, home    string           // the agent's, and its own folder
	temporary     bool             // its session is deleted as it ends
	borrowsMode   bool             // it has taken a mode from Claude Code's settings in which it does not ask
	checksPrompts bool             // one of the user's hooks sees each prompt
	windows       map[string]int64 // by model

	meta     sessionMeta
	addition string // to its system prompt
	servers  servers

	sent    string          // the id of our newest prompt
	command string          // its text, if it is a command
	history native.Span     // where Grok will write what that stands for
	running string          // the id of the prompt that Grok is working on, ours or its own
	trouble chat.NoticeKind // of the newest failed call of the model
	why     *chat.Notice    // what our newest prompt ends with if it fails; its cause may be told after its error
	steers  steers
	parked  map[string]func() // hooks that came ahead of their call
}

func newRun(home string, opts agents.Options, meta sessionMeta, emit func(agents.Event)) *run {
	r := &run{home: home, untether: func() {}, why: &chat.Notice{}, windows: map[string]int64{}, parked: map[string]func(){}}
	r.meta, r.addition, r.servers = meta, addition(opts), servers{shared: opts.SharedServers(), errors: map[string]string{}}
	r.Session = acp.NewSession(opts.Dir, acp.Dialect{
		Modes:          []string{"default", "plan"},
		Images:         true,
		HoldLimit:      opts.HoldLimit(hookTimeout),
		InitializeMeta: initializeMeta{Buffering: buffering{Milliseconds: mergeWindow.Milliseconds()}},
		SessionMeta:    meta,
		CancelMeta:     cancelMeta{Subagents: false},
		Fork:           r.fork,
		ModelChanged:   r.modelChanged,
		Greeted:        r.greeted,
		Handle:         r.handle,
		Prompt:         r.prompt,
		Delivered:      r.expand,
		Failure:        r.failure,
		Blocked:        blocked,
		Farewell:       r.farewell,
		Denial:         r.denial,
	}, emit)
	r.decoder.Decoder, r.decoder.home = &r.Decoder, home
	return r
}

// farewell deletes a session that is not to be kept. Grok has no way to run without storing one.
func (r *run) farewell() (method string, params any) {
	if !r.temporary {
		return "", nil
	}
	return methodDeleteSession, sessionParams{SessionID: r.ID, Cwd: r.Dir}
}

func (r *run) greeted(ctx context.Context, meta json.RawMessage, err error) error {
	hello := readGreeting(meta)
	if err := r.agent.Info().CheckVersion(ctx, r.agent.spec(), hello.AgentVersion, err); err != nil {
		return err
	}
	r.Lock()
	defer r.Unlock()
	for _, model := range hello.ModelState.AvailableModels {
		r.windows[model.ModelID] = model.Meta.TotalContextTokens
		for _, effort := range model.Meta.ReasoningEfforts {
			r.Efforts[model.ModelID] = append(r.Efforts[model.ModelID], effort.ID)
		}
	}
	return nil
}

func (r *run) prompt(p agents.Prompt) (text acp.Block, meta any) {
	text = acp.Block{Type: "text", Text: p.Text}
	text.Meta, _ = json.Marshal(blockMeta{PromptID: p.ID}) // it always encodes
	r.command = ""
	switch p.Kind {
	case agents.PromptMessage:
		text.Text = inert(p.Text, r.Dir)
	case agents.PromptCommand:
		r.command, r.history = p.Text, native.Rest(filepath.Join(sessionFolder(r.home, r.ID), historyFile))
	case agents.PromptCompact:
		text.Text = strings.TrimSpace("/compact " + p.Text)
	}
	r.sent, r.why = p.ID, &chat.Notice{Kind: chat.NoticeTurnFailed}
	return text, promptMeta{PromptID: p.ID, Verbatim: true}
}

// expand reports the body of a command that has just been delivered. It is not on the wire.
func (r *run) expand() {
	if r.command == "" {
		return
	}
	if native.Rest(r.history.Path).From < r.history.From { // Grok has written the file anew
		r.history.From = 0
	}
	var body string
	r.history.Skim(func(line native.Line) {
		if line.Get("prompt_index").Exists() && !line.Get("synthetic_reason").Exists() {
			body = commandBody(r.command, line)
		}
	})
	if body != "" {
		r.Emit(agents.Expanded{Prompt: r.sent, Body: body})
	}
}

// tell makes a call whose effect comes back as updates.
func (r *run) tell(method string, params sessionParams) error {
	return r.Conn.Go(method, params, func(_ json.RawMessage, err error) {
		if err != nil {
			slog.Debug("grok: call failed", "method", method, "error", err)
		}
	})
}

func (r *run) handle(m jsonrpc.Message) bool {
	if m.IsRequest() {
		return r.request(m)
	}
	switch m.Method {
	case acp.MethodUpdate, methodUpdate, methodBackgrounded, methodTaskCompleted, methodJobCreated, methodJobDeleted:
		var n notification
		if m.Decode(&n) == nil {
			r.notified(&n)
		}
	case methodServersReady, methodServerChanged:
		r.serverChanged(m)
	case methodQueue:
		var queue struct{ SessionID, RunningPromptID string }
		_ = m.Decode(&queue) // it then names no session
		if id := queue.RunningPromptID; queue.SessionID == r.ID && id != "" && (id != r.sent || r.InTurn()) {
			r.running = id
			r.Busy(true, nil)
		}
	default:
		return false
	}
	return true
}

// working reports whether the turn has to stay open. The answer to a prompt is
// not enough to end it, as that can overtake the turn's last updates.
func (r *run) working() bool { return r.running != "" || len(r.steers.waiting) > 0 }

// notified takes an update. Those of sub-agents come on the same pipe, under their own sessions.
func (r *run) notified(n *notification) {
	u := &n.Update
	if n.SessionID == r.ID {
		r.prove(n)
		r.decoder.decode(n)
		r.follow(u)
	} else if r.decoder.parentOf(n.SessionID) != "" || u.Variant != acp.UpdateCall {
		r.decoder.decodeWork(n)
	}
	if r.Call(u.ToolCallID) != nil {
		r.unpark(u.ToolCallID)
	}
	r.Ended(&u.Update)
}

// prove looks for signs that the model has been called. Grok's own receipts
// for a prompt and for a steer both come before it has stored them.
func (r *run) prove(n *notification) {
	switch n.Update.Variant {
	case acp.UpdateReplyChunk, acp.UpdateThought, acp.UpdateCall:
		if n.Meta.PromptID == r.sent {
			r.Delivered()
		}
		if n.Meta.Stream != r.decoder.stream {
			r.deliverStoredSteers()
		}
	case updateCallEnded:
		r.deliverStoredSteers()
	case updateRetry:
		if r.running == r.sent {
			r.Delivered()
		}
	default:
	}
}

// unlisted are commands that are tasuki's own, print nothing over ACP, or change what is trusted.
var unlisted = []string{"compact", "context", "hooks-trust", "hooks-untrust", "hooks-add", "hooks-remove"}

// follow takes what an update says of the session itself.
func (r *run) follow(u *update) {
	switch u.Variant {
	case acp.UpdateCommands:
		u.AvailableCommands = slices.DeleteFunc(u.AvailableCommands, func(c struct{ Name, Description string }) bool {
			return slices.Contains(unlisted, c.Name)
		})
		r.Update(&u.Update)
	case acp.UpdateMode, acp.UpdateConfig:
		r.Update(&u.Update)
	case acp.UpdateReplyChunk, acp.UpdateThought, acp.UpdateCall:
		r.Progress()
	case updateHookStarted:
		r.checksPrompts = r.checksPrompts || u.Event == "user_prompt_submit"
	case updateRetry:
		r.retrying(u)
	case updateCallEnded:
		r.trouble = ""
		r.Progress()
		r.used(chat.Usage{Context: u.Usage.Fresh + u.Usage.Cached + u.Usage.Stored + u.Usage.Output})
	case updateCompacted:
		r.used(chat.Usage{Context: u.TokensAfter})
	case updateTurnEnded:
		r.turnEnded(u)
	default:
	}
}

func (r *run) used(usage chat.Usage) {
	if usage != (chat.Usage{}) {
		usage.Window = r.windows[r.Model()]
		r.Emit(agents.Used{Usage: usage})
	}
}

func (r *run) turnEnded(u *update) {
	r.used(chat.Usage{Input: u.Usage.InputTokens, Output: u.Usage.OutputTokens, Cost: float64(u.Usage.CostUsdTicks) / ticksPerDollar})
	kind := r.trouble
	r.trouble = ""
	if kind == "" && u.StopReason == "error" && outOfCredit(u.Result) {
		kind = chat.NoticeUsageLimit
	}
	if u.PromptID == r.sent && kind != "" {
		r.why.Kind = kind
	}
	if u.PromptID != r.running {
		return
	}
	var why *chat.Notice
	if u.StopReason == "error" || u.StopReason == "rate_limit" {
		why = &chat.Notice{Kind: cmp.Or(kind, chat.NoticeTurnFailed), Detail: firstParagraph(u.Result)}
	}
	r.running = ""
	if u.StopReason == "cancelled" {
		r.stopForegroundSubagents()
		for id := range r.parked {
			r.unpark(id) // while the turn is stopping, that refuses it
		}
	}
	r.settleSteers(u.StopReason == "cancelled")
	r.Busy(r.working(), why)
}
