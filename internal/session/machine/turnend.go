package machine

import (
	"maps"
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

// interrupt stops the turn, or the start that a message waits on, and holds the queue.
func (m *Machine) interrupt() {
	m.cancelWork()
	m.holdQueue()
	m.dropOffer()
	switch t := m.turn; {
	case m.run.phase == starting:
		m.endRun()
	case t != nil && !t.interrupting:
		t.interrupting, m.requests = true, nil
		m.do(InterruptRun{})
		m.setTimer(InterruptTimer, InterruptGrace)
	}
}

// countLateText ends a CLI that goes on flooding after an interrupt.
func (m *Machine) countLateText(size int) {
	if t := m.turn; t != nil && t.interrupting {
		t.lateText += size
		if t.lateText > MaxLateText {
			m.endRun()
		}
	}
}

func (m *Machine) turnEnded(e agents.TurnEnded) {
	switch {
	case m.turn == nil || m.turn.prompt != e.Prompt:
	case e.Why == nil:
		beganPaying := m.turn.beganPaying
		m.endTurn(chat.StatusCompleted)
		m.do(SetLimit{Agent: m.state.Agent})
		if beganPaying {
			m.offerToStopPaying()
		}
	case e.Why.Kind == chat.NoticeInterrupted:
		byUser := m.turn.interrupting // If so, the queue was held then, and newer messages are to be sent.
		m.failure = e.Why
		m.endTurn(chat.StatusInterrupted)
		if !byUser {
			m.holdQueue()
		}
	case e.Why.Kind == chat.NoticeBlocked && m.turn.message != nil:
		m.withdraw(e.Why)
	default:
		m.turnFailed(e.Why)
	}
}

// withdraw returns a message that a hook has blocked to the draft, and keeps it from every handoff.
func (m *Machine) withdraw(why *chat.Notice) {
	t := m.turn
	m.record(chat.Record{Type: chat.RecordWithdraw, Withdrawal: &t.withdrawal})
	m.do(GiveBack{t.message.from, t.message.Segments})
	m.notice(*why)
	m.endTurn(why.Status())
	m.failure = why
	m.holdQueue() // The follow-ups were meant to come after it.
}

func (m *Machine) turnFailed(why *chat.Notice) {
	first := m.turn.first
	m.notice(*why)
	m.endTurn(why.Status())
	m.holdAfterFailure(why)
	switch why.Kind {
	case chat.NoticeUsageLimit:
		m.limitReached()
	case chat.NoticeCrashed, chat.NoticeFolderGone, chat.NoticeLoggedOut: // A running CLI would not see a new login.
		m.endRun()
	case chat.NoticeOverflow:
		if first || m.agent().Overflows > 1 { // The native session is cut short, or stuck.
			m.endRun()
			m.recordAgent(chat.Record{Type: chat.RecordNative})
		}
	default:
	}
}

func (m *Machine) endTurn(status chat.Status) {
	t := m.turn
	if t == nil {
		return
	}
	m.requeueSteer()
	for _, id := range slices.Sorted(maps.Keys(m.run.cards)) {
		if c := m.run.cards[id]; c.tool.State == chat.ToolRunning {
			c.tool.State = chat.ToolStopped // The transcript does the same at a turn's end, so no record is needed.
			if t.calls[id] == unseen && c.tool.Kind == chat.ToolRun {
				m.startUnheld(Call{ID: id, Began: c.started})
			}
		}
	}
	m.turn, m.requests = nil, nil
	took := max(m.step.now.Sub(t.began).Round(time.Millisecond), time.Millisecond)
	m.recordAgent(chat.Record{Type: chat.RecordTurnEnd, Status: status, Compaction: t.compaction, Took: took})
	m.do(CloseTurn{t.ref, m.step.now})
	if t.mayHaveWritten || m.nextFolders != nil {
		m.unclosed = unclosedTurn{t.ref, status == chat.StatusCompleted}
	}
	m.refreshPull()
	m.endFullMode()
	m.setIdleTimer()
}

// An unclosedTurn has ended, and waits for its last checkpoint.
type unclosedTurn struct {
	ref       int64
	completed bool
}

// turnClosed records what a turn's last checkpoint has found.
func (m *Machine) turnClosed(in TurnClosed) {
	if in.Ref == m.unclosed.ref && in.Changed.Files > 0 {
		m.record(chat.Record{Type: chat.RecordChanged, Changed: &in.Changed})
		if m.wantsAutoPull() {
			m.blocked, m.afterFiles = api.FilesInUse, api.NothingToSend
			m.do(AutoPull{})
		}
	}
	if in.Ref == m.unclosed.ref {
		m.unclosed = unclosedTurn{}
	}
	if len(in.RunLater) > 0 {
		m.notice(chat.Notice{Kind: chat.NoticeRunsLater, Detail: shortList(in.RunLater)})
	}
}
