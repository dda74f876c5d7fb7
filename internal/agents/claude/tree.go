package claude

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
)

// A tree is the shape of a transcript. Each row names its parent, and the CLI
// resumes the rows above one leaf, as far up as the newest compaction.
type tree struct {
	nodes  []*node // in the order of the file
	byUUID map[string]*node
	leaf   *node
}

// A node is what matters of a row to the shape of its transcript.
type node struct {
	uuid, parent string
	index        int
	prompt       string // the id of the user's prompt that it is, if it is one
	reply        bool
	boundary     bool // of a compaction; parent is then the row before that
	leading      bool // the CLI wrote it for a command whose own row comes later
	beforeDamage bool // the next row is torn
}

// readTree takes a row that is glued to a torn one only if asked to mend, since the CLI does not.
func readTree(ctx context.Context, path string, mend bool) (*tree, error) {
	t := &tree{byUUID: map[string]*node{}}
	for line, err := range (native.Span{Path: path}).Lines(ctx) {
		if err != nil {
			return nil, err
		}
		if line.Whole() {
			t.add(line)
			continue
		}
		if t.leaf != nil && line.Has(`"parentUuid"`) {
			t.leaf.beforeDamage = true
		}
		if mend {
			records, _ := line.Records()
			for _, record := range records {
				t.add(record)
			}
		}
	}
	return t, nil
}

// add decodes only the rows that may be prompts, which are few and small.
func (t *tree) add(line native.Line) {
	fields := gjson.ParseBytes(line).Map()
	kind, uuid := fields["type"].Str, fields["uuid"].Str
	if named := t.byUUID[fields["leafUuid"].Str]; kind == "last-prompt" && named != nil {
		// A process names its own leaf as it ends. One that has fallen behind does not rewind the others.
		if fields["explicit"].Bool() || !t.isAbove(named, t.leaf) {
			t.leaf = named
		}
	}
	if uuid == "" || fields["isSidechain"].Bool() || t.byUUID[uuid] != nil {
		return
	}
	n := &node{uuid: strings.Clone(uuid), parent: strings.Clone(fields["parentUuid"].Str), index: len(t.nodes)}
	n.reply = kind == "assistant" && fields["message"].Get("model").Str != syntheticModel
	n.leading = fields["isCompactSummary"].Bool()
	switch {
	case fields["subtype"].Str == "compact_boundary":
		n.boundary, n.parent = true, strings.Clone(fields["logicalParentUuid"].Str)
		n.leading = fields["compactMetadata"].Get("trigger").Str == "manual"
	case kind == "user" && fields["message"].Get("content.0.type").Str != "tool_result",
		kind == "system", fields["attachment"].Get("type").Str == "queued_command":
		var r row
		parse(line, &r)
		if _, voice := r.prompt(); voice.isUsers() {
			n.prompt = r.promptID()
		}
		n.leading = n.leading || r.Meta && strings.HasPrefix(r.Message.Content.text(), "<local-command-caveat>")
	}
	t.nodes, t.byUUID[n.uuid], t.leaf = append(t.nodes, n), n, n
}

func (t *tree) isAbove(upper, n *node) bool {
	for steps := len(t.nodes); n != nil && n.index > upper.index && steps > 0; steps-- {
		n = t.byUUID[n.parent]
	}
	return n == upper
}

// chain returns the rows from the top down to the leaf, going up by the given function.
func (t *tree) chain(above func(*node) *node) (chain []*node) {
	seen := map[*node]bool{}
	for n := t.leaf; n != nil && !seen[n]; n = above(n) {
		seen[n], chain = true, append(chain, n)
	}
	slices.Reverse(chain)
	return chain
}

// linked returns the chain as far up as each parent was written. The CLI can
// bridge a gap of a few seconds, but even then a row is lost.
func (a agent) linked(ctx context.Context, dir, session string) ([]*node, error) {
	path := findTranscript(a.store("projects"), dir, session)
	if path == "" {
		return nil, agents.ErrSessionLost
	}
	t, err := readTree(ctx, path, false)
	if err != nil {
		return nil, err
	}
	return t.chain(func(n *node) *node { return t.byUUID[n.parent] }), nil
}

// Held implements agents.Forker.
func (a agent) Held(ctx context.Context, session agents.NativeSession) (held agents.Held, err error) {
	chain, err := a.linked(ctx, session.Dir, session.ID)
	for _, n := range chain {
		if n.boundary {
			held.Prompts, held.Summarised = held.Prompts[max(len(held.Prompts)-1, 0):], true
		}
		if n.prompt != "" {
			held.Prompts = append(held.Prompts, agents.HeldPrompt{ID: n.prompt})
		}
		if count := len(held.Prompts); count > 0 {
			last := &held.Prompts[count-1]
			last.Replied, last.Damaged = last.Replied || n.reply, last.Damaged || n.beforeDamage
		}
	}
	return held, err
}

// forkPoint returns the last row that a fork keeps, or "" for all of them.
func (a agent) forkPoint(ctx context.Context, opts agents.Options) (string, error) {
	chain, _ := a.linked(ctx, opts.Dir, opts.Resume) // what cannot be read has no such prompt
	at := slices.IndexFunc(chain, func(n *node) bool { return n.prompt == opts.ForkAfter })
	if at < 0 {
		return "", agents.ErrSessionLost
	}
	kept := slices.IndexFunc(chain[at+1:], func(n *node) bool { return n.prompt != "" })
	if kept < 0 {
		return "", nil
	}
	for kept > 0 && chain[at+kept].leading {
		kept--
	}
	return chain[at+kept].uuid, nil
}

// A branch is a run of turns that the CLI does not resume.
type branch struct {
	from, last *node // the row that it leaves the chain at, and its newest one
}

// branches returns the branch of each row that is on one. A row whose parent is
// missing is taken to follow the row before it, so that a gap loses nothing more.
func (t *tree) branches() (of map[string]*branch, chain []*node) {
	above := func(n *node) *node {
		if parent := t.byUUID[n.parent]; parent != nil || n.index == 0 {
			return parent
		}
		return t.nodes[n.index-1]
	}
	chain = t.chain(above)
	resumed := map[*node]bool{}
	for _, n := range chain {
		resumed[n] = true
	}
	of = map[string]*branch{}
	for _, n := range t.nodes {
		// Only a prompt begins a branch: the results of parallel calls are off the chain too.
		switch parent := above(n); {
		case resumed[n] || parent == nil:
		case of[parent.uuid] != nil:
			of[n.uuid] = of[parent.uuid]
			of[n.uuid].last = n
		case n.prompt != "":
			of[n.uuid] = &branch{from: parent, last: n}
		}
	}
	return of, chain
}

// kind tells a rewind, after which the conversation went on without the branch, from a second terminal.
func (b *branch) kind(chain []*node) agents.NativeKind {
	overlaps := slices.ContainsFunc(chain, func(n *node) bool { return n.prompt != "" && b.from.index < n.index && n.index < b.last.index })
	if overlaps {
		return agents.NativeSideTurn
	}
	return agents.NativeRewound
}
