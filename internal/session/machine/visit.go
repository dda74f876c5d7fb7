package machine

import (
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
)

// This file deals with the user's visit to the vendor's own client.

// promptBeforeVisit follows a handoff that is sent with no message, so that the agent is up to date before a visit.
const promptBeforeVisit = "The user is about to go on with this conversation in your own terminal client. Do nothing yet, and reply with one short sentence in the language that the user writes in."

func (m *Machine) sendHandoffAlone() {
	if m.state.Owed(m.state.Agent) {
		m.runNext(ownPrompt{kind: agents.PromptMessage, text: promptBeforeVisit})
	}
}

func (m *Machine) beginVisit() {
	switch err := m.CheckIdle(); {
	case err != nil:
		m.refuse(err)
	case m.blocked == api.FolderGone:
		m.refuse(i18n.SessionFolderGone.Err(m.state.Dir))
	case m.trust != api.Trusted:
		m.refuse(i18n.ClientNeedsTrust.Err())
	case m.state.Owed(m.state.Agent):
		m.refuse(i18n.NativeBehind.Err(m.title()))
	default:
		m.endRun()
		m.takeFiles(-1)
	}
}

// endVisit records the turns that were taken in the vendor's client. One checkpoint covers them all, and counts as the first one's.
func (m *Machine) endVisit(in VisitEnded) {
	if in.SessionLost {
		m.dropNative()
	}
	closing := CloseVisit{At: m.step.now, Calls: pastCalls(in.Records, m.step.now)}
	for _, r := range in.Records {
		if r.Type == chat.RecordTurnEnd && in.Checkpointed {
			r.Joins = max(closing.Turn.Message, 1)
		}
		seq := m.recordAt(r.Time, r)
		if r.Type == chat.RecordTurnStart && closing.Turn.Ref == 0 {
			closing.Turn = OpenTurn{Ref: seq, Message: m.state.Message, Agent: r.Agent}
		}
	}
	if in.Checkpointed {
		m.unclosed = unclosedTurn{ref: closing.Turn.Ref}
		m.do(closing)
	}
	m.blocked = m.afterFiles
	if closing.Turn.Ref != 0 {
		m.holdQueue() // The conversation has gone on without the follow-ups.
		m.unblock()
	}
}

// pastCalls says when the calls among imported records may have changed files. A CLI gives
// the time of a call's start or of its end, some to the second only, so the bounds are wide.
func pastCalls(records []chat.Record, now time.Time) (calls []PastCall) {
	for i, r := range records {
		if r.Tool == nil || r.Tool.State == chat.ToolDenied {
			continue
		}
		call := PastCall{From: r.Time.Add(-r.Tool.Duration - time.Second), To: now}
		ended := r.Time.Add(r.Tool.Duration)
		if next := slices.IndexFunc(records[i+1:], func(later chat.Record) bool { return later.Time.After(ended) }); next >= 0 {
			call.To = records[i+1+next].Time.Add(time.Second)
		}
		call.Paths = paths(r.Tool.Changes)
		if r.Tool.Kind == chat.ToolRun || r.Tool.Kind == chat.ToolAgent || len(call.Paths) > 0 && r.Tool.State == chat.ToolDone {
			calls = append(calls, call)
		}
	}
	return calls
}
