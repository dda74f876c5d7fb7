// Package session carries one conversation from agent to agent. A Session runs
// the reducer of package machine on one goroutine: each input is reduced, saved,
// acted on and published, in that order. A Window is what a front holds, and
// reaches its Session in this process or in a host.
package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/footprint"
	"tasuki/internal/i18n"
	"tasuki/internal/mailbox"
	"tasuki/internal/session/api"
	"tasuki/internal/session/guard"
	"tasuki/internal/session/handoff"
	"tasuki/internal/session/machine"
	"tasuki/internal/store"
)

// A Launch is all that it takes to hold a session, in any process.
type Launch struct {
	ID  string
	New bool
	// Foreground says that a script holds the session for as long as it runs, and shows what happens.
	Foreground bool
	// Script says that `tasuki run` began it, in the foreground or not.
	Script bool
	// These are for a journal that is empty.
	Place chat.Place
	Agent string
	Mode  chat.Mode
}

// A Session is one open conversation, with its lock and its CLI. Its methods are safe from any goroutine.
type Session struct {
	manager  *Manager
	folder   *store.Folder
	launch   Launch
	detached *process.Detached
	guard    *guard.Guard
	inbox    *mailbox.Box[message]
	files    *checkpointer
	record   *recordKeeper
	workers  sync.WaitGroup  // closing waits for them
	ctx      context.Context // ends when closing begins
	cancel   context.CancelFunc
	closed   chan struct{}
	err      error // from closing

	// The rest belongs to the session's goroutine.
	machine    *machine.Machine
	journal    journal
	clients    clients
	link       *link
	lastLinks  map[string]*link // by agent
	timers     timers
	work       context.Context // ends at an interrupt
	cancelWork context.CancelFunc
	processes  []api.Process
	trustedBy  []string
	replies    []reply // they wait until the outbox has been saved
	closing    closing
}

// These stand in place of an attached client's id.
const (
	allClients       machine.ClientID = 0
	unattachedClient machine.ClientID = -1 // such as `tasuki stop`
)

// A message is anything that the session's goroutine is told: a machine.Input, or one of the values that handle names.
type message any

// A dispatched input has a sender that waits to learn whether it was refused.
type dispatched struct {
	input  machine.Input
	result chan<- error
}

type reply struct {
	to  chan<- error
	err error
}

// A viewRequest is answered with the session as it is, once all its records are on disk.
type viewRequest struct {
	agent  string // whose handoff is wanted
	result chan<- view
}

// A view is what work on another goroutine needs to know of the session.
type view struct {
	api.Snapshot
	notIdle  error // why work on the files would be refused now
	notSaved error // why the journal on disk is behind
	handoff  handoff.Spec
	owed     bool            // The agent that was named has not had that handoff.
	work     context.Context // It ends at an interrupt.
}

