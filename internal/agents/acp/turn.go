package acp

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// cancelInterval is how often a cancellation is repeated: an agent misses one that comes before it has begun.
const cancelInterval = 250 * time.Millisecond

// A turn lasts until the prompt is answered, the agent is not busy and no
// request is open. Work that overlaps it becomes part of it.
type turn struct {
	prompt    string
	waiting   bool // The answer to session/prompt has not come.
	delivered bool
	messages  []string     // These came with denials, and are yet to be sent.
	why       *chat.Notice // This is why the turn failed, by the agent's account.
}

// answered takes the answer to session/prompt.
func (s *Session) answered(result json.RawMessage, err error) {
	t := s.Turn
	refusal, refused := errors.AsType[*jsonrpc.Error](err)
	if t == nil || err != nil && !refused {
		return // The connection has ended.
	}
	var answer struct {
		StopReason StopReason
		Meta       json.RawMessage `json:"_meta"`
	}
	_ = jsonrpc.Decode(result, &answer) // An answer without a reason still ends the turn.
	t.why = nil
	switch {
	case refused && refusal.Code == codeCancelled:
		t.why = agents.Interrupted()
	case refused && s.dialect.Failure != nil:
		t.why = s.dialect.Failure(refusal)
	case refused:
		t.why = s.explain(refusal, chat.NoticeTurnFailed)
	case answer.StopReason == StopCancelled: // If we did not cancel it, a denial or a hook did.
		if s.dialect.Blocked != nil && !t.delivered {
			t.why = s.dialect.Blocked(answer.Meta)
		}
	case answer.StopReason == stopRefusal:
		t.why = &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: i18n.ACPRefusal.String()}
	default:
		if !s.Stopping() {
			s.Delivered()
		}
		if strings.HasPrefix(string(answer.StopReason), "max_") {
			t.why = &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: i18n.ACPTurnLimit.F(answer.StopReason)}
		}
	}
	// The protocol gives a denial no words, so they follow as a prompt.
	if message := strings.Join(t.messages, "\n\n"); message != "" && !s.Stopping() && t.why == nil {
		t.messages = nil
		s.Break()
		_ = s.prompt(agents.Prompt{Text: message}, nil) // Only a dead connection refuses it.
		return
	}
	t.waiting = false
}

// Delivered reports, once, that the agent has stored the turn's prompt.
func (s *Session) Delivered() {
	if t := s.Turn; t != nil && t.prompt != "" && !t.delivered {
		t.delivered = true
		s.Emit(agents.Delivered{Prompt: t.prompt})
		if s.dialect.Delivered != nil {
			s.dialect.Delivered()
		}
	}
}

// Busy keeps a turn open, or begins one, while the agent is at work.
// Why says how a turn failed, and counts only for one that the agent began by itself.
func (s *Session) Busy(busy bool, why *chat.Notice) {
	s.busy = busy
	if busy {
		s.EnterTurn()
	}
	if s.Turn != nil && s.Turn.prompt == "" {
		s.Turn.why = why
	}
}

func (s *Session) settle() {
	if t := s.Turn; !t.waiting && !s.busy && len(s.requests) == 0 && !s.Gate.Asking() {
		s.EndTurn()
		s.Finish(t.why)
	}
}

// InTurn reports whether a turn is open.
func (s *Session) InTurn() bool { return s.Turn != nil }

func (s *Session) cancel() {
	_ = s.Conn.Notify("session/cancel", sessionParams{SessionID: s.ID, Meta: s.dialect.CancelMeta})
	s.withdrawIf(func(*request) bool { return true })
	t := s.Turn
	time.AfterFunc(cancelInterval, func() {
		s.Locked(func() {
			if s.Turn == t && s.Stopping() && !s.Silent() {
				s.cancel()
			}
		})
	})
}

// Steer implements agents.Run. The protocol cannot steer, so the model never sees the prompt.
func (s *Session) Steer(agents.Prompt) error { return nil }

// StopTask implements agents.Run. The protocol has no tasks.
func (s *Session) StopTask(string) error { return errors.ErrUnsupported }
