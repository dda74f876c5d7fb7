package machine

import (
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/handoff"
)

// An Effect is work that the machine leaves to its runner, which does it once the step's records are saved.
type Effect interface{ effect() }

// Effects on the run.
type (
	// StartRun launches a CLI. All that it reports belongs to Epoch.
	StartRun struct {
		Agent   string
		Epoch   int
		Options agents.Options
		Check   bool // Started is to say what the resumed session holds.
	}
	// StopRun ends the CLI. Idle says that no command is running, and then the processes that earlier commands detached are spared.
	StopRun struct{ Idle bool }
	// SendPrompt starts a turn, once its message is on disk.
	SendPrompt struct {
		Prompt   agents.Prompt
		Segments []chat.Segment // the user's message, if the prompt is one
		Resend   int64          // the record of an earlier message, if the prompt sends that again
		Handoff  *handoff.Spec  // nil when none is owed
	}
	// SendSteer adds a message to the running turn, once it is on disk.
	SendSteer struct {
		Prompt   agents.Prompt
		Segments []chat.Segment
	}
	// InterruptRun ends the turn.
	InterruptRun struct{}
	// Rule settles a call at the gate, and with Start takes a checkpoint first.
	Rule struct {
		ToolID string
		Ruling chat.Ruling
		Start  *Call
		Reads  bool // It changes nothing, so it need not wait for the turn's first checkpoint.
	}
	// SendAnswer settles a request, and with Start takes a checkpoint first.
	SendAnswer struct {
		ID     string
		Answer chat.Answer
		Start  *Call
	}
	// StopTask ends a background task.
	StopTask struct{ ID string }
	// FindDetached looks for processes that finished commands have left running.
	FindDetached struct{}
)

// A Call is a command, or an edit of some paths, that may change files.
type Call struct {
	ID    string
	Paths []string
	Began time.Time // zero for one that is still held
}

// Effects on checkpoints.
type (
	// OpenTurn takes a turn's first checkpoint.
	OpenTurn struct {
		Ref, Message int64
		Agent        string
	}
	// StartCall notes a call that nothing held.
	StartCall struct{ Call Call }
	// EndCall records what a call has changed.
	EndCall struct {
		ID        string
		At        time.Time
		Succeeded bool
	}
	// CloseTurn takes the turn's last checkpoint.
	CloseTurn struct {
		Ref int64
		At  time.Time
	}
	// CloseVisit takes the last checkpoint of a visit to the vendor's own client. Turn is the first turn taken there, if any was.
	CloseVisit struct {
		Turn  OpenTurn
		Calls []PastCall
		At    time.Time
	}
)

// A PastCall is a command, or an edit of some paths, that ran unseen between From and To.
type PastCall struct {
	Paths    []string
	From, To time.Time
}

// Effects on the worktree and its pull request.
type (
	// RunSetup runs a shell line in the session's folder.
	RunSetup struct{ Line string }
	// FindPull looks the session's pull request up.
	FindPull struct{ Known chat.PullRequest }
	// AutoPull commits and publishes the worktree's work, and then releases the files.
	AutoPull struct{}
)

// Effects on clients.
type (
	// Refuse is the answer to the input of this step.
	Refuse struct{ Err error }
	// Alert shows an error once.
	Alert struct {
		To  ClientID
		Err error
	}
	// GiveBack returns a message to a draft.
	GiveBack struct {
		To       ClientID
		Segments []chat.Segment
	}
	// Notify tells the user of a session that nobody is watching.
	Notify struct{ Status chat.Status }
)

// Effects on other agents, and on what all sessions share.
type (
	// FindAgents probes the candidates. With BestOnly, it finds just the one to carry on, and their quota counts too.
	FindAgents struct {
		ID         string
		Candidates []string
		BestOnly   bool
	}
	// CancelSearch ends the probes of a FindAgents.
	CancelSearch struct{ ID string }
	// StartOpinion runs an agent once, read-only and in a native session of its own.
	StartOpinion struct {
		Prompt   agents.Prompt // its ID names the opinion
		Handoff  handoff.Spec
		Question []chat.Segment
	}
	// CancelWork ends any opinion, set-up, commit or push that is under way.
	CancelWork struct{}
	// SetLimit says until when an agent is at its usage limit. The zero time says that it has worked again.
	SetLimit struct {
		Agent string
		Until time.Time
	}
	// RememberAgent makes an agent the one that new sessions start on.
	RememberAgent struct{ Agent string }
	// RememberModel makes a model the agent's choice in new chats.
	RememberModel struct {
		Agent  string
		Choice chat.ModelChoice
	}
	// CorrectModel replaces the agent's remembered choice, if that is the wrong one.
	CorrectModel struct {
		Agent        string
		Wrong, Right chat.ModelChoice
	}
	// SaveQuota keeps what an agent has reported, for the first screen.
	SaveQuota struct {
		Agent string
		Quota chat.Quota
	}
	// SaveSharing stores the answer about the MCP server with that key or, with none, about the rest of the kit.
	SaveSharing struct {
		Server string
		Shared bool
	}
	// SaveTrust stores the answer for the project.
	SaveTrust struct{ Trusted bool }
	// SaveGrants adds to the project's grants, and takes from them.
	SaveGrants struct{ Add, Remove []string }
)

// A Timer is one of the machine's alarms.
type Timer int

// The timers.
const (
	IdleTimer Timer = iota
	InterruptTimer
	LimitTimer
	TasksTimer
	PullTimer
	timerCount
)

// SetTimer replaces the timer of its kind.
type SetTimer struct {
	Timer Timer
	ID    int
	After time.Duration
}

func (StartRun) effect()      {}
func (StopRun) effect()       {}
func (SendPrompt) effect()    {}
func (SendSteer) effect()     {}
func (InterruptRun) effect()  {}
func (Rule) effect()          {}
func (SendAnswer) effect()    {}
func (StopTask) effect()      {}
func (FindDetached) effect()  {}
func (OpenTurn) effect()      {}
func (StartCall) effect()     {}
func (EndCall) effect()       {}
func (CloseTurn) effect()     {}
func (CloseVisit) effect()    {}
func (RunSetup) effect()      {}
func (FindPull) effect()      {}
func (AutoPull) effect()      {}
func (Refuse) effect()        {}
func (Alert) effect()         {}
func (GiveBack) effect()      {}
func (Notify) effect()        {}
func (FindAgents) effect()    {}
func (CancelSearch) effect()  {}
func (StartOpinion) effect()  {}
func (CancelWork) effect()    {}
func (SetLimit) effect()      {}
func (RememberAgent) effect() {}
func (RememberModel) effect() {}
func (CorrectModel) effect()  {}
func (SaveQuota) effect()     {}
func (SaveSharing) effect()   {}
func (SaveTrust) effect()     {}
func (SaveGrants) effect()    {}
func (SetTimer) effect()      {}
