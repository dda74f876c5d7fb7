package codex

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
)

// A run is a conversation with a live process behind it.
type run struct {
	*conversation
	server *server
	ready  bool // Start has succeeded, so a death is an event
}

func (a *agent) Start(ctx context.Context, opts agents.Options, emit func(agents.Event)) (agents.Run, error) {
	r := &run{conversation: newConversation(opts, emit)}
	spec := a.spec
	spec.Dir, spec.Detached = opts.Dir, opts.Detached
	var err error
	if r.server, err = launch(spec, r.handle); err != nil {
		return nil, err
	}
	r.conn = r.server.Conn
	r.server.listen(r.died)
	if err := r.open(ctx); err != nil {
		r.Close()
		return nil, startFailure(err)
	}
	return r, nil
}

func (r *run) Close() {
	r.server.stop()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.silence()
}

func (r *run) died(why *chat.Notice) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ready {
		r.emit(agents.Exited{Why: why})
	}
	r.silence()
}

func (r *run) open(ctx context.Context) error {
	if err := r.server.greet(ctx); err != nil {
		return err
	}
	if err := r.server.checkLogin(ctx); err != nil {
		return err
	}
	method, params, err := r.threadRequest(ctx)
	if err != nil {
		return err
	}
	var opened struct {
		Thread                 struct{ ID string }
		Model, ReasoningEffort string
	}
	if err := r.conn.Call(ctx, method, params, &opened); err != nil {
		if r.opts.Resume != "" && isLost(err) {
			return agents.ErrSessionLost
		}
		return err
	}
	// The first prompt may name a skill, so this one list is waited for.
	var skills page[skillList]
	if err := r.conn.Call(ctx, "skills/list", struct{}{}, &skills); err != nil && !refused(err) {
		return err
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.main.id, r.model, r.effort = opened.Thread.ID, opened.Model, opened.ReasoningEffort
	r.emit(agents.Opened{NativeID: r.main.id})
	r.nameModel(r.model)
	r.offerCommands(skills)
	err = cmp.Or(r.listModels("", nil), r.readQuota())
	r.ready = err == nil
	return err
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

// threadRequest opens a thread read-only, and a new one without naming its
// folder: otherwise Codex would record the folder as trusted.
func (r *run) threadRequest(ctx context.Context) (method string, params threadParams, err error) {
	method, params = "thread/start", threadParams{
		Approval: "on-request", Reviewer: "user", Sandbox: "read-only",
		Config: threadConfig{Todos: true, Questions: true, NoAdvisories: true, Projects: trust(r.opts)},
	}
	if r.opts.Resume != "" {
		method, params.ThreadID, params.ExcludeTurns, params.Cwd = "thread/resume", r.opts.Resume, true, r.opts.Dir
	}
	if r.opts.ReadOnly {
		err = r.forbidWrites(ctx, &params)
	}
	return method, params, err
}

// trust gives our answer for every folder that Codex could take as the project's
// root, under both its names, so that no entry in the user's settings outranks it.
func trust(opts agents.Options) map[string]project {
	level := project{Trust: "untrusted"}
	if opts.Trusted {
		level.Trust = "trusted"
	}
	projects := map[string]project{}
	for _, dir := range spellings(opts.Dir) {
		for ; projects[dir] != level; dir = filepath.Dir(dir) {
			projects[dir] = level
		}
	}
	return projects
}

// spellings returns a folder as it was given, and without its symbolic links.
func spellings(dir string) []string {
	resolved, _ := filepath.EvalSymlinks(dir) // a folder that is gone has one name
	return slices.Compact([]string{dir, cmp.Or(resolved, dir)})
}

// forbidWrites closes each way round the read-only sandbox: saved allow rules,
// which a profile with any deny entry overrides, and tools that run outside it.
func (r *run) forbidWrites(ctx context.Context, params *threadParams) error {
	const name = "tasuki-read-only"
	config := &params.Config
	var where struct {
		Cwd string `json:"cwd,omitempty"`
	}
	if r.opts.Trusted {
		// With the user's own trust, the thread has just the servers that config/read lists.
		config.Projects, where.Cwd = nil, r.opts.Dir
	}
	var read struct {
		Config struct {
			Servers map[string]struct{} `json:"mcp_servers"`
		}
	}
	if err := r.conn.Call(ctx, "config/read", where, &read); err != nil {
		return err
	}
	config.Servers = map[string]mcpServer{}
	for server := range read.Config.Servers {
		config.Servers[server] = mcpServer{Enabled: false}
	}
	unused := filepath.Join(filepath.VolumeName(r.opts.Dir)+string(filepath.Separator), name)
	config.Profile, config.Profiles = name, map[string]profile{name: {Filesystem: map[string]string{":root": "read", unused: "deny"}}}
	config.Apps, config.Plugins, config.Hooks = new(false), new(false), new(false)
	params.Approval, params.Sandbox = "never", ""
	return nil
}
