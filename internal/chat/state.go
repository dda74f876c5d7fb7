package chat

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// State is all that a session needs of its past, apart from the transcript.
// Apply never changes a map or a slice in place, so a copy is a snapshot.
type State struct {
	Place
	Seq      int64                 `json:"seq"`
	Title    string                `json:"title,omitempty"`
	Agent    string                `json:"agent"`
	Mode     Mode                  `json:"mode,omitempty"`
	ChatMode Mode                  `json:"chat_mode,omitempty"` // while Mode is a script's, the one that a chat goes back to
	Status   Status                `json:"status"`
	Agents   map[string]AgentState `json:"agents,omitempty"`
	Natives  []string              `json:"natives,omitempty"` // every native id that it has had
	Todos    []Todo                `json:"todos,omitempty"`
	Folders  []string              `json:"folders,omitempty"` // the others that it works in, as real paths
	Pastes   int                   `json:"pastes,omitempty"`  // the highest paste number
	Total    Usage                 `json:"total,omitzero"`    // Input, Output and Cost of all agents

	Last    int64 `json:"last,omitempty"`    // the newest block that agents are told of
	Message int64 `json:"message,omitempty"` // the message that opened the newest exchange
	Begun   bool  `json:"begun,omitempty"`   // Something that agents are told of has followed that message.
	Open    bool  `json:"open,omitempty"`    // No turn has completed since that message.

	Undone   []Span   `json:"undone,omitempty"`
	Redo     []Undone `json:"redo,omitempty"` // the undos since the newest turn
	LastUndo LastUndo `json:"last_undo,omitzero"`

	SetUp  bool        `json:"set_up,omitempty"` // its worktree's set-up command has been run
	Pushed bool        `json:"pushed,omitempty"` // The session has pushed, so a pull request is looked for.
	Pull   PullRequest `json:"pull,omitzero"`

	Imported int64  `json:"imported,omitempty"` // the end of the newest turn that was imported with no checkpoint
	Joined   []Span `json:"joined,omitempty"`   // the turns whose changes are checkpointed with an earlier one's
}

// A ModelChoice is a model and an effort. An empty one is left to the CLI.
type ModelChoice struct {
	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
}

// AgentState is one agent's part of a State.
type AgentState struct {
	NativeState

	Overflows int `json:"overflows,omitempty"` // turns in a row that did not fit its context

	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
	InUse  string `json:"in_use,omitempty"` // the model that last answered

	Context      int64     `json:"context,omitempty"`
	Window       int64     `json:"window,omitempty"`
	RunningCost  float64   `json:"running_cost,omitempty"`
	Quota        Quota     `json:"quota,omitzero"`
	LimitedUntil time.Time `json:"limited_until,omitzero"`
}

// Empty reports whether the journal holds nothing of the user's: no message, second opinion, title or set-up.
func (s *State) Empty() bool { return s.Last == 0 && s.Title == "" && !s.SetUp }

// Hidden reports whether an undo has taken the record or block back.
func (s *State) Hidden(seq int64) bool {
	return slices.ContainsFunc(s.Undone, func(u Span) bool { return u.From <= seq && seq < u.To })
}

// Unchecked reports whether the checkpoints cannot tell all that has changed since a message.
func (s *State) Unchecked(message int64) bool {
	return s.Imported > message || slices.ContainsFunc(s.Joined, func(j Span) bool { return j.From <= message && message < j.To })
}

// Owed reports whether the agent lacks part of the conversation.
func (s *State) Owed(agent string) bool { return s.Agents[agent].Seen < s.Last }

// Apply folds one record into the state.
func (s *State) Apply(r Record) {
	switch {
	case r.Type == RecordState && r.State != nil:
		*s = *r.State
	case r.Type == RecordSession && r.Place != nil:
		s.Place, s.Agent, s.Status = *r.Place, r.Agent, StatusIdle
	case r.Type == RecordUserInput:
		s.Last, s.Begun, s.Open, s.Redo = r.Seq, r.Steer, true, nil
		if !r.Steer {
			s.Message = r.Seq
		}
		s.Pastes = max(s.Pastes, LastPaste(r.Segments))
		if s.Title == "" {
			s.Title = Title(r.Segments)
		}
	case r.Type == RecordSwitch:
		s.Agent, s.Status = r.Agent, StatusIdle
	case r.Type == RecordMode:
		s.setMode(r)
	case r.Type == RecordMove && r.Place != nil:
		s.move(*r.Place)
	case r.Type == RecordWithdraw && r.Withdrawal != nil:
		w := r.Withdrawal
		s.Undone = append(slices.Clip(s.Undone), Span{From: w.From, To: r.Seq})
		s.Last, s.Message, s.Title, s.Open = w.Last, w.Message, w.Title, false
	case r.Type == RecordTool && r.Agent == "":
		s.SetUp = true
	case r.Type == RecordFolders:
		s.Folders = r.Folders
	case r.Type == RecordBranch:
		s.Branch = r.Text
	case r.Type == RecordPull:
		s.Pushed, s.Pull = true, *cmp.Or(r.Pull, &s.Pull)
	case r.Type == RecordTitle:
		s.Title = r.Text
	case r.Type == RecordTodos:
		s.Todos = r.Todos
	case r.Type == RecordUndo && r.Undo != nil:
		s.undo(r)
	case r.Type == RecordRedo:
		s.redo(r)
	case r.Agent != "":
		s.setAgent(r.Agent, s.applyAgent(s.Agents[r.Agent], r))
	}
	s.Seq = r.Seq
}

