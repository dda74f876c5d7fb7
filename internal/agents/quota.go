package agents

import (
	"context"
	"time"

	"tasuki/internal/chat"
)

// A QuotaReader is an Agent that can tell its account's quota.
type QuotaReader interface {
	// Quota starts the CLI in an empty folder and requests the quota, with no session and no model call. The CLI
	// goes to the network, so ctx needs a deadline. An account with no quota, as with an API key, has no buckets.
	Quota(ctx context.Context) ([]Bucket, error)
}

// A Bucket is one of an account's usage windows.
type Bucket struct {
	chat.Quota
	Name   string        // The model or the feature that it limits, or "" if it limits all use.
	Window time.Duration // The window's length, or zero if that is not known.
}

// FullestBucket returns the fullest of the buckets that limit all use, and whether there is one.
func FullestBucket(buckets []Bucket) (fullest Bucket, found bool) {
	for _, b := range buckets {
		fuller := b.Percent > fullest.Percent
		lastsLonger := b.Percent == fullest.Percent && b.Resets.After(fullest.Resets)
		if b.Name == "" && (!found || fuller || lastsLonger) {
			fullest, found = b, true
		}
	}
	return fullest, found
}

// NewBucket takes a percentage as a CLI gives it.
func NewBucket(name string, window time.Duration, percent float64, resets time.Time) Bucket {
	return Bucket{Quota: chat.Quota{Percent: int(min(max(percent, 0), 100)), Resets: resets}, Name: name, Window: window}
}

// UnixTime reads a time in seconds, where zero is no time.
func UnixTime(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}
