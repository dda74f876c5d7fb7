package machine

import (
	"slices"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

// unwatchedTasks is how long background tasks alone keep a session with no window.
const unwatchedTasks = time.Hour

// An audience is who is there to watch the session and to answer it.
type audience struct {
	windows     int
	unattended  bool // The work under way is a script's, so nobody is asked.
	leftRunning bool // The user has chosen to leave the work running as it is.
	fullEnds    bool // The last window closed without that choice, so mode full ends with the turn.

	// These are as of the last step.
	work      api.Work
	notified  string // The key of the newest request that the user has had a notification of.
	tasksOnly bool   // Only background tasks are running, and no window is attached.
}

// present reports whether a person is there to answer.
func (a audience) present() bool { return a.windows > 0 && !a.unattended }

func (m *Machine) setWindows(windows int) {
	a := &m.audience
	before := a.windows
	a.windows = windows
	switch {
	case windows > before:
		a.leftRunning, a.fullEnds = false, false
		if before == 0 {
			m.offerAgain()
			m.refreshPull()
		}
	case windows == 0 && before > 0:
		a.fullEnds = !a.leftRunning && !a.unattended
	default:
		a.leftRunning = false // The choice that counts is the last window's.
	}
}

// trustNow takes a folder that nobody has been asked about for untrusted, while a script's work lasts.
func (m *Machine) trustNow() api.Trust {
	if m.trust == api.Unanswered && m.audience.unattended {
		return api.Untrusted
	}
	return m.trust
}

// followAudience runs after every input, and deals with what depends on who is watching.
func (m *Machine) followAudience() {
	if m.access != api.Writing || m.closing {
		return
	}
	a, work := &m.audience, m.Work()
	if a.windows > 0 && (work != api.Working || !a.unattended) {
		m.endUnattended()
	}
	if m.hold() != api.TurnRunning {
		m.endFullMode()
	}
	if a.windows == 0 {
		m.notify(work)
	}
	tasksOnly := a.windows == 0 && work == api.BackgroundWork
	if tasksOnly && !a.tasksOnly {
		m.setTimer(TasksTimer, unwatchedTasks)
	}
	a.work, a.tasksOnly = work, tasksOnly
}

// endUnattended makes the session a person's again, in no wider a mode than a person chose.
func (m *Machine) endUnattended() {
	m.audience.unattended = false
	byWidth := []chat.Mode{chat.ModePlan, chat.ModeAsk, chat.ModeEdits, chat.ModeFull}
	if own := m.state.ChatMode; own != "" && slices.Index(byWidth, own) < slices.Index(byWidth, m.mode()) {
		m.setMode(own, false)
	}
}

// endFullMode ends full mode after the turn in which the last window went.
func (m *Machine) endFullMode() {
	if m.audience.fullEnds && m.mode() == chat.ModeFull {
		m.setMode(chat.ModeAsk, false)
	}
}

func (m *Machine) notify(work api.Work) {
	a := &m.audience
	switch status := m.status(); {
	case len(m.requests) > 0 && m.requests[0].Key != a.notified:
		a.notified = m.requests[0].Key
		m.do(Notify{status})
	case a.work == api.Working && work != api.Working && m.step.client == 0 && status != chat.StatusIdle:
		m.do(Notify{status})
	}
}

func (m *Machine) endUnwatchedTasks() {
	if !m.audience.tasksOnly {
		return
	}
	var titles []string
	for _, task := range m.run.tasks {
		titles = append(titles, task.Title)
	}
	m.notice(chat.Notice{Kind: chat.NoticeTasksEnded, Detail: shortList(titles)})
	m.endRun()
}
