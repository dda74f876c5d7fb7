package claude

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// families are the models that can be offered in place of a limited one, in that order.
var families = []string{"sonnet", "opus", "haiku"}

// limits is what a subscription has said of its limits.
type limits struct {
	reached *rateLimit // The limit that refused the newest model call, if one did.
	model   string     // The model that the CLI's turn began on.
	offered []agents.Model
	spent   []string // The families that have reached a limit of their own.
}

// refuses reports whether a usage limit has refused the call. The CLI also
// reports a 429 that names no limit as rejected, which does not count.
func (l rateLimit) refuses() bool {
	return l.Status == "rejected" && !l.Paid && (l.Window != "" || l.Overage != "")
}

func (l rateLimit) onOneModel() bool { return strings.HasPrefix(l.Window, "seven_day_") }

func (d *decoder) rateLimited(limit rateLimit) {
	d.limits.reached = nil
	if limit.refuses() {
		d.limits.reached = &limit
	}
	var fullest quotaWindow
	if !limit.onOneModel() {
		fullest = limit.quotaWindow
	}
	for name, window := range limit.Windows {
		if (name == "five_hour" || name == "seven_day") && window.Utilization > fullest.Utilization {
			fullest = window
		}
	}
	if limit.Paid || limit.refuses() && !limit.onOneModel() {
		fullest = quotaWindow{Utilization: 1, ResetsAt: limit.ResetsAt}
	}
	if fullest.Utilization > 0 || len(limit.Windows) > 0 { // Otherwise it has given no figure.
		percent := int(math.Round(100 * min(fullest.Utilization, 1)))
		d.Emit(agents.QuotaChanged{Quota: chat.Quota{Percent: percent, Resets: agents.UnixTime(fullest.ResetsAt), Paid: limit.Paid}})
	}
}

// failure names the cause of a failed model call, from the CLI's code for it and its finer one.
func (d *decoder) failure(code, cause, detail string) *chat.Notice {
	why := &chat.Notice{Kind: chat.NoticeTurnFailed, Detail: detail}
	switch {
	case code == "authentication_failed":
		why.Kind = chat.NoticeLoggedOut
	case code == "billing_error":
		why.Kind = chat.NoticeUsageLimit
	case code == "rate_limit" && (cause == "usage_limit_reached" || d.limits.reached != nil): // An older CLI gives no cause.
		why.Kind = chat.NoticeUsageLimit
		d.limits.describe(why)
	case cause == causeUnreachable:
		why.Kind = chat.NoticeOffline
	case code == "server_error", code == "overloaded", code == "rate_limit":
		why.Kind = chat.NoticeServerError
	}
	return why
}

const causeUnreachable = "connection_failed"

// describe adds when the limit ends and, if it is on one model, which other could go on.
func (l *limits) describe(why *chat.Notice) {
	if l.reached == nil {
		return
	}
	why.Resets = agents.UnixTime(l.reached.ResetsAt)
	if !l.reached.onOneModel() {
		return
	}
	family := strings.TrimPrefix(l.reached.Window, "seven_day_")
	if !slices.Contains(families, family) { // The window of the newest model is not named for it.
		family, _, _ = strings.Cut(strings.TrimPrefix(l.model, "claude-"), "-")
	}
	why.Model = cmp.Or(chat.AgentTitle(family), l.reached.Window)
	l.spent = append(l.spent, family)
	for _, other := range families {
		if !slices.Contains(l.spent, other) && slices.ContainsFunc(l.offered, func(m agents.Model) bool { return m.ID == other }) {
			why.Instead = other
			return
		}
	}
}
