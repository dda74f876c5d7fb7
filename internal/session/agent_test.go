package session_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/chat"
)

// A scripted agent does nothing until a test tells it to, so that any order of events can be forced.
type scripted struct {
	agents.Agent // the session does not import
	info         agents.Info
	settle       func()

	problem    *chat.Notice  // what a probe and a start report
	starting   chan struct{} // Start waits for it
	closing    chan struct{} // and Close for this
	exitsEarly bool          // Exited comes before Start returns
	sent       func()        // called by Send
	kit        []kit.Piece
	quota      int // in percent
	models     []agents.Model
	hangs      bool // A probe lasts until it is cancelled.

	probes, openProbes, quotaReads atomic.Int32

	mu      sync.Mutex
	natives map[string]*native
	runs    []*process
	started int
}

// A native session is what a model remembers.
type native struct {
	id      string
	memory  []string
	prompts []string // the id of each piece of memory that is a prompt, and "" for a reply
}

func (n *native) remember(prompt, text string) {
	n.prompts, n.memory = append(n.prompts, prompt), append(n.memory, text)
}

// upTo returns a copy that ends before the prompt after the given one, or nil if it lacks that one.
func (n *native) upTo(prompt string) *native {
	end := slices.Index(n.prompts, prompt) + 1
	if end == 0 {
		return nil
	}
	for end < len(n.prompts) && n.prompts[end] == "" {
		end++
	}
	return &native{memory: slices.Clone(n.memory[:end]), prompts: slices.Clone(n.prompts[:end])}
}

func (a *scripted) Held(_ context.Context, session agents.NativeSession) (held agents.Held, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, id := range cmp.Or(a.natives[session.ID], &native{}).prompts {
		if id != "" {
			held.Prompts = append(held.Prompts, agents.HeldPrompt{ID: id})
		} else if last := len(held.Prompts) - 1; last >= 0 {
			held.Prompts[last].Replied = true
		}
	}
	return held, nil
}

func (n *native) holds(text string) bool {
	return slices.ContainsFunc(n.memory, func(s string) bool { return strings.Contains(s, text) })
}

func (a *scripted) Info() agents.Info { return a.info }

func (a *scripted) Kit(kit.Place) []kit.Piece { return a.kit }

func (a *scripted) Quota(context.Context) ([]agents.Bucket, error) {
	a.quotaReads.Add(1)
	if a.quota == 0 {
		return nil, nil
	}
	return []agents.Bucket{{Quota: chat.Quota{Percent: a.quota}}}, nil
}

func (a *scripted) Probe(ctx context.Context) agents.Readiness {
	a.probes.Add(1)
	a.openProbes.Add(1)
	defer a.openProbes.Add(-1)
	if a.hangs {
		<-ctx.Done()
		return agents.Readiness{Problem: &chat.Notice{Kind: chat.NoticeLaunchFailed}}
	}
	return agents.Readiness{Problem: a.problem}
}

func (a *scripted) Login(context.Context, bool, func(string), <-chan string) error { return nil }

