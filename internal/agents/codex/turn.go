package codex

import (
	"maps"
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// anyTurn stands for a turn whose id Codex does not give in advance.
const anyTurn = "*"

// A turn is one of ours, which may hold several of Codex's.
type turn struct {
	owed     []string      // the prompts that its end names; "" if Codex began it
	prompt   agents.Prompt // the newest, for its settings
	waiting  int           // replies that have to come before its end
	awaited  string        // a turn of Codex's that was accepted and has not ended
	finished []string      // those that have, since an end can overtake a reply
	plan     string        // to be put to the user once Codex is idle
	why      *chat.Notice  // set once it is being ended early

	retries  int
	deadline *time.Timer // runs while Codex retries
}

// begin opens a turn, or joins the prompt to the one that Codex has begun.
func (c *conversation) begin(p agents.Prompt) {
	if c.turn == nil {
		c.turn = &turn{}
	}
	c.turn.owed, c.turn.prompt = append(c.turn.owed, p.ID), p
}

// ensureTurn opens a turn for work that nobody asked for.
func (c *conversation) ensureTurn() {
	if c.turn == nil {
		c.begin(agents.Prompt{})
		c.emit(agents.TurnStarted{})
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
	c.ensureTurn()
	if c.turn.why != nil {
		c.interrupt(th)
	}
}

func (c *conversation) turnCompleted(th *thread, ended nativeTurn) {
	th.active, th.busy = "", false
	if ended.Status == statusCompleted {
		c.advance(th, returned, leftOn)
	}
	if th != c.main {
		c.subAgentEnded(th, ended)
		return
	}
	t := c.turn
	if t == nil {
		return
	}
	c.progress()
	t.finished = append(t.finished, ended.ID)
	if t.awaited == ended.ID || t.awaited == anyTurn {
		t.awaited = ""
	}
	switch ended.Status {
	case statusInterrupted:
		c.abort(&chat.Notice{Kind: chat.NoticeInterrupted})
	case statusFailed:
		c.abort(c.failure(ended.Error))
	default:
	}
}

func (c *conversation) Interrupt() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.abort(&chat.Notice{Kind: chat.NoticeInterrupted})
	c.settle()
	return nil
}

// abort ends the turn early, for the first reason given.
func (c *conversation) abort(why *chat.Notice) {
	if c.turn == nil || c.turn.why != nil {
		return
	}
	c.turn.why = why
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
		_ = ask(c, "turn/interrupt", target{ThreadID: th.id, TurnID: th.active}, ignore) // a dead CLI reports itself
	}
}

// settle ends the turn if nothing holds it open. It follows every change.
func (c *conversation) settle() {
	t := c.turn
	if t == nil || t.waiting > 0 || t.awaited != "" || c.main.active != "" {
		return
	}
	if t.plan != "" && t.why == nil {
		c.proposePlan(t.plan)
		t.plan = ""
	}
	busy := slices.ContainsFunc(slices.Collect(maps.Values(c.others)), func(th *thread) bool { return th.busy })
	if busy || len(c.requests) > 0 {
		return
	}
	if c.sortOutCommands(); t.waiting > 0 {
		return
	}
	c.progress()
	c.turn = nil
	clear(c.texts)
	maps.DeleteFunc(c.calls, func(_ string, call *call) bool { return call.process == "" })
	for _, prompt := range t.owed {
		c.emit(agents.TurnEnded{Prompt: prompt, Why: t.why})
	}
}
