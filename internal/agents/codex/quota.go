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
	"tasuki/internal/chat"
)

const (
	mainLimit = "codex" // This is the id of the limit on all use.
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
func (q quota) merge(update rateLimits) {
	old := q[update.id()]
	update.LimitName = cmp.Or(update.LimitName, old.LimitName)
	update.Primary, update.Secondary = cmp.Or(update.Primary, old.Primary), cmp.Or(update.Secondary, old.Secondary)
	q[update.id()] = update
}

func (q quota) mergeReply(reply quotaReply) {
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

// fullest returns the fullest of the buckets that limit a model. It has a name if it limits that model alone.
func (q quota) fullest(model string) (fullest agents.Bucket, found bool) {
	all := q.buckets()
	fullest, found = agents.FullestBucket(all)
	for _, b := range all {
		forModel := b.Name != "" && strings.EqualFold(b.Name, model)
		if forModel && (!found || b.Percent > fullest.Percent) {
			fullest, found = b, true
		}
	}
	return fullest, found
}

// readQuota is refused, and so reports nothing, unless the login is a subscription.
func (c *conversation) readQuota() error {
	return callMethod(c, "account/rateLimits/read", struct{}{}, func(reply quotaReply, _ error) {
		c.quota.mergeReply(reply)
		c.reportQuota()
	})
}

// quotaChanged takes an update. Of a response's several limits Codex passes on only the last, so the others are read again.
func (c *conversation) quotaChanged(update rateLimits) error {
	c.quota.merge(update)
	c.reportQuota()
	if update.id() == mainLimit || time.Since(c.quotaReread) < rereadInterval {
		return nil
	}
	c.quotaReread = time.Now()
	return c.readQuota()
}

func (c *conversation) reportQuota() {
	if fullest, found := c.quota.fullest(c.modelInUse); found {
		c.Emit(agents.QuotaChanged{Quota: fullest.Quota})
	}
}

// describeLimit adds when a limit ends and, if it is on one model, which other could go on.
func (c *conversation) describeLimit(why *chat.Notice) {
	fullest, _ := c.quota.fullest(c.modelInUse)
	if fullest.Resets.After(time.Now()) {
		why.Resets = fullest.Resets
	}
	if fullest.Name == "" || fullest.Percent < 100 {
		return
	}
	why.Model = fullest.Name
	for _, model := range c.offered {
		if other, _ := c.quota.fullest(model.ID); other.Percent < 100 {
			why.Instead = model.ID
			return
		}
	}
}

// Quota implements agents.QuotaReader.
func (a *agent) Quota(ctx context.Context) ([]agents.Bucket, error) {
	var reply quotaReply
	err := a.outsideProject(ctx, func(conn *jsonrpc.Conn) error {
		var login struct{ Account struct{ Type string } }
		err := conn.Call(ctx, "account/read", struct{}{}, &login)
		if err == nil && login.Account.Type != "chatgpt" { // Only a subscription has a quota.
			return checkLogin(ctx, conn)
		}
		return conn.Call(ctx, "account/rateLimits/read", struct{}{}, &reply)
	})
	all := quota{}
	all.mergeReply(reply)
	return all.buckets(), err
}