func (a *scripted) Start(ctx context.Context, options agents.Options, emit func(agents.Event)) (agents.Run, error) {
	a.mu.Lock()
	a.started++
	p := &process{agent: a, options: options, emit: emit, native: a.natives[options.Resume], answers: map[string]chat.Answer{}, rulings: map[string]chat.Ruling{}}
	if options.Resume == "" {
		p.native = &native{}
	} else if options.ForkAfter != "" && p.native != nil {
		p.native = p.native.upTo(options.ForkAfter)
	}
	if p.native != nil && p.native.id == "" {
		p.native.id = fmt.Sprintf("%s-%d", a.info.Name, a.started)
		a.natives[p.native.id] = p.native
	}
	a.runs = append(a.runs, p)
	a.mu.Unlock()

	err := p.open(ctx)
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// run returns the newest process.
func (a *scripted) run() *process { return a.runs[len(a.runs)-1] }

// A process is one run of a scripted agent.
type process struct {
	agent   *scripted
	options agents.Options
	emit    func(agents.Event)
	native  *native

	mu         sync.Mutex
	prompts    []agents.Prompt
	steers     []agents.Prompt // not yet taken
	answers    map[string]chat.Answer
	rulings    map[string]chat.Ruling
	stopped    []string
	working    bool
	delivered  bool
	deaf       bool // to an interrupt
	interrupts int
	items      int
	closed     bool
}

func (p *process) open(ctx context.Context) error {
	a := p.agent
	if a.starting != nil {
		select {
		case <-a.starting:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if a.exitsEarly {
		p.emit(agents.Exited{Why: &chat.Notice{Kind: chat.NoticeCrashed, Detail: "no such flag"}})
	}
	switch {
	case a.problem != nil:
		return a.problem
	case p.native == nil:
		return agents.ErrSessionLost
	}
	p.emit(agents.Opened{NativeID: p.native.id})
	if a.models != nil {
		p.emit(agents.Models{Offered: a.models})
	}
	return nil
}

func (p *process) locked(change func()) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	return nil
}

func (p *process) Send(prompt agents.Prompt) error {
	if p.agent.sent != nil {
		defer p.agent.sent()
	}
	return p.locked(func() { p.prompts, p.steers, p.working, p.delivered = append(p.prompts, prompt), nil, !p.closed, false })
}

func (p *process) Steer(prompt agents.Prompt) error {
	return p.locked(func() { p.steers = append(p.steers, prompt) })
}

func (p *process) Interrupt() error {
	return p.locked(func() {
		p.interrupts++
		if p.working && !p.deaf {
			p.working = false
			p.emit(agents.TurnEnded{Prompt: p.prompt().ID, Why: &chat.Notice{Kind: chat.NoticeInterrupted}})
		}
	})
}

func (p *process) Rule(id string, ruling chat.Ruling) error {
	return p.locked(func() { p.rulings[id] = ruling })
}

func (p *process) Answer(id string, answer chat.Answer) error {
	return p.locked(func() { p.answers[id] = answer })
}

func (p *process) StopTask(id string) error {
	return p.locked(func() { p.stopped = append(p.stopped, id) })
}

func (p *process) Close() {
	if p.agent.closing != nil {
		<-p.agent.closing
	}
	_ = p.locked(func() { p.closed, p.working = true, false })
}

// The methods below are the test's side. Each returns once the session has settled.

func (p *process) prompt() agents.Prompt { return p.prompts[len(p.prompts)-1] }

func (p *process) say(events ...agents.Event) *process {
	for _, e := range events {
		p.emit(e)
	}
	p.agent.settle()
	return p
}

func (p *process) deliver() *process {
	if p.delivered {
		return p
	}
	p.delivered = true
	p.native.remember(p.prompt().ID, p.prompt().Text)
	return p.say(agents.Delivered{Prompt: p.prompt().ID})
}

func (p *process) takeSteer() *process {
	steer := p.steers[0]
	p.steers = p.steers[1:]
	p.native.remember(steer.ID, steer.Text)
	return p.say(agents.Delivered{Prompt: steer.ID})
}

func (p *process) reply(text string) *process {
	p.deliver()
	p.items++
	p.native.remember("", text)
	item := fmt.Sprint("item", p.items)
	half := chat.Head(text, len(text)/2)
	return p.say(agents.Text{Item: item, Delta: half}, agents.Text{Item: item, Delta: text[len(half):]})
}

func (p *process) end(why *chat.Notice) {
	p.working = false
	p.say(agents.TurnEnded{Prompt: p.prompt().ID, Why: why})
}

func (p *process) finish(text string)        { p.reply(text).end(nil) }
func (p *process) fail(kind chat.NoticeKind) { p.end(&chat.Notice{Kind: kind}) }

func (p *process) die() {
	p.working = false
	p.say(agents.Exited{Why: &chat.Notice{Kind: chat.NoticeCrashed}})
}

func command(id, line string, state chat.ToolState) agents.ToolChanged {
	return agents.ToolChanged{Tool: chat.Tool{ID: id, Kind: chat.ToolRun, Target: line, State: state}}
}

func approval(id, line string) agents.Asked {
	return agents.Asked{Request: chat.Request{ID: id, Kind: chat.RequestCommand, Command: line}}
}

// everyEvent is one of each thing that a run can still say about a prompt.
func everyEvent(prompt string) []agents.Event {
	return []agents.Event{
		agents.Opened{NativeID: "late"},
		agents.Delivered{Prompt: prompt},
		agents.Text{Item: "late", Delta: "late"},
		agents.Retracted{Item: "item1"},
		command("late", "late", chat.ToolRunning),
		approval("late", "late"),
		agents.TurnStarted{},
		agents.Todos{Items: []chat.Todo{{Text: "late"}}},
		agents.Tasks{Running: []agents.Task{{ID: "late"}}},
		agents.Used{Usage: chat.Usage{Cost: 9}},
		agents.QuotaChanged{Quota: chat.Quota{Percent: 99}},
		agents.ModelInUse{Model: "late"},
		agents.Models{Offered: []agents.Model{{ID: "late"}}},
		agents.Retrying{Attempt: 1},
		agents.Noted{Notice: chat.Notice{Kind: chat.NoticeCompacted}},
		agents.TurnEnded{Prompt: prompt},
		agents.TurnEnded{Prompt: prompt, Why: &chat.Notice{Kind: chat.NoticeUsageLimit}},
		agents.Exited{Why: &chat.Notice{Kind: chat.NoticeCrashed}},
	}
}
