package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
	"tasuki/internal/chat"
)

// A run is a decoder with a live process behind it.
type run struct {
	*decoder
	effort    string // The effort of the last prompt.
	ownEffort string // The effort in the user's environment, which holds when a prompt has none.
	script    string // The file that withOwnVariables has written.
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
	r := &run{decoder: newDecoder(opts, emit, readFile)}
	r.name, r.places, r.ownEffort = a.Info().Name, l.places, a.spec().Getenv(effortVariable)
	r.todos = savedTodos(a.store("tasks", id))
	return r, agents.Open(ctx, opts, r, func(ctx context.Context) error {
		spec, script, err := withOwnVariables(a.sessionSpec(opts, l), l.variables())
		r.script = script
		if err != nil {
			return err
		}
		if err := r.Launch(spec.With(session...)); err != nil {
			return err
		}
		answer, err := r.call(ctx, l.greeting())
		var hello handshake
		parse(answer, &hello)
		if err := a.Info().CheckVersion(ctx, a.spec(), hello.Version, err); err != nil {
			return err
		}
		return r.open(ctx, id, hello, l)
	})
}

func (r *run) Close() {
	r.Core.Close()
	_ = os.Remove(r.script) // It holds nothing of value.
}

// chooseSession returns the id of the run's session, and the arguments that open it.
func (a agent) chooseSession(ctx context.Context, opts agents.Options) (id string, args []string, err error) {
	id = uuid.NewString()
	switch {
	case opts.Resume == "":
		return id, []string{"--session-id=" + id}, nil
	case uuid.Validate(opts.Resume) != nil:
		return "", nil, agents.ErrSessionLost // The CLI would take it for a title or a path.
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

// open gives a CLI that has answered the greeting its first settings and its servers, and reports the session.
func (r *run) open(ctx context.Context, id string, hello handshake, l launch) error {
	if account := hello.Account; account.Provider == "firstParty" && account.TokenSource == "none" && account.KeySource == "" {
		return &chat.Notice{Kind: chat.NoticeLoggedOut}
	}
	// In plan mode the CLI would let a classifier approve commands in tasuki's place.
	first := settings{AutoDuringPlan: new(false), NoHooks: r.opts.ReadOnly, Permissions: permissions{l.extraRules, r.opts.Folders}}
	if _, err := r.call(ctx, control{Subtype: "apply_flag_settings", Settings: first}); err != nil {
		return err
	}
	if r.ownEffort != "" {
		// The CLI ignores a value of the variable that it does not know, and so does this.
		_, _ = r.call(ctx, setEffort(r.ownEffort))
	}
	refused := r.shareServers(ctx)

	return r.Try(func() error {
		r.greeted(id, hello)
		r.servers.Update(r.Emit, refused...)
		r.listServers()
		if r.opts.Resume == "" && !r.opts.ReadOnly {
			r.Tell(strings.Join(l.notes, "\n"))
		}
		return ctx.Err()
	})
}

// call makes a control request, and waits for its answer.
func (r *run) call(ctx context.Context, request control) (json.RawMessage, error) {
	answered := make(chan controlResponse, 1)
	r.Locked(func() { r.request(request, func(answer controlResponse) { answered <- answer }) })
	select {
	case answer := <-answered:
		if answer.Subtype != "success" {
			return nil, errors.New(answer.Error)
		}
		return answer.Response, nil
	case <-r.Gone():
		if r.sessionLost {
			return nil, agents.ErrSessionLost
		}
		return nil, r.Exit()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// apply is call for a request that only has to succeed, within agents.AnswerLimit.
func (r *run) apply(request control) error {
	return agents.Configure(func(ctx context.Context) error {
		_, err := r.call(ctx, request)
		return err
	})
}

// configure changes those of the CLI's settings that differ from the prompt's.
func (r *run) configure(p agents.Prompt) error {
	r.Lock()
	mode := r.ownMode(p.Mode)
	otherMode, otherModel := mode != r.mode, p.Model != r.chosenModel
	r.Unlock()
	if otherMode {
		if err := r.apply(control{Subtype: "set_permission_mode", Mode: mode}); err != nil {
			return err
		}
	}
	if p.Model != "" && otherModel {
		if err := r.apply(control{Subtype: "set_model", Model: p.Model}); err != nil {
			return err
		}
		// Forgetting the model in use has the next reply report it, so the user sees what an alias stands for.
		r.Locked(func() { r.chosenModel, r.model = p.Model, "" })
	}
	if p.Effort != r.effort {
		if err := r.apply(setEffort(p.Effort)); err != nil {
			return err
		}
		if p.Effort == "" && r.ownEffort != "" { // It is set second, since the CLI ignores a value such as auto.
			if err := r.apply(setEffort(r.ownEffort)); err != nil {
				return err
			}
		}
		r.effort = p.Effort
	}
	return nil
}

// setEffort returns the request that sets an effort. For the empty one it sends null, which takes the setting away.
func setEffort(level string) control {
	value := json.RawMessage("null")
	if level != "" {
		value = encode(level)
	}
	return control{Subtype: "apply_flag_settings", Settings: settings{Effort: value}}
}

func (r *run) Send(p agents.Prompt) error {
	if p.Kind == agents.PromptCommand {
		r.Locked(func() { p.Text = r.withPromptSuffix(p.Text) })
	}
	line, err := userLine(p)
	if err != nil {
		return err
	}
	if err := r.configure(p); err != nil {
		return err
	}
	return r.Try(func() error {
		if p.Kind == agents.PromptCommand {
			r.command = sentCommand{p.ID, native.Rest(findTranscript(r.places.projects, r.opts.Dir, r.session))}
		}
		r.Expect(p.ID)
		r.sendPrompt(line)
		return nil
	})
}

func (r *run) Steer(p agents.Prompt) error {
	line, err := userLine(p)
	if err == nil {
		r.Locked(func() { r.sendPrompt(line) })
	}
	return err
}

func (r *run) Answer(requestID string, answer chat.Answer) error {
	r.Locked(func() {
		r.Gate.Answer(requestID, answer)
		r.answer(requestID, answer)
	})
	return nil
}

func (r *run) StopTask(id string) error {
	var isJob bool
	r.Locked(func() {
		isJob = r.schedule.has(id)
		if isJob {
			r.stopJob(id)
		}
	})
	if isJob {
		return nil
	}
	return r.apply(control{Subtype: "stop_task", TaskID: id})
}
