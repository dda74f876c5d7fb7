package codex

import (
	"context"
	"errors"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
)

// loginWait bounds the check of the login, which goes to the network only when there is one.
const loginWait = 5 * time.Second

// launch starts the process, greets it, and returns its version.
func (c *conversation) launch(ctx context.Context, spec process.Spec) (version string, err error) {
	spec.Grace = time.Second // at the end of its input, Codex saves and ends its own commands
	if err := c.Launch(spec.With("app-server")); err != nil {
		return "", err
	}
	var params initializeParams
	params.ClientInfo.Name, params.ClientInfo.Version = "tasuki", "1"
	params.Capabilities.Experimental = true // for plan mode and background commands
	var hello struct{ UserAgent string }    // It begins with our name, and Codex's version.
	if err := c.conn.Call(ctx, "initialize", params, &hello); err != nil {
		return "", err
	}
	return process.VersionIn(hello.UserAgent), c.conn.Notify("initialized", struct{}{})
}

// checkLogin takes a refusal or a slow answer as signed in: both come from the network.
func checkLogin(ctx context.Context, s *jsonrpc.Conn) error {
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
func consult(ctx context.Context, spec process.Spec, ask func(*jsonrpc.Conn) error) error {
	c := newConversation(agents.Options{}, func(agents.Event) {})
	defer c.Close()
	err := agents.Open(ctx, c.opts, c, func(ctx context.Context) error {
		_, err := c.launch(ctx, spec)
		return err
	})
	if err != nil {
		return err
	}
	return ask(c.conn)
}
