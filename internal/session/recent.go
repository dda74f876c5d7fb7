package session

import (
	"sync"
	"time"

	"tasuki/internal/agents"
)

// reuseFor is how long a CLI's answer about its account stands in for another launch.
const reuseFor = 30 * time.Second

// recent holds each agent's last answers. Its methods are safe from any goroutine.
type recent struct {
	mu      sync.Mutex
	byAgent map[string]answers
}

type answers struct {
	readyAt time.Time // When a probe last found it ready.
	quotaAt time.Time // When its buckets were read.
	buckets []agents.Bucket
	usage   storedUsage // It is as of then, and any change in it outdates the buckets.
}

// storedUsage is what sessions, in any process, have last heard of an agent's limit and quota.
type storedUsage struct {
	limitedUntil int64
	percent      int
}

func (g *Manager) storedUsage(name string) storedUsage {
	return storedUsage{g.Store.Limits()[name].Unix(), g.Store.Quotas()[name].Percent}
}

// isRecent goes by the wall clock, since the monotonic one stands still during sleep.
func isRecent(at time.Time) bool { return time.Since(at.Round(0)) < reuseFor }

func (r *recent) get(name string) answers {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byAgent[name]
}

func (r *recent) update(name string, change func(*answers)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byAgent == nil {
		r.byAgent = map[string]answers{}
	}
	a := r.byAgent[name]
	change(&a)
	r.byAgent[name] = a
}

// forget has the next probe of an agent, and the next read of its quota, go to its CLI.
func (r *recent) forget(name string) { r.update(name, func(a *answers) { *a = answers{} }) }
