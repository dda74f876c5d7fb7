package codex

import (
	"maps"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// anyTurn stands for a turn whose id Codex does not give in advance.
const anyTurn = "*"

// A turn is one of ours, which may hold several of Codex's.
type turn struct {
	prompt         agents.Prompt // The newest prompt decides the settings.
	pendingReplies int           // This many of Codex's replies have to come before the turn can end.
	awaited        string        // Codex has accepted this turn of its own, and has not ended it.
	finished       []string      // Codex has ended these turns. An end can overtake the reply that names its turn.
	plan           string        // It is put to the user once Codex is idle.
	profiles       []string      // Codex has been given each of these, and a change does not reach what is running.
	unwatched      bool          // A policy has left Codex with no sandbox, and without asking about everything.
	forbidden      bool          // A policy forbids the turn's mode, so that mode must not answer for the user.

	inputs map[string]string // It maps the id of a call to the input that the hook has shown.

	delivered bool         // The newest prompt has reached the thread.
	blocked   *chat.Notice // A hook has refused the newest prompt.
	proof     itemType     // This item proves the delivery of a prompt that is no message.
}

// begin opens a turn, or joins the prompt to the one that Codex has begun.
func (c *conversation) begin(p agents.Prompt) {
	t := c.Expect(p.ID)
	t.prompt, t.delivered = p, false
}

func (c *conversation) delivered(proof agents.Delivered) {
	c.stored = true
	c.Emit(proof)
	if t := c.Turn; t != nil && t.prompt.ID == proof.Prompt {
		t.delivered, t.blocked = true, nil
		c.expand(t.prompt)
	}
}

// promptBlocked takes a hook's refusal of a message, after which Codex ends its turn as if all were well.
func (c *conversation) promptBlocked(reason string) {
	if t := c.Turn; t != nil && t.prompt.ID != "" && !t.delivered {
		t.blocked = &chat.Notice{Kind: chat.NoticeBlocked, Detail: reason}
	} else {
		c.Tell(i18n.CodexSteerBlocked.F(reason))
	}
}

func (t *turn) await(id string) {
	if !slices.Contains(t.finished, id) {
		t.awaited = id
	}
}

func (c *conversation) turnStarted(th *thread, id string) {
	th.active = id
	if th.card != nil {
		th.busy = true
		c.report(th.card, chat.ToolRunning, "")
	} else if th != c.main {
		return
	}
	c.EnterTurn()
	if c.Stopping() {
		c.interrupt(th)
	}
}

func (c *conversation) turnCompleted(th *thread, ended nativeTurn) {
	th.active, th.busy = "", false
	c.endItemlessCalls(th)
	if ended.Status == statusCompleted {
		c.advance(th, modelPolling, modelMovedOn)
	}
	if th != c.main {
		c.subAgentEnded(th, ended)
		return
	}
	t := c.Turn
	if t == nil {
		return
	}
	c.Progress()
	t.finished = append(t.finished, ended.ID)
	if t.awaited == ended.ID || t.awaited == anyTurn {
		t.awaited = ""
	}
	switch ended.Status {
	case statusInterrupted:
		c.Abort(agents.Interrupted())
	case statusFailed:
		c.Abort(c.failure(ended.Error))
	default:
	}
}

func (c *conversation) cancel() {
	c.withdraw(func(request) bool { return true })
	c.interrupt(c.main)
	for _, th := range c.others {
		th.busy = th.busy && th.active != ""
		c.interrupt(th)
	}
}

// interrupt does nothing before turn/started, as Codex would refuse; turnStarted makes up for it.
func (c *conversation) interrupt(th *thread) {
	if th.active != "" {
		_ = callMethod(c, "turn/interrupt", target{ThreadID: th.id, TurnID: th.active}, ignoreReply) // A dead CLI reports itself.
	}
}

// settle ends the turn if nothing holds it open.
func (c *conversation) settle() {
	t := c.Turn
	if t.pendingReplies > 0 || t.awaited != "" || c.main.active != "" {
		return
	}
	if t.plan != "" && !c.Stopping() {
		c.proposePlan(t.plan)
		t.plan = ""
	}
	busy := slices.ContainsFunc(slices.Collect(maps.Values(c.others)), func(th *thread) bool { return th.busy })
	if busy || len(c.requests) > 0 || c.Gate.Asking() {
		return
	}
	c.settleCommands()
	if t.pendingReplies > 0 {
		return
	}
	clear(c.texts)
	clear(c.hooks)
	maps.DeleteFunc(c.calls, func(_ string, call *call) bool { return call.process == "" })
	c.Finish(t.blocked)
}
