package tui

import (
	"context"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/mailbox"
	"tasuki/internal/session/api"
)

// drainWait is how long a chat that is closing waits for its commands to be taken.
const drainWait = 3 * time.Second

// A sender gives a session its commands in order, off the drawing path.
type sender struct {
	client  api.Client
	jobs    *mailbox.Box[func()]
	ctx     context.Context
	cancel  context.CancelFunc
	closing chan struct{}
	drained chan struct{}
}

func newSender(client api.Client) *sender {
	s := &sender{client: client, jobs: mailbox.New[func()](), closing: make(chan struct{}), drained: make(chan struct{})}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	crash.Go(func() {
		defer close(s.drained)
		s.jobs.Serve(s.closing, func(job func()) { job() })
	})
	return s
}

// close leaves the session once the commands so far have been taken.
func (s *sender) close() error {
	close(s.closing)
	defer s.cancel()
	defer time.AfterFunc(drainWait, s.cancel).Stop()
	<-s.drained
	return s.client.Close()
}

// do sends a command that the session answers at once, and shows a refusal.
func (c *chatView) do(command api.Command) {
	refused := c.refusal()
	c.sender.jobs.Put(func() {
		if _, err := c.sender.client.Do(c.sender.ctx, command); err != nil {
			c.post(func() { refused(err) })
		}
	})
}

// request sends a command that may take a while, without holding up later ones, and hands the result to Update.
func (c *chatView) request(command api.Command, then func(api.Reply, error)) {
	c.sender.jobs.Put(func() {
		crash.Go(func() {
			reply, err := c.sender.client.Do(c.ctx, command)
			c.post(func() { c.whenShown(reply.Rev, func() { then(reply, err) }) })
		})
	})
}

// An early reply has overtaken the update that shows what its command did.
type earlyReply struct {
	rev  int64
	then func()
}

// whenShown calls then once the chat has received an update, so that the next key acts on what the command left.
func (c *chatView) whenShown(rev int64, then func()) {
	if rev <= c.rev {
		then()
	} else {
		c.early = append(c.early, earlyReply{rev, then})
	}
}

func (c *chatView) shown(rev int64) {
	early := c.early
	c.rev, c.early = rev, nil
	for _, reply := range early {
		c.whenShown(reply.rev, reply.then)
	}
}

// query is request for a result that the next keys depend on. It shows a refusal.
func (c *chatView) query(command api.Command, then func(api.Reply)) {
	release, refused := c.holdKeys(), c.refusal()
	c.request(command, func(reply api.Reply, err error) {
		release()
		if err != nil {
			refused(err)
		} else if then != nil {
			then(reply)
		}
	})
}

// refusal returns what shows an error, and puts the slash command that led to it back in the draft.
func (c *chatView) refusal() func(error) {
	typed := c.draft.submitted
	c.draft.submitted = nil
	return func(err error) {
		c.fail(err)
		if typed != nil {
			c.draft.Set(chat.Join(typed, c.draft.Segments()))
			c.draftEdited()
			c.menu = nil
		}
	}
}

func (c *chatView) send(segments []chat.Segment) {
	c.do(api.Send{Message: chat.Message{Segments: segments}})
}
