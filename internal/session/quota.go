package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/crash"
)

const quotaTimeout = 8 * time.Second

// Quota reads the usage windows of an agent's account from its CLI, with no model call. It is nil for one that does not tell.
func (g *Manager) Quota(ctx context.Context, name string) []agents.Bucket {
	agent, _ := g.Find(name)
	reader, tells := agent.(agents.QuotaReader)
	if !tells {
		return nil
	}
	done, err := g.launchSlot(ctx, name, true)
	if err != nil {
		return nil
	}
	defer done()
	ctx, cancel := context.WithTimeout(ctx, quotaTimeout)
	defer cancel()
	buckets, _ := reader.Quota(ctx) // a probe says what is wrong with an agent
	if fullest, found := agents.FullestBucket(buckets); found {
		_ = g.Store.SetQuota(name, fullest.Quota) // it is only for the first screen
	}
	return buckets
}

// byQuotaLeft drops the agents whose quota is used up, and puts those with little left last. The fallback list keeps its order.
func (g *Manager) byQuotaLeft(ctx context.Context, names []string) (ordered []string) {
	used := make([]int, len(names))
	var reading sync.WaitGroup
	for i, name := range names {
		reading.Go(crash.Guard(func() {
			fullest, _ := agents.FullestBucket(g.Quota(ctx, name))
			used[i] = fullest.Percent
		}))
	}
	reading.Wait()
	var tight []string
	for i, name := range names {
		switch {
		case used[i] >= 100:
		case used[i] >= chat.NearlyFull && !slices.Contains(g.Settings.Fallback, name):
			tight = append(tight, name)
		default:
			ordered = append(ordered, name)
		}
	}
	return append(ordered, tight...)
}
