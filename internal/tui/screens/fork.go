package screens

import (
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

func forkLatest(c *Chat) error {
	if s := c.Session.Snapshot(); s.State.Last == 0 && s.Access == api.Writing {
		return i18n.NothingYet.Err()
	}
	fork(c, 0)
	return nil
}

func chooseFork(c *Chat) error {
	if c.state().Message == 0 {
		return i18n.NothingYet.Err()
	}
	pickMessage(c, i18n.ForkTitle, func(message chat.Record) { fork(c, message.Seq) })
	return nil
}

// fork opens a copy of the session that ends with a message's exchange. For 0, that is the latest message.
func fork(c *Chat, message int64) {
	c.Session.Query(api.Fork{Through: message}, func(reply api.Reply) { openSession(c, reply.Session) })
}
