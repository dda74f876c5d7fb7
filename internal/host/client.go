package host

import (
	"cmp"
	"context"
	"net"
	"sync"
	"time"

	"tasuki/internal/crash"
	"tasuki/internal/i18n"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
)

// leaveWait is how long a client waits for a host that ends with it, which has its CLI to end and a checkpoint to take.
const leaveWait = 10 * time.Second

// A client is a session in another process.
type client struct {
	wire *wire
	feed *session.Feed
	gone chan struct{} // closed once the connection is

	mu      sync.Mutex
	count   int
	waiting map[int]chan frame
}

// Connect greets a host on a connection, and attaches to its session. It fails with session.ErrClosed if that is ending.
func Connect(ctx context.Context, conn net.Conn, version string, a session.Attachment) (api.Client, error) {
	w := newWire(conn)
	if err := greet(ctx, w, hello{wireVersion(version), toAttach, a}); err != nil {
		conn.Close()
		return nil, err
	}
	c := &client{wire: w, feed: session.NewFeed(), gone: make(chan struct{}), waiting: map[int]chan frame{}}
	crash.Go(c.read)
	return c, nil
}

func greet(ctx context.Context, w *wire, h hello) error {
	defer context.AfterFunc(ctx, func() { w.Close() })()
	var answer welcome
	if w.send(h) != nil || w.receive(&answer) != nil {
		return cmp.Or(ctx.Err(), session.ErrClosed)
	}
	switch answer.Outcome {
	case accepted:
		return nil
	case closing:
		return session.ErrClosed
	case otherVersion:
		return i18n.HostOtherVersion.Err(answer.Version)
	default:
		return store.ErrInUse
	}
}

func (c *client) read() {
	defer c.feed.End()
	defer close(c.gone)
	var last api.Snapshot
	for {
		var f frame
		if c.wire.receive(&f) != nil {
			c.wire.Close()
			return
		}
		if f.Update != nil {
			u := f.Update.apply(last)
			last = u.Snapshot
			c.feed.Put(u)
			continue
		}
		c.mu.Lock()
		answer := c.waiting[f.ID]
		delete(c.waiting, f.ID)
		c.mu.Unlock()
		if answer != nil {
			answer <- f
		}
	}
}

func (c *client) Updates() <-chan api.Update { return c.feed.Updates() }

func (c *client) Do(ctx context.Context, command api.Command) (api.Reply, error) {
	encoded, err := api.Encode(command)
	if err != nil {
		return api.Reply{}, err
	}
	f, err := c.roundTrip(ctx, &encoded)
	if f.Reply == nil {
		return api.Reply{}, err
	}
	return *f.Reply, err
}

func (c *client) roundTrip(ctx context.Context, command *api.Encoded) (f frame, err error) {
	answer := make(chan frame, 1)
	c.mu.Lock()
	c.count++
	id := c.count
	c.waiting[id] = answer
	c.mu.Unlock()
	crash.Go(func() { _ = c.wire.send(request{id, command}) }) // A host that is stopped must not outlast ctx.
	select {
	case f = <-answer:
	case <-ctx.Done():
		return f, ctx.Err()
	case <-c.gone:
		if len(answer) == 0 {
			return f, session.ErrClosed
		}
		f = <-answer
	}
	if f.Error != nil {
		return f, f.Error
	}
	return f, nil
}

func (c *client) Close() error {
	c.feed.Drop()
	ctx, cancel := context.WithTimeout(context.Background(), leaveWait)
	defer cancel()
	f, err := c.roundTrip(ctx, nil)
	c.wire.Close()
	<-c.gone
	if f.Error == nil { // A host that has gone, or that does not answer, has nothing to report.
		return nil
	}
	return err
}
