package grok

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/native"
	"tasuki/internal/chat"
)

// mergeWindow is how long Grok collects the pieces of a stream into one update, since its CPU time goes by
// updates and not by bytes. It sends them before any later call or end of a turn, and on a timer at twice
// this interval. That timer also runs at rest, so a shorter window costs more than it saves.
const mergeWindow = 20 * time.Millisecond

// A run is an ACP session that follows Grok's own notifications of its turns.
type run struct {
	*acp.Session
	agent             agent
	disarm            func()
	decoder           decoder
	name              string
	home              string           // This is Grok's own folder.
	temporary         bool             // Its session is deleted as it ends.
	inheritsLooseMode bool             // Claude Code's settings give Grok a mode in which it does not ask.
	checksPrompts     bool             // One of the user's hooks sees each prompt.
	windows           map[string]int64 // It maps a model to the size of its context.

	meta           sessionMeta
	promptAddition string // This is what tasuki adds to the system prompt.
	servers        servers

	promptID    string          // This is the id of our newest prompt.
	command     string          // This is the newest prompt's text, if it is a command.
	history     native.Span     // Grok will write the body of that command here.
	running     string          // Grok is working on the prompt with this id, ours or its own.
	lastFailure chat.NoticeKind // The newest call of the model failed like this.
	why         *chat.Notice    // Our newest prompt ends with this if it fails. The cause may be told after the error.
	steers      steers
	earlyHooks  map[string]func() // These hooks came ahead of their call, by its id.
}

func newRun(home string, opts agents.Options, meta sessionMeta, emit func(agents.Event)) *run {
	r := &run{home: home, disarm: func() {}, why: &chat.Notice{}, windows: map[string]int64{}, earlyHooks: map[string]func(){}}
	r.meta, r.promptAddition, r.servers = meta, promptAddition(opts), servers{shared: opts.SharedServers(), errors: map[string]string{}}
	r.Session = acp.NewSession(opts.Dir, acp.Dialect{
		Modes:          []string{"default", "plan"},
		Images:         true,
		HoldLimit:      opts.HoldLimit(hookTimeout),
		InitializeMeta: initializeMeta{Buffering: buffering{Milliseconds: mergeWindow.Milliseconds()}},
		SessionMeta:    meta,
		CancelMeta:     cancelMeta{Subagents: false},
		Fork:           r.fork,
		ModelChanged:   r.modelChanged,
		Initialized:    r.initialized,
		Handle:         r.handle,
		Prompt:         r.prompt,
		Delivered:      r.expand,
		Failure:        r.failure,
		Blocked:        blocked,
		LastCall:       r.lastCall,
		Denial:         r.denial,
	}, emit)
	r.decoder.Decoder, r.decoder.home = &r.Decoder, home
	return r
}

// lastCall deletes a session that is not to be kept. Grok has no way to run without storing one.
func (r *run) lastCall() (method string, params any) {
	if !r.temporary {
		return "", nil
	}
	return methodDeleteSession, sessionParams{SessionID: r.ID, Cwd: r.Dir}
}

func (r *run) initialized(ctx context.Context, meta json.RawMessage, err error) error {
	about := readAgentMeta(meta)
	if err := r.agent.Info().CheckVersion(ctx, r.agent.spec(), about.AgentVersion, err); err != nil {
		return err
	}
	r.Lock()
	defer r.Unlock()
	// The session's own list comes after it has opened, which is too late for a first prompt that names a command.
	r.updateSession(&update{Update: acp.Update{Variant: acp.UpdateCommands, AvailableCommands: about.AvailableCommands}})
	r.DefaultModel = about.ModelState.CurrentModelID
	for _, model := range about.ModelState.AvailableModels {
		r.DefaultEfforts[model.ModelID] = model.Meta.ReasoningEffort
		r.windows[model.ModelID] = model.Meta.TotalContextTokens
		for _, effort := range model.Meta.ReasoningEfforts {
			r.Efforts[model.ModelID] = append(r.Efforts[model.ModelID], effort.ID)
		}
	}
	// Only the default model shows the user's default_reasoning_effort, and Grok keeps that through a change of model.
	own := r.DefaultEfforts[r.DefaultModel]
	for model, efforts := range r.Efforts {
		if slices.Contains(efforts, own) {
			r.DefaultEfforts[model] = own
		}
	}
	return nil
}

func (r *run) prompt(p agents.Prompt) (text acp.Block, meta any) {
	text = acp.Block{Type: "text", Text: p.Text}
	text.Meta, _ = json.Marshal(blockMeta{PromptID: p.ID}) // It always encodes.
	r.command = ""
	switch p.Kind {
	case agents.PromptMessage:
		text.Text = escape(p.Text, r.Dir)
	case agents.PromptCommand:
		r.command, r.history = p.Text, native.Rest(fileIn(sessionFolder(r.home, r.ID), historyFile))
	case agents.PromptCompact:
		text.Text = strings.TrimSpace("/compact " + p.Text)
	}
	r.promptID, r.why = p.ID, &chat.Notice{Kind: chat.NoticeTurnFailed}
	return text, promptMeta{PromptID: p.ID, Verbatim: true}
}

// expand reports the body of a command that has just been delivered. It is not on the wire.
func (r *run) expand() {
	if r.command == "" {
		return
	}
	if native.Rest(r.history.Path).From < r.history.From { // Grok has written the file anew.
		r.history.From = 0
	}
	var body string
	r.history.Skim(func(line native.Line) {
		if line.Get("prompt_index").Exists() && !line.Get("synthetic_reason").Exists() {
			body = commandBody(r.command, line)
		}
	})
	if body != "" {
		r.Emit(agents.Expanded{Prompt: r.promptID, Body: body})
	}
}

// request calls a method without waiting, since its effect comes back as updates.
func (r *run) request(method string, params sessionParams) error {
	return r.Conn.Go(method, params, func(_ json.RawMessage, err error) {
		if err != nil {
			slog.Debug("grok: call failed", "method", method, "error", err)
		}
	})
}
