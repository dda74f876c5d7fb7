// Package client is a chat's end of its session. Commands reach the session in
// the order in which they were given, a reply is handled only once the update
// that shows its effect has been, and none of this blocks Update.
package client

import (
	"context"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/mailbox"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/loop"
)

// drainWait is how long Close waits for the commands so far to be taken.
const drainWait = 3 * time.Second

// A Client is for Update alone, apart from Call and Close.
type Client struct {
	loop    *loop.Loop
	session api.Client
	report  func(error) // It shows the user why a command was refused.
	undo    func()      // It is set only during OnRefusal.

	snapshot api.Snapshot
	rev      int64 // The revision of the last update.
	early    []earlyReply

	sessionMode  chat.Mode // The mode that the last update had.
	chosenMode   chat.Mode // The mode that was last passed to SetMode.
	pendingModes int       // How many calls of SetMode no update has shown yet.

	outbox           *mailbox.Box[func()]
	ctx              context.Context // It outlasts the loop's, so that the last commands are still sent.
	cancel           context.CancelFunc
	closing, drained chan struct{}
}

// An earlyReply has overtaken the update that shows what its command did.
type earlyReply struct {
	rev  int64
	then func()
}

// New returns a client that shows first until an update comes, and passes the session's refusals to report.
func New(l *loop.Loop, session api.Client, first api.Snapshot, report func(error)) *Client {
	c := &Client{
		loop: l, session: session, snapshot: first, sessionMode: first.State.Mode, report: report,
		outbox: mailbox.New[func()](), closing: make(chan struct{}), drained: make(chan struct{}),
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	crash.Go(func() {
		defer close(c.drained)
		c.outbox.Serve(c.closing, func(send func()) { send() })
	})
	return c
}

// Close leaves the session once the commands so far have been taken. It blocks.
func (c *Client) Close() error {
	close(c.closing)
	defer c.cancel()
	deadline := time.AfterFunc(drainWait, c.cancel)
	defer deadline.Stop()
	<-c.drained
	return c.session.Close()
}

// Snapshot returns the session as it was last heard of. It is only to be read, and follows each update.
func (c *Client) Snapshot() *api.Snapshot { return &c.snapshot }

// A Receiver is told of an update, and returns how long to let more gather before the next.
type Receiver func(before api.Snapshot, u api.Update) (pause time.Duration)

// Listen passes every update to receive. Updates that come within pause, and only add to a turn, are merged into one.
func (c *Client) Listen(pause time.Duration, receive Receiver) {
	status := c.snapshot.Status
	c.loop.Async(func() func() {
		update, open := gather(c.session.Updates(), pause, status)
		if !open {
			return nil
		}
		return func() {
			before := c.snapshot
			c.snapshot, c.sessionMode = update.Snapshot, update.State.Mode
			c.showMode()
			next := receive(before, update)
			c.releaseReplies(update.Rev)
			c.Listen(next, receive)
		}
	})
}

// releaseReplies handles the early replies that were waiting for the update with this revision.
func (c *Client) releaseReplies(rev int64) {
	early := c.early
	c.rev, c.early = rev, nil
	for _, reply := range early {
		c.whenShown(reply.rev, reply.then)
	}
}

// whenShown calls then once the update with this revision has been received, so that the next key acts on what the command left.
func (c *Client) whenShown(rev int64, then func()) {
	if rev <= c.rev {
		then()
	} else {
		c.early = append(c.early, earlyReply{rev, then})
	}
}

// Do sends a command that the session answers at once, and reports a refusal.
func (c *Client) Do(command api.Command) {
	refused := c.refusal()
	c.outbox.Put(func() {
		_, err := c.session.Do(c.ctx, command)
		if err != nil {
			c.loop.Post(func() { refused(err) })
		}
	})
}

// SetMode is Do for a mode, which shows at once so that a quick second key steps on from it.
func (c *Client) SetMode(mode chat.Mode) {
	refused := c.refusal()
	c.chosenMode, c.snapshot.State.Mode = mode, mode
	c.pendingModes++
	c.outbox.Put(func() {
		reply, err := c.session.Do(c.ctx, api.SetMode{Mode: mode})
		c.loop.Post(func() {
			c.whenShown(reply.Rev, func() {
				c.pendingModes--
				c.showMode()
				if err != nil {
					refused(err)
				}
			})
		})
	})
}

// showMode keeps an update from before the last SetMode from taking the mode back.
func (c *Client) showMode() {
	c.snapshot.State.Mode = c.sessionMode
	if c.pendingModes > 0 {
		c.snapshot.State.Mode = c.chosenMode
	}
}

// Request sends a command that may take a while, without holding up later ones.
func (c *Client) Request(command api.Command, then func(api.Reply, error)) {
	c.outbox.Put(func() {
		crash.Go(func() {
			reply, err := c.Call(command)
			c.loop.Post(func() { c.whenShown(reply.Rev, func() { then(reply, err) }) })
		})
	})
}

// Query is Request for a result that the next keys depend on, so they wait for it. It reports
// a refusal itself. A caller that has no use for the reply passes nil.
func (c *Client) Query(command api.Command, then func(api.Reply)) {
	release, refused := c.loop.HoldKeys(), c.refusal()
	c.Request(command, func(reply api.Reply, err error) {
		release()
		if err != nil {
			refused(err)
		} else if then != nil {
			then(reply)
		}
	})
}

// Await is Query for work other than a command. The work blocks, and returns what Update does next.
func (c *Client) Await(work func(context.Context) (then func(), err error)) {
	release, refused := c.loop.HoldKeys(), c.refusal()
	c.loop.Async(func() func() {
		then, err := work(c.loop.Context())
		return func() {
			release()
			if err != nil {
				refused(err)
			} else {
				then()
			}
		}
	})
}

// Call sends a command ahead of those that wait to be sent, and blocks. It is for work outside Update.
func (c *Client) Call(command api.Command) (api.Reply, error) {
	return c.session.Do(c.loop.Context(), command)
}

// OnRefusal calls send. If anything that it has sent is refused later, undo is called, unless it is nil.
func (c *Client) OnRefusal(undo, send func()) {
	outer := c.undo
	c.undo = undo
	send()
	c.undo = outer
}

// refusal returns what handles the refusal of a command that is being sent now.
func (c *Client) refusal() func(error) {
	undo := c.undo
	return func(err error) {
		c.report(err)
		if undo != nil {
			undo()
		}
	}
}
