package client

import (
	"slices"
	"time"

	"tasuki/internal/chat"
	"tasuki/internal/session/api"
)

// gather returns the next update. One that comes during the pause, and can wait, is merged with those
// that follow. A steady stream thus draws when its next update comes, and needs no timer to wake it.
func gather(updates <-chan api.Update, pause time.Duration, status chat.Status) (api.Update, bool) {
	began := time.Now()
	update, open := <-updates
	for open && time.Since(began) < pause && canWait(update, status) {
		select {
		case next, more := <-updates:
			if !more {
				return update, true
			}
			update.Merge(next)
		case <-time.After(pause*3/2 - time.Since(began)): // The extra half lets a steady stream's next update come first.
		}
	}
	return update, open
}

// canWait reports whether an update only brings more of an agent's work.
func canWait(u api.Update, status chat.Status) bool {
	return u.Status == status && u.Page == nil && len(u.Drafts)+len(u.Alerts) == 0 && OnlyProgress(u)
}

// OnlyProgress reports whether an update has records, and all of them are text, calls or their cost.
func OnlyProgress(u api.Update) bool {
	return len(u.Records) > 0 && !slices.ContainsFunc(u.Records, func(r chat.Record) bool {
		return r.Type != chat.RecordText && r.Type != chat.RecordTool && r.Type != chat.RecordUsage
	})
}
