package codex

import (
	"context"
	"errors"
	"io"
	"time"

	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
)

// loginWait bounds the check of the login, which goes to the network only when there is one.
const loginWait = 5 * time.Second

// A server is one app-server process.
type server struct {
	*jsonrpc.Conn
	process *process.Process
	gone    chan struct{} // closed when its last message has been handled
}

// launch starts the process. Nothing is handled before listen, which has to follow.
func launch(spec process.Spec, handle func(jsonrpc.Message)) (*server, error) {
	spec.Grace = time.Second // at the end of its input, Codex saves and ends its own commands
	p, err := process.Start(spec.With("app-server"))
	if err != nil {
		return nil, err
	}
	return &server{Conn: jsonrpc.New(p.Send, handle), process: p, gone: make(chan struct{})}, nil
}

// listen handles messages in the background, and calls died if the process ends before stop.
func (s *server) listen(died func(*chat.Notice)) {
	crash.Go(func() {
		defer close(s.gone)
		why := s.process.Read(s.Receive)
		if why == nil {
			s.End(io.ErrClosedPipe)
			return
		}
		s.End(why)
		died(why)
	})
}

func (s *server) stop() {
	s.process.Stop()
	<-s.gone
}

func (s *server) greet(ctx context.Context) error {
	var params initializeParams
	params.ClientInfo.Name, params.ClientInfo.Version = "tasuki", "1"
	params.Capabilities.Experimental = true // for plan mode and background commands
	if err := s.Call(ctx, "initialize", params, nil); err != nil {
		return err
	}
	return s.Notify("initialized", struct{}{})
}

// checkLogin takes a refusal or a slow answer as signed in: both come from the network.
func (s *server) checkLogin(ctx context.Context) error {
	brief, cancel := context.WithTimeout(ctx, loginWait)
	defer cancel()
	var login struct {
		Account            *struct{}
		RequiresOpenaiAuth bool
	}
	switch err := s.Call(brief, "account/read", struct{}{}, &login); {
	case refused(err), errors.Is(err, context.DeadlineExceeded):
		return ctx.Err()
	case err == nil && login.RequiresOpenaiAuth && login.Account == nil:
		return &chat.Notice{Kind: chat.NoticeLoggedOut}
	default:
		return err
	}
}

// consult runs a server for as long as it takes to ask it something.
func consult(ctx context.Context, spec process.Spec, ask func(*server) error) error {
	s, err := launch(spec, func(jsonrpc.Message) {})
	if err != nil {
		return err
	}
	s.listen(func(*chat.Notice) {})
	defer s.stop()
	if err := s.greet(ctx); err != nil {
		return startFailure(err)
	}
	return ask(s)
}

// startFailure words an error from before a thread is open.
func startFailure(err error) error {
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: refusal.Message}
	}
	return process.AtLaunch(err)
}
