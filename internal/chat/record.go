package chat

import (
	"time"
)

// RecordType says what a Record holds.
type RecordType string

// The types of record, with the fields that each one uses.
var (
	RecordSession    = recordType("session")    // Place, Agent: the first record
	RecordState      = recordType("state")      // State: the fold of all records before it
	RecordUserInput  = recordType("user_input") // ID, Segments, Steer; Text is what a command stood for
	RecordTurnStart  = recordType("turn_start") // Agent; ID is the prompt's, if tasuki sent one
	RecordDelivered  = recordType("delivered")  // with the prompt ID, Agent has the whole conversation; HandoffSize is what that took
	RecordReply      = recordType("reply")      // Agent, Text, Report
	RecordReasoning  = recordType("reasoning")  // Agent, Text
	RecordTool       = recordType("tool")       // Agent, Tool, Text; with Ref it replaces that call's state
	RecordText       = recordType("text")       // more Text for the block Ref
	RecordRetract    = recordType("retract")    // the block Ref is withdrawn
	RecordDecision   = recordType("decision")   // Agent, Decision
	RecordNotice     = recordType("notice")     // Agent, Notice
	RecordTurnEnd    = recordType("turn_end")   // Agent, Status, Compaction, Took; ID and Joins, if it was imported
	RecordChanged    = recordType("changed")    // Changed: what the turn that has just ended did to the files
	RecordOpinion    = recordType("opinion")    // Agent, Question, Text, HandoffSize; ID is the throwaway native session
	RecordSwitch     = recordType("switch")     // Agent
	RecordLeft       = recordType("left")       // Left: what of the user's kit the switch Ref could not take along
	RecordNative     = recordType("native")     // Agent, ID, Text (the exact cwd), and for a copy what it Holds; no ID drops the native session
	RecordForked     = recordType("forked")     // Agent, ID: a copy of its native session has been made, and may never be used
	RecordModel      = recordType("model")      // Agent, Model, Effort: the user's choice
	RecordMode       = recordType("mode")       // Mode, Script
	RecordTitle      = recordType("title")      // Text
	RecordTodos      = recordType("todos")      // Todos
	RecordUsage      = recordType("usage")      // Agent, and Usage, Quota or the Model in use
	RecordCheckpoint = recordType("checkpoint") // Agent, Checkpoint, for the turn, undo or redo that began at Ref; no longer written
	RecordUndo       = recordType("undo")       // ID, Undo
	RecordRedo       = recordType("redo")       // ID; the undo Ref, or without one the last, is taken back; Undo says whether with its messages
	RecordWithdraw   = recordType("withdraw")   // Withdrawal: a hook blocked the newest message
	RecordFolders    = recordType("folders")    // Folders: all the others that the session works in
	RecordBranch     = recordType("branch")     // Text is the new name of a worktree's branch
	RecordPull       = recordType("pull")       // the session has pushed; Pull is its pull request, once there is one
	RecordMove       = recordType("move")       // Place: the session works there from now on
)

// recordTypes holds every type above, so that declaring one is all it takes to read it back.
var recordTypes = map[RecordType]bool{}

func recordType(name RecordType) RecordType {
	recordTypes[name] = true
	return name
}

