package session

import (
	"context"
	"log/slog"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/mailbox"
	"tasuki/internal/session/guard"
	"tasuki/internal/session/policy"
)

// A link is the runner's end of one run. Its goroutine makes the calls that may
// block, in order, so that the session never waits for a CLI.
type link struct {
	agent   string
	epoch   int
	ctx     context.Context
	stop    context.CancelFunc
	jobs    *mailbox.Box[func(agents.Run)]
	gone    chan struct{}      // closed once the CLI and its tools have exited
	abandon context.CancelFunc // gives up a prompt that has not been sent yet
}

type startRun struct {
	agent   string
	epoch   int
	options agents.Options
}

func (e startRun) run(s *Session) {
	l := &link{agent: e.agent, epoch: e.epoch, jobs: mailbox.New[func(agents.Run)](), gone: make(chan struct{}), abandon: func() {}}
	l.ctx, l.stop = context.WithCancel(context.Background())
	previous := s.lastLinks[e.agent]
	s.link, s.lastLinks[e.agent] = l, l
	e.options.Readable = s.transcriptPath()
	s.warmCheckpoints()

	place := s.m.state.Place
	examiner := &guard.Guard{Agents: s.manager.Roster.Agents, DataDir: s.manager.Store.Dir(), SessionDir: s.Folder.Path("")}
	emit := func(event agents.Event) {
		apply := func(m *machine) { m.event(event) }
		switch event := event.(type) {
		case agents.Asked:
			apply = func(m *machine) { m.asked(examiner.Examine(place, e.options.Trusted, event.Request), s.setting(place)) }
		case agents.Calling:
			apply = func(m *machine) {
				ruling := policy.Gate(m.mode(), slices.Concat(m.grants, s.setting(place).grants), examiner.Examine(place, e.options.Trusted, event.Call))
				s.call(func(run agents.Run) error { return run.Rule(event.Call.ToolID, ruling) })
			}
		}
		s.report(l, apply)
	}
	crash.Go(func() {
		defer close(l.gone)
		if previous != nil {
			<-previous.gone // two processes must never share a native session
		}
		run, err := s.manager.Roster.start(l.ctx, e.agent, e.options, emit)
		s.report(l, func(m *machine) { m.started(err) })
		if err == nil {
			l.serve(run)
		}
	})
}

// closeWith closes the run when ctx ends, even while a call to it blocks. The channel tells when it has gone.
func closeWith(ctx context.Context, run agents.Run) <-chan struct{} {
	closed := make(chan struct{})
	crash.Go(func() {
		<-ctx.Done()
		run.Close()
		close(closed)
	})
	return closed
}

func (l *link) serve(run agents.Run) {
	closed := closeWith(l.ctx, run)
	l.jobs.Serve(l.ctx.Done(), func(job func(agents.Run)) {
		if l.ctx.Err() == nil {
			job(run)
		}
	})
	<-closed
}

// report passes something from a run through the gate.
func (s *Session) report(l *link, apply func(*machine)) {
	s.inbox.Put(func() { s.m.gate(l.epoch, apply) })
}

// call makes a call whose failure needs no answer: a CLI that is gone reports that itself.
func (s *Session) call(call func(agents.Run) error) {
	s.link.jobs.Put(func(run agents.Run) {
		if err := call(run); err != nil {
			slog.Debug("call to a run failed", "error", err)
		}
	})
}

type stopRun struct{}

func (stopRun) run(s *Session) { s.link.stop() }

type interruptRun struct{}

func (interruptRun) run(s *Session) {
	s.link.abandon()
	s.call(agents.Run.Interrupt)
}

type sendAnswer struct {
	id     string
	answer chat.Answer
}

func (e sendAnswer) run(s *Session) {
	s.call(func(run agents.Run) error { return run.Answer(e.id, e.answer) })
}

type stopTask struct{ id string }

func (e stopTask) run(s *Session) {
	s.call(func(run agents.Run) error { return run.StopTask(e.id) })
}
