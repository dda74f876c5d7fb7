package chat

import (
	"strings"
	"time"
)

// BlockKind says what a transcript block holds.
type BlockKind string

// The kinds of block, with the fields that each one uses.
const (
	BlockUser      BlockKind = "user"      // Segments, HandoffSize; Text is what a command in them stood for
	BlockReply     BlockKind = "reply"     // Text, in Markdown
	BlockReasoning BlockKind = "reasoning" // Text
	BlockTool      BlockKind = "tool"      // Tool; Text is its output
	BlockDecision  BlockKind = "decision"  // Decision
	BlockSwitch    BlockKind = "switch"    // Agent carries on from here
	BlockNotice    BlockKind = "notice"    // Notice
	BlockOpinion   BlockKind = "opinion"   // Text answers Question; no agent is told of it
)

// A Block is one entry of a transcript. It is used by pointer.
type Block struct {
	ID          int64        `json:"id"` // the seq of the record that began it
	Kind        BlockKind    `json:"kind"`
	Agent       string       `json:"agent,omitempty"`
	Time        time.Time    `json:"ts,omitzero"`
	Segments    []Segment    `json:"segments,omitempty"`
	Text        string       `json:"text,omitempty"`
	Question    string       `json:"question,omitempty"`
	Tool        *Tool        `json:"tool,omitempty"`
	Decision    *Decision    `json:"decision,omitempty"`
	Notice      *Notice      `json:"notice,omitempty"`
	HandoffSize *HandoffSize `json:"handover,omitempty"`
	Left        []KitItem    `json:"left,omitempty"`    // what of the user's kit a switch has left behind; see i18n.LeftBehind
	Steer       bool         `json:"steer,omitempty"`   // a message sent into a running turn
	Report      bool         `json:"report,omitempty"`  // a reply that the CLI itself wrote, as for /context
	CutOff      bool         `json:"cut_off,omitempty"` // its turn stopped here, unfinished
	Ended       *Ending      `json:"ended,omitempty"`   // it is the last of a turn

	// MayBeginPage is that of its first record: the store can read the page before it.
	MayBeginPage bool `json:"-"`

	// Rev rises with every change, for caches.
	Rev int `json:"-"`

	stream strings.Builder
}

// OpensExchange reports whether the block is a message that was not sent into a running turn.
func (b *Block) OpensExchange() bool { return b.Kind == BlockUser && !b.Steer }

// Append adds to Text at a cost that does not grow with its length.
func (b *Block) Append(text string) {
	if b.stream.String() != b.Text {
		b.stream.Reset()
		b.stream.WriteString(b.Text)
	}
	b.stream.WriteString(text)
	b.Text = b.stream.String()
}

// An Ending says how long a turn took and what it changed.
type Ending struct {
	Duration time.Duration `json:"duration_ns"`
	Changed
}

// Changed is what an agent did to the files in one turn, by its checkpoints.
type Changed struct {
	Files   int      `json:"files,omitempty"`
	Paths   []string `json:"paths,omitempty"` // of the first hundred
	Added   int      `json:"added,omitempty"` // lines
	Removed int      `json:"removed,omitempty"`
}

// A HandoffSize is the size of the handoff that went in front of a message.
type HandoffSize struct {
	Messages int  `json:"messages"`
	Calls    int  `json:"calls,omitempty"`
	Images   int  `json:"images,omitempty"`
	Bytes    int  `json:"bytes"`
	Whole    bool `json:"whole,omitempty"`     // from the start, not only what the agent had missed
	Masked   int  `json:"masked,omitempty"`    // secrets
	InRecord int  `json:"in_record,omitempty"` // messages and calls that are whole only in the record

	Uncounted bool `json:"uncounted,omitempty"` // The record has more than InRecord, too old to be counted.
}

// AgentTitle is an agent's name as people read it: "claude" is "Claude".
func AgentTitle(name string) string {
	first := Head(name, 1)
	return strings.ToUpper(first) + name[len(first):]
}
