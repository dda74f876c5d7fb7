package session

import (
	"context"

	"tasuki/internal/session/machine"
)

const (
	FlushAfter    = flushAfter
	DraftAfter    = draftAfter
	SlowRetry     = slowRetry
	MaxBacklog    = maxBacklog
	PromptOpinion = promptOpinion
)

// Touch gives the session an input that changes nothing.
func (s *Session) Touch() { s.inbox.Put(machine.Report{Epoch: -1}) }

// Flush writes the journal's backlog, if the session is still open.
func (s *Session) Flush() { _, _ = s.view(context.Background(), "") }
