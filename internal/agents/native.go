package agents

import (
	"time"

	"tasuki/internal/chat"
)

// A NativeSession is a session in a CLI's own store.
type NativeSession struct {
	ID, Dir, Title string
	Updated        time.Time
}

// Held is what a native session holds.
type Held struct {
	// Prompts has steers, commands and compactions too, oldest first. Those that
	// the user gave in the vendor's own client are among them, imported or not.
	Prompts []HeldPrompt
	// Summarised says that a compaction stands for all that came before Prompts. The first
	// prompt is then the one that the compaction followed, unless a fork has left that behind.
	Summarised bool
}

// A HeldPrompt is one prompt of Held, with what follows it up to the next.
type HeldPrompt struct {
	ID      string // It is the id in Delivered.NativeID and NativeTurn, and a fork keeps it.
	Replied bool   // A reply or a call follows it.
	Damaged bool   // Something that followed it is lost. A later handoff does not clear this.
}

// A NativeTurn is one prompt of a NativeSession, with what followed it up to the next.
type NativeTurn struct {
	ID     string // the Delivered.NativeID if tasuki sent it; in any case the same at every reading
	Kind   NativeKind
	Time   time.Time
	Prompt string        // as the user wrote it; "" if the CLI began the turn
	Body   string        // what a command in Prompt stood for
	Images []Image       // the images that came with Prompt
	Blocks []*chat.Block // replies, reasoning, tools, decisions, and notices
	Todos  []chat.Todo   // the list at its end; nil if it did not change
	CutOff bool
	Unread int // how many of the CLI's records could not be read
}

// NativeKind says what part a NativeTurn has in its conversation.
type NativeKind int

// The kinds of native turn.
const (
	NativeMessage    NativeKind = iota // it begins a turn
	NativeSteer                        // it was sent into the turn before it, which goes on here
	NativeCompaction                   // the user asked for one; it has no Prompt
	NativeSideTurn                     // it was taken in a second terminal, on a branch that the CLI does not resume
	NativeRewound                      // it is on a branch that the user has left
)

// An Image is one that a native session holds.
type Image struct {
	Name string // with the extension of its type
	Data []byte
}
