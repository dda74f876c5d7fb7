package codex

import (
	"context"
	"errors"
	"os"
	"path/filepath"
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
	spec.Grace = time.Second // At the end of its input, Codex saves and ends its own commands.
	if err := makeHome(spec); err != nil {
		return "", err
	}
	if err := c.Launch(spec.With("app-server")); err != nil {
		return "", err
	}
	var params initializeParams
	params.ClientInfo.Name, params.ClientInfo.Version = "tasuki", "1"
	params.Capabilities.Experimental = true // Plan mode and background commands need it.
	var hello struct{ UserAgent string }    // It begins with our name, and Codex's version.
	if err := c.conn.Call(ctx, "initialize", params, &hello); err != nil {
		return "", err
	}
	return process.VersionIn(hello.UserAgent), c.conn.Notify("initialized", struct{}{})
}

// makeHome makes the folder that CODEX_HOME names, without which Codex does not start. It makes only its default one itself.
func makeHome(spec process.Spec) error {
	home := spec.Getenv("CODEX_HOME")
	if _, problem := spec.Path(); problem != nil || !filepath.IsAbs(home) {
		return nil // The launch says what is wrong.
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: "CODEX_HOME: " + err.Error()}
	}
	return nil
}

// checkLogin fails if Codex is logged out. A refusal or a slow answer counts as
// signed in, since only an account that exists is checked over the network.
func checkLogin(ctx context.Context, conn *jsonrpc.Conn) error {
	brief, cancel := context.WithTimeout(ctx, loginWait)
	defer cancel()
	var login struct {
		Account            *struct{}
		RequiresOpenaiAuth bool
	}
	err := conn.Call(brief, "account/read", struct{}{}, &login)
	switch {
	case refused(err), errors.Is(err, context.DeadlineExceeded):
		return ctx.Err()
	case err == nil && login.RequiresOpenaiAuth && login.Account == nil:
		return &chat.Notice{Kind: chat.NoticeLoggedOut}
	default:
		return err
	}
}

// withServer runs an app-server for as long as work takes.
func withServer(ctx context.Context, spec process.Spec, work func(*jsonrpc.Conn) error) error {
	c := newConversation(agents.Options{}, func(agents.Event) {})
	defer c.Close()
	err := agents.Open(ctx, c.opts, c, func(ctx context.Context) error {
		_, err := c.launch(ctx, spec)
		return err
	})
	if err != nil {
		return err
	}
	return work(c.conn)
}

// outsideProject is withServer in an empty folder, where no project's settings apply.
func (a *agent) outsideProject(ctx context.Context, work func(*jsonrpc.Conn) error) error {
	return process.InEmptyFolder(a.spec, func(spec process.Spec) error { return withServer(ctx, spec, work) })
}