func (s *State) setMode(r Record) {
	if r.Script {
		s.ChatMode = cmp.Or(s.ChatMode, s.Mode, ModeAsk)
	} else {
		s.ChatMode = ""
	}
	s.Mode = r.Mode
}

// move keeps each native session. A CLI that cannot resume it in the new folder says so at its next start.
func (s *State) move(to Place) {
	s.Place = to
	for name, a := range s.Agents {
		a.Dir = ""
		s.setAgent(name, a)
	}
}

func (s *State) setAgent(name string, a AgentState) {
	if s.Agents[name] == a {
		return
	}
	agents := map[string]AgentState{}
	maps.Copy(agents, s.Agents)
	agents[name] = a
	s.Agents = agents
}

func (s *State) applyAgent(a AgentState, r Record) AgentState {
	switch r.Type {
	case RecordTurnStart:
		s.Status, s.Redo = StatusRunning, nil
	case RecordTurnEnd:
		s.Status = r.Status
		s.noteImport(r)
		// Without proof of delivery, nobody knows what its native session holds.
		a.MayHaveGaps = a.MayHaveGaps || r.Status == StatusInterrupted || a.Seen < s.Last
		a.Replied = a.Replied && r.Status == StatusCompleted
		if r.Status == StatusCompleted {
			s.Open, a.LimitedUntil, a.Overflows = s.Open && r.Compaction, time.Time{}, 0
		}
	case RecordDelivered:
		a.delivered(r, s.Last)
	case RecordReply, RecordTool, RecordDecision:
		if r.Ref != 0 {
			break
		}
		if a.Seen == s.Last { // An agent knows its own words.
			a.Seen = r.Seq
		}
		s.Last, s.Begun, a.Replied = r.Seq, true, a.Replied || !r.Report
	case RecordNative:
		a.NativeState, a.Context, a.RunningCost = *cmp.Or(r.Holds, &NativeState{}), 0, 0
		a.Native, a.Dir = r.ID, r.Text
		if !a.Fork { // A fork's id is that of another session.
			s.addNative(r.ID)
		}
	case RecordForked:
		s.addNative(r.ID)
	case RecordOpinion:
		s.addNative(r.ID)
		s.Title = cmp.Or(s.Title, TitleOf(cmp.Or(r.Question, r.Text)))
	case RecordModel:
		a.MayHaveGaps = a.MayHaveGaps || r.Model != a.Model
		a.Model, a.Effort, a.InUse = r.Model, r.Effort, r.Model
	case RecordNotice:
		s.applyNotice(&a, r)
	case RecordUsage:
		s.applyUsage(&a, r)
	default:
	}
	return a
}

func (s *State) noteImport(end Record) {
	switch {
	case end.ID == "":
	case end.Joins == 0:
		s.Imported = end.Seq
	case end.Joins < s.Message:
		s.Joined = slices.DeleteFunc(slices.Clone(s.Joined), func(j Span) bool { return j.From == end.Joins+1 })
		s.Joined = append(s.Joined, Span{From: end.Joins + 1, To: end.Seq})
	}
}

func (s *State) addNative(id string) {
	if id != "" && !slices.Contains(s.Natives, id) {
		s.Natives = append(slices.Clip(s.Natives), id)
	}
}

func (s *State) applyNotice(a *AgentState, r Record) {
	n := r.Notice
	if n == nil {
		return
	}
	switch n.Kind {
	case NoticeNotInstalled, NoticeLaunchFailed, NoticeLoggedOut:
		s.Status = n.Status()
	case NoticeCompacted:
		a.MayHaveGaps, a.Compacted = true, true
	case NoticeCrashed:
		a.MayHaveGaps = true
	case NoticeSessionGaps:
		a.Seen = 0
	case NoticeOverflow:
		a.MayHaveGaps, a.Overflows = true, a.Overflows+1
	case NoticeUndone:
		s.Last, s.Begun = r.Seq, true
	case NoticeUsageLimit:
		if n.Model == "" { // The agent can go on with another.
			a.LimitedUntil = n.Resets
		}
	case NoticeConflict:
		s.Status = StatusConflict
	case NoticeMerged:
		s.Status = StatusCompleted
	default:
	}
}

func (s *State) applyUsage(a *AgentState, r Record) {
	if r.Model != "" {
		a.InUse = r.Model
	}
	if r.Quota != nil {
		a.Quota = *r.Quota
	}
	u := r.Usage
	if u == nil {
		return
	}
	s.Total.Input += u.Input
	s.Total.Output += u.Output
	s.Total.Cost += u.Cost + max(u.RunningCost-a.RunningCost, 0)
	a.RunningCost = max(a.RunningCost, u.RunningCost)
	if u.Context > 0 {
		a.Context = u.Context
	}
	if u.Window > 0 {
		a.Window = u.Window
	}
}
