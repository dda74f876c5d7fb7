package codex

import (
	"cmp"
	"log/slog"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
)

func (c *conversation) handle(m jsonrpc.Message) {
	handle := c.handleNotification
	if m.IsRequest() {
		handle = c.handleRequest
	}
	if err := handle(m); err != nil {
		slog.Debug("codex: message not handled", "method", m.Method, "error", err)
	}
}

func (c *conversation) handleNotification(m jsonrpc.Message) error {
	var n notification
	if err := m.Decode(&n); err != nil {
		return err
	}
	th := c.thread(n.ThreadID)
	switch m.Method {
	case "turn/started":
		c.turnStarted(th, n.Turn.ID)
	case "turn/completed":
		c.turnCompleted(th, n.Turn)
	case "item/started":
		c.toolChanged(th, n.Item, false)
	case "item/completed":
		c.toolChanged(th, n.Item, true)
	case "item/commandExecution/outputDelta":
		c.toolPrinted(n.ItemID, n.Delta)
	case "item/commandExecution/terminalInteraction":
		if call := c.calls[n.ItemID]; call != nil {
			call.wait = modelWaiting
		}
	case "hook/started", "hook/completed":
		c.hookChanged(th, n.Run, m.Method == "hook/completed")
	case "thread/tokenUsage/updated":
		c.endItemlessCalls(th)
		c.advance(th, modelWaiting, modelPolling) // The usage comes once the calls of a step have returned.
		c.countTokens(th, n.TokenUsage)
	case "account/rateLimits/updated":
		return c.quotaChanged(n.RateLimits)
	case "serverRequest/resolved":
		c.withdraw(func(r request) bool { return r.wireID != "" && r.wireID == string(n.RequestID) })
	case "error":
		if n.WillRetry {
			c.retrying(th, n.Error)
		}
	case "warning", "guardianWarning":
		c.Warn(n.Message)
	case "configWarning":
		if !strings.Contains(n.Summary, "bundled bubblewrap") { // Its sandbox works as well with that one.
			c.Warn(strings.TrimSpace(n.Summary + "\n" + n.Details))
		}
	case "mcpServer/startupStatus/updated":
		c.serverChanged(m)
	case "skills/changed":
		return c.listSkills()
	}
	if strings.HasPrefix(m.Method, "item/") && (th == c.main || c.main.active == "") {
		c.Progress()
	}
	if th == c.main {
		c.handleMainThread(m.Method, &n)
	}
	return nil
}

// handleMainThread handles what is shown of the main agent alone.
func (c *conversation) handleMainThread(method string, n *notification) {
	switch method {
	case "item/agentMessage/delta":
		c.stream(n.ItemID, n.Delta, false, 0)
	case "item/reasoning/summaryTextDelta", "item/reasoning/textDelta":
		c.stream(n.ItemID, n.Delta, true, n.SummaryIndex)
	case "item/completed":
		if t := c.Turn; t != nil && t.proof == n.Item.Type && t.proof != "" {
			t.proof = ""
			c.delivered(agents.Delivered{Prompt: t.prompt.ID, Alias: n.TurnID})
		}
		c.itemCompleted(n.Item)
	case "turn/plan/updated":
		c.Emit(n.Plan.todos())
	case "model/rerouted":
		c.setModelInUse(n.ToModel)
	}
}

func (p plan) todos() agents.Todos {
	states := map[string]chat.TodoState{"inProgress": chat.TodoActive, "completed": chat.TodoDone}
	todos := make([]chat.Todo, len(p))
	for i, step := range p {
		todos[i] = chat.Todo{Text: step.Step, State: cmp.Or(states[camelCase(step.Status)], chat.TodoPending)}
	}
	return agents.Todos{Items: todos}
}

func (c *conversation) itemCompleted(it item) {
	switch it.Type {
	case itemUserMessage:
		clear(c.texts) // A block that a steer cuts short gets no end of its own.
		if it.ClientID != "" && !strings.HasPrefix(it.ClientID, followUpPrefix) {
			c.delivered(agents.Delivered{Prompt: it.ClientID})
		}
	case itemAgentMessage, itemReasoning:
		if len(it.Questions) > 0 {
			c.askAsync(it)
		} else if c.texts[it.ID] == nil {
			c.stream(it.ID, it.words(), it.Type == itemReasoning, 0)
		}
		delete(c.texts, it.ID)
	case itemPlan:
		if c.Turn != nil {
			c.Turn.plan = strings.TrimSpace(it.Text)
		}
	case itemCompaction:
		c.Emit(agents.Noted{Notice: chat.Notice{Kind: chat.NoticeCompacted}})
	default:
	}
}

// words returns the text of a reply or of reasoning.
func (it item) words() string {
	if it.Type != itemReasoning {
		return it.Text
	}
	parts := it.Summary
	if len(parts) == 0 {
		_ = jsonrpc.Decode(it.Content, &parts) // Reasoning may have no text at all.
	}
	return strings.Join(parts, "\n\n")
}

func joinText(parts []input, separator string) string {
	var texts []string
	for _, part := range parts {
		if part.Type == "text" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, separator)
}

// A streamedText is a block that is being streamed. It has an id of ours, as a provider may repeat its own.
type streamedText struct {
	item string
	part int
}

func (c *conversation) stream(id, delta string, reasoning bool, part int) {
	if delta == "" {
		return
	}
	block := c.texts[id]
	if block == nil {
		block = &streamedText{item: c.newID("text"), part: part}
		c.texts[id] = block
	}
	if part != block.part {
		block.part, delta = part, "\n\n"+delta
	}
	c.Emit(agents.Text{Item: block.item, Delta: delta, Reasoning: reasoning})
}
