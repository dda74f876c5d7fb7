package codex

import (
	"cmp"

	"github.com/tidwall/gjson"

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

// cause reads an error's name and, if a connection failed, its HTTP status.
func (e turnError) cause() (name string, status int) {
	info := gjson.ParseBytes(e.CodexErrorInfo)
	if !info.IsObject() {
		return info.Str, 0
	}
	for key, details := range info.Map() {
		name, status = key, int(details.Get("httpStatusCode").Int())
	}
	return name, status
}

func (e turnError) kind() chat.NoticeKind {
	name, status := e.cause()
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

// retrying handles a failed model call that Codex will make again. A 401 ends
// the turn at once, since Codex would repeat it for some seconds.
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
