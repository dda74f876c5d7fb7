package session

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/mailbox"
	"tasuki/internal/session/machine"
)

// A link is the session's end of one run. Its goroutine makes the calls that may
// block, in order, so that the session never waits for a CLI.
type link struct {
	agent         string
	epoch         int
	site          site
	sharing       kit.Sharing // as of its start
	ctx           context.Context
	stop          context.CancelFunc
	idle          atomic.Bool   // no command was running when it was stopped
	pendingEvents chan struct{} // holds a token for each event that waits for the session
	jobs          *mailbox.Box[func(agents.Run)]
	gone          chan struct{}      // closed once the CLI and its tools have exited
	abandon       context.CancelFunc // gives up a prompt that has not been sent yet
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
		s.answerCall(e.Start, e.Reads || e.Ruling.Verdict != chat.VerdictPass, func(run agents.Run) error { return run.Rule(e.ToolID, e.Ruling) })
	case machine.SendAnswer:
		s.answerCall(e.Start, !e.Answer.Allow, func(run agents.Run) error { return run.Answer(e.ID, e.Answer) })
	case machine.StopTask:
		l.call(func(run agents.Run) error { return run.StopTask(e.ID) })
	default:
		panic(fmt.Sprintf("a session cannot run %T", effect))
	}
}

// answerCall gives the CLI its answer. A call that may change files first waits for the checkpoints
// that are under way. If start is set, that call's own checkpoint is among them.
func (s *Session) answerCall(start *machine.Call, harmless bool, answer func(agents.Run) error) {
	l := s.link
	if start != nil {
		s.files.run(machine.StartCall{Call: *start}, s.machine.State(), l)
	} else if harmless {
		l.call(answer)
		return
	}
	s.files.enqueue(func() { l.call(answer) })
}

func (s *Session) startRun(e machine.StartRun) {
	at := site{s.machine.State().Place, e.Options.Trusted}
	l := &link{
		agent: e.Agent, epoch: e.Epoch, site: at, pendingEvents: make(chan struct{}, maxPendingEvents),
		jobs: mailbox.New[func(agents.Run)](), gone: make(chan struct{}), abandon: func() {},
	}
	l.ctx, l.stop = context.WithCancel(context.Background())
	l.sharing, _ = s.manager.sharing()
	previous := s.lastLinks[e.Agent]
	s.link, s.lastLinks[e.Agent] = l, l
	s.files.warm(s.machine.State())
	crash.Go(func() {
		defer close(l.gone)
		if previous != nil {
			<-previous.gone // Two processes must never share a native session.
		}
		if err := checkFolder(at.Place); err != nil {
			s.report(l, machine.Started{Failure: err})
			return
		}
		var started machine.Started
		var checking sync.WaitGroup
		if e.Check {
			checking.Go(crash.Guard(func() { started = s.checkNative(l, e.Options) }))
		}
		agentKit := s.kitOf(l.ctx, e.Agent, at)
		s.report(l, machine.KitRead{Kit: agentKit})
		options := s.runOptions(e.Options, at)
		options.Detached, options.Kit = s.detached, agentKit.Given
		run, err := s.manager.start(l.ctx, e.Agent, options, func(event agents.Event) { s.receiveEvent(l, event) })
		checking.Wait()
		if err != nil {
			s.report(l, machine.Started{Failure: asNotice(err, chat.NoticeLaunchFailed), SessionLost: errors.Is(err, agents.ErrSessionLost)})
			return
		}
		s.report(l, started)
		s.serve(l, run)
	})
}

// runOptions adds what every run of the session is told.
func (s *Session) runOptions(options agents.Options, at site) agents.Options {
	options.Readable, options.KitDir = s.record.dir(), s.folder.Path(kitFolder)
	options.RootTrusted, options.Folders = s.manager.trustsRoot(at.Place), presentFolders(options.Folders)
	options.Guarded = func() []string { return s.guard.Guarded(at.Place, at.trusted) }
	return options
}

// checkNative reads what the session that is being resumed holds.
func (s *Session) checkNative(l *link, options agents.Options) machine.Started {
	agent, _ := s.manager.Find(l.agent) // The start reports one that is unknown.
	forker, is := agent.(agents.Forker)
	if !is {
		return machine.Started{}
	}
	held, err := forker.Held(l.ctx, agents.NativeSession{ID: options.Resume, Dir: options.Dir})
	return machine.Started{Held: &held, Unreadable: err != nil}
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
