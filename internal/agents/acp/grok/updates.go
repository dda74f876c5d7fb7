package grok

import (
	"cmp"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
)

func (r *run) handle(m jsonrpc.Message) bool {
	if m.IsRequest() {
		return r.handleRequest(m)
	}
	switch m.Method {
	case acp.MethodUpdate, methodUpdate, methodBackgrounded, methodTaskCompleted, methodJobCreated, methodJobDeleted:
		var n notification
		if err := m.Decode(&n); err == nil {
			r.handleUpdate(&n)
		}
	case methodServersReady, methodServerChanged:
		r.serverChanged(m)
	case methodQueue:
		var queue struct{ SessionID, RunningPromptID string }
		_ = m.Decode(&queue) // A bad message names no session.
		id := queue.RunningPromptID
		alreadyEnded := id == r.promptID && !r.InTurn()
		if queue.SessionID == r.ID && id != "" && !alreadyEnded {
			r.running = id
			r.Busy(true, nil)
		}
	default:
		return false
	}
	return true
}

// working reports whether the turn has to stay open. The answer to a prompt is
// not enough to end it, as that can overtake the turn's last updates.
func (r *run) working() bool { return r.running != "" || len(r.steers.waiting) > 0 }

// handleUpdate takes an update. Those of sub-agents come on the same pipe, under their own sessions.
func (r *run) handleUpdate(n *notification) {
	u := &n.Update
	if n.SessionID == r.ID {
		r.noteDelivery(n)
		r.decoder.decode(n)
		r.updateSession(u)
	} else if r.decoder.parentOf(n.SessionID) != "" || u.Variant != acp.UpdateCall {
		r.decoder.decodeWork(n)
	}
	if r.Call(u.ToolCallID) != nil {
		r.resumeHook(u.ToolCallID)
	}
	r.WithdrawIfEnded(&u.Update)
}

// noteDelivery looks for signs that the model has been called. Grok's own receipts
// for a prompt and for a steer both come before it has stored them.
func (r *run) noteDelivery(n *notification) {
	switch n.Update.Variant {
	case acp.UpdateReplyChunk, acp.UpdateThought, acp.UpdateCall:
		if n.Meta.PromptID == r.promptID {
			r.Delivered()
		}
		if n.Meta.Stream != r.decoder.stream {
			r.deliverStoredSteers()
		}
	case updateCallEnded:
		r.deliverStoredSteers()
	case updateRetry:
		if r.running == r.promptID {
			r.Delivered()
		}
	default:
	}
}

// The unlisted commands are tasuki's own, print nothing over ACP, or change what is trusted.
var unlisted = []string{"compact", "context", "hooks-trust", "hooks-untrust", "hooks-add", "hooks-remove"}

// updateSession takes what an update says of the session itself.
func (r *run) updateSession(u *update) {
	switch u.Variant {
	case acp.UpdateCommands:
		u.AvailableCommands = slices.DeleteFunc(u.AvailableCommands, func(c struct{ Name, Description string }) bool {
			return slices.Contains(unlisted, c.Name)
		})
		r.Update(&u.Update)
	case acp.UpdateMode, acp.UpdateConfig:
		r.Update(&u.Update)
	case acp.UpdateReplyChunk, acp.UpdateThought, acp.UpdateCall:
		r.Progress()
	case updateHookStarted:
		r.checksPrompts = r.checksPrompts || u.Event == "user_prompt_submit"
	case updateRetry:
		r.retrying(u)
	case updateCallEnded:
		r.lastFailure = ""
		r.Progress()
		r.used(chat.Usage{Context: u.Usage.Fresh + u.Usage.Cached + u.Usage.Stored + u.Usage.Output})
	case updateCompacted:
		r.used(chat.Usage{Context: u.TokensAfter})
	case updateTurnEnded:
		r.turnEnded(u)
	default:
	}
}

func (r *run) used(usage chat.Usage) {
	if usage != (chat.Usage{}) {
		usage.Window = r.windows[r.Model()]
		r.Emit(agents.Used{Usage: usage})
	}
}

func (r *run) turnEnded(u *update) {
	r.used(chat.Usage{Input: u.Usage.InputTokens, Output: u.Usage.OutputTokens, Cost: float64(u.Usage.CostUsdTicks) / ticksPerDollar})
	kind := r.lastFailure
	r.lastFailure = ""
	if kind == "" && u.StopReason == stopError && outOfCredit(u.Result) {
		kind = chat.NoticeUsageLimit
	}
	if u.PromptID == r.promptID && kind != "" {
		r.why.Kind = kind
	}
	if u.PromptID != r.running {
		return
	}
	var why *chat.Notice
	if u.StopReason == stopError || u.StopReason == stopRateLimit {
		why = &chat.Notice{Kind: cmp.Or(kind, chat.NoticeTurnFailed), Detail: firstParagraph(u.Result)}
	}
	r.running = ""
	if u.StopReason == acp.StopCancelled {
		r.stopForegroundSubagents()
		for id := range r.earlyHooks {
			r.resumeHook(id) // The gate refuses it, since the turn is stopping.
		}
	}
	r.settleSteers(u.StopReason == acp.StopCancelled)
	r.Busy(r.working(), why)
}
