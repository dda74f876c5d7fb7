package acp

import (
	"bytes"
	"encoding/json"
	"strconv"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
)

// A Pending is a request that an agent waits on, with the ways to settle it.
type Pending struct {
	Request   chat.Request
	Call      string // The request is withdrawn when this tool call ends.
	Result    func(chat.Answer) any
	Cancelled any // This is the result if its turn is cancelled.
}

type request struct {
	Pending
	wireID json.RawMessage
}

// Ask puts the request that a message makes to the user.
func (s *Session) Ask(m jsonrpc.Message, pending Pending) {
	if s.ID == "" || s.Stopping() {
		_ = s.Conn.Reply(m.ID, pending.Cancelled)
		return
	}
	s.EnterTurn()
	s.lastRequestID++
	pending.Request.ID = strconv.Itoa(s.lastRequestID)
	s.requests[pending.Request.ID] = &request{pending, m.ID}
	s.Emit(agents.Asked{Request: pending.Request})
}

// Answer implements agents.Run. An answer that comes too late does nothing.
func (s *Session) Answer(requestID string, answer chat.Answer) error {
	return s.Try(func() error {
		r := s.requests[requestID]
		if r == nil {
			s.Gate.Answer(requestID, answer)
			return nil
		}
		delete(s.requests, requestID)
		return s.Conn.Reply(r.wireID, r.Result(answer))
	})
}

func (s *Session) withdraw(id string) {
	_ = s.Conn.Reply(s.requests[id].wireID, s.requests[id].Cancelled)
	delete(s.requests, id)
	s.Emit(agents.Withdrawn{RequestID: id})
}

func (s *Session) withdrawIf(matches func(*request) bool) {
	for id, r := range s.requests {
		if matches(r) {
			s.withdraw(id)
		}
	}
}

func (s *Session) handleWithdrawal(m jsonrpc.Message) {
	var params struct{ RequestID json.RawMessage }
	if err := m.Decode(&params); err == nil {
		s.withdrawIf(func(r *request) bool { return bytes.Equal(r.wireID, params.RequestID) })
	}
}

// WithdrawIfEnded withdraws a call's requests if the update ends the call, as when a request has timed out.
func (s *Session) WithdrawIfEnded(u *Update) {
	if u.ToolCallID != "" && u.Status.Final() {
		s.Gate.Drop(u.ToolCallID)
		s.withdrawIf(func(r *request) bool { return r.Call == u.ToolCallID })
	}
}
