// Package loop keeps Update from blocking. Work runs on another goroutine and
// returns a function, which Update then calls, so only Update touches the model.
package loop

import (
	"context"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/crash"
	"tasuki/internal/mailbox"
)

// maxHold is how long keys wait for a result before they go on without it.
const maxHold = time.Second

// A Result is the message that brings work back. Update has to call it.
type Result func()

// A Loop gathers the commands of one Update. Apart from Post and Context, its methods are for Update alone.
type Loop struct {
	ctx      context.Context
	cancel   context.CancelFunc
	commands []tea.Cmd
	posted   *mailbox.Box[func()]
	workers  sync.WaitGroup
	holds    int       // The keys wait while this is above zero.
	wakeAt   time.Time // When the last timer that WakeAt started runs out.
}

// New returns a loop that lasts until ctx ends, or Stop.
func New(ctx context.Context) *Loop {
	l := &Loop{posted: mailbox.New[func()]()}
	l.ctx, l.cancel = context.WithCancel(ctx)
	l.receivePosted()
	return l
}

// Context ends when the loop does.
func (l *Loop) Context() context.Context { return l.ctx }

// Stop ends the context, and waits for the work that Go has started.
func (l *Loop) Stop() {
	l.cancel()
	l.workers.Wait()
}

// Run adds a command to those of this Update.
func (l *Loop) Run(command tea.Cmd) { l.commands = append(l.commands, command) }

// Commands returns the commands that Run has added since the last call, as one batch.
func (l *Loop) Commands() tea.Cmd {
	batch := tea.Batch(l.commands...)
	l.commands = nil
	return batch
}

// Async runs work on another goroutine. Update then calls the function that work returns, unless it is nil.
func (l *Loop) Async(work func() func()) {
	l.Run(func() (result tea.Msg) {
		crash.Guard(func() {
			then := work()
			if then != nil {
				result = Result(then)
			}
		})()
		return result
	})
}

// Go starts work that has to end before tasuki does, such as a program. It reports through Post.
func (l *Loop) Go(work func()) { l.workers.Go(crash.Guard(work)) }

// Post has Update call then. Calls from one goroutine keep their order.
func (l *Loop) Post(then func()) { l.posted.Put(then) }

func (l *Loop) receivePosted() {
	l.Async(func() func() {
		select {
		case <-l.posted.Bell():
		case <-l.ctx.Done():
			return nil
		}
		return func() {
			for _, then := range l.posted.Take() {
				then()
			}
			l.receivePosted()
		}
	})
}

// Stream has Update call each with every value from a channel.
func Stream[T any](l *Loop, values <-chan T, each func(T)) {
	l.Async(func() func() {
		value, open := <-values
		if !open {
			return nil
		}
		return func() {
			each(value)
			Stream(l, values, each)
		}
	})
}

// HoldKeys makes the keys wait, in order, until release. It is for a result that the next keys depend on.
func (l *Loop) HoldKeys() (release func()) {
	l.holds++
	release = sync.OnceFunc(func() { l.holds-- })
	l.after(maxHold, release)
	return release
}

// KeysHeld reports whether the keys have to wait.
func (l *Loop) KeysHeld() bool { return l.holds > 0 }

// WakeAt has Update run at a time, unless that is zero or an earlier timer is running. Nothing else wakes an idle screen.
func (l *Loop) WakeAt(now, at time.Time) {
	alreadyWaking := l.wakeAt.After(now) && !l.wakeAt.After(at)
	if at.IsZero() || alreadyWaking {
		return
	}
	l.wakeAt = at
	l.after(at.Sub(now), func() {})
}

func (l *Loop) after(delay time.Duration, then func()) {
	l.Run(tea.Tick(delay, func(time.Time) tea.Msg { return Result(then) }))
}

// Sooner returns the earlier of two times, where the zero time stands for never.
func Sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
