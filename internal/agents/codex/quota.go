package codex

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
)

const (
	mainLimit = "codex" // the id of the limit on all use
	// rereadInterval spaces out the reads of the quota, each of which goes to the network.
	rereadInterval = time.Minute
)

// A quota is an account's limits, by id.
type quota map[string]rateLimits

// quotaReply answers account/rateLimits/read.
type quotaReply struct {
	RateLimits          rateLimits
	RateLimitsByLimitID map[string]rateLimits
}

func (l rateLimits) id() string { return cmp.Or(l.LimitID, mainLimit) }

// merge keeps what an update leaves out.
func (q quota) merge(news rateLimits) {
	old := q[news.id()]
	news.LimitName = cmp.Or(news.LimitName, old.LimitName)
	news.Primary, news.Secondary = cmp.Or(news.Primary, old.Primary), cmp.Or(news.Secondary, old.Secondary)
	q[news.id()] = news
}

func (q quota) take(reply quotaReply) {
	for id, limits := range reply.RateLimitsByLimitID {
		limits.LimitID = id
		q.merge(limits)
	}
	q.merge(reply.RateLimits)
}

func (q quota) buckets() (all []agents.Bucket) {
	for _, id := range slices.Sorted(maps.Keys(q)) {
		all = append(all, q[id].buckets()...)
	}
	slices.SortStableFunc(all, func(a, b agents.Bucket) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

func (l rateLimits) buckets() (buckets []agents.Bucket) {
	name := ""
	if l.id() != mainLimit {
		name = cmp.Or(l.LimitName, l.LimitID)
	}
	for _, w := range []*rateWindow{l.Primary, l.Secondary} {
		if w != nil {
			buckets = append(buckets, agents.NewBucket(name, time.Duration(w.WindowDurationMins)*time.Minute, w.UsedPercent, agents.UnixTime(w.ResetsAt)))
		}
	}
	return buckets
}

// binding returns the fullest of the buckets that hold a model back. One for that model alone keeps its name.
func (q quota) binding(model string) (binding agents.Bucket, found bool) {
	all := q.buckets()
	binding, found = agents.Binding(all)
	for _, b := range all {
		if b.Name != "" && strings.EqualFold(b.Name, model) && (!found || b.Percent > binding.Percent) {
			binding, found = b, true
		}
	}
	return binding, found
}

// readQuota is refused, and so reports nothing, unless the login is a subscription.
func (c *conversation) readQuota() error {
	return ask(c, "account/rateLimits/read", struct{}{}, func(reply quotaReply, _ error) {
		c.quota.take(reply)
		c.reportQuota()
	})
}

// quotaChanged takes an update. Of a response's several limits Codex passes on only the last, so the others are asked for.
func (c *conversation) quotaChanged(news rateLimits) error {
	c.quota.merge(news)
	c.reportQuota()
	if news.id() == mainLimit || time.Since(c.quotaReread) < rereadInterval {
		return nil
	}
	c.quotaReread = time.Now()
	return c.readQuota()
}

func (c *conversation) reportQuota() {
	if binding, found := c.quota.binding(c.modelInUse); found {
		c.Emit(agents.QuotaChanged{Quota: binding.Quota})
	}
}

// describeLimit adds when a limit ends and, if it is on one model, which other could go on.
func (c *conversation) describeLimit(why *chat.Notice) {
	binding, _ := c.quota.binding(c.modelInUse)
	if binding.Resets.After(time.Now()) {
		why.Resets = binding.Resets
	}
	if binding.Name == "" || binding.Percent < 100 {
		return
	}
	why.Model = binding.Name
	for _, model := range c.offered {
		if other, _ := c.quota.binding(model.ID); other.Percent < 100 {
			why.Instead = model.ID
			return
		}
	}
}

// Quota implements agents.QuotaReader.
func (a *agent) Quota(ctx context.Context) ([]agents.Bucket, error) {
	var reply quotaReply
	err := process.InEmptyFolder(a.spec, func(spec process.Spec) error {
		return consult(ctx, spec, func(s *jsonrpc.Conn) error {
			var login struct{ Account struct{ Type string } }
			if err := s.Call(ctx, "account/read", struct{}{}, &login); err == nil && login.Account.Type != "chatgpt" {
				return checkLogin(ctx, s)
			}
			return s.Call(ctx, "account/rateLimits/read", struct{}{}, &reply)
		})
	})
	all := quota{}
	all.take(reply)
	return all.buckets(), err
}
