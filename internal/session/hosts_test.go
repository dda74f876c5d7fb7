package session_test

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"

	"tasuki/internal/host"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
)

// hosts stands in for the processes that hold sessions.
type hosts struct {
	rig     *rig
	turn    chan struct{} // holds a token while a host is being started or killed
	running map[string]*pipeHost
	started int
}

// A pipeHost is a session, and a listener for it that needs no socket.
type pipeHost struct {
	session  *session.Session
	accepted chan net.Conn
	closed   chan struct{}
	served   chan struct{}
	conns    []net.Conn
}

func (h *pipeHost) Addr() net.Addr { return nil }
func (h *pipeHost) Close() error   { close(h.closed); return nil }

func (h *pipeHost) Accept() (net.Conn, error) {
	select {
	case conn := <-h.accepted:
		return conn, nil
	case <-h.closed:
		return nil, net.ErrClosed
	}
}

// A line is one window's connection.
type line struct {
	mu   sync.Mutex
	conn net.Conn
	dead bool
}

func (l *line) cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.dead = true
	if l.conn != nil {
		l.conn.Close()
	}
}

func (l *line) use(conn net.Conn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conn = conn
	return !l.dead
}

func (hs *hosts) lock() (unlock func()) {
	hs.turn <- struct{}{}
	return func() { <-hs.turn }
}

func (hs *hosts) dial(ctx context.Context, launch session.Launch, a session.Attachment, l *line) (api.Client, error) {
	defer hs.lock()()
	for {
		ours, theirs := net.Pipe()
		if !l.use(ours) {
			return nil, net.ErrClosed
		}
		h := hs.running[launch.ID]
		if h == nil {
			s, err := hs.rig.manager().HoldIfLocked(launch)
			if err != nil {
				return nil, err
			}
			h = &pipeHost{session: s, accepted: make(chan net.Conn), closed: make(chan struct{}), served: make(chan struct{})}
			hs.running[launch.ID], hs.started = h, hs.started+1
			go func() {
				defer close(h.served)
				host.Server{Session: s}.Serve(h)
			}()
		}
		select {
		case h.accepted <- theirs:
			h.conns = append(h.conns, theirs)
			if client, err := host.Connect(ctx, ours, "", a); !errors.Is(err, session.ErrClosed) {
				return client, err
			}
		case <-h.closed:
		}
		if l.use(nil) {
			<-h.served
			delete(hs.running, launch.ID)
		}
	}
}

// holds reports whether a host has the session.
func (hs *hosts) holds(id string) bool {
	defer hs.lock()()
	if h := hs.running[id]; h != nil {
		select {
		case <-h.session.Done():
		default:
			return true
		}
	}
	return false
}

// touch lets the race detector see that the test's reads precede a timer's work.
func (hs *hosts) touch() {
	defer hs.lock()()
	for _, h := range hs.running {
		h.session.Touch()
	}
}

// kill leaves the session's files as they are at this moment, and cuts its windows off.
func (hs *hosts) kill(folder *store.Folder) {
	defer hs.lock()()
	h := hs.running[folder.ID]
	if h == nil {
		return
	}
	restore := hs.rig.freeze(folder.Path(""), "drafts")
	for _, conn := range h.conns {
		conn.Close()
	}
	_ = h.session.Close() // Whatever it saves is thrown away.
	<-h.served
	hs.rig.must(os.RemoveAll(hs.rig.data + "-spare"))
	restore()
	delete(hs.running, folder.ID)
}

func (hs *hosts) closeAll() {
	defer hs.lock()()
	for _, h := range hs.running {
		_ = h.session.Close()
		<-h.served
	}
}

// freeze returns what puts a folder back as it is now, apart from one subfolder. Files that are there both times keep their locks.
func (r *rig) freeze(dir, except string) (restore func()) {
	list := func() (paths []string) {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == except {
				return fs.SkipDir
			} else if err == nil && !entry.IsDir() {
				paths = append(paths, path)
			}
			return nil
		})
		return paths
	}
	before := map[string]string{}
	for _, path := range list() {
		before[path] = r.read(path)
	}
	return func() {
		for _, path := range list() {
			if _, was := before[path]; !was {
				r.must(os.Remove(path))
			}
		}
		for path, content := range before {
			r.must(os.MkdirAll(filepath.Dir(path), 0o700))
			r.write(path, content)
		}
	}
}
