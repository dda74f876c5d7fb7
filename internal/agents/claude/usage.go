package claude

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents"
	"tasuki/internal/agents/process"
	"tasuki/internal/chat"
)

// A meter is what is known of the context.
type meter struct {
	context   int64
	hasWindow bool // The CLI has said how much of the model's window it uses.
}

// reportContext reports the model and the context's fill from a message of the main agent.
func (d *decoder) reportContext(m message) {
	if m.Model != "" && m.Model != d.model {
		d.model, d.meter.hasWindow = m.Model, false
		d.Emit(agents.ModelInUse{Model: m.Model})
		// In any more detail, the answer would cost dozens of requests to the API.
		d.request(control{Subtype: "get_context_usage", Detail: "summary"}, d.gotWindow)
	}
	if tokens := m.Usage.input(); tokens > 0 && tokens != d.meter.context {
		d.meter.context = tokens
		d.Emit(agents.Used{Usage: chat.Usage{Context: tokens}})
	}
}

func (d *decoder) gotWindow(answer controlResponse) {
	var usage struct {
		Window int64 `json:"maxTokens"`
	}
	if parse(answer.Response, &usage) && usage.Window > 0 {
		d.meter.hasWindow = true
		d.Emit(agents.Used{Usage: chat.Usage{Window: usage.Window}})
	}
}

// reportUsage reports what has been used since the last result. The result's other totals are running ones, which outlast a resume.
func (d *decoder) reportUsage(l *line) {
	var usage chat.Usage
	for _, used := range l.ByModel {
		usage.Input += used.Input + used.CacheRead + used.CacheCreate
		usage.Output += used.Output
		usage.Cost += used.Cost
	}
	if l.ByModel == nil && l.Tokens.input() > 0 { // An older CLI leaves its sub-agents' tokens out.
		usage = chat.Usage{Input: l.Tokens.input(), Output: l.Tokens.Output, RunningCost: l.RunningCost}
	}
	if !d.meter.hasWindow {
		usage.Window = l.ByModel[d.model].Window
	}
	if usage != (chat.Usage{}) {
		d.Emit(agents.Used{Usage: usage})
	}
}

// Quota implements agents.QuotaReader. A read-only run starts no hook and no server, and stores nothing.
func (a agent) Quota(ctx context.Context) (buckets []agents.Bucket, err error) {
	err = process.InEmptyFolder(a.spec(), func(spec process.Spec) error {
		r, err := a.start(ctx, agents.Options{Dir: spec.Dir, ReadOnly: true}, func(agents.Event) {})
		if err != nil {
			return err
		}
		defer r.Close()
		answer, err := r.call(ctx, control{Subtype: "get_usage", OnlyLimits: true})
		buckets = readBuckets(answer)
		return err
	})
	return buckets, err
}

func readBuckets(answer []byte) (buckets []agents.Bucket) {
	const week = 7 * 24 * time.Hour
	limits := gjson.GetBytes(answer, "rate_limits")
	add := func(name string, window time.Duration, limit gjson.Result) {
		known := name != "" && slices.ContainsFunc(buckets, func(b agents.Bucket) bool { return b.Name == name })
		if used := limit.Get("utilization"); used.Type == gjson.Number && !known {
			buckets = append(buckets, agents.NewBucket(name, window, used.Num, limit.Get("resets_at").Time()))
		}
	}
	add("", 5*time.Hour, limits.Get("five_hour"))
	add("", week, limits.Get("seven_day"))
	add("Opus", week, limits.Get("seven_day_opus"))
	add("Sonnet", week, limits.Get("seven_day_sonnet"))
	for _, limit := range limits.Get("model_scoped").Array() {
		add(cmp.Or(limit.Get("display_name").Str, "?"), week, limit)
	}
	return buckets
}
