package codex

import (
	"context"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

type openedThread struct {
	Thread                 struct{ ID, Path string }
	Model, ReasoningEffort string
}

// openThread resumes or forks a thread or, without an id, starts one.
func (r *run) openThread(ctx context.Context, id string, fork bool) (opened openedThread, err error) {
	params, err := r.threadParams(ctx)
	if err != nil {
		return opened, err
	}
	method := "thread/start"
	if id == "" {
		params.Ephemeral = r.opts.ReadOnly
	} else {
		method, params.ThreadID, params.ExcludeTurns, params.Cwd = "thread/resume", id, true, r.opts.Dir
	}
	if fork {
		method, params.Before, params.DeferGoal = "thread/fork", r.forkBefore, true
	}
	err = r.conn.Call(ctx, method, params, &opened)
	return opened, err
}

// threadParams open a thread read-only, and a new one without naming its folder:
// otherwise Codex would record the folder as trusted.
func (r *run) threadParams(ctx context.Context) (threadParams, error) {
	params := threadParams{Approval: r.policy.approval(askOnRequest), Reviewer: r.policy.reviewer(), Config: threadConfig{
		Todos: true, Questions: true, NoAdvisories: true, Projects: trust(r.opts), RunHooks: true, Hooks: r.hook.config(), Servers: r.shared,
	}}
	params.Roots = append([]string{r.opts.Dir}, r.sandbox.extraRoots()...)
	var where struct {
		Cwd string `json:"cwd,omitempty"`
	}
	if r.opts.Trusted {
		where.Cwd = r.opts.Dir
	}
	var read struct{ Config userConfig }
	if err := r.conn.Call(ctx, "config/read", where, &read); err != nil {
		return params, err
	}
	user, config := read.Config, &params.Config
	r.configured = chat.ModelChoice{Model: user.Model, Effort: user.Effort}
	r.sandbox.configure(config, user)
	r.Locked(func() { r.profiles.read, r.profiles.write = r.sandbox.profileNames(r.policy) })
	if r.opts.ReadOnly {
		params.Approval = r.policy.approval(askNever)
		turnToolsOff(config, user)
		if r.opts.Trusted {
			config.Projects = nil // With the user's own trust, the thread has just the servers that config/read lists.
		}
	}
	if r.opts.ReadOnly || turnedOff(user.Features.Hooks) {
		turnOtherHooksOff(config, user)
	}
	return params, r.hideProjectSkills(ctx, config, user)
}

// turnToolsOff takes away the tools that run outside the sandbox.
func turnToolsOff(config *threadConfig, user userConfig) {
	config.Servers = map[string]mcpServer{}
	for server := range user.Servers {
		config.Servers[server] = mcpServer{Enabled: false}
	}
	config.Apps, config.Plugins = new(false), new(false)
}

// turnOtherHooksOff names each hook, since the one switch for them all has to be
// on for ours. Only a hook that has an entry, with its hash, can run.
func turnOtherHooksOff(config *threadConfig, user userConfig) {
	for key := range user.Hooks.State {
		if key != hookKey {
			config.Hooks.State[key] = hookState{Enabled: false}
		}
	}
}

// Send first renews the sandbox of edits, if the guarded files are no longer the
// same: a new one would be writable, and one that has gone would get a placeholder.
func (r *run) Send(p agents.Prompt) error {
	r.Lock()
	idle := r.Turn == nil && len(r.tasks) == 0 // Opening the thread again ends its commands.
	r.Unlock()
	if idle && r.policy.within(p.Mode) == chat.ModeEdits && r.sandbox.writable() {
		guarded := r.opts.Guarded()
		r.stale = r.stale || !slices.Equal(guarded, r.sandbox.guarded)
		r.sandbox.guarded = guarded
	}
	if r.stale {
		if err := agents.Configure(r.reopen); err != nil {
			return err
		}
		r.stale = false
	}
	return r.conversation.Send(p)
}

// reopen gives the thread a new config, which Codex reads only as it loads one.
func (r *run) reopen(ctx context.Context) error {
	r.Lock()
	id, resume := r.main.id, r.main.id
	if !r.stored {
		resume = "" // A thread without a message cannot be resumed, and loses nothing.
	}
	r.Unlock()
	if err := r.conn.Call(ctx, "thread/unsubscribe", target{ThreadID: id}, nil); err != nil {
		return err
	}
	opened, err := r.openThread(ctx, resume, false)
	if err == nil && opened.Thread.ID != id {
		r.Locked(func() {
			r.main = &thread{id: opened.Thread.ID, rollout: opened.Thread.Path}
			r.Opened(r.main.id)
		})
	}
	return err
}
