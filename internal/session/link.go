package session

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync/atomic"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/mailbox"
	"tasuki/internal/session/machine"
)

// A link is the session's end of one run. Its goroutine makes the calls that may
// block, in order, so that the session never waits for a CLI.
type link struct {
	agent   string
	epoch   int
	trusted bool
	ctx     context.Context
	stop    context.CancelFunc
	idle    atomic.Bool // no command was running when it was stopped
	jobs    *mailbox.Box[func(agents.Run)]
	gone    chan struct{}      // closed once the CLI and its tools have exited
	abandon context.CancelFunc // gives up a prompt that has not been sent yet
}

// drive carries out an effect on the run.
func (s *Session) drive(effect machine.Effect) {
	l := s.link
	switch e := effect.(type) {
	case machine.StartRun:
		s.startRun(e)
	case machine.StopRun:
		l.idle.Store(e.Idle && l.ctx.Err() == nil)
		l.stop()
	case machine.SendPrompt:
		s.sendPrompt(e)
	case machine.SendSteer:
		s.sendSteer(e)
	case machine.InterruptRun:
		l.abandon()
		l.call(agents.Run.Interrupt)
	case machine.Rule:
		s.letThrough(e.Start, func(run agents.Run) error { return run.Rule(e.ToolID, e.Ruling) })
	case machine.SendAnswer:
		s.letThrough(e.Start, func(run agents.Run) error { return run.Answer(e.ID, e.Answer) })
	case machine.StopTask:
		l.call(func(run agents.Run) error { return run.StopTask(e.ID) })
	default:
		panic(fmt.Sprintf("a session cannot run %T", effect))
	}
}

// letThrough gives the CLI its answer, after a checkpoint if the call may change files.
func (s *Session) letThrough(start *machine.Call, answer func(agents.Run) error) {
	l := s.link
	if start == nil {
		l.call(answer)
		return
	}
	s.files.record(machine.StartCall{Call: *start}, s.machine.State().Dir, l)
	s.files.then(func() { l.call(answer) })
}

func (s *Session) startRun(e machine.StartRun) {
	l := &link{
		agent: e.Agent, epoch: e.Epoch, trusted: e.Options.Trusted,
		jobs: mailbox.New[func(agents.Run)](), gone: make(chan struct{}), abandon: func() {},
	}
	l.ctx, l.stop = context.WithCancel(context.Background())
	previous, place := s.lastLinks[e.Agent], s.machine.State().Place
	s.link, s.lastLinks[e.Agent] = l, l
	e.Options.Readable, e.Options.Detached = filepath.Dir(s.transcriptPath()), s.detached
	s.files.warm(place.Dir)
	crash.Go(func() {
		defer close(l.gone)
		if previous != nil {
			<-previous.gone // two processes must never share a native session
		}
		if err := checkFolder(place); err != nil {
			s.report(l, machine.Started{Failure: err})
			return
		}
		run, err := s.manager.start(l.ctx, e.Agent, e.Options, func(event agents.Event) { s.hear(l, event) })
		if err != nil {
			s.report(l, machine.Started{Failure: asNotice(err, chat.NoticeLaunchFailed), SessionLost: errors.Is(err, agents.ErrSessionLost)})
			return
		}
		s.report(l, machine.Started{})
		s.serve(l, run)
	})
}

func checkFolder(place chat.Place) *chat.Notice {
	if dir := missingFolder(place); dir != "" {
		return &chat.Notice{Kind: chat.NoticeFolderGone, Detail: dir}
	}
	return nil
}

func asNotice(err error, otherwise chat.NoticeKind) *chat.Notice {
	if notice, ok := errors.AsType[*chat.Notice](err); ok {
		return notice
	}
	return &chat.Notice{Kind: otherwise, Detail: err.Error()}
}

// serve makes the link's calls until it is stopped. The run is closed then, even while a call to it blocks.
func (s *Session) serve(l *link, run agents.Run) {
	closed := make(chan struct{})
	crash.Go(func() {
		defer close(closed)
		<-l.ctx.Done()
		if l.idle.Load() {
			s.listDetached(true)
		}
		run.Close()
	})
	l.jobs.Serve(l.ctx.Done(), func(job func(agents.Run)) {
		if l.ctx.Err() == nil {
			job(run)
		}
	})
	<-closed
}

// call makes a call whose failure needs no answer: a CLI that is gone reports that itself.
func (l *link) call(call func(agents.Run) error) {
	l.jobs.Put(func(run agents.Run) {
		if err := call(run); err != nil {
			slog.Debug("call to a run failed", "error", err)
		}
	})
}

func (s *Session) report(l *link, in machine.RunInput) {
	s.inbox.Put(machine.Report{Epoch: l.epoch, Input: in})
}

// An examine message is a call or a request, whose facts have to be looked up before the machine can judge it.
type examine struct {
	link    *link
	request chat.Request
	atGate  bool
}

func (s *Session) hear(l *link, event agents.Event) {
	switch e := event.(type) {
	case agents.Calling:
		s.inbox.Put(examine{l, e.Call, true})
	case agents.Asked:
		s.inbox.Put(examine{l, e.Request, false})
	default:
		s.report(l, machine.Said{Event: event})
	}
}

// examine takes grants that cannot be read for none.
func (s *Session) examine(m examine) {
	place := s.machine.State().Place
	grants, err := s.manager.Store.Grants(place.Project)
	s.alert(0, err)
	s.handle(machine.Report{Epoch: m.link.epoch, Input: machine.Examined{
		Case: s.guard.Examine(place, m.link.trusted, m.request), Grants: grants, AtGate: m.atGate,
	}})
}
