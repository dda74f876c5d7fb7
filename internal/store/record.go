package store

import (
	"time"

	"tasuki/internal/chat"
)

// Version is the journal format that this release writes.
const Version = 1

// Type says what a Record holds.
type Type string

// The types of record, with the fields that each one uses.
const (
	TypeSession    Type = "session"    // Place, Agent: the first record
	TypeState      Type = "state"      // State: the fold of all records before it
	TypeUserInput  Type = "user_input" // ID, Segments, Steer
	TypeTurnStart  Type = "turn_start" // Agent; ID is the prompt's, if tasuki sent one
	TypeDelivered  Type = "delivered"  // Agent has the whole conversation; Handover is what that took
	TypeReply      Type = "reply"      // Agent, Text
	TypeReasoning  Type = "reasoning"  // Agent, Text
	TypeTool       Type = "tool"       // Agent, Tool, Text; with Ref it replaces that call's state
	TypeText       Type = "text"       // more Text for the block Ref
	TypeRetract    Type = "retract"    // the block Ref is withdrawn
	TypeDecision   Type = "decision"   // Agent, Decision
	TypeNotice     Type = "notice"     // Agent, Notice
	TypeTurnEnd    Type = "turn_end"   // Agent, Status, Aside; ID, if it was imported
	TypeOpinion    Type = "opinion"    // Agent, Question, Text; ID is the throwaway native session
	TypeSwitch     Type = "switch"     // Agent
	TypeNative     Type = "native"     // Agent, ID, Text (the exact cwd); no ID drops the native session
	TypeModel      Type = "model"      // Agent, Model, Effort: the user's choice
	TypeMode       Type = "mode"       // Mode
	TypeTitle      Type = "title"      // Text
	TypeTodos      Type = "todos"      // Todos
	TypeUsage      Type = "usage"      // Agent, and Usage, Quota or the Model in use
	TypeCheckpoint Type = "checkpoint" // Agent, Checkpoint, for the turn, undo or redo that began at Ref
	TypeUndo       Type = "undo"       // Undo
	TypeRedo       Type = "redo"       // the last undo is taken back
)

// A Record is one line of a journal. Apart from an undo and a checkpoint, no
// record refers to anything before the last one that StartsPage, so a journal
// can be read from any such record on.
type Record struct {
	V    int       `json:"v"`
	Seq  int64     `json:"seq"`
	Type Type      `json:"type"`
	Time time.Time `json:"ts,omitzero"`

	ID         string         `json:"id,omitempty"`
	Ref        int64          `json:"ref,omitempty"`
	Agent      string         `json:"agent,omitempty"`
	Steer      bool           `json:"steer,omitempty"`
	Aside      bool           `json:"aside,omitempty"` // the turn was no answer to the message
	Segments   []chat.Segment `json:"segments,omitempty"`
	Question   string         `json:"question,omitempty"`
	Text       string         `json:"text,omitempty"`
	Tool       *chat.Tool     `json:"tool,omitempty"`
	Decision   *chat.Decision `json:"decision,omitempty"`
	Notice     *chat.Notice   `json:"notice,omitempty"`
	Handover   *chat.Handover `json:"handover,omitempty"`
	Status     chat.Status    `json:"status,omitempty"`
	Mode       chat.Mode      `json:"mode,omitempty"`
	Model      string         `json:"model,omitempty"`
	Effort     string         `json:"effort,omitempty"`
	Todos      []chat.Todo    `json:"todos,omitempty"`
	Usage      *chat.Usage    `json:"usage,omitempty"`
	Quota      *chat.Quota    `json:"quota,omitempty"`
	Checkpoint *Checkpoint    `json:"checkpoint,omitempty"`
	Undo       *Undo          `json:"undo,omitempty"`
	Place      *Place         `json:"place,omitempty"`
	State      *State         `json:"state,omitempty"`
}

// StartsPage reports whether the record is a message that opens a new exchange.
func (r Record) StartsPage() bool { return r.Type == TypeUserInput && !r.Steer }

// A Place is where a session works.
type Place struct {
	Project string `json:"project"`          // the folder that tasuki was started in
	Dir     string `json:"dir"`              // the agents' cwd: Project, or its twin in a worktree
	Branch  string `json:"branch,omitempty"` // a worktree's own branch
	Base    string `json:"base,omitempty"`   // the branch that it came from
}

// A Checkpoint names the state of the files at the start or the end of a turn.
// An end with no ID means that no tool ran.
type Checkpoint struct {
	ID  string `json:"id"`
	End bool   `json:"end,omitempty"`
}

// An Undo takes back the turns from the message From on. What it does to files
// is a pair of checkpoints, like a turn's.
type Undo struct {
	From         int64 `json:"from"`
	Conversation bool  `json:"conversation,omitempty"`
}
