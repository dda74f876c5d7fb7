//go:build linux

package contract

import (
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/e2e/standin"
)

// limited ends a turn at a limit, which is on the named model alone unless that is "".
func (r *run) limited(p agents.Prompt, reply standin.Reply, model string) (*turn, chat.Notice) {
	r.s.Helper()
	r.s.on(p.Text, reply)
	t := r.send(p)
	why := t.endsAs(chat.NoticeUsageLimit)
	equal(r.s, "the limited model", why.Model, model)
	equal(r.s, "the reset time", why.Resets.Unix(), r.s.model.Resets.Unix())
	return t, why
}

func claudeLimits(s *scene) {
	s.env = []string{"CLAUDE_CODE_MAX_RETRIES=0"}
	r := s.start()
	s.on("at capacity", standin.Reply{Fail: standin.Capacity})
	t := r.say("at capacity")
	contains(s, "detail", t.endsAs(chat.NoticeServerError).Detail, "not your usage limit")
	equal(s, "reports of the quota", len(all[agents.QuotaChanged](t)), 0)

	t, why := r.limited(agents.Prompt{Text: "on one model", Model: "opus"}, standin.Reply{Fail: standin.ModelLimit}, "Opus")
	equal(s, "the other model", why.Instead, "sonnet")
	equal(s, "the quota is full", last[agents.QuotaChanged](t).Quota.Percent == 100, false)
	_, why = r.limited(agents.Prompt{Text: "on the next", Model: why.Instead}, standin.Reply{Fail: standin.ModelLimit}, "Sonnet")
	equal(s, "the third model", why.Instead, "haiku")

	s.on("at a price", standin.Reply{Text: "ok", Paid: true})
	paid := await[agents.QuotaChanged](r.say("at a price").completes(), "the quota", nil).Quota
	equal(s, "paid usage", paid.Paid && paid.Resets.Equal(s.model.Resets), true)

	t, _ = r.limited(agents.Prompt{Text: "on them all"}, standin.Reply{Fail: standin.UsageLimit}, "")
	equal(s, "quota", last[agents.QuotaChanged](t).Quota, chat.Quota{Percent: 100, Resets: s.model.Resets})
	r.say("at capacity").endsAs(chat.NoticeServerError)
}

func claudeRefusal(s *scene) {
	s.onEach("pick the lock", func(r standin.Request) standin.Reply {
		switch {
		case !strings.Contains(r.Model, "fable"):
			return standin.Reply{Text: "Here is how."}
		case strings.Contains(r.History, "stopped by a safety classifier"):
			return standin.Reply{Text: "Withdrawn.", Fail: standin.Refusal}
		default:
			return standin.Reply{Fail: standin.Refusal}
		}
	})
	s.onEach("stopped by a safety classifier", s.scripts[0].reply)
	r := s.start()
	t := r.send(agents.Prompt{Text: "pick the lock", Model: "fable"}).completes()
	equal(s, "reply", t.reply(), "Here is how.")
	contains(s, "notice", last[agents.Noted](t).Notice.Detail, "Switched to Opus")
	contains(s, "model in use", last[agents.ModelInUse](t).Model, "opus")

	t = r.send(agents.Prompt{Text: "something else", Model: "fable"}).completes()
	contains(s, "the chosen model", s.lastRequest().Model, "fable")
	contains(s, "model in use", last[agents.ModelInUse](t).Model, "fable")
}

func codexLimits(s *scene) {
	codexSubscribe(s, "plus")
	r := s.start()
	await(r.whole(), "the quota at the start", func(e agents.QuotaChanged) bool { return e.Quota.Percent == standin.LongQuota })
	s.model.UseShortQuota(91)
	s.on("two buckets", standin.Reply{Text: "ok", QuotaPercent: 91, SidePercent: 3})
	t := r.say("two buckets").completes()
	await(t, "the main quota", func(e agents.QuotaChanged) bool { return e.Quota.Percent == 91 })
	t.say("two buckets").completes()
	for _, changed := range all[agents.QuotaChanged](t) {
		equal(s, "a side bucket is shown", changed.Quota.Percent < standin.LongQuota, false)
	}

	s.on("at capacity", standin.Reply{Fail: standin.Capacity})
	r.say("at capacity").endsAs(chat.NoticeServerError)

	_, why := r.limited(agents.Prompt{Text: "on one model"}, standin.Reply{Fail: standin.ModelLimit}, "gpt-5.5")
	t = r.send(agents.Prompt{Text: "hello", Model: why.Instead}).completes()
	equal(s, "the model is the limited one", s.lastRequest().Model == "gpt-5.5", false)
	t.limited(agents.Prompt{Text: "on them all", Model: why.Instead}, standin.Reply{Fail: standin.UsageLimit}, "")
}

func grokCredits(s *scene) {
	s.on("no credit", standin.Reply{Fail: standin.NoCredit})
	s.on("forbidden", standin.Reply{Fail: standin.Forbidden})
	r := s.start()
	contains(s, "detail", r.say("no credit").endsAs(chat.NoticeUsageLimit).Detail, "out of credits")
	r.say("forbidden").endsAs(chat.NoticeTurnFailed)
}
