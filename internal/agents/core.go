package agents

import (
	"sync"
	"time"

	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
)

// A Core is the part of a run that is the same for every CLI: its lock, the life of its
// process, its turns, its retries and its gate. An adapter embeds one, and adds the vendor's
// wire. T is what the adapter has to know of a turn.
//
// Its methods and the Driver's functions need the lock, unless they say that they take it.
type Core[T any] struct {
	sync.Mutex
	Link *process.Link
	Gate *Gate
	Turn *T // It is nil between turns.

	driver Driver[T]
	emit   func(Event)
	ready  bool // The start has succeeded, so an exit is an event.
	silent bool // The run is over, so nothing more is emitted.
	gone   chan struct{}
	exit   *chat.Notice // Why the CLI has ended, once gone is closed.
	warned map[string]bool

	prompts []string     // What the turn's TurnEnded events name: "" for the CLI's own start, and each prompt.
	stop    *chat.Notice // Why the turn is being ended early.
	retries retries
}

// A Driver is what a Core needs of its adapter.
type Driver[T any] struct {
	HoldLimit     time.Duration // How long the CLI's hook can wait at the gate.
	CancelAtClose bool          // The CLI would otherwise go on from the refusal of a held call.

	// Receive takes one line from the CLI.
	Receive func(line []byte)
	// Ended fails whatever waits for an answer from the CLI. It may be nil.
	Ended func(why error)
	// NewTurn makes the adapter's part of a turn.
	NewTurn func() *T
	// Cancel tells the CLI to stop its turn.
	Cancel func()
	// Settle calls Finish if nothing keeps the turn open. It follows every change inside a turn.
	Settle func()
}

// NewCore makes a core that has no process yet.
func NewCore[T any](driver Driver[T], emit func(Event)) *Core[T] {
	c := &Core[T]{Link: process.NewLink(), driver: driver, emit: emit, gone: make(chan struct{}), warned: map[string]bool{}}
	c.Gate = &Gate{
		Limit: driver.HoldLimit, Emit: c.Emit, Locked: c.Locked,
		EnterTurn: func() { c.EnterTurn() },
		Interrupt: func() { c.Abort(Interrupted()) },
	}
	return c
}

// Interrupted is the end of a turn that nothing went wrong with, and that did not complete.
func Interrupted() *chat.Notice { return &chat.Notice{Kind: chat.NoticeInterrupted} }

// Locked takes the lock and runs work, after which the turn may end. Every line, timer and method of Run goes through it.
func (c *Core[T]) Locked(work func()) {
	c.Lock()
	defer c.Unlock()
	work()
	if c.Turn != nil && !c.silent {
		c.driver.Settle()
	}
}

// Try is Locked for work that can fail, and that is pointless once the CLI has gone.
func (c *Core[T]) Try(work func() error) (err error) {
	c.Locked(func() {
		if c.exit != nil {
			err = c.exit
		} else {
			err = work()
		}
	})
	return err
}

// Emit reports an event, unless the run is over.
func (c *Core[T]) Emit(event Event) {
	if !c.silent {
		c.emit(event)
	}
}

// Tell adds the CLI's own words, if there are any, to the transcript.
func (c *Core[T]) Tell(text string) {
	if text != "" {
		c.Emit(Noted{Notice: chat.Notice{Kind: chat.NoticeFromAgent, Detail: text}})
	}
}

// Warn is Tell for what a CLI repeats, and the user needs to hear once.
func (c *Core[T]) Warn(text string) {
	if !c.warned[text] {
		c.warned[text] = true
		c.Tell(text)
	}
}

// Launch starts the CLI. It needs no lock.
func (c *Core[T]) Launch(spec process.Spec) error { return c.Link.Start(spec, c.Receive, c.ended) }

// Receive takes the lock, and one line from the CLI.
func (c *Core[T]) Receive(line []byte) { c.Locked(func() { c.driver.Receive(line) }) }

// Opened names the native session. From here on, the end of the CLI is an event.
func (c *Core[T]) Opened(nativeID string) {
	c.ready = true
	c.Emit(Opened{NativeID: nativeID})
}

func (c *Core[T]) ended(why *chat.Notice) {
	c.Lock()
	defer c.Unlock()
	if c.ready {
		c.Emit(Exited{Why: why})
	}
	c.Silence()
	c.exit = why
	close(c.gone)
	if c.driver.Ended != nil {
		c.driver.Ended(why)
	}
}

// Gone is closed once the CLI has ended. It needs no lock.
func (c *Core[T]) Gone() <-chan struct{} { return c.gone }

// Exit says why the CLI has ended. It needs no lock once Gone is closed.
func (c *Core[T]) Exit() error { return c.exit }

// Silence ends the events, and lets no more calls through the gate.
func (c *Core[T]) Silence() {
	c.silent = true
	c.Progress()
	if c.driver.CancelAtClose {
		c.Abort(Interrupted())
	}
	c.Gate.RefuseAll()
}

// Silent reports whether the run is over.
func (c *Core[T]) Silent() bool { return c.silent }

// Close implements Run, and takes the lock.
func (c *Core[T]) Close() {
	c.Locked(c.Silence)
	c.Link.Stop()
}

// Rule implements Run, and takes the lock.
func (c *Core[T]) Rule(toolID string, ruling chat.Ruling) error {
	c.Locked(func() { c.Gate.Rule(toolID, ruling) })
	return nil
}
