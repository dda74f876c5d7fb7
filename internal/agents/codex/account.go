package codex

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
)

// listModels reads the pages from cursor on, and then offers them all.
func (c *conversation) listModels(cursor string, offered []agents.Model) error {
	type model struct {
		Model, DisplayName        string
		SupportedReasoningEfforts []struct{ ReasoningEffort string }
	}
	return ask(c, "model/list", listParams{Cursor: cursor}, func(models page[model], _ error) {
		for _, m := range models.Data {
			entry := agents.Model{ID: m.Model, Name: m.DisplayName}
			for _, option := range m.SupportedReasoningEfforts {
				entry.Efforts = append(entry.Efforts, option.ReasoningEffort)
			}
			offered = append(offered, entry)
		}
		if models.NextCursor == "" || c.listModels(models.NextCursor, offered) != nil {
			c.emit(agents.Models{Offered: offered})
		}
	})
}

func (c *conversation) nameModel(model string) {
	if model != c.modelInUse && model != "" {
		c.modelInUse = model
		c.emit(agents.ModelInUse{Model: model})
	}
}

// countTokens reports how far the thread's total has risen, since Codex repeats itself.
func (c *conversation) countTokens(th *thread, usage tokenUsage) {
	var used chat.Usage
	switch {
	case th.spent != nil:
		used.Input = max(usage.Total.InputTokens-th.spent.InputTokens, 0)
		used.Output = max(usage.Total.OutputTokens-th.spent.OutputTokens, 0)
	case th.active != "": // otherwise it is what a resumed thread spent before
		used.Input, used.Output = usage.Last.InputTokens, usage.Last.OutputTokens
	}
	th.spent = &usage.Total
	if th == c.main {
		used.Context, used.Window = usage.Last.TotalTokens, usage.ModelContextWindow
	}
	c.emit(agents.Used{Usage: used})
}

// readQuota is refused, and so reports nothing, unless the login is a subscription.
func (c *conversation) readQuota() error {
	return ask(c, "account/rateLimits/read", struct{}{}, func(reply struct{ RateLimits rateLimits }, _ error) {
		c.reportQuota(reply.RateLimits)
	})
}

func (c *conversation) reportQuota(limits rateLimits) {
	fullest := limits.Primary
	// Of two full windows the longer decides, and that is the secondary.
	if other := limits.Secondary; fullest == nil || other != nil && other.UsedPercent >= fullest.UsedPercent {
		fullest = other
	}
	if fullest != nil {
		c.quotaResets = unixTime(fullest.ResetsAt)
		c.emit(agents.QuotaChanged{Quota: chat.Quota{Percent: int(fullest.UsedPercent), Resets: c.quotaResets}})
	}
}

func unixTime(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}

// Quota implements agents.QuotaReader.
func (a *agent) Quota(ctx context.Context) (buckets []agents.Bucket, err error) {
	var reply struct {
		RateLimits          rateLimits
		RateLimitsByLimitID map[string]rateLimits
	}
	err = process.InEmptyFolder(a.spec, func(spec process.Spec) error {
		return consult(ctx, spec, func(s *server) error {
			var login struct{ Account struct{ Type string } }
			if err := s.Call(ctx, "account/read", struct{}{}, &login); err == nil && login.Account.Type != "chatgpt" {
				return s.checkLogin(ctx)
			}
			return s.Call(ctx, "account/rateLimits/read", struct{}{}, &reply)
		})
	})
	buckets = reply.RateLimits.buckets("")
	for _, id := range slices.Sorted(maps.Keys(reply.RateLimitsByLimitID)) {
		if limits := reply.RateLimitsByLimitID[id]; id != cmp.Or(reply.RateLimits.LimitID, "codex") {
			buckets = append(buckets, limits.buckets(cmp.Or(limits.LimitName, id))...)
		}
	}
	return buckets, err
}

func (l rateLimits) buckets(name string) (buckets []agents.Bucket) {
	for _, window := range []*rateWindow{l.Primary, l.Secondary} {
		if window != nil {
			buckets = append(buckets, agents.NewBucket(name, time.Duration(window.WindowDurationMins)*time.Minute, window.UsedPercent, unixTime(window.ResetsAt)))
		}
	}
	return buckets
}
