package host

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"tasuki/internal/crash"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
)

// flushWait is how long a session that has ended waits for its clients to read the last of it.
const flushWait = time.Second

// A Server lets other processes reach a session.
type Server struct {
	Session *session.Session
	Version string
	// Interrupt is set where a script holds the session in its foreground. Others
	// can then only watch, or have this called to stop it.
	Interrupt func()
}

// Serve accepts connections until the session has ended and its clients have been told so.
func (s Server) Serve(listener net.Listener) {
	var connections sync.WaitGroup
	ended, end := context.WithCancel(context.Background())
	defer end()
	crash.Go(func() {
		<-s.Session.Done()
		listener.Close()
		select {
		case <-time.After(flushWait):
			end()
		case <-ended.Done():
		}
	})
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			break
		} else if err != nil { // An error such as too many open files passes by itself.
			time.Sleep(retryPause)
			continue
		}
		connections.Go(crash.Guard(func() {
			defer conn.Close()
			defer context.AfterFunc(ended, func() { conn.Close() })()
			s.greet(ended, newWire(conn))
		}))
	}
	connections.Wait()
}

func (s Server) greet(ctx context.Context, w *wire) {
	var h hello
	if w.receive(&h) != nil {
		return
	}
	var client api.Client
	result := accepted
	switch {
	case h.Intent == toStop && s.Interrupt != nil:
		s.Interrupt()
		<-s.Session.Done()
	case h.Intent == toStop:
		_ = s.Session.Stop(ctx) // It fails only for a session that has ended.
	case h.Intent == toYield:
		if s.Interrupt != nil || !s.Session.Yield(ctx) {
			result = inUse
		}
	case h.Version != wireVersion(s.Version):
		result = otherVersion
	default:
		h.Attachment.Watching, h.Attachment.Lossless = s.Interrupt != nil, false
		var err error
		client, err = s.Session.Attach(ctx, h.Attachment)
		if err != nil {
			result = closing
		}
	}
	_ = w.send(welcome{s.Version, result}) // A client that has gone fails the next read.
	if client != nil {
		serveClient(ctx, w, client)
	}
}

func wireVersion(version string) string { return protocol + " " + version }

// serveClient runs each command on a goroutine of its own, so that a slow one keeps no other waiting.
func serveClient(ctx context.Context, w *wire, client api.Client) {
	ctx, cancel := context.WithCancel(ctx)
	var commands, updates sync.WaitGroup
	var leaving atomic.Bool
	updates.Go(crash.Guard(func() {
		sendUpdates(w, client)
		if !leaving.Load() { // The session has ended, so the reading stops, and what has been read is answered.
			_ = w.SetReadDeadline(time.Now())
		}
	}))
	var r request
	for ; w.receive(&r) == nil && r.Command != nil; r = (request{}) {
		id, encoded := r.ID, r.Command
		commands.Go(crash.Guard(func() {
			var reply api.Reply
			command, err := encoded.Decode()
			if err == nil {
				reply, err = client.Do(ctx, command)
			}
			_ = w.send(frame{ID: id, Reply: &reply, Error: i18n.Portable(err)})
		}))
	}
	leaving.Store(true)
	err := client.Close()
	if r.ID != 0 && r.Command == nil {
		_ = w.send(frame{ID: r.ID, Error: i18n.Portable(err)})
	}
	commands.Wait()
	cancel()
	w.Close()
	updates.Wait()
}

func sendUpdates(w *wire, client api.Client) {
	var last api.Snapshot
	for u := range client.Updates() {
		if w.send(frame{Update: makeDelta(last, u)}) != nil {
			return
		}
		last = u.Snapshot
	}
}
