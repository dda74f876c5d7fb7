package machine

import (
	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/api"
	"tasuki/internal/session/policy"
)

// An Input is something that has happened. It is a plain value, so a test can print and replay it.
type Input interface{ input() }

// A ClientID tells a session's clients apart. Zero stands for all its windows.
type ClientID int

// Inputs about the session and its clients.
type (
	// Commanded is a command from a client.
	Commanded struct {
		Client  ClientID
		Command api.Command
	}
	// Loaded says that the journal has been read, and can be written.
	Loaded struct {
		Page    chat.Page // the last page of the journal
		State   chat.State
		Trust   api.Trust
		Missing string // the session's folder, if it is not there
	}
	// NotLoaded says that the journal cannot be read, or has a later format.
	NotLoaded struct {
		Access api.Access
		State  chat.State
	}
	// QueueRead brings the stored queue.
	QueueRead struct{ Queue []chat.Message }
	// WindowsChanged gives the number of windows that are attached.
	WindowsChanged struct{ Windows int }
	// TimerFired answers a SetTimer.
	TimerFired struct {
		Timer Timer
		ID    int
	}
	// SharingChanged says that the run was started with another answer about the kit.
	SharingChanged struct{}
	// Closing ends all work for good.
	Closing struct{}
)

// A Report is an input from the run of one epoch.
type Report struct {
	Epoch int
	Input RunInput
}

// A RunInput is what a Report can hold.
type RunInput interface{ runInput() }

// The inputs from a run.
type (
	// KitRead says what of the user's kit the run has. It comes before Started.
	KitRead struct{ Kit api.AgentKit }
	// Started answers a StartRun.
	Started struct {
		Failure     *chat.Notice
		SessionLost bool
		Held        *agents.Held // What the resumed session holds, if StartRun had Check.
		Unreadable  bool         // StartRun had Check, but the session could not be read.
	}
	// AgentEvent is any event but a call or a request.
	AgentEvent struct{ Event agents.Event }
	// Examined is a call that waits at the gate, or a request, with what had to be looked up to judge it.
	Examined struct {
		Case   policy.Case
		Grants policy.Grants // the project's, as they are now
		AtGate bool
	}
	// Prepared says what went in front of a prompt: a handoff, or nil for lack of room.
	Prepared struct {
		Prompt      string
		HandoffSize *chat.HandoffSize
	}
)

// Inputs from work that an effect began, or that the runner does for a command.
type (
	// TurnClosed answers a CloseTurn.
	TurnClosed struct {
		Ref      int64
		Changed  chat.Changed
		RunLater []string // the guarded files that its commands made
	}
	// AgentsFound answers a FindAgents with those that are ready, in its order.
	AgentsFound struct {
		ID    string
		Ready []string
	}
	// OpinionGiven answers a StartOpinion.
	OpinionGiven struct {
		ID     string
		Answer chat.Record
		Err    error
	}
	// FilesTaken keeps any turn from starting until FilesReleased. It is refused
	// while the session works, or if it has gone on since the record Last, unless that is negative.
	FilesTaken struct{ Last int64 }
	// FilesReleased lets turns start again.
	FilesReleased struct{}
	// Undone says that an undo's or a redo's files have been changed.
	Undone struct {
		Client    ClientID
		Record    chat.Record
		Paths     []string
		Message   []chat.Segment // to go back to the draft
		Part      bool           // only one hunk of the file has been taken back
		Recovered bool           // it was cut short, and has only now been finished
	}
	// Merged gives the result of a merge.
	Merged struct{ Conflicts []string }
	// GitWorkDone brings the records of a commit, a push or a new name for the branch.
	GitWorkDone struct{ Records []chat.Record }
	// PullFound answers a FindPull, or tells of a pull request that the user has opened or looked up. It has no Number if none was found.
	PullFound struct{ Pull chat.PullRequest }
	// SetupPrinted is the next piece of the set-up's output.
	SetupPrinted struct{ Text string }
	// SetupEnded has no Exit if the set-up was stopped or could not start. An Output replaces what it has printed.
	SetupEnded struct {
		Exit   *int
		Output string
	}
	// ConflictsBrought says that a merge's conflicts are in the worktree, for the agent to resolve.
	ConflictsBrought struct{}
	// VisitBegun ends the run and takes the files, for the vendor's own client. It may be refused.
	VisitBegun struct{}
	// VisitEnded releases the files, with the Records of the turns that were taken there.
	VisitEnded struct {
		Records      []chat.Record
		Checkpointed bool // a checkpoint was taken before the client began
		SessionLost  bool // the client could not be opened on the native session
	}
	// Moved says that the session has a new place.
	Moved struct {
		Place chat.Place
		Trust api.Trust
	}
)

func (Commanded) input()        {}
func (Loaded) input()           {}
func (NotLoaded) input()        {}
func (QueueRead) input()        {}
func (WindowsChanged) input()   {}
func (TimerFired) input()       {}
func (SharingChanged) input()   {}
func (Closing) input()          {}
func (Report) input()           {}
func (TurnClosed) input()       {}
func (AgentsFound) input()      {}
func (OpinionGiven) input()     {}
func (FilesTaken) input()       {}
func (FilesReleased) input()    {}
func (Undone) input()           {}
func (Merged) input()           {}
func (ConflictsBrought) input() {}
func (GitWorkDone) input()      {}
func (PullFound) input()        {}
func (SetupPrinted) input()     {}
func (SetupEnded) input()       {}
func (VisitBegun) input()       {}
func (VisitEnded) input()       {}
func (Moved) input()            {}

func (KitRead) runInput()    {}
func (Started) runInput()    {}
func (AgentEvent) runInput() {}
func (Examined) runInput()   {}
func (Prepared) runInput()   {}
