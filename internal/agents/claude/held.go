package claude

import (
	"context"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
)

// resumedChain returns the rows that the CLI would resume, as far up as each parent was written.
// The CLI can bridge a gap of a few seconds, but even then a row is lost.
func (a agent) resumedChain(ctx context.Context, dir, session string) ([]*node, error) {
	path := findTranscript(a.store("projects"), dir, session)
	if path == "" {
		return nil, agents.ErrSessionLost
	}
	t := newTree()
	for line, err := range (native.Span{Path: path}).Lines(ctx) {
		switch {
		case err != nil:
			return nil, err
		case line.Whole():
			t.add(line)
		case t.leaf != nil && line.Has(`"parentUuid"`): // The CLI skips all of a torn line, with any whole row that follows on it.
			t.leaf.beforeDamage = true
		}
	}
	return t.chain(func(n *node) *node { return t.byUUID[n.parent] }), nil
}

// Held implements agents.Forker.
func (a agent) Held(ctx context.Context, session agents.NativeSession) (held agents.Held, err error) {
	chain, err := a.resumedChain(ctx, session.Dir, session.ID)
	for _, n := range chain {
		if n.boundary { // Only the prompt that the compaction followed stays in the list.
			held.Prompts = held.Prompts[max(len(held.Prompts)-1, 0):]
			held.Summarised = true
		}
		if n.prompt != "" {
			held.Prompts = append(held.Prompts, agents.HeldPrompt{ID: n.prompt})
		}
		if count := len(held.Prompts); count > 0 {
			last := &held.Prompts[count-1]
			last.Replied = last.Replied || n.reply
			last.Damaged = last.Damaged || n.beforeDamage
		}
	}
	return held, err
}

// forkPoint returns the uuid of the last row that a fork keeps, or "" if it keeps them all.
func (a agent) forkPoint(ctx context.Context, opts agents.Options) (string, error) {
	chain, _ := a.resumedChain(ctx, opts.Dir, opts.Resume) // A transcript that cannot be read has no such prompt.
	at := slices.IndexFunc(chain, func(n *node) bool { return n.prompt == opts.ForkAfter })
	if at < 0 {
		return "", agents.ErrSessionLost
	}
	between := slices.IndexFunc(chain[at+1:], func(n *node) bool { return n.prompt != "" })
	if between < 0 {
		return "", nil
	}
	last := at + between
	for last > at && chain[last].preamble { // A preamble belongs to the next prompt.
		last--
	}
	return chain[last].uuid, nil
}
