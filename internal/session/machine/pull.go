package machine

import (
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/policy"
)

// A pull request is looked up only while a window shows it: soon after a push, and less often as nothing changes.
const (
	pullSoonest = 15 * time.Second
	pullRunning = time.Minute // at the latest, while its checks run
	pullLatest  = 10 * time.Minute
)

// A pullWatch is when the session's pull request is next looked up.
type pullWatch struct {
	lookingUp bool
	lookedUp  time.Time     // when the last look-up began
	pause     time.Duration // between look-ups
}

// watchPull has the session look for a pull request from now on.
func (m *Machine) watchPull() {
	if !m.state.Pushed {
		m.record(chat.Record{Type: chat.RecordPull})
	}
	m.pull.pause = 0
	m.findPull()
}

// notePush sees whether a command of the agent's has pushed, or opened a pull request.
func (m *Machine) notePush(tool chat.Tool) {
	if tool.Kind == chat.ToolRun && tool.State == chat.ToolDone && policy.Publishes(tool.Target) {
		m.watchPull()
	}
}

func (m *Machine) findPull() {
	if m.state.Pushed && m.trust == api.Trusted && !m.pull.lookingUp && !m.closing {
		m.pull.lookingUp, m.pull.lookedUp = true, m.step.now
		m.do(FindPull{m.state.Pull})
	}
}

// refreshPull looks an open pull request up again if a window shows it, but no sooner than pullSoonest after the last time.
func (m *Machine) refreshPull() {
	over := m.state.Pull.Number > 0 && !m.state.Pull.Live()
	switch wait := m.pull.lookedUp.Add(pullSoonest).Sub(m.step.now); {
	case m.audience.windows == 0 || over || !m.state.Pushed:
	case wait > 0:
		m.setTimer(PullTimer, wait)
	default:
		m.findPull()
	}
}

func (m *Machine) pullFound(in PullFound) {
	w := &m.pull
	w.lookingUp, w.pause = false, min(max(2*w.pause, pullSoonest), pullLatest)
	if in.Pull.Number > 0 && in.Pull != m.state.Pull || !m.state.Pushed {
		m.record(chat.Record{Type: chat.RecordPull, Pull: &in.Pull})
		w.pause = pullSoonest
	}
	if m.state.Pull.State == chat.PullChecksRunning {
		w.pause = min(w.pause, pullRunning)
	}
	if m.state.Pull.Live() || m.state.Pull.Number == 0 && w.pause < pullLatest {
		m.setTimer(PullTimer, w.pause)
	}
}

// wantsAutoPull reports whether the turn that is being closed is to be published, should it have changed anything.
func (m *Machine) wantsAutoPull() bool {
	return m.rules.AutoPull && m.state.Branch != "" && m.unclosed.completed && m.blocked == api.NothingToSend && !m.closing
}
