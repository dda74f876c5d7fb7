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
	prompts []outlined
	ordinal int64 // of the newest record
	heard   bool  // the model's history has just gained a message from the user
}

type outlined struct {
	agents.HeldPrompt
	turn      string
	steer     bool
	compacted bool // before the next one
}

func (a *agent) outline(ctx context.Context, thread string) ([]outlined, error) {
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

// last returns the newest prompt, or one that goes nowhere.
func (o *outline) last() *outlined {
	if len(o.prompts) == 0 {
		return &outlined{}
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
	if ordinal := head.Get("ordinal"); ordinal.Exists() {
		o.last().Damaged = o.last().Damaged || ordinal.Int() > o.ordinal+1
		o.ordinal = ordinal.Int()
	}
	kind := cmp.Or(head.Get("payload.item.type").Str, head.Get("payload.type").Str, head.Get("type").Str)
	switch role := head.Get("payload.role").Str; {
	case role == "user":
		o.heard = true
	case role == "assistant", head.Get("type").Str == "response_item" && strings.HasSuffix(kind, "_call"):
		o.last().Replied, o.heard = true, false
	case slices.Contains(cursorKinds, kind):
		var r record
		if jsonrpc.Decode(line, &r) == nil {
			o.follow(&r)
		}
	}
}

func (o *outline) follow(r *record) {
	p, found := o.step(r)
	isMessage := r.kind() == "user_message" || r.kind() == "UserMessage"
	if found && !p.followUp && (o.heard || !isMessage) {
		o.prompts = append(o.prompts, outlined{HeldPrompt: agents.HeldPrompt{ID: p.id}, turn: o.turn, steer: p.kind == agents.NativeSteer})
	}
	switch r.kind() {
	case "compacted":
		o.last().compacted = true
	case "thread_rolled_back":
		for left := r.Payload.Turns; left > 0 && len(o.prompts) > 0; o.prompts = o.prompts[:len(o.prompts)-1] {
			if !o.last().steer {
				left--
			}
		}
	}
	o.heard = o.heard && !isMessage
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
	prompts, _ := a.outline(ctx, opts.Resume) // what cannot be read has no such prompt
	switch at := slices.IndexFunc(prompts, func(p outlined) bool { return p.ID == opts.ForkAfter }); {
	case at >= 0 && at == len(prompts)-1:
		return "", nil
	case at < 0, prompts[at+1].steer, prompts[at+1].turn == "":
		return "", cmp.Or(ctx.Err(), agents.ErrSessionLost)
	default:
		return prompts[at+1].turn, nil
	}
}
