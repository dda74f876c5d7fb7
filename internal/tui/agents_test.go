package tui

import (
	"context"
	"sync/atomic"
	"testing"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

// A hangingAgent answers nothing until it is cancelled.
type hangingAgent struct {
	agents.Agent
	launches *atomic.Int32 // those that are still open
}

func (a hangingAgent) Probe(ctx context.Context) agents.Readiness {
	_, err := a.Quota(ctx)
	return agents.Readiness{Problem: agents.Problem(err)}
}

func (a hangingAgent) Quota(ctx context.Context) ([]agents.Bucket, error) {
	a.launches.Add(1)
	defer a.launches.Add(-1)
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestAListEndsItsProbesAsItCloses(t *testing.T) {
	for _, c := range []struct {
		command string
		key     rune
	}{{"/agent", tea.KeyEnter}, {"/agent", tea.KeyEscape}, {"/usage", tea.KeyEscape}} {
		inRig(t, 80, 24, func(r *rig) {
			var launches atomic.Int32
			r.manager.Roster[1] = hangingAgent{r.manager.Roster[1], &launches}
			r.press(c.command, tea.KeyEnter)
			open := launches.Load()
			r.press(c.key)
			if left := launches.Load(); open != 1 || left != 0 {
				t.Errorf("%s had %d launches, and %d once it had closed", c.command, open, left)
			}
		})
	}
}

func TestEnterIsNotOfferedWhileAnAgentIsLookedFor(t *testing.T) {
	inRig(t, 80, 24, func(r *rig) {
		r.update(func(s *api.Snapshot) {
			s.Status, s.Hold, s.State.Open = chat.StatusRateLimited, api.FindingAgent, true
		})
		r.shows("Looking for an agent")
		r.lacks("go on")
	})
}
