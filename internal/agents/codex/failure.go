package codex

import (
	"cmp"
	"encoding/json"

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

// retrying handles a failed model call that Codex will make again. It would repeat a 401 for some seconds.
func (c *conversation) retrying(th *thread, e turnError) {
	if c.Turn == nil || c.Stopping() {
		return
	}
	if th == c.main {
		for _, block := range c.texts {
			c.Emit(agents.Retracted{Item: block.item})
		}
		clear(c.texts)
	}
	why := c.failure(e)
	if why.Kind == chat.NoticeLoggedOut {
		c.Abort(why)
	}
	c.Retry(why, 0)
}
