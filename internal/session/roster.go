package session

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/i18n"
)

const probeTimeout = 20 * time.Second

// A Roster is the agents, and what all sessions of this window know of their limits.
type Roster struct {
	Agents []agents.Agent

	mu      sync.Mutex
	limited map[string]time.Time

	launching sync.Map // by name, a channel that holds a token while that CLI is being launched
}

// Names lists the agents in their order.
func (r *Roster) Names() []string {
	names := make([]string, len(r.Agents))
	for i, a := range r.Agents {
		names[i] = a.Info().Name
	}
	return names
}

// Find returns the agent of that name, in any letter case.
func (r *Roster) Find(name string) (agents.Agent, error) {
	for _, a := range r.Agents {
		if strings.EqualFold(a.Info().Name, name) {
			return a, nil
		}
	}
	return nil, i18n.SessionUnknownAgent.Err(name, strings.Join(r.Names(), ", "))
}

// Installed reports whether the agent's program is on PATH.
func (r *Roster) Installed(name string) bool {
	a, err := r.Find(name)
	if err == nil {
		_, err = exec.LookPath(a.Info().Command)
	}
	return err == nil
}

// Probe finds out what keeps an agent from working now; nil means that it is ready.
func (r *Roster) Probe(ctx context.Context, name string) *chat.Notice {
	r.mu.Lock()
	until := r.limited[name]
	r.mu.Unlock()
	if until.After(time.Now()) {
		return &chat.Notice{Kind: chat.NoticeUsageLimit, Resets: until}
	}
	a, err := r.Find(name)
	if err != nil {
		return &chat.Notice{Kind: chat.NoticeNotInstalled}
	}
	done, err := r.launchSlot(ctx, name)
	if err != nil {
		return asNotice(err, chat.NoticeLaunchFailed)
	}
	defer done()
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return a.Probe(ctx).Problem
}

// Ready returns those of the named agents that are ready, in the same order.
func (r *Roster) Ready(ctx context.Context, names []string) []string {
	ready := make([]string, len(names))
	var probes sync.WaitGroup
	for i, name := range names {
		probes.Add(1)
		crash.Go(func() {
			defer probes.Done()
			if r.Probe(ctx, name) == nil {
				ready[i] = name
			}
		})
	}
	probes.Wait()
	return slices.DeleteFunc(ready, func(name string) bool { return name == "" })
}

// setLimit notes until when an agent is out; the zero time means that it is back.
func (r *Roster) setLimit(name string, until time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.limited == nil {
		r.limited = map[string]time.Time{}
	}
	r.limited[name] = until
}

func (r *Roster) start(ctx context.Context, name string, options agents.Options, emit func(agents.Event)) (agents.Run, error) {
	a, err := r.Find(name)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	done, err := r.launchSlot(ctx, name)
	if err != nil {
		return nil, err
	}
	defer done()
	return a.Start(ctx, options, emit)
}

// launchSlot lets one probe or start of an agent go at a time. A CLI may set up
// its own store as it launches, and fail if a twin is doing the same.
func (r *Roster) launchSlot(ctx context.Context, name string) (done func(), err error) {
	stored, _ := r.launching.LoadOrStore(name, make(chan struct{}, 1))
	slot := stored.(chan struct{})
	select {
	case slot <- struct{}{}:
		return func() { <-slot }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
