package acp

import (
	"context"
	"encoding/json"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/kit"
	"tasuki/internal/chat"
)

// A Dialect is where one agent departs from the specification. The zero value
// is the specification. Its functions run with the session's lock held.
type Dialect struct {
	Modes           []string // The agent has these and does not advertise them. The first is its default.
	Images          bool     // The agent takes images, whatever it advertises.
	DropsUnfinished bool     // The agent forgets a prompt whose turn does not complete.

	HoldLimit time.Duration // The agent's hook, if it has one, can wait this long.

	InitializeMeta, SessionMeta, CancelMeta any // These are the "_meta" of initialize, of opening a session, and of cancelling a turn.

	// Fork makes the copy that Options.ForkAfter asks for, and returns its id. It runs without the lock.
	// The protocol's own fork cannot leave anything out.
	Fork func(context.Context, agents.Options) (string, error)
	// ModelChanged is called between a change of model and the prompt that asked for it. It runs without the lock.
	ModelChanged func()
	// Initialized is given the "_meta" of the answer to initialize, or its error, and can refuse the agent. It runs without the lock.
	Initialized func(ctx context.Context, meta json.RawMessage, err error) error
	// Handle sees each message once the session is open, and reports whether it has dealt with it.
	Handle func(jsonrpc.Message) bool
	// Prompt words a prompt, and gives its "_meta".
	Prompt func(agents.Prompt) (text Block, meta any)
	// Delivered is called once the agent has stored the turn's prompt.
	Delivered func()
	// Failure explains a prompt's error.
	Failure func(*jsonrpc.Error) *chat.Notice
	// Blocked tells from the "_meta" of a cancelled prompt whether a hook refused it.
	Blocked func(meta json.RawMessage) *chat.Notice
	// LastCall returns a last call to make once the session is closed. Its method is "" if there is none.
	LastCall func() (method string, params any)
	// Denial returns the "_meta" with which a refusal carries the user's message, which may be empty.
	Denial func(message string) any
}

// A Session is an agents.Run over one connection. Its exported methods other
// than those of Run are for a Dialect's functions, and need the lock that those hold.
type Session struct {
	*agents.Core[turn]
	Decoder
	Conn    *jsonrpc.Conn // Its writes never block.
	ID      string
	Efforts map[string][]string // It maps a model to its efforts, as far as they are known.
	// A new session would have this model, and each model this effort. Unless a dialect knows better, they are the first that are seen.
	DefaultModel   string
	DefaultEfforts map[string]string

	dialect    Dialect
	peer       initializeResult
	openedWith openParams
	pieces     []kit.Piece

	settings      settings
	commands      []agents.Command
	busy          bool
	requests      map[string]*request
	lastRequestID int
}

// NewSession makes a session that is not yet connected.
func NewSession(dir string, dialect Dialect, emit func(agents.Event)) *Session {
	s := &Session{dialect: dialect, Efforts: map[string][]string{}, DefaultEfforts: map[string]string{}, requests: map[string]*request{}}
	s.Core = agents.NewCore(agents.Driver[turn]{
		HoldLimit: dialect.HoldLimit, CancelAtClose: true, Cancel: s.cancel, Settle: s.settle,
		Receive: func(line []byte) { s.Conn.Receive(line) },
		Ended:   func(why error) { s.Conn.End(why) },
		NewTurn: func() *turn { return &turn{} },
	}, emit)
	s.Conn, s.Decoder = jsonrpc.New(s.Link.Post, s.handle), Decoder{Dir: dir, Emit: s.Emit}
	return s
}

// Emit reports an event, as the decoder does too.
func (s *Session) Emit(event agents.Event) { s.Core.Emit(event) }

func (s *Session) handle(m jsonrpc.Message) {
	if s.ID != "" && s.dialect.Handle != nil {
		handled := s.dialect.Handle(m)
		if handled {
			return
		}
	}
	switch {
	case m.Method == MethodPermission && m.IsRequest():
		s.Permit(m, chat.Reason{})
	case m.IsRequest():
		_ = s.Conn.Refuse(m)
	case m.Method == MethodUpdate:
		var params struct {
			SessionID string
			Update    Update
		}
		err := m.Decode(&params)
		if err == nil && (s.ID == "" || params.SessionID == s.ID) {
			s.Update(&params.Update)
		}
	case m.Method == methodWithdraw:
		s.handleWithdrawal(m)
	}
}

// Update takes an update of this session.
func (s *Session) Update(u *Update) {
	switch u.Variant {
	case UpdateCommands:
		s.offerCommands(u)
	case UpdateMode:
		s.settings.mode.current = u.CurrentModeID
	case UpdateConfig:
		s.configure(u.ConfigOptions)
	default:
		if s.ID == "" {
			return // A load is replaying what the journal already has.
		}
		if u.Variant == UpdateCallChange && s.Turn == nil && s.Call(u.ToolCallID) == nil {
			return // This is a late update of a call that ended with its turn.
		}
		fromModel := u.Variant == UpdateReplyChunk || u.Variant == UpdateThought || u.Variant == UpdateCall
		if fromModel && !s.dialect.DropsUnfinished {
			s.Delivered()
		}
		s.Decode(u)
		s.WithdrawIfEnded(u)
	}
}

// call waits for the answer to a request, which is applied in its place among
// the agent's other messages. It takes the lock itself.
func (s *Session) call(ctx context.Context, method string, params any, apply func(result json.RawMessage)) error {
	done := make(chan error, 1)
	err := s.Conn.Go(method, params, func(result json.RawMessage, err error) {
		if err == nil && apply != nil {
			apply(result)
		}
		done <- err
	})
	if err != nil {
		return err
	}
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// closeLimit is how long an agent has to end its own tools.
const closeLimit = 500 * time.Millisecond

// Close implements agents.Run.
func (s *Session) Close() {
	s.Lock()
	canClose := s.ID != "" && !s.Silent() && s.peer.Can.Session.Close != nil
	params := sessionParams{SessionID: s.ID}
	var lastCall string
	var lastParams any
	if s.dialect.LastCall != nil {
		lastCall, lastParams = s.dialect.LastCall()
	}
	s.Silence()
	s.Unlock()
	if canClose {
		ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
		defer cancel()
		_ = s.call(ctx, "session/close", params, nil) // Stop ends whatever is left.
	}
	if canClose && lastCall != "" {
		ctx, cancel := context.WithTimeout(context.Background(), 2*closeLimit)
		defer cancel()
		_ = s.call(ctx, lastCall, lastParams, nil) // Nothing depends on it.
	}
	s.Link.Stop()
}
