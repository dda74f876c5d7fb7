package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/i18n"
	"tasuki/internal/mailbox"
)

// controlLimit bounds the wait for a change of settings, during which the turn cannot be interrupted.
const controlLimit = 30 * time.Second

// A run joins a decoder to a process. A goroutine of its own does
// the writing, so a CLI that is slow to read is still heard.
type run struct {
	process *process.Process
	workers sync.WaitGroup
	outbox  *mailbox.Box[input] // every line to the CLI, in order
	done    chan struct{}       // closed after why is set
	why     *chat.Notice

	effort string // as last set

	mu      sync.Mutex
	decoder *decoder
	ready   bool // Start has succeeded, and Close has not been called
}

func (a agent) Start(ctx context.Context, opts agents.Options, emit func(agents.Event)) (agents.Run, error) {
	r, err := a.start(ctx, opts, emit)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (a agent) start(ctx context.Context, opts agents.Options, emit func(agents.Event)) (*run, error) {
	id, session, err := a.chooseSession(ctx, opts)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	l := a.planLaunch(opts)
	if err := a.takeKit(&l, opts); err != nil {
		return nil, err
	}
	p, err := process.Start(a.sessionSpec(opts, l).With(session...))
	if err != nil {
		return nil, err
	}
	r := &run{process: p, outbox: mailbox.New[input](), done: make(chan struct{})}
	r.decoder = newDecoder(opts, emit, r.outbox.Put, readFile, r.locked)
	r.decoder.name, r.decoder.places = a.Info().Name, l.places
	r.workers.Go(crash.Guard(r.listen))
	r.workers.Go(func() {
		// If a write fails, the read loop says why.
		r.outbox.Serve(r.done, func(line input) { _ = p.Send(line) })
	})
	if err := r.open(ctx, id, a.spec().Getenv(effortVariable), l); err != nil {
		r.Close()
		if r.decoder.lost {
			return nil, agents.ErrSessionLost
		}
		return nil, cmp.Or(ctx.Err(), process.AtLaunch(err))
	}
	todos := savedTodos(a.store("tasks", id))
	r.locked(func() { r.decoder.todos = todos })
	return r, nil
}

// chooseSession returns the id of the run's session, and the arguments that open it.
func (a agent) chooseSession(ctx context.Context, opts agents.Options) (id string, args []string, err error) {
	id = uuid.NewString()
	switch {
	case opts.Resume == "":
		return id, []string{"--session-id=" + id}, nil
	case uuid.Validate(opts.Resume) != nil:
		return "", nil, agents.ErrSessionLost // the CLI would take it for a title or a path
	case opts.ForkAfter == "":
		return opts.Resume, []string{"--resume=" + opts.Resume}, nil
	}
	args = []string{"--resume=" + opts.Resume, "--fork-session", "--session-id=" + id}
	last, err := a.forkPoint(ctx, opts)
	if last != "" {
		args = append(args, "--resume-session-at="+last)
	}
	return id, args, err
}

func (r *run) open(ctx context.Context, id, effort string, l launch) error {
	answer, err := r.call(ctx, l.greeting())
	if err != nil {
		return err
	}
	var hello handshake
	parse(answer, &hello)
	if account := hello.Account; account.Provider == "firstParty" && account.TokenSource == "none" && account.KeySource == "" {
		return &chat.Notice{Kind: chat.NoticeLoggedOut}
	}
	// In plan mode the CLI would let a classifier approve commands in tasuki's place.
	first := settings{AutoDuringPlan: new(false), NoHooks: r.decoder.opts.ReadOnly, Permissions: permissions{l.narrowing, r.decoder.opts.Folders}}
	if _, err := r.call(ctx, control{Subtype: "apply_flag_settings", Settings: first}); err != nil {
		return err
	}
	if effort != "" {
		// The CLI ignores a value of the variable that it does not know, and so does this.
		_, _ = r.call(ctx, control{Subtype: "apply_flag_settings", Settings: settings{Effort: effort}})
	}
	refused := r.shareServers(ctx)

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.why != nil {
		return r.why
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	r.ready = true
	r.decoder.opened(id, hello)
	r.decoder.servers.Update(r.decoder.emit, refused...)
	r.decoder.listServers()
	if opts := r.decoder.opts; opts.Resume == "" && !opts.ReadOnly {
		r.decoder.note(strings.Join(l.notes, "\n"))
	}
	return nil
}

func (r *run) listen() {
	why := r.process.Read(func(line []byte) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.decoder.decode(line)
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.why = cmp.Or(why, &chat.Notice{Kind: chat.NoticeInterrupted})
	r.decoder.gate.RefuseAll()
	if r.ready {
		r.decoder.emit(agents.Exited{Why: r.why})
	}
	close(r.done)
}

// locked is the way in for whatever is not a line from the CLI, and may end the turn.
func (r *run) locked(work func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.why == nil {
		work()
		r.decoder.settle()
	}
}

// write queues the line that compose makes under the lock, if it makes one.
func (r *run) write(compose func(*decoder) (input, bool)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.why != nil {
		return r.why
	}
	if line, wanted := compose(r.decoder); wanted {
		r.outbox.Put(line)
	}
	return nil
}

// call makes a control request, and waits for its answer.
func (r *run) call(ctx context.Context, request control) (json.RawMessage, error) {
	answered := make(chan controlResponse, 1)
	err := r.write(func(d *decoder) (input, bool) {
		return d.call(request, func(answer controlResponse) { answered <- answer }), true
	})
	if err != nil {
		return nil, err
	}
	select {
	case answer := <-answered:
		if answer.Subtype != "success" {
			return nil, &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: answer.Error}
		}
		return answer.Response, nil
	case <-r.done:
		return nil, r.why
	case <-ctx.Done():
		return nil, &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: i18n.ClaudeNoAnswer.F(request.Subtype)}
	}
}

func (r *run) order(request control) error {
	ctx, cancel := context.WithTimeout(context.Background(), controlLimit)
	defer cancel()
	_, err := r.call(ctx, request)
	return err
}

// configure changes those of the CLI's settings that differ from the prompt's.
func (r *run) configure(p agents.Prompt) error {
	r.mu.Lock()
	mode := r.decoder.ownMode(p.Mode)
	differs, otherModel := mode != r.decoder.mode, p.Model != r.decoder.chosen
	r.mu.Unlock()
	if differs {
		if err := r.order(control{Subtype: "set_permission_mode", Mode: mode}); err != nil {
			return err
		}
	}
	if p.Model != "" && otherModel {
		if err := r.order(control{Subtype: "set_model", Model: p.Model}); err != nil {
			return err
		}
		r.mu.Lock()
		r.decoder.chosen = p.Model
		r.decoder.model = "" // so that what an alias stands for is reported, even if that is no change
		r.mu.Unlock()
	}
	if p.Effort != "" && p.Effort != r.effort {
		if err := r.order(control{Subtype: "apply_flag_settings", Settings: settings{Effort: p.Effort}}); err != nil {
			return err
		}
		r.effort = p.Effort
	}
	return nil
}

func (r *run) Send(p agents.Prompt) error {
	if p.Kind == agents.PromptCommand {
		r.locked(func() { p.Text = r.decoder.spelled(p.Text) })
	}
	line, err := userLine(p)
	if err != nil {
		return err
	}
	if err := r.configure(p); err != nil {
		return err
	}
	return r.write(func(d *decoder) (input, bool) {
		if p.Kind == agents.PromptCommand {
			d.command = sentCommand{p.ID, native.Rest(findTranscript(d.places.projects, d.opts.Dir, d.session))}
		}
		d.expect(p.ID)
		return line, true
	})
}

func (r *run) Steer(p agents.Prompt) error {
	line, err := userLine(p)
	if err != nil {
		return err
	}
	return r.write(func(d *decoder) (input, bool) { return line, d.join(p.ID) })
}

func (r *run) Interrupt() error {
	r.locked(func() { r.decoder.stop(&chat.Notice{Kind: chat.NoticeInterrupted}) })
	return nil
}

func (r *run) Rule(toolID string, ruling chat.Ruling) error {
	r.locked(func() { r.decoder.gate.Rule(toolID, ruling) })
	return nil
}

func (r *run) Answer(requestID string, answer chat.Answer) error {
	r.locked(func() { r.decoder.gate.Answer(requestID, answer) })
	return r.write(func(d *decoder) (input, bool) { return d.answer(requestID, answer) })
}

func (r *run) StopTask(id string) error {
	var isJob bool
	r.locked(func() { isJob = r.decoder.stopJob(id) })
	if isJob {
		return nil
	}
	return r.order(control{Subtype: "stop_task", TaskID: id})
}

// Close needs no denial: the CLI drops its requests as it ends, where one that was denied would go on.
func (r *run) Close() {
	r.mu.Lock()
	r.ready = false
	r.decoder.emit = func(agents.Event) {}
	r.mu.Unlock()
	r.process.Stop()
	r.workers.Wait()
}
