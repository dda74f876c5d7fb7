package codex

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/chat"
)

// cleanLimit is how long Codex has to end its commands before it is stopped.
const cleanLimit = 300 * time.Millisecond

// A run is a conversation with a live process behind it.
type run struct {
	*conversation
	hook       *hookServer
	sandbox    sandbox
	plugin     string // the folder of the kit's skills
	shared     map[string]mcpServer
	forkBefore string // the first turn that a fork leaves out
	stale      bool   // the thread has to be opened again before the next turn
}

func (a *agent) Start(ctx context.Context, opts agents.Options, emit func(agents.Event)) (agents.Run, error) {
	r, err := a.start(ctx, opts, emit)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (a *agent) start(ctx context.Context, opts agents.Options, emit func(agents.Event)) (*run, error) {
	opts = opts.WithFolders(a.addedFolders, a.spec.Home())
	r := &run{conversation: newConversation(opts, emit), shared: sharedServers(opts, a.spec.Environ())}
	r.name, r.home, r.gated = a.info.Name, a.spec.Home(), true
	spec := a.spec
	spec.Dir, spec.Detached = opts.Dir, opts.Detached
	var err error
	r.plugin, err = files.WriteSkills(a.info.Name, opts)
	if err == nil && opts.ForkAfter != "" {
		r.forkBefore, err = a.forkPoint(ctx, opts)
	}
	if err != nil {
		return nil, err
	}
	r.hook, err = listenForHooks()
	if err != nil {
		return nil, &chat.Notice{Kind: chat.NoticeLaunchFailed, Detail: err.Error()}
	}
	r.hook.serve(r.hookCalled, r.hookLeft)
	r.sandbox = a.newSandbox(opts, r.hook.dir)
	r.sandbox.sweep()
	return r, agents.Open(ctx, opts, r, func(ctx context.Context) error {
		version, err := r.launch(ctx, spec)
		if err := a.info.CheckVersion(ctx, a.spec, version, err); err != nil {
			return err
		}
		r.sandbox.builtIn = agents.Before(version, namesProfilesSince)
		if r.sandbox.builtIn && r.forkBefore != "" { // It would copy the whole thread, and say nothing.
			return agents.ErrSessionLost
		}
		r.Locked(func() { r.older = r.sandbox.builtIn })
		return r.open(ctx)
	})
}

func (r *run) Close() {
	r.Lock()
	r.Silence()
	busy := map[string]bool{}
	for _, call := range r.calls {
		busy[call.thread.id] = true
	}
	r.Unlock()
	// A sandboxed command keeps placeholders in the project, which Codex removes only if it ends the command itself.
	ctx, cancel := context.WithTimeout(context.Background(), cleanLimit)
	defer cancel()
	for id := range busy {
		_ = r.conn.Call(ctx, "thread/backgroundTerminals/clean", target{ThreadID: id}, nil) // stop ends whatever is left
	}
	r.Link.Stop()
	r.hook.close()
	r.sandbox.sweep()
}

func (r *run) open(ctx context.Context) error {
	if err := checkLogin(ctx, r.conn); err != nil {
		return err
	}
	if err := r.readPolicy(ctx); err != nil {
		return err
	}
	if err := r.addSkills(ctx); err != nil {
		return err
	}
	opened, err := r.openThread(ctx, r.opts.Resume, r.opts.ForkAfter != "")
	if err != nil {
		if r.opts.Resume != "" && isLost(err) || r.opts.ForkAfter != "" && refused(err) {
			return agents.ErrSessionLost
		}
		return err
	}
	// The first prompt may name a skill, so this one list is waited for.
	skills, err := r.readSkills(ctx)
	if err != nil {
		return err
	}

	r.Lock()
	defer r.Unlock()
	r.main.id, r.model, r.effort = opened.Thread.ID, opened.Model, opened.ReasoningEffort
	r.main.rollout = opened.Thread.Path
	r.Opened(r.main.id)
	r.nameModel(r.model)
	r.offerCommands(skills)
	return cmp.Or(r.listModels("", nil), r.readQuota())
}

func refused(err error) bool {
	_, ok := errors.AsType[*jsonrpc.Error](err)
	return ok
}

// isLost reads the message, since Codex gives nearly every refusal the same code.
func isLost(err error) bool {
	signs := []string{"no rollout found", "invalid session id", "failed to read thread", "is archived"}
	return refused(err) && slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(err.Error(), sign) })
}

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
	params.Roots = r.sandbox.roots()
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
	r.sandbox.configure(config, user)
	r.Locked(func() { r.profiles.read, r.profiles.write = r.sandbox.profileNames(r.policy) })
	if r.opts.ReadOnly {
		params.Approval = r.policy.approval(askNever)
		turnToolsOff(config, user)
		if r.opts.Trusted {
			config.Projects = nil // with the user's own trust, the thread has just the servers that config/read lists
		}
	}
	if r.opts.ReadOnly || user.Features.Hooks != nil && !*user.Features.Hooks {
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
