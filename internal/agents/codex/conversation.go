package codex

import (
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
)

// A conversation turns one connection's messages into events, and a run's
// methods into messages. Whatever enters it takes the core's lock.
type conversation struct {
	*agents.Core[turn]
	conn         *jsonrpc.Conn
	opts         agents.Options
	name, home   string // These are the agent's name and the user's home folder.
	instructions map[string]contextEntry
	oldProtocol  bool // This Codex is older than namesProfilesSince.
	gated        bool // The thread has been given our hook.

	main        *thread
	others      map[string]*thread           // These are the sub-agents, by thread id.
	texts       map[string]*streamedText     // These blocks are being streamed, by item id.
	calls       map[string]*call             // These tool calls have not ended, by item id.
	requests    map[string]request           // These wait for the user, by the id that Asked gave.
	profiles    struct{ read, write string } // These name the sandboxes of modes ask and edits.
	policy      policy
	hooks       map[string]*hookRun // These runs of our hook have not ended, by tool id.
	stored      bool                // The thread has a message, and so can be resumed.
	tasks       []agents.Task
	servers     agents.ServerList
	skills      map[string]string // It maps a skill's name to its path.
	model       string            // The thread was opened with it, and it holds unless a prompt names another.
	defaults    chat.ModelChoice  // A new thread would have these.
	modelInUse  string
	offered     []agents.Model
	quota       quota
	quotaReread time.Time
	serial      int
}

// A thread is the main agent or a sub-agent.
type thread struct {
	id           string
	rollout      string  // This is the path of its file, if that is known.
	active       string  // This is the id of Codex's running turn, or "".
	spent        *tokens // This is its running total, or nil until that is known.
	card         *call   // This call made the sub-agent.
	busy         bool    // The sub-agent has work, which may not have started yet.
	hasEndedTurn bool
}

func newConversation(opts agents.Options, emit func(agents.Event)) *conversation {
	c := &conversation{
		opts: opts, main: &thread{id: opts.Resume},
		others: map[string]*thread{}, texts: map[string]*streamedText{}, calls: map[string]*call{}, requests: map[string]request{},
		hooks: map[string]*hookRun{}, quota: quota{}, stored: opts.Resume != "", instructions: instructions(opts.Kit),
	}
	c.Core = agents.NewCore(agents.Driver[turn]{
		HoldLimit: opts.HoldLimit(hookTimeout), Cancel: c.cancel, Settle: c.settle,
		Receive: func(line []byte) { c.conn.Receive(line) },
		Ended:   func(why error) { c.conn.End(why) },
		NewTurn: func() *turn { return &turn{inputs: map[string]string{}} },
	}, emit)
	c.conn = jsonrpc.New(c.Link.Post, c.handle)
	return c
}

func (c *conversation) thread(id string) *thread {
	if id == c.main.id || id == "" {
		return c.main
	}
	if c.others[id] == nil {
		c.others[id] = &thread{id: id}
	}
	return c.others[id]
}

func (c *conversation) newID(kind string) string {
	c.serial++
	return kind + "-" + strconv.Itoa(c.serial)
}

// callMethod sends Codex a request without waiting, and calls then with the reply or the refusal.
// If the connection ends first, then is not called, since Exited reports that.
func callMethod[Reply any](c *conversation, method string, params any, then func(Reply, error)) error {
	return c.conn.Go(method, params, func(result json.RawMessage, err error) {
		if err != nil && !refused(err) {
			return
		}
		var reply Reply
		if err == nil {
			err = jsonrpc.Decode(result, &reply)
		}
		then(reply, err)
	})
}

// callInTurn is callMethod, with the turn kept open until the reply.
func callInTurn[Reply any](c *conversation, method string, params any, then func(Reply, error)) error {
	t := c.Turn
	t.pendingReplies++
	return callMethod(c, method, params, func(reply Reply, err error) {
		t.pendingReplies--
		then(reply, err)
	})
}

func ignoreReply(struct{}, error) {}

// refused reports whether Codex has answered a request with an error.
func refused(err error) bool {
	_, ok := errors.AsType[*jsonrpc.Error](err)
	return ok
}
