package session

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/config"
	"tasuki/internal/crash"
	"tasuki/internal/i18n"
	"tasuki/internal/secrets"
	"tasuki/internal/session/api"
	"tasuki/internal/store"
	"tasuki/internal/workspace"
)

// A Manager is one process's way to its sessions and agents.
type Manager struct {
	Store    *store.Store
	Roster   []agents.Agent
	Settings config.Settings
	Known    config.Known // what the settings were checked against
	Project  string       // the folder that tasuki was started in
	Reaper   []string     // see process.Detached
	// Dial reaches a session in a host, which it starts if need be. Without it, or
	// when it fails with ErrNoHost, the session is held in this process.
	Dial func(context.Context, Launch, Attachment) (api.Client, error)

	launching sync.Map // by agent, a channel that holds a token while that CLI is being launched
	searches  sync.Map // by its id, the context.CancelFunc of each search for agents
	recent    recent

	mu         sync.Mutex
	held       map[string]*Session
	windows    []*Window
	remembered chan struct{} // closed once every input so far is stored
}

// ErrNoHost is the kind of Dial's error when no host can be started.
var ErrNoHost = i18n.SessionNoHost.Err()

// Options are the user's choices for a session that is being opened. An empty one changes nothing.
type Options struct {
	api.Configure
	Here    bool     // a stored session moves to this project
	Folders []string // more folders to work in, as FindFolder gives them
	Branch  string   // the name for a new worktree's branch
	Prompt  []chat.Segment
	// HostDelay is how long a window that has shown a stored session waits to start its host, which would take the CPU from the first frame.
	HostDelay time.Duration
}

// Apply gives a session the flags that it was opened with, apart from Here and the prompt.
// It returns the Rev of the first update that shows them all.
func (o Options) Apply(ctx context.Context, session api.Client) (rev int64, err error) {
	var commands []api.Command
	if o.Configure != (api.Configure{}) {
		commands = append(commands, o.Configure)
	}
	for _, path := range o.Folders {
		commands = append(commands, api.AddFolder{Path: path})
	}
	for _, command := range commands {
		reply, refusal := session.Do(ctx, command)
		rev, err = max(rev, reply.Rev), errors.Join(err, refusal)
	}
	return rev, err
}

// NewLaunch describes a new session in this project.
func (g *Manager) NewLaunch(agent string) Launch {
	launch := g.StoredLaunch(store.NewID(g.Project), agent)
	launch.New = true
	return launch
}

// StoredLaunch describes a stored session.
func (g *Manager) StoredLaunch(id, agent string) Launch {
	if agent == "" {
		agent = g.defaultAgent()
	}
	return Launch{ID: id, Place: chat.Place{Project: g.Project, Dir: g.Project}, Agent: agent, Mode: g.Settings.Mode}
}

// WorktreeLaunch makes a branch and a folder for a new session.
func (g *Manager) WorktreeLaunch(ctx context.Context, options Options) (Launch, error) {
	if trust, _ := g.trust(g.Project); trust != api.Trusted && !options.Trust {
		return Launch{}, i18n.SessionWorktreeUntrusted.Err() // A checkout runs the repository's filters.
	}
	launch := g.NewLaunch(options.Agent)
	masked, _ := (*secrets.Masker)(nil).Mask(strings.TrimSpace(options.Branch))
	branch := cmp.Or(maskName(masked), unnamedBranch(launch.ID))
	w, err := workspace.AddWorktree(ctx, g.Project, g.Store.Session(launch.ID).WorktreePath(), branch, g.Settings.WorktreeCopy)
	launch.Place = chat.Place(w)
	return launch, err
}

// defaultAgent is the one in the settings, else the last one chosen in a chat, else the first on PATH.
func (g *Manager) defaultAgent() string {
	if g.Settings.Agent != "" {
		return g.Settings.Agent
	}
	names := g.AgentNames()
	candidates := append([]string{g.Store.LastAgent()}, names...)
	if i := slices.IndexFunc(candidates, g.Installed); i >= 0 {
		return candidates[i]
	}
	return names[0]
}

// models returns each agent's model and effort for a new session: those in the settings, or else, in a chat, the last chosen.
func (g *Manager) models(launch Launch) map[string]chat.ModelChoice {
	choices := map[string]chat.ModelChoice{}
	if !launch.Script {
		maps.Copy(choices, g.Store.Models())
	}
	for _, a := range g.Settings.Agents {
		choice := choices[a.Name]
		if a.Model != "" && a.Model != choice.Model { // The effort was chosen for another model.
			choice = chat.ModelChoice{Model: a.Model}
		}
		choice.Effort = cmp.Or(a.Effort, choice.Effort)
		choices[a.Name] = choice
	}
	maps.DeleteFunc(choices, func(_ string, choice chat.ModelChoice) bool { return choice == chat.ModelChoice{} })
	return choices
}

// trust reads the user's answer for a folder. One that cannot be read is asked for again.
func (g *Manager) trust(project string) (api.Trust, error) {
	trusted, answered, err := g.Store.Trust(project)
	if !answered {
		return api.Unanswered, err
	}
	return api.TrustOf(trusted), err
}

// Hold takes a session's lock and runs it in this process. It fails at once with store.ErrInUse.
func (g *Manager) Hold(launch Launch) (*Session, error) { return g.hold(launch, false) }

// HoldIfLocked is Hold for a host, which is of no use to a session whose folder cannot be written.
func (g *Manager) HoldIfLocked(launch Launch) (*Session, error) { return g.hold(launch, true) }

func (g *Manager) hold(launch Launch, needLock bool) (*Session, error) {
	s := g.newSession(launch)
	lock, err := s.folder.Lock()
	if errors.Is(err, store.ErrInUse) || err != nil && needLock {
		s.cancel()
		return nil, err
	}
	s.journal.lock = lock
	s.start()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.held == nil {
		g.held = map[string]*Session{}
	}
	g.held[launch.ID] = s
	return s, nil
}

// attach reaches a session wherever it is held. If no host could be started, this process holds it, and noHost says why.
func (g *Manager) attach(ctx context.Context, launch Launch, a Attachment) (client api.Client, noHost, err error) {
	g.mu.Lock()
	s := g.held[launch.ID]
	g.mu.Unlock()
	if s != nil {
		client, err = s.Attach(ctx, a)
		if err == nil {
			return client, nil, nil
		}
		<-s.closed
	}
	if g.Dial != nil {
		client, err = g.Dial(ctx, launch, a)
		if !errors.Is(err, ErrNoHost) {
			return client, nil, err
		}
		noHost = err
	}
	s, err = g.Hold(launch)
	if err != nil {
		return nil, nil, err
	}
	client, err = s.Attach(ctx, a)
	return client, noHost, err
}

// Close closes this process's windows, all at once, and ends the sessions that it holds itself.
func (g *Manager) Close() error {
	g.mu.Lock()
	windows := slices.Clone(g.windows)
	g.mu.Unlock()
	err := closeAll(windows)
	g.mu.Lock()
	held := slices.DeleteFunc(slices.Collect(maps.Values(g.held)), (*Session).ended)
	g.mu.Unlock()
	err = errors.Join(err, closeAll(held))
	g.awaitRemembered()
	return err
}

func closeAll[T io.Closer](all []T) error {
	failures := make([]error, len(all))
	var closing sync.WaitGroup
	for i, c := range all {
		closing.Go(crash.Guard(func() { failures[i] = c.Close() }))
	}
	closing.Wait()
	return errors.Join(failures...)
}
