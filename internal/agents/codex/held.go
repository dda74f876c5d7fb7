package codex

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/native"
)

// An outline is the prompts that a rollout gives the model.
type outline struct {
	cursor
	prompts   []outlinedPrompt
	ordinal   int64 // This is the number of the newest record.
	inHistory bool  // The model's history has just gained a message from the user.
}

type outlinedPrompt struct {
	agents.HeldPrompt
	turn      string
	steer     bool
	compacted bool // A compaction came between this prompt and the next.
}

func (a *agent) outline(ctx context.Context, thread string) ([]outlinedPrompt, error) {
	spans, err := a.rollouts().spans(ctx, thread)
	o := outline{ordinal: -1}
	for _, span := range spans {
		for line, err := range span.Lines(ctx) {
			if err != nil {
				return nil, err
			}
			o.add(line)
		}
	}
	return o.prompts, err
}

// last returns the newest prompt, or a throwaway if there is none.
func (o *outline) last() *outlinedPrompt {
	if len(o.prompts) == 0 {
		return &outlinedPrompt{}
	}
	return &o.prompts[len(o.prompts)-1]
}

// add looks at the start of each line, and decodes only the few that a cursor needs.
func (o *outline) add(line native.Line) {
	if !line.Whole() {
		o.last().Damaged = o.last().Damaged || line.Has(`"response_item"`)
		return
	}
	head := line[:min(len(line), 512)]
	if ordinal := head.Get("ordinal"); ordinal.Exists() { // A gap means that a record is lost.
		o.last().Damaged = o.last().Damaged || ordinal.Int() > o.ordinal+1
		o.ordinal = ordinal.Int()
	}
	kind := kindOf(head.Get("payload.item.type").Str, head.Get("payload.type").Str, head.Get("type").Str)
	switch role := head.Get("payload.role").Str; {
	case role == "user":
		o.inHistory = true
	case role == "assistant", head.Get("type").Str == "response_item" && strings.HasSuffix(string(kind), "_call"):
		o.last().Replied, o.inHistory = true, false
	case slices.Contains(cursorKinds, kind):
		var r record
		if jsonrpc.Decode(line, &r) == nil {
			o.follow(&r)
		}
	}
}

func (o *outline) follow(r *record) {
	p, found := o.step(r)
	isMessage := r.kind() == recordUserMessage
	if found && !p.followUp && (o.inHistory || !isMessage) {
		o.prompts = append(o.prompts, outlinedPrompt{HeldPrompt: agents.HeldPrompt{ID: p.id}, turn: o.turn, steer: p.kind == agents.NativeSteer})
	}
	switch r.kind() {
	case recordCompacted:
		o.last().compacted = true
	case recordRolledBack:
		for left := r.Payload.Turns; left > 0 && len(o.prompts) > 0; {
			if !o.last().steer {
				left--
			}
			o.prompts = o.prompts[:len(o.prompts)-1]
		}
	default:
	}
	o.inHistory = o.inHistory && !isMessage
}

// Held implements agents.Forker.
func (a *agent) Held(ctx context.Context, session agents.NativeSession) (held agents.Held, err error) {
	prompts, err := a.outline(ctx, session.ID)
	for _, p := range prompts {
		if p.compacted {
			held = agents.Held{Summarised: true}
		}
		held.Prompts = append(held.Prompts, p.HeldPrompt)
	}
	return held, err
}

// forkPoint returns the first turn that a fork leaves out, or "" for none. Codex cuts only between its turns.
func (a *agent) forkPoint(ctx context.Context, opts agents.Options) (string, error) {
	prompts, _ := a.outline(ctx, opts.Resume) // What cannot be read has no such prompt.
	switch at := slices.IndexFunc(prompts, func(p outlinedPrompt) bool { return p.ID == opts.ForkAfter }); {
	case at >= 0 && at == len(prompts)-1:
		return "", nil
	case at < 0, prompts[at+1].steer, prompts[at+1].turn == "":
		return "", cmp.Or(ctx.Err(), agents.ErrSessionLost)
	default:
		return prompts[at+1].turn, nil
	}
}
