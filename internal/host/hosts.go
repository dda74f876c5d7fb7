package host

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os/exec"
	"time"

	"tasuki/internal/agents/process"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
)

const (
	retryPause = 5 * time.Millisecond
	// silentWait is how long a session may be locked with no socket, as it is for a moment while its host starts.
	silentWait = time.Second
	// answerWait is how long a host has to stop, or to let go of its session.
	answerWait = 15 * time.Second
)

// Hosts is the way to the hosts of one data folder.
type Hosts struct {
	Store   *store.Store
	Version string
	Command []string // runs Run in a new process
}

// Dial attaches to a session's host, and starts one if there is none. It fails with session.ErrNoHost if that cannot be done.
func (h Hosts) Dial(ctx context.Context, launch session.Launch, a session.Attachment) (client api.Client, err error) {
	folder := h.Store.Session(launch.ID)
	for starts := 0; ; starts++ {
		held, err := reach(ctx, folder, func(conn net.Conn) (err error) {
			client, err = Connect(ctx, conn, h.Version, a)
			return err
		})
		switch {
		case held:
			return client, err
		case starts == 3: // It starts, and goes before it can be reached.
			return nil, i18n.SessionNoHost.Err(session.ErrClosed)
		}
		// When two windows start one at once, the lock decides, and both reach the same.
		if err := h.start(launch); err != nil && !errors.Is(err, store.ErrInUse) {
			return nil, i18n.SessionNoHost.Err(err)
		}
	}
}

// Attach is Dial for a session that has a host already. It gives nil for one that has none.
func (h Hosts) Attach(ctx context.Context, id string, a session.Attachment) (client api.Client, err error) {
	_, err = reach(ctx, h.Store.Session(id), func(conn net.Conn) (err error) {
		client, err = Connect(ctx, conn, h.Version, a)
		return err
	})
	return client, err
}

// Stop ends a session's work, and reports whether a process held it.
func (h Hosts) Stop(ctx context.Context, id string) (held bool, err error) {
	return h.sendIntent(ctx, id, toStop)
}

// Free has a host that nobody is using let go of its session. Any other gives store.ErrInUse.
func (h Hosts) Free(ctx context.Context, id string) error {
	_, err := h.sendIntent(ctx, id, toYield)
	return err
}

func (h Hosts) sendIntent(ctx context.Context, id string, what intent) (held bool, err error) {
	waiting, cancel := context.WithTimeout(ctx, answerWait)
	defer cancel()
	held, err = reach(waiting, h.Store.Session(id), func(conn net.Conn) error {
		defer conn.Close()
		return greet(waiting, newWire(conn), hello{Version: wireVersion(h.Version), Intent: what})
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = i18n.HostSilent.Err(id)
	}
	return held, err
}

// reach gives use a connection to whatever holds the session. It waits for a host that is starting, or ending.
func reach(ctx context.Context, folder *store.Folder, use func(net.Conn) error) (held bool, err error) {
	for answered := time.Now(); ; time.Sleep(retryPause) {
		conn, err := dial(folder)
		if err == nil {
			if err = use(conn); !errors.Is(err, session.ErrClosed) {
				return true, err
			}
			answered = time.Now()
		}
		switch {
		case ctx.Err() != nil:
			return true, ctx.Err()
		case !folder.InUse():
			return false, nil
		case time.Since(answered) > silentWait:
			return true, store.ErrInUse
		}
	}
}

// start runs a host, and returns once it listens. It keeps this process's environment.
func (h Hosts) start(launch session.Launch) error {
	input, err := json.Marshal(launch)
	if err != nil {
		return err
	}
	cmd := exec.Command(h.Command[0], h.Command[1:]...)
	cmd.Stdin, cmd.SysProcAttr = bytes.NewReader(input), process.Independent()
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	var failure *i18n.Error
	if err := json.NewDecoder(output).Decode(&failure); err != nil {
		return cmp.Or(cmd.Wait(), err)
	}
	output.Close()
	go cmd.Wait() //nolint:errcheck // it only keeps a zombie from staying
	if failure != nil {
		return failure
	}
	return nil
}

// Run is the host's own side of start. It reads the launch from its input, says on
// its output whether it listens, and returns when the session has ended or ctx has.
func Run(ctx context.Context, input io.Reader, output io.Writer, version string, manager func(session.Launch) (*session.Manager, error)) error {
	server, listener, err := open(input, manager)
	_ = json.NewEncoder(output).Encode(i18n.Portable(err)) // A window that has gone no longer cares.
	if err != nil {
		return err
	}
	server.Version = version
	defer context.AfterFunc(ctx, func() { _ = server.Session.Close() })()
	server.Serve(listener)
	return nil
}

func open(input io.Reader, manager func(session.Launch) (*session.Manager, error)) (server Server, listener net.Listener, err error) {
	var launch session.Launch
	if err := json.NewDecoder(input).Decode(&launch); err != nil {
		return server, nil, err
	}
	g, err := manager(launch)
	if err != nil {
		return server, nil, err
	}
	server.Session, err = g.HoldIfLocked(launch)
	if err != nil {
		return server, nil, err
	}
	listener, err = Listen(g.Store, server.Session.Folder())
	if err != nil {
		err = errors.Join(err, server.Session.Close())
	}
	return server, listener, err
}
