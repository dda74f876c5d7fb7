package session

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/config"
	"tasuki/internal/crash"
	"tasuki/internal/i18n"
	"tasuki/internal/store"
	"tasuki/internal/workspace"
)

// A Manager opens and closes the sessions of one window.
type Manager struct {
	Store      *store.Store
	Roster     *Roster
	Settings   config.Settings
	Project    string // the folder that tasuki was started in
	Unattended bool   // nobody can answer a request

	unwatched  bool // no watch for TakeOver, which a simulated clock would wait on for ever
	lastAgent  atomic.Value
	mu         sync.Mutex
	sessions   []*Session
	remembered chan struct{} // closed once every input so far is stored
}

// Options are the user's choices for a session that is being opened. An empty one changes nothing.
type Options struct {
	Agent  string
	Model  string
	Mode   chat.Mode
	Trust  bool
	Prompt []chat.Segment
}

// New opens a new session. It reaches the disk once it has something to keep.
func (g *Manager) New(options Options) *Session {
	return g.begin(store.NewID(g.Project), chat.Place{Project: g.Project, Dir: g.Project}, options)
}

// NewWorktree opens a new session with a branch and a folder of its own.
func (g *Manager) NewWorktree(ctx context.Context, options Options) (*Session, error) {
	if trusted, _, _ := g.Store.Trust(g.Project); !trusted && !options.Trust {
		return nil, i18n.SessionWorktreeUntrusted.Err() // a checkout runs the repository's filters
	}
	id := store.NewID(g.Project)
	w, err := workspace.AddWorktree(ctx, g.Project, filepath.Join(g.Store.Dir(), "worktrees", id), id, g.Settings.WorktreeCopy)
	if err != nil {
		return nil, err
	}
	return g.begin(id, chat.Place(w), options), nil
}

func (g *Manager) begin(id string, place chat.Place, options Options) *Session {
	s := g.prepare(id, options)
	s.m.access, s.journal.outboxRead = Writing, true
	s.m.record(chat.Record{Type: chat.RecordSession, Place: &place, Agent: s.m.state.Agent})
	s.m.setMode(cmp.Or(options.Mode, g.Settings.Mode))
	s.loadTrust() // here, so that the first frame knows whether to ask
	s.apply(options)
	s.start(func() {})
	return s
}

// Open returns a stored session, which loads in the background.
func (g *Manager) Open(id string, options Options) *Session {
	s := g.prepare(id, options)
	s.journal.onDisk = true
	s.start(func() {
		if s.open(); !g.Unattended && options.Prompt != nil {
			s.m.enqueue(options.Prompt) // the outbox keeps it, should the history be slow to come
			options.Prompt = nil
		}
		if !reflect.DeepEqual(options, Options{}) {
			s.obey(func(*machine) { s.apply(options) })
		}
	})
	return s
}

func (g *Manager) prepare(id string, options Options) *Session {
	s := &Session{Folder: g.Store.Session(id), manager: g}
	s.m.rules = rules{
		infos: map[string]agents.Info{}, fallback: g.Settings.Fallback, unattended: g.Unattended,
		idleAfter: time.Duration(g.Settings.IdleMinutes) * time.Minute, now: time.Now, newID: uuid.NewString,
	}
	for _, a := range g.Roster.Agents {
		s.m.infos[a.Info().Name] = a.Info()
	}
	s.m.state.Place = chat.Place{Project: g.Project, Dir: g.Project}
	s.m.state.Status = chat.StatusIdle
	if s.m.state.Agent = options.Agent; options.Agent == "" {
		s.m.state.Agent = g.defaultAgent()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sessions = append(g.sessions, s)
	return s
}

// defaultAgent is the one in the settings, else the last one used, else the first on PATH.
func (g *Manager) defaultAgent() string {
	if g.Settings.Agent != "" {
		return g.Settings.Agent
	}
	names := g.Roster.Names()
	candidates := append([]string{g.Store.LastAgent()}, names...)
	if i := slices.IndexFunc(candidates, g.Roster.Installed); i >= 0 {
		return candidates[i]
	}
	return names[0]
}

func (s *Session) apply(options Options) {
	m := &s.m
	if options.Trust {
		s.answerTrust(true)
	}
	if options.Agent != "" {
		m.unstall() // the prompt says what to do next, not the limit
		m.switchTo(options.Agent)
	}
	if options.Model != "" {
		m.setModel(options.Model, "")
	}
	if options.Mode != "" {
		m.setMode(options.Mode)
	}
	if options.Prompt != nil {
		m.enqueue(options.Prompt)
	}
}

// Close ends a session's agent and saves it. A worktree in which nothing was done goes with it.
func (g *Manager) Close(s *Session) error {
	err := s.close()
	g.mu.Lock()
	g.sessions = slices.DeleteFunc(g.sessions, func(open *Session) bool { return open == s })
	g.mu.Unlock()
	if place := s.m.state.Place; place.Branch != "" && err == nil {
		if _, kept := s.Folder.State(); errors.Is(kept, store.ErrNoSession) {
			ctx, w := context.Background(), workspace.Worktree(place)
			if work, err := w.Unmerged(ctx); err == nil && len(work) == 0 {
				return w.Remove(ctx)
			}
		}
	}
	return err
}

// CloseAll closes every session, all at once.
func (g *Manager) CloseAll() error {
	g.mu.Lock()
	sessions := slices.Clone(g.sessions)
	g.mu.Unlock()
	results := make(chan error)
	for _, s := range sessions {
		crash.Go(func() { results <- g.Close(s) })
	}
	var err error
	for range sessions {
		err = errors.Join(err, <-results)
	}
	g.awaitRemembered()
	return err
}

// Unmerged names the work that deleting a session would discard with its worktree.
func (g *Manager) Unmerged(ctx context.Context, id string) ([]string, error) {
	state, err := g.Store.Session(id).State()
	if err != nil || state.Branch == "" {
		return nil, err
	}
	return workspace.Worktree(state.Place).Unmerged(ctx)
}

// Delete removes a session that is not open, with its checkpoints and its worktree.
func (g *Manager) Delete(ctx context.Context, id string) error {
	g.awaitRemembered()
	folder := g.Store.Session(id)
	state, _ := folder.State() // an unreadable session can still be deleted
	if err := folder.Delete(); err != nil || state.Branch == "" {
		return err
	}
	return workspace.Worktree(state.Place).Remove(ctx)
}
