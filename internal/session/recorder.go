package session

import (
	"context"
	"errors"
	"time"

	"tasuki/internal/crash"
	"tasuki/internal/i18n"
	"tasuki/internal/mailbox"
	"tasuki/internal/session/machine"
	"tasuki/internal/workspace"
)

// A recorder does all of a session's work on checkpoints, one job at a time and off the session's goroutine.
type recorder struct {
	session *Session
	jobs    *mailbox.Box[func()]
	ctx     context.Context
	abandon context.CancelFunc
	stop    chan struct{}
	stopped chan struct{}

	// These belong to its own goroutine.
	dir         string
	checkpoints *workspace.Checkpoints
	warmed      bool
	failing     bool // the user has been told, and the cause, such as a missing git, tends to last
}

func newRecorder(s *Session) *recorder {
	r := &recorder{session: s, jobs: mailbox.New[func()](), stop: make(chan struct{}), stopped: make(chan struct{})}
	r.ctx, r.abandon = context.WithCancel(context.Background())
	crash.Go(func() {
		defer close(r.stopped)
		r.jobs.Serve(r.stop, func(job func()) { job() })
	})
	return r
}

// close returns once the jobs so far are done.
func (r *recorder) close() {
	close(r.stop)
	<-r.stopped
	r.abandon()
}

// then runs a job after those so far.
func (r *recorder) then(job func()) { r.jobs.Put(job) }

// of returns the checkpoints of the folder that the session now works in.
func (r *recorder) of(dir string) *workspace.Checkpoints {
	if r.checkpoints == nil || r.dir != dir {
		r.dir, r.checkpoints, r.warmed = dir, workspace.NewCheckpoints(r.paths(dir)), false
	}
	return r.checkpoints
}

func (r *recorder) paths(dir string) workspace.Paths {
	s := r.session
	return workspace.Paths{Dir: dir, DataDir: s.manager.Store.Dir(), Store: s.folder.CheckpointStore(), Session: s.folder.Path("")}
}

func (r *recorder) hasUnfinishedUndo() bool {
	unfinished, _ := workspace.NewCheckpoints(r.paths("")).Unfinished() // the next undo reports an error
	return unfinished != nil
}

// warm reads the folder while the CLI starts, since only the first checkpoint is slow.
func (r *recorder) warm(dir string) {
	r.then(func() {
		if checkpoints := r.of(dir); !r.warmed {
			r.warmed = true
			checkpoints.Warm(r.session.ctx)
		}
	})
}

// record carries out one of the machine's effects on checkpoints.
func (r *recorder) record(effect machine.Effect, dir string, l *link) {
	ended := l.ctx.Err() != nil
	r.then(func() {
		var err error
		checkpoints := r.of(dir)
		switch e := effect.(type) {
		case machine.OpenTurn:
			err = checkpoints.OpenTurn(r.ctx, workspace.Turn(e))
			r.failing = r.failing && err != nil
		case machine.StartCall:
			err = checkpoints.StartCall(r.ctx, workspace.Call(e.Call))
		case machine.EndCall:
			err = checkpoints.EndCall(r.ctx, e.ID, e.At, e.Succeeded)
		case machine.CloseTurn:
			if ended { // a CLI that is being ended may still write
				<-l.gone
				e.At = time.Now()
			}
			err = checkpoints.CloseTurn(r.ctx, e.At)
		}
		if err != nil && !r.failing && !errors.Is(err, workspace.ErrNoRepository) && r.ctx.Err() == nil {
			r.failing = true
			r.session.inbox.Put(machine.Alert{Err: i18n.SessionNoCheckpoint.Err(err)})
		}
	})
}

// with runs work once the checkpoints that are under way have been taken, and waits for it.
func (r *recorder) with(dir string, work func(*workspace.Checkpoints) error) error {
	result := make(chan error, 1)
	r.then(func() { result <- work(r.of(dir)) })
	select {
	case err := <-result:
		return err
	case <-r.stopped:
		select {
		case err := <-result:
			return err
		default:
			return ErrClosed
		}
	}
}
