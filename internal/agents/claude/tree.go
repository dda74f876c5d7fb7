package claude

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tasuki/internal/agents"
	"tasuki/internal/agents/native"
)

// A tree is the shape of a transcript. Each row names its parent, and the CLI
// resumes the rows above one leaf, as far up as the newest compaction.
type tree struct {
	nodes  []*node // In the order of the file.
	byUUID map[string]*node
	leaf   *node
}

// A node is what matters of a row to the shape of its transcript.
type node struct {
	uuid, parent string
	index        int    // Its place in tree.nodes.
	prompt       string // The id of the user's prompt, if the row is one.
	reply        bool   // The model wrote it.
	boundary     bool   // It begins a compaction, and parent is the last row before that.
	preamble     bool   // The CLI wrote it for a command whose own row comes later.
	beforeDamage bool   // The next row in the file is torn.
}

func newTree() *tree { return &tree{byUUID: map[string]*node{}} }

// add takes one record. It decodes only the rows that may be prompts, which are few and small.
func (t *tree) add(line native.Line) {
	fields := gjson.ParseBytes(line).Map()
	if named := t.byUUID[fields["leafUuid"].Str]; fields["type"].Str == "last-prompt" && named != nil {
		// A process names its own leaf as it ends. One that has fallen behind does not rewind the others.
		if fields["explicit"].Bool() || !t.isAbove(named, t.leaf) {
			t.leaf = named
		}
	}
	if uuid := fields["uuid"].Str; uuid == "" || fields["isSidechain"].Bool() || t.byUUID[uuid] != nil {
		return
	}
	n := newNode(line, fields)
	n.index = len(t.nodes)
	t.nodes = append(t.nodes, n)
	t.byUUID[n.uuid], t.leaf = n, n
}

// newNode clones the ids that it keeps, since each would otherwise hold its whole line in memory.
func newNode(line native.Line, fields map[string]gjson.Result) *node {
	kind := fields["type"].Str
	n := &node{
		uuid:     strings.Clone(fields["uuid"].Str),
		parent:   strings.Clone(fields["parentUuid"].Str),
		reply:    kind == "assistant" && fields["message"].Get("model").Str != syntheticModel,
		preamble: fields["isCompactSummary"].Bool(),
	}
	isMessage := kind == "user" && fields["message"].Get("content.0.type").Str != "tool_result"
	switch {
	case fields["subtype"].Str == "compact_boundary":
		n.boundary, n.parent = true, strings.Clone(fields["logicalParentUuid"].Str)
		n.preamble = fields["compactMetadata"].Get("trigger").Str == "manual"
	case isMessage, kind == "system", fields["attachment"].Get("type").Str == "queued_command":
		var r row
		parse(line, &r)
		if _, kind := r.prompt(); kind.isUsers() {
			n.prompt = r.promptID()
		}
		if r.Meta && strings.HasPrefix(r.Message.Content.text(), "<local-command-caveat>") {
			n.preamble = true
		}
	}
	return n
}

// isAbove reports whether upper is n or one of its ancestors. The steps are counted, since a damaged file may have a cycle.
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
		seen[n] = true
		chain = append(chain, n)
	}
	slices.Reverse(chain)
	return chain
}

// A branch is a run of turns that the CLI does not resume.
type branch struct {
	from, last *node // The row at which it leaves the resumed chain, and its own newest row.
	kind       agents.NativeKind
}

// branches returns the branch of each row that is on one, by the row's uuid. A row whose parent
// is missing is taken to follow the row before it, so that a gap loses nothing more.
func (t *tree) branches() map[string]*branch {
	above := func(n *node) *node {
		if parent := t.byUUID[n.parent]; parent != nil || n.index == 0 {
			return parent
		}
		return t.nodes[n.index-1]
	}
	chain := t.chain(above)
	resumed := map[*node]bool{}
	for _, n := range chain {
		resumed[n] = true
	}
	var all []*branch
	branchOf := map[string]*branch{}
	for _, n := range t.nodes {
		switch parent := above(n); {
		case resumed[n] || parent == nil:
		case branchOf[parent.uuid] != nil:
			branchOf[n.uuid] = branchOf[parent.uuid]
			branchOf[n.uuid].last = n
		case n.prompt != "": // Only a prompt begins a branch, since the results of parallel calls are off the chain too.
			branchOf[n.uuid] = &branch{from: parent, last: n}
			all = append(all, branchOf[n.uuid])
		}
	}
	for _, b := range all {
		b.kind = agents.NativeRewound
		if slices.ContainsFunc(chain, b.overlaps) {
			b.kind = agents.NativeSideTurn
		}
	}
	return branchOf
}

// overlaps reports whether a row is a prompt that was written while the branch went on. That
// tells a second terminal from a rewind, after which the conversation went on without the branch.
func (b *branch) overlaps(n *node) bool {
	return n.prompt != "" && b.from.index < n.index && n.index < b.last.index
}