// A Record is one line of a journal. Apart from an undo, a redo and a checkpoint, no
// record refers to anything before the last one that OpensExchange.
type Record struct {
	V    int        `json:"v"`
	Seq  int64      `json:"seq"`
	Type RecordType `json:"type"`
	Time time.Time  `json:"ts,omitzero"`

	ID          string        `json:"id,omitempty"`
	Ref         int64         `json:"ref,omitempty"`
	Agent       string        `json:"agent,omitempty"`
	Steer       bool          `json:"steer,omitempty"`
	Report      bool          `json:"report,omitempty"`
	Compaction  bool          `json:"aside,omitempty"`  // the turn was no answer to the message
	Script      bool          `json:"script,omitempty"` // a script chose the mode, so a chat does not inherit it
	Segments    []Segment     `json:"segments,omitempty"`
	Question    string        `json:"question,omitempty"`
	Text        string        `json:"text,omitempty"`
	Tool        *Tool         `json:"tool,omitempty"`
	Decision    *Decision     `json:"decision,omitempty"`
	Notice      *Notice       `json:"notice,omitempty"`
	HandoffSize *HandoffSize  `json:"handover,omitempty"`
	Left        []KitItem     `json:"left,omitempty"`
	Joins       int64         `json:"joins,omitempty"` // the message whose checkpoint also covers this imported turn
	Folders     []string      `json:"folders,omitempty"`
	Took        time.Duration `json:"took_ns,omitempty"`
	Continues   bool          `json:"continues,omitempty"` // the reply or reasoning is more of the one before, which had grown too large
	Pull        *PullRequest  `json:"pull,omitempty"`
	Holds       *NativeState  `json:"holds,omitempty"`
	Changed     *Changed      `json:"changed,omitempty"`
	Status      Status        `json:"status,omitempty"`
	Mode        Mode          `json:"mode,omitempty"`
	Model       string        `json:"model,omitempty"`
	Effort      string        `json:"effort,omitempty"`
	Todos       []Todo        `json:"todos,omitempty"`
	Usage       *Usage        `json:"usage,omitempty"`
	Quota       *Quota        `json:"quota,omitempty"`
	Checkpoint  *Checkpoint   `json:"checkpoint,omitempty"`
	Undo        *Undo         `json:"undo,omitempty"`
	Withdrawal  *Withdrawal   `json:"withdrawal,omitempty"`
	Place       *Place        `json:"place,omitempty"`
	State       *State        `json:"state,omitempty"`
}

// Usable reports whether the record is of a known type, and has what that type needs.
func (r Record) Usable() bool {
	switch r.Type {
	case RecordState:
		return r.State != nil && r.State.Seq == r.Seq
	case RecordTool:
		return r.Tool != nil
	case RecordDecision:
		return r.Decision != nil
	case RecordNotice:
		return r.Notice != nil
	case RecordChanged:
		return r.Changed != nil
	case RecordUndo:
		return r.Undo != nil
	case RecordWithdraw:
		return r.Withdrawal != nil
	case RecordMove:
		return r.Place != nil
	default:
		return recordTypes[r.Type]
	}
}

// An Item is a stored block that is read only if it is wanted. One of RecordChanged has only Ended.
type Item struct {
	ID   int64
	Type RecordType // of the record that began it
	Size int64      // of its records, in bytes
	Read func() (*Block, error)
}

// OpensExchange reports whether the record is a message that opens a new exchange.
func (r Record) OpensExchange() bool { return r.Type == RecordUserInput && !r.Steer }

// A Place is where a session works.
type Place struct {
	Project string `json:"project"`          // the folder that tasuki was started in
	Dir     string `json:"dir"`              // the agents' cwd: Project, or the same folder in a worktree
	Branch  string `json:"branch,omitempty"` // a worktree's own branch
	Base    string `json:"base,omitempty"`   // the branch that it came from
}

// A Checkpoint names the state of the files at the start or the end of a turn, in a journal from before the checkpoint log.
// An end with no ID means that no tool ran.
type Checkpoint struct {
	ID  string `json:"id"`
	End bool   `json:"end,omitempty"`
}

// A Withdrawal takes back the message From, which no model has seen. The rest is the State as it was before that.
type Withdrawal struct {
	From    int64  `json:"from"`
	Last    int64  `json:"last,omitempty"`
	Message int64  `json:"message,omitempty"`
	Title   string `json:"title,omitempty"`
}

// An Undo takes back the turns from the message From on. What it does to files is in the checkpoint log.
type Undo struct {
	From         int64   `json:"from"`
	Conversation bool    `json:"conversation,omitempty"`
	Before       *Moment `json:"before,omitempty"` // the state just before that message
}