func (g *Manager) newSession(launch Launch) *Session {
	folder := g.Store.Session(launch.ID)
	s := &Session{
		manager: g, folder: folder, launch: launch, inbox: mailbox.New[message](), closed: make(chan struct{}),
		detached:  &process.Detached{File: folder.Path("detached.json"), Reaper: g.Reaper},
		lastLinks: map[string]*link{}, timers: timers{running: map[message]timer{}}, closing: closing{awaitsFirstClient: true},
		guard: &guard.Guard{Agents: g.Roster, DataDir: g.Store.Dir(), SessionDir: folder.Path("")},
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.work, s.cancelWork = context.WithCancel(s.ctx)
	rules := machine.Rules{
		Agents: g.Agents(), Fallback: g.Settings.Fallback, IdleAfter: time.Duration(g.Settings.IdleMinutes) * time.Minute,
		AutoPull: g.Settings.AutoPull, Setup: g.setup(launch.Place.Project),
		Place: launch.Place, Agent: launch.Agent, Mode: launch.Mode, Models: g.models(launch),
	}
	rand.Read(rules.Seed[:])
	s.machine = machine.New(rules)
	return s
}

func (s *Session) start() {
	s.files, s.record = newCheckpointer(s), &recordKeeper{worker: newWorker(), session: s}
	s.inbox.Put(openJournal{})
	s.after(firstClientWait, giveUpWaiting{})
	crash.Go(s.loop)
}

func (s *Session) loop() {
	defer close(s.closed)
	for !s.closing.done {
		<-s.inbox.Bell()
		for _, m := range joinText(s.inbox.Take()) {
			footprint.Note(isStream(m))
			if !s.closing.done {
				s.handle(m)
			}
		}
		s.saveOutbox(false) // First, so that a message that shows is on disk.
		s.closeIfIdle()
		s.publish()
		for _, r := range s.replies {
			r.to <- r.err
		}
		s.replies = nil
	}
	s.clients.end()
}

func (s *Session) handle(m message) {
	switch m := m.(type) {
	case machine.Input:
		s.alert(allClients, s.step(m))
	case dispatched:
		s.replies = append(s.replies, reply{m.result, s.step(m.input)})
	case viewRequest:
		v := view{notSaved: s.flush(true), notIdle: s.machine.CheckIdle(), Snapshot: s.snapshot(), work: s.work}
		v.handoff, v.owed = s.machine.NextHandoff(m.agent)
		m.result <- v
	case runEvent:
		s.handleEvent(m)
	case machine.Alert:
		s.alert(m.To, m.Err)
	case checkSharing:
		s.checkSharing()
	case processesFound:
		s.processes = m
	case trustedByFound:
		s.trustedBy = m
	case attach:
		s.attach(m)
	case detach:
		s.detach(m)
	case timerRang:
		s.timerRang(m)
	case openJournal:
		s.open()
	case flushJournal:
		_ = s.flush(false) // The snapshot carries the failure.
	case retryOutbox:
		s.saveOutbox(true)
	default:
		s.handleClosing(m)
	}
}

// step reduces an input, saves its records, and only then runs its effects. It returns the refusal, if there is one.
func (s *Session) step(in machine.Input) (refusal error) {
	records, effects := s.machine.Step(time.Now(), in)
	s.save(records)
	for _, e := range effects {
		if refuse, is := e.(machine.Refuse); is {
			refusal = errors.Join(refusal, refuse.Err)
		} else {
			s.run(e)
		}
	}
	return refusal
}

func (s *Session) snapshot() api.Snapshot {
	now := s.machine.Snapshot()
	now.ID, now.Detached, now.TrustedBy = s.folder.ID, s.processes, s.trustedBy
	if trouble := s.journal.trouble(); trouble != nil {
		now.Trouble, now.Unsaved = i18n.Portable(trouble), s.journal.unsaved(now.Queue)
	}
	if s.closing.done {
		now.Access = api.Closed
	}
	return now
}

// dispatch gives the machine an input, and returns once that has been reduced and the queue has been saved.
func (s *Session) dispatch(ctx context.Context, in machine.Input) error {
	result := make(chan error, 1)
	s.inbox.Put(dispatched{in, result})
	refusal, err := receive(ctx, s, result)
	return cmp.Or(err, refusal)
}

func (s *Session) view(ctx context.Context, agent string) (view, error) {
	result := make(chan view, 1)
	s.inbox.Put(viewRequest{agent, result})
	return receive(ctx, s, result)
}

// ErrClosed says that a session ended before it answered.
var ErrClosed = i18n.SessionClosed.Err()

func receive[T any](ctx context.Context, s *Session, result <-chan T) (value T, err error) {
	select {
	case value = <-result:
	case <-ctx.Done():
		err = ctx.Err()
	case <-s.closed:
		select {
		case value = <-result:
		default:
			err = ErrClosed
		}
	}
	return value, err
}

// background runs work that closing waits for. Its error becomes an alert.
func (s *Session) background(work func() error) {
	if s.closing.begun {
		return
	}
	s.workers.Add(1)
	crash.Go(func() {
		defer s.workers.Done()
		if err := work(); err != nil {
			s.inbox.Put(machine.Alert{Err: err})
		}
	})
}

// Done is closed once the session has let go of its lock.
func (s *Session) Done() <-chan struct{} { return s.closed }

func (s *Session) ended() bool {
	select {
	case <-s.closed:
		return true
	default:
		return false
	}
}

// Folder returns the session's place on disk.
func (s *Session) Folder() *store.Folder { return s.folder }
