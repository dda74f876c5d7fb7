package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
	"tasuki/internal/session/machine"
)

// headStart is how long the first candidate is checked alone. It usually takes over, and other launches would slow it.
const headStart = 2 * time.Second

// findAgents answers a FindAgents. The answer does not wait for the probes that it has no use for.
func (s *Session) findAgents(e machine.FindAgents) {
	g := s.manager
	ctx, cancel := context.WithCancel(s.ctx)
	g.searches.Store(e.ID, cancel)
	s.background(func() error {
		var checks sync.WaitGroup
		defer checks.Wait()
		defer g.cancelSearch(e.ID)
		found := machine.AgentsFound{ID: e.ID}
		if !e.BestOnly {
			found.Ready = g.ready(ctx, e.Candidates)
		} else if best := g.bestAgent(ctx, &checks, e.Candidates); best != "" {
			found.Ready = []string{best}
		}
		s.inbox.Put(found)
		return nil
	})
}

func (g *Manager) cancelSearch(id string) {
	if cancel, found := g.searches.LoadAndDelete(id); found {
		cancel.(context.CancelFunc)()
	}
}

// bestAgent returns the first of the agents that is ready and has quota left, or "". One with little left comes
// last, unless it is on the fallback list. The checks that it no longer needs go on in the group until ctx ends.
func (g *Manager) bestAgent(ctx context.Context, checks *sync.WaitGroup, names []string) string {
	begin := make(chan struct{})
	endHeadStart := sync.OnceFunc(func() { close(begin) })
	defer time.AfterFunc(headStart, endHeadStart).Stop()
	percents := make([]chan int, len(names))
	for i, name := range names {
		percents[i] = make(chan int, 1)
		checks.Go(crash.Guard(func() {
			if i > 0 {
				_ = await(ctx, begin) // A check whose ctx has ended launches nothing.
			}
			percents[i] <- g.percentUsed(ctx, name)
		}))
	}
	var nearlyFull string
	for i, name := range names {
		switch used := <-percents[i]; {
		case used >= 100:
		case used < chat.NearlyFull || slices.Contains(g.Settings.Fallback, name):
			return name
		case nearlyFull == "":
			nearlyFull = name
		}
		endHeadStart()
	}
	return nearlyFull
}

// percentUsed finds out afresh how much of an agent's quota is used. It is 100 for an agent that cannot work.
func (g *Manager) percentUsed(ctx context.Context, name string) int {
	g.recent.forget(name)
	if g.Probe(ctx, name) != nil {
		return 100
	}
	fullest, _ := agents.FullestBucket(g.Quota(ctx, name))
	return fullest.Percent
}
