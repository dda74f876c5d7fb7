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
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/i18n"
)

const probeTimeout = 20 * time.Second

// Agents describes the agents, in their order.
func (g *Manager) Agents() []agents.Info {
	infos := make([]agents.Info, len(g.Roster))
	for i, a := range g.Roster {
		infos[i] = a.Info()
	}
	return infos
}

// AgentNames lists them by name.
func (g *Manager) AgentNames() (names []string) {
	for _, info := range g.Agents() {
		names = append(names, info.Name)
	}
	return names
}

// Find returns the agent of that name, in any letter case.
func (g *Manager) Find(name string) (agents.Agent, error) {
	for _, a := range g.Roster {
		if cells.Fold(a.Info().Name) == cells.Fold(name) {
			return a, nil
		}
	}
	return nil, i18n.SessionUnknownAgent.Err(name, strings.Join(g.AgentNames(), ", "))
}

// Agent describes the agent of that name, in any letter case.
func (g *Manager) Agent(name string) (agents.Info, error) {
	a, err := g.Find(name)
	if err != nil {
		return agents.Info{Name: name}, err
	}
	return a.Info(), nil
}

// Installed reports whether the agent's program is on PATH.
func (g *Manager) Installed(name string) bool {
	info, err := g.Agent(name)
	if err == nil {
		_, err = exec.LookPath(info.Command)
	}
	return err == nil
}

// Login runs the vendor's sign-in; see agents.Agent.
func (g *Manager) Login(ctx context.Context, name string, remote bool, show func(line string), input <-chan string) error {
	a, err := g.Find(name)
	if err != nil {
		return err
	}
	defer g.recent.forget(name)
	return a.Login(ctx, remote, show, input)
}

// Probe finds out what keeps an agent from working now; nil means that it is ready.
// Only that answer is reused, since the user may mend a problem at any moment.
func (g *Manager) Probe(ctx context.Context, name string) *chat.Notice {
	if until := g.Store.Limits()[name]; until.After(time.Now()) {
		return &chat.Notice{Kind: chat.NoticeUsageLimit, Resets: until}
	}
	a, err := g.Find(name)
	if err != nil {
		return &chat.Notice{Kind: chat.NoticeNotInstalled}
	}
	if isRecent(g.recent.get(name).readyAt) {
		return nil
	}
	done, err := g.launchSlot(ctx, name, true)
	if err != nil {
		return asNotice(err, chat.NoticeLaunchFailed)
	}
	defer done()
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	problem := a.Probe(ctx).Problem
	if problem == nil && ctx.Err() == nil {
		g.recent.update(name, func(a *answers) { a.readyAt = time.Now() })
	}
	return problem
}

// ready returns those of the named agents that can work now, in the same order.
func (g *Manager) ready(ctx context.Context, names []string) []string {
	ready := make([]string, len(names))
	var probes sync.WaitGroup
	for i, name := range names {
		probes.Go(crash.Guard(func() {
			if g.Probe(ctx, name) == nil {
				ready[i] = name
			}
		}))
	}
	probes.Wait()
	return slices.DeleteFunc(ready, func(name string) bool { return name == "" })
}

func (g *Manager) start(ctx context.Context, name string, options agents.Options, emit func(agents.Event)) (agents.Run, error) {
	a, err := g.Find(name)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	done, err := g.launchSlot(ctx, name, false)
	if err != nil {
		return nil, err
	}
	defer done()
	return a.Start(ctx, options, emit)
}

// launchSlot lets one probe or start of an agent go at a time in this process, and
// keeps a probe apart from those of any other. A CLI may set up its own store as it
// launches, and fail if another launch is doing the same.
func (g *Manager) launchSlot(ctx context.Context, name string, probe bool) (done func(), err error) {
	stored, _ := g.launching.LoadOrStore(name, make(chan struct{}, 1))
	slot := stored.(chan struct{})
	select {
	case slot <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	release := g.Store.Launching(ctx, name, probe)
	done = func() {
		release()
		<-slot
	}
	if ctx.Err() != nil {
		done()
		return nil, ctx.Err()
	}
	return done, nil
}
