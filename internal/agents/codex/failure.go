package codex

import (
	"cmp"
	"encoding/json"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

func (c *conversation) failure(e turnError) *chat.Notice {
	notice := &chat.Notice{Kind: e.kind(), Detail: cmp.Or(e.AdditionalDetails, e.Message)}
	if notice.Kind == chat.NoticeUsageLimit {
		c.describeLimit(notice)
	}
	return notice
}

func (e turnError) kind() chat.NoticeKind {
	var name string
	var connection map[string]struct{ HTTPStatusCode int }
	status := 0
	if json.Unmarshal(e.CodexErrorInfo, &name) != nil && json.Unmarshal(e.CodexErrorInfo, &connection) == nil {
		for key, failed := range connection {
			name, status = key, failed.HTTPStatusCode
		}
	}
	switch {
	case status == 401:
		return chat.NoticeLoggedOut
	case status == 429, status >= 500: // A limit of the account's has a name, and no status.
		return chat.NoticeServerError
	case status != 0:
		return chat.NoticeTurnFailed
	}
	switch name {
	case "unauthorized":
		return chat.NoticeLoggedOut
	case "usageLimitExceeded", "rateLimitExceeded", "apiKeySpendLimitExceeded", "projectSpendLimitExceeded", "organizationSpendLimitExceeded":
		return chat.NoticeUsageLimit
	case "internalServerError", "serverOverloaded":
		return chat.NoticeServerError
	case "httpConnectionFailed", "responseStreamConnectionFailed", "responseStreamDisconnected":
		return chat.NoticeOffline
	case "contextWindowExceeded":
		return chat.NoticeOverflow
	default:
		return chat.NoticeTurnFailed
	}
}

// retrying handles a failed model call that Codex will make again. It would
// repeat a 401 for some seconds, and wait for the network without end.
func (c *conversation) retrying(th *thread, e turnError) {
	t, why := c.turn, c.failure(e)
	if t == nil || t.why != nil {
		return
	}
	if th == c.main {
		for _, block := range c.texts {
			c.emit(agents.Retracted{Item: block.item})
		}
		clear(c.texts)
	}
	if why.Kind == chat.NoticeLoggedOut {
		c.abort(why)
		return
	}
	t.retries++
	c.emit(agents.Retrying{Attempt: t.retries, Detail: why.Detail})
	if t.deadline != nil {
		return
	}
	var deadline *time.Timer
	deadline = time.AfterFunc(agents.RetryLimit, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if t.deadline == deadline {
			c.abort(why)
			c.settle()
		}
	})
	t.deadline = deadline
}

// progress ends a spell of retries.
func (c *conversation) progress() {
	if t := c.turn; t != nil && t.deadline != nil {
		t.deadline.Stop()
		t.deadline, t.retries = nil, 0
	}
}
