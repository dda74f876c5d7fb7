package grok

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/chat"
)

var errorTypes = map[string]chat.NoticeKind{
	"auth":           chat.NoticeLoggedOut,
	"rate_limited":   chat.NoticeUsageLimit,
	"context_length": chat.NoticeOverflow,
	"http":           chat.NoticeOffline,
}

// retrying takes the report of a failed call of the model.
func (r *run) retrying(u *update) {
	if u.ErrorType != "" { // The report that retries are exhausted has no type.
		r.lastFailure = errorTypes[u.ErrorType]
	}
	if u.Type == "retrying" {
		r.Retry(&chat.Notice{Kind: cmp.Or(r.lastFailure, chat.NoticeServerError), Detail: firstParagraph(u.Reason)}, 0)
	}
}

// failure explains a prompt's error, whose data is a string or an object.
func (r *run) failure(refusal *jsonrpc.Error) *chat.Notice {
	var data struct {
		Status int `json:"http_status"`
	}
	_ = jsonrpc.Decode(refusal.Data, &data) // Without a status, the last failed call gives the cause.
	r.why.Detail = firstParagraph(strings.TrimPrefix(acp.Detail(refusal), "Internal error: "))
	switch {
	case refusal.Code == acp.CodeAuthRequired, data.Status == 401:
		r.why.Kind = chat.NoticeLoggedOut
	case refusal.Code == codeRateLimited, data.Status == 402, data.Status == 403 && outOfCredit(r.why.Detail):
		r.why.Kind = chat.NoticeUsageLimit
	case data.Status >= 500 && r.why.Kind != chat.NoticeOverflow:
		r.why.Kind = chat.NoticeServerError
	}
	return r.why
}

// outOfCredit tells a spent quota by the server's words, as Grok's own client does: a 403 has other causes too.
func outOfCredit(detail string) bool {
	signs := []string{"credits", "spending limit", "spending-limit", "usage balance", "usage limit"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(strings.ToLower(detail), sign) })
}

// firstParagraph leaves out the table of settings that Grok adds to an error.
func firstParagraph(text string) string {
	first, _, _ := strings.Cut(text, "\n\n")
	return first
}

// blocked tells a prompt that a hook has refused from one that was cancelled.
func blocked(meta json.RawMessage) *chat.Notice {
	var ending struct {
		CancellationCategory string
		CancellationContext  struct{ Reason string }
	}
	_ = jsonrpc.Decode(meta, &ending) // Without it, no hook has refused the prompt.
	if ending.CancellationCategory != "HookDenied" {
		return nil
	}
	return &chat.Notice{Kind: chat.NoticeBlocked, Detail: ending.CancellationContext.Reason}
}
