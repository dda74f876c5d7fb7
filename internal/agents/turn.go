package agents

import (
	"time"

	"tasuki/internal/chat"
)

// RetryLimit is how long a CLI may retry a model call without progress before its turn is ended.
const RetryLimit = 3 * time.Minute

// EnterTurn returns the running turn, which the CLI has begun by itself if there was none.
func (c *Core[T]) EnterTurn() *T {
	if c.Turn == nil {
		c.Expect("")
		c.Emit(TurnStarted{})
	}
	return c.Turn
}

// Expect opens a turn for a prompt that is about to be sent. If the CLI has just begun one, the
// prompt joins it and both end together. An earlier cancellation of that turn was not meant for the prompt.
func (c *Core[T]) Expect(prompt string) *T {
	if c.Turn == nil {
		c.Turn = c.driver.NewTurn()
	}
	c.prompts = append(c.prompts, prompt)
	c.stop = nil
	return c.Turn
}

// TurnPrompts lists the prompts that the turn's end will name.
func (c *Core[T]) TurnPrompts() []string { return c.prompts }

// Interrupt implements Run, and takes the lock.
func (c *Core[T]) Interrupt() error {
	c.Locked(func() { c.Abort(Interrupted()) })
	return nil
}

// Abort cancels the turn, if there is one. It then ends for the first reason given.
func (c *Core[T]) Abort(why *chat.Notice) {
	if c.Turn == nil || c.stop != nil {
		return
	}
	c.stop = why
	c.driver.Cancel()
	c.Gate.RefuseAll()
}

// Stopping reports whether the turn is being cancelled, or the run is over.
func (c *Core[T]) Stopping() bool { return c.stop != nil || c.silent }

// Finish ends the turn, with the outcome that the CLI has given unless it was cancelled.
// A prompt that a hook has blocked stays blocked, since it has to go back to the user.
func (c *Core[T]) Finish(outcome *chat.Notice) {
	blocked := outcome != nil && outcome.Kind == chat.NoticeBlocked
	if c.stop != nil && !blocked {
		outcome = c.stop
	}
	prompts := c.prompts
	c.Turn, c.prompts, c.stop = nil, nil, nil
	c.Progress()
	for _, prompt := range prompts {
		c.Emit(TurnEnded{Prompt: prompt, Why: outcome})
	}
}

// retries is a series of failed model calls with no output between them.
type retries struct {
	count    int // It is counted here, since a CLI's own count may start again.
	why      *chat.Notice
	deadline time.Time
	timer    *time.Timer
}

// Retry takes the news that a model call has failed, and will be made again after a wait, if the CLI
// names one. Left alone, a CLI may go on for ever, so the turn ends at RetryLimit for the newest cause.
func (c *Core[T]) Retry(why *chat.Notice, wait time.Duration) {
	if c.Turn == nil || c.Stopping() {
		return
	}
	r := &c.retries
	r.count++
	r.why = why
	if r.timer == nil {
		r.deadline = time.Now().Add(RetryLimit)
		r.timer = time.AfterFunc(RetryLimit, c.retriesRunOut)
	}
	if wait > time.Until(r.deadline) {
		c.Abort(why)
		return
	}
	c.Emit(Retrying{Attempt: r.count, Detail: why.Detail})
}

func (c *Core[T]) retriesRunOut() {
	c.Locked(func() {
		if r := c.retries; r.timer != nil && !time.Now().Before(r.deadline) { // Otherwise progress has come first.
			c.Abort(r.why)
		}
	})
}

// Progress takes any output of the model, which ends a series of retries.
func (c *Core[T]) Progress() {
	if c.retries.timer != nil {
		c.retries.timer.Stop()
		c.retries = retries{}
	}
}
