package session

import (
	"context"
	"time"

	"tasuki/internal/agents"
)

const quotaTimeout = 8 * time.Second

// Quota reads the usage windows of an agent's account from its CLI, with no model call. It is nil for one that does not tell.
func (g *Manager) Quota(ctx context.Context, name string) []agents.Bucket {
	agent, _ := g.Find(name)
	reader, tells := agent.(agents.QuotaReader)
	if !tells {
		return nil
	}
	if last := g.recent.get(name); isRecent(last.quotaAt) && last.usage == g.storedUsage(name) {
		return last.buckets
	}
	done, err := g.launchSlot(ctx, name, true)
	if err != nil {
		return nil
	}
	defer done()
	ctx, cancel := context.WithTimeout(ctx, quotaTimeout)
	defer cancel()
	buckets, err := reader.Quota(ctx)
	if fullest, found := agents.FullestBucket(buckets); found {
		_ = g.Store.SetQuota(name, fullest.Quota) // It is only for the first screen.
	}
	if err == nil { // A probe says what is wrong with an agent.
		usage := g.storedUsage(name)
		g.recent.update(name, func(a *answers) { a.quotaAt, a.buckets, a.usage = time.Now(), buckets, usage })
	}
	return buckets
}
