package codex

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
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
	plugin     string // This folder has the kit's skills.
	shared     map[string]mcpServer
	configured chat.ModelChoice // The user's settings name these.
	forkBefore string           // This is the first turn that a fork leaves out.
	stale      bool             // The thread has to be opened again before the next turn.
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
	r.sandbox.removePlaceholders()
	return r, agents.Open(ctx, opts, r, func(ctx context.Context) error {
		version, err := r.launch(ctx, spec)
		if err := a.info.CheckVersion(ctx, a.spec, version, err); err != nil {
			return err
		}
		r.sandbox.builtInOnly = agents.VersionBefore(version, namesProfilesSince)
		if r.sandbox.builtInOnly && r.forkBefore != "" { // It would copy the whole thread, and say nothing.
			return agents.ErrSessionLost
		}
		r.Locked(func() { r.oldProtocol = r.sandbox.builtInOnly })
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
		_ = r.conn.Call(ctx, "thread/backgroundTerminals/clean", target{ThreadID: id}, nil) // Stop ends whatever is left.
	}
	r.Link.Stop()
	r.hook.close()
	r.sandbox.removePlaceholders()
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
		cannotResume := r.opts.Resume != "" && isLost(err)
		cannotFork := r.opts.ForkAfter != "" && refused(err)
		if cannotResume || cannotFork {
			return agents.ErrSessionLost
		}
		return err
	}
	// The first prompt may name a skill, and its effort is checked against the models, so these two lists are waited for.
	skills, err := r.readSkills(ctx)
	if err != nil {
		return err
	}
	models, listedDefault, err := r.readModels(ctx)
	if err != nil {
		return err
	}

	r.Lock()
	defer r.Unlock()
	r.main.id, r.model, r.offered = opened.Thread.ID, opened.Model, models
	r.defaults = chat.ModelChoice{Model: opened.Model, Effort: opened.ReasoningEffort}
	if r.opts.Resume != "" { // The thread has the settings of its last turn.
		r.defaults = chat.ModelChoice{Model: cmp.Or(r.configured.Model, listedDefault, opened.Model), Effort: r.configured.Effort}
	}
	r.main.rollout = opened.Thread.Path
	r.Opened(r.main.id)
	r.setModelInUse(r.model)
	r.offerCommands(skills)
	r.Emit(agents.Models{Offered: models})
	return r.readQuota()
}

// isLost reports whether a thread is gone. It reads the message, since Codex gives nearly every refusal the same code.
func isLost(err error) bool {
	signs := []string{"no rollout found", "invalid session id", "failed to read thread", "is archived"}
	return refused(err) && slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(err.Error(), sign) })
}
