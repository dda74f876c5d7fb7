package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// Probe launches and initializes an agent in an empty folder. It opens no session, which
// would stay in the agent's own list. It also returns the "_meta" of the agent's answer.
func Probe(ctx context.Context, spec process.Spec) (ready agents.Readiness, meta json.RawMessage) {
	ready.Path, ready.Problem = spec.Path()
	if ready.Problem != nil {
		return ready, nil
	}
	peer, err := withAgent(ctx, spec, func(*Session) error { return nil })
	ready.Version, ready.Problem = peer.Info.Version, agents.Problem(err)
	return ready, peer.Meta
}

// CallOnce launches an agent in an empty folder, and makes one call that needs no session.
func CallOnce(ctx context.Context, spec process.Spec, method string) (result json.RawMessage, err error) {
	_, err = withAgent(ctx, spec, func(s *Session) error {
		return s.call(ctx, method, struct{}{}, func(answer json.RawMessage) { result = answer })
	})
	return result, err
}

// withAgent runs an agent in an empty folder for as long as work takes.
func withAgent(ctx context.Context, spec process.Spec, work func(*Session) error) (initializeResult, error) {
	s := NewSession("", Dialect{}, func(agents.Event) {})
	err := process.InEmptyFolder(spec, func(spec process.Spec) error {
		defer s.Close()
		if err := s.open(ctx, agents.Options{}, func(ctx context.Context) error { return s.initialize(ctx, spec) }); err != nil {
			return err
		}
		return work(s)
	})
	return s.peer, err
}

// Start launches the agent, and opens or resumes a session as agents.Agent.Start does.
func (s *Session) Start(ctx context.Context, spec process.Spec, opts agents.Options) error {
	spec.Dir, spec.Detached, s.pieces = opts.Dir, opts.Detached, opts.Kit
	return s.open(ctx, opts, func(ctx context.Context) error {
		err := s.initialize(ctx, spec)
		if err == nil && opts.ForkAfter != "" {
			opts.Resume, err = s.fork(ctx, opts)
		}
		if err != nil {
			return err
		}
		return s.openSession(ctx, opts)
	})
}

// open is agents.Open, with the agent's refusals explained.
func (s *Session) open(ctx context.Context, opts agents.Options, steps func(context.Context) error) error {
	return agents.Open(ctx, opts, s, func(ctx context.Context) error {
		err := steps(ctx)
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
			return s.explain(refusal, chat.NoticeLaunchFailed)
		}
		return err
	})
}

// explain words an error. Its code is the protocol's or, as in Gemini CLI, an HTTP status.
func (s *Session) explain(refusal *jsonrpc.Error, kind chat.NoticeKind) *chat.Notice {
	if refusal.Code == CodeAuthRequired {
		notice := &chat.Notice{Kind: chat.NoticeLoggedOut, Detail: refusal.Message}
		if methods := s.peer.AuthMethods; len(methods) == 1 {
			notice.Detail = cmp.Or(methods[0].Description, notice.Detail)
		}
		return notice
	}
	switch status := refusal.Code; {
	case status == 401:
		kind = chat.NoticeLoggedOut
	case status == codeQuotaExceeded, status == 402, status == 429:
		kind = chat.NoticeUsageLimit
	case status == codeOverloaded, status >= 500 && status < 600:
		kind = chat.NoticeServerError
	}
	return &chat.Notice{Kind: kind, Detail: Detail(refusal)}
}

// Detail is an error's message, with whatever words its data holds.
func Detail(refusal *jsonrpc.Error) string {
	var text string
	var object struct{ Message, Details string }
	_ = jsonrpc.Decode(refusal.Data, &text) // Data is optional, and of any shape.
	_ = jsonrpc.Decode(refusal.Data, &object)
	if more := cmp.Or(text, object.Message, object.Details); !strings.Contains(refusal.Message, more) {
		return refusal.Message + ": " + more
	}
	return refusal.Message
}

func (s *Session) initialize(ctx context.Context, spec process.Spec) error {
	if err := s.Launch(spec); err != nil {
		return err
	}
	params := initializeParams{ProtocolVersion: protocolVersion, Info: implementation{Name: "tasuki", Version: "1"}, Meta: s.dialect.InitializeMeta}
	err := s.call(ctx, "initialize", params, func(result json.RawMessage) {
		_ = jsonrpc.Decode(result, &s.peer) // The version is checked below.
	})
	if s.dialect.Initialized != nil && ctx.Err() == nil {
		err = s.dialect.Initialized(ctx, s.peer.Meta, err)
	}
	if err == nil && s.peer.ProtocolVersion != protocolVersion {
		return i18n.ACPWrongVersion.Err(s.peer.ProtocolVersion, protocolVersion)
	}
	return err
}

func (s *Session) fork(ctx context.Context, opts agents.Options) (id string, err error) {
	if s.dialect.Fork != nil {
		id, err = s.dialect.Fork(ctx, opts)
	}
	if refusedSignedIn(err) || err == nil && id == "" {
		return "", agents.ErrSessionLost
	}
	return id, err
}

// refusedSignedIn reports whether the agent has refused a call for any cause but the login.
func refusedSignedIn(err error) bool {
	refusal, refused := errors.AsType[*jsonrpc.Error](err)
	return refused && refusal.Code != CodeAuthRequired
}

func (s *Session) openSession(ctx context.Context, opts agents.Options) error {
	var method string
	switch can := s.peer.Can; {
	case opts.Resume == "":
		method = "session/new"
	case can.Session.Resume != nil:
		method = "session/resume"
	case can.Load:
		method = "session/load"
	default:
		return agents.ErrSessionLost
	}
	s.openedWith = openParams{SessionID: opts.Resume, Cwd: opts.Dir, Servers: s.sharedServers(opts), Meta: s.dialect.SessionMeta}
	if s.peer.Can.Session.AdditionalDirectories != nil {
		s.openedWith.Additional = slices.Clip(opts.Folders)
		if _, err := os.Stat(opts.Readable); err == nil {
			s.openedWith.Additional = append(s.openedWith.Additional, opts.Readable)
		}
	}
	var id string
	opened := func(result json.RawMessage) {
		var session openResult
		_ = jsonrpc.Decode(result, &session) // A resume may be answered with null.
		id = cmp.Or(session.SessionID, opts.Resume)
		if id != "" {
			s.Opened(id)
			s.adoptSettings(session, opts.Resume != "")
		}
	}
	err := s.call(ctx, method, s.openedWith, opened)
	if jsonrpc.HasCode(err, jsonrpc.CodeMethodNotFound) && opts.Resume != "" && s.peer.Can.Load {
		err = s.call(ctx, "session/load", s.openedWith, opened) // An agent may advertise a resume that it does not have.
	}
	// Agents share no code for an unknown session. Any other cause will stop a new one too.
	if opts.Resume != "" && refusedSignedIn(err) {
		return agents.ErrSessionLost
	}
	if err == nil && id == "" {
		return i18n.ACPNoSession.Err()
	}
	return err
}

// Reopen resumes the open session with another "_meta". It takes the lock itself.
func (s *Session) Reopen(ctx context.Context, meta any) error {
	ctx, cancel := agents.WithAnswerLimit(ctx, agents.AnswerLimit, chat.NoticeTurnFailed)
	defer cancel()
	params := s.openedWith
	params.SessionID, params.Meta = s.ID, meta
	return s.call(ctx, "session/resume", params, nil)
}

// Opened names the session, whose updates count from here on.
func (s *Session) Opened(id string) {
	s.ID = id
	s.Core.Opened(id)
}
