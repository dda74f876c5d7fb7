package api

import "tasuki/internal/chat"

// A Command is something that a front wants a session to do.
type Command interface{ command() }

// Commands on the conversation.
type (
	// Configure applies the flags that a session was opened with. An empty one changes nothing.
	Configure struct {
		Agent, Model, Effort string
		Mode                 chat.Mode
		Trust                bool
		ByScript             bool // so a chat does not inherit the mode
	}
	// Send queues a message, which goes as soon as the agent is free, and replies
	// with the Turn that will answer it. Sending the same ID again does nothing.
	Send struct {
		chat.Message
		Steer      bool // into the running turn, if that can be done
		Unattended bool // whatever its turn would ask is denied
	}
	// Warm starts the CLI ahead of a message, and so that it tells its models and commands.
	Warm struct{}
	// Resume sends what is held, or else has the agent go on with the unfinished turn.
	Resume struct{}
	// Interrupt stops the turn or the pending start, and holds the queue.
	Interrupt struct{}
	// Stop ends all the session's work, background tasks too, and replies once its CLI has gone.
	Stop struct{}
	// LeaveRunning says that the user leaves the work running as it is, in full mode too.
	LeaveRunning struct{}
	// TakeBack removes a queued message. With Edit, it returns to the draft.
	TakeBack struct {
		ID   string
		Edit bool
	}
	// Switch hands the conversation to another agent.
	Switch struct{ Agent string }
	// AnswerOffer settles an Offer: another agent goes on, the same one does when
	// its limit resets, or with neither, nothing goes on by itself.
	AnswerOffer struct {
		Offer string
		Agent string
		Wait  bool
		Stay  bool // the same agent goes on now: on the Offer's other model, or at a price
	}
	// Answer settles a request. The first answer wins.
	Answer struct {
		Request string // its Key
		Answer  chat.Answer
		Scope   Scope
	}
	// DelegatePlan approves a plan for another agent to carry out.
	DelegatePlan struct{ Request, Agent string }
	// GetOpinions gets a second opinion from each of the agents, or with none from every
	// other ready one. Without a question they review the current changes.
	GetOpinions struct {
		Agents   []string
		Question []chat.Segment
	}
	// Compact has the agent compact its own context.
	Compact struct{ Hint string }
	// RunCommand runs one of the CLI's own commands, given as "/name arguments".
	RunCommand struct{ Line string }
	// PreviewHandoff replies with the Handoff that an agent's next message would carry.
	PreviewHandoff struct{ Agent string }
)

// A Scope is how long an allow lasts.
type Scope int

// The scopes.
const (
	Once Scope = iota
	ForSession
	ForProject
)

// Commands on how the session runs.
type (
	// SetMode changes the mode, for requests that are already open too.
	SetMode struct{ Mode chat.Mode }
	// SetModel chooses the model and effort of the agent in use, from its next turn on, and for new chats.
	SetModel struct{ Model, Effort string }
	// SetTrust answers the question about the session's folder, for later sessions too.
	SetTrust struct{ Trusted bool }
	// ListPermissions replies with Permissions.
	ListPermissions struct{}
	// Revoke withdraws a grant, of this session or of its project.
	Revoke struct{ Grant string }
	// Rename gives the session a title.
	Rename struct{ Title string }
	// LoggedIn says that the user has just signed in to an agent.
	LoggedIn struct{ Agent string }
	// StopTask ends a background task.
	StopTask struct{ ID string }
	// FindDetached brings the list of detached processes up to date.
	FindDetached struct{}
	// StopDetached ends one of them, with all that it has started.
	StopDetached struct{ PID int }
	// Move has the session work in another project, or makes its worktree again.
	Move struct{ Project string }
	// Sync replies once the journal on disk is up to date.
	Sync struct{}
	// SaveElsewhere writes what cannot be saved to a Path from which the next open takes it back, and ends the session.
	SaveElsewhere struct{}
	// Abandon ends a session that cannot be saved, and keeps nothing of what is not.
	Abandon struct{}
)

// Commands that a window carries out itself, with no host.
type (
	// SetDraft keeps the unsent draft. With Warm, it starts the CLI while the user types.
	SetDraft struct {
		Segments []chat.Segment
		Warm     bool
		Restored int // how many more of the updates' Drafts it now holds
	}
	// BeginEdit replies with the Path of a file that holds the draft's text for an outside editor.
	BeginEdit struct{ Text string }
	// EndEdit says that the draft now has what the editor saved.
	EndEdit struct{}
	// Attach keeps an image with the session, and replies with its Path.
	Attach struct {
		Name string
		Data []byte
	}
	// ReadOlder replies with the Page before a cursor.
	ReadOlder struct{ Before chat.Cursor }
	// ReadLater replies with the Page from a cursor on; the zero one is the start.
	ReadLater struct{ From chat.Cursor }
	// ListMessages replies with a Page of the messages that open exchanges, and nothing else.
	ListMessages struct{}
	// ListFiles replies with the Files of the session's folder, or quickly with those that git Tracked.
	ListFiles struct{ Tracked bool }
	// FindBranch replies with the Branch that the session's folder is on.
	FindBranch struct{}
	// Fork replies with a new Session, a copy up to the end of a message's exchange; 0 is the latest.
	Fork struct{ Through int64 }
	// Export writes a new file, and replies with its Path and how many damaged lines it Skipped.
	Export struct{ Path string }
)

func (Configure) command()       {}
func (Send) command()            {}
func (Warm) command()            {}
func (Resume) command()          {}
func (Interrupt) command()       {}
func (Stop) command()            {}
func (LeaveRunning) command()    {}
func (TakeBack) command()        {}
func (Switch) command()          {}
func (AnswerOffer) command()     {}
func (Answer) command()          {}
func (DelegatePlan) command()    {}
func (GetOpinions) command()     {}
func (Compact) command()         {}
func (RunCommand) command()      {}
func (PreviewHandoff) command()  {}
func (SetMode) command()         {}
func (SetModel) command()        {}
func (SetTrust) command()        {}
func (ListPermissions) command() {}
func (Revoke) command()          {}
func (Rename) command()          {}
func (LoggedIn) command()        {}
func (StopTask) command()        {}
func (FindDetached) command()    {}
func (StopDetached) command()    {}
func (Move) command()            {}
func (Sync) command()            {}
func (SaveElsewhere) command()   {}
func (Abandon) command()         {}
func (SetDraft) command()        {}
func (BeginEdit) command()       {}
func (EndEdit) command()         {}
func (Attach) command()          {}
func (ReadOlder) command()       {}
func (ReadLater) command()       {}
func (ListMessages) command()    {}
func (ListFiles) command()       {}
func (FindBranch) command()      {}
func (Fork) command()            {}
func (Export) command()          {}
