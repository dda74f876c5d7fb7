package api

import (
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// A Range says which changes are meant.
type Range struct {
	Kind  RangeKind
	Since int64 // for OfTurns, the message from which on; 0 stands for the whole session
}

// A RangeKind is what the files are compared with.
type RangeKind int

// The kinds of range.
const (
	OfTurns     RangeKind = iota // the checkpoints
	Uncommitted                  // the newest commit
	OfBranch                     // the commit at which the branch left its base
)

// Commands on files.
type (
	// ShowDiff replies with a Diff. With Most, the files after so many are Pending, so that a wide change opens at once.
	ShowDiff struct {
		Range
		Most int
	}
	// Revert takes back one file of a Diff or, counted from 1, one hunk of it, as an undo of files does.
	Revert struct {
		Range
		Path string
		Sum  uint64
		Hunk int
	}
	// PlanUndo replies with the Undo that goes back to just before a message.
	PlanUndo struct{ Message int64 }
	// PlanRedo replies with the Undo that takes an earlier one back; 0 stands for the newest.
	PlanRedo struct{ Of int64 }
	// Undo carries out a plan, whole or not at all.
	Undo struct {
		Plan         string
		Steps        []int // indexes into the plan's
		Conversation bool
	}
)

// Commands on commits, branches and pull requests. Interrupt stops one that is under way, and a merge until it moves the user's checkout.
type (
	// PlanCommit replies with a Commit.
	PlanCommit struct{}
	// Commit commits some of its files.
	Commit struct {
		Paths   []string
		Message string
	}
	// DraftText has the agent in use write, outside the conversation, the Text of a commit
	// message for some files or, with none, a title and a body for the branch's pull request.
	DraftText struct{ Paths []string }
	// PlanMerge replies with the Merge of the session's worktree.
	PlanMerge struct{}
	// Merge carries out a plan. The files in Leave stay uncommitted.
	Merge struct {
		Plan, Message string
		Leave         []string
	}
	// Resolve brings a merge's conflicts into the worktree, and asks the agent to resolve them there.
	Resolve struct{}
	// PlanPull replies with a Pull.
	PlanPull struct{}
	// NameBranch renames a worktree's own branch, and anywhere else begins a new one.
	NameBranch struct{ Name string }
	// OpenPull pushes the branch under that name, and opens its pull request unless one is open.
	OpenPull struct {
		Branch, Base string
		Text         string // the title, and after its line the body
		Draft        bool
	}
	// FindPull says that the user has pushed, so that the session looks for a pull request from now on.
	FindPull struct{}
	// ReadFeedback replies with the Text of what the pull request's failed checks and reviewers say.
	ReadFeedback struct{}
)

// A Diff is the changes of a Range.
type Diff struct {
	chat.Diff
	Base   string // the branch that OfBranch compares with
	Shared bool   // another session worked in the folder at the same time
}

// An UndoPlan says what an undo or a redo would do. Nothing has changed yet.
type UndoPlan struct {
	ID string
	chat.UndoList
	NoFiles *i18n.Error // why files cannot be put back, if they cannot
	Shared  bool

	// For a redo.
	Of       chat.PastUndo   // what it takes back
	Others   []chat.PastUndo // what else can be, newest first
	Messages bool            // it can bring messages back too
	Late     bool            // the conversation has gone on since
}

// A MergePlan says what a merge would do.
type MergePlan struct {
	ID string
	chat.MergePlan
	Commit CommitPlan // of the files that are Uncommitted
}

// A CommitPlan lists what is uncommitted, and suggests a message.
type CommitPlan struct {
	Files   []chat.CommitFile
	Message string
}

// A PullPlan says what pushing the branch would publish, and suggests the rest.
type PullPlan struct {
	OpenPull
	Remote   string
	Existing chat.PullRequest // the open one that the push goes to, if there is one
	// OnBase says that the work has no branch of its own yet. Current is what is checked out.
	OnBase  bool
	Current string
	Commits []string // that the remote lacks, newest first
	Secrets []string // what looks secret in them
	Commit  CommitPlan
}

func (ShowDiff) command()     {}
func (Revert) command()       {}
func (PlanUndo) command()     {}
func (PlanRedo) command()     {}
func (Undo) command()         {}
func (PlanCommit) command()   {}
func (Commit) command()       {}
func (DraftText) command()    {}
func (PlanMerge) command()    {}
func (Merge) command()        {}
func (Resolve) command()      {}
func (PlanPull) command()     {}
func (NameBranch) command()   {}
func (OpenPull) command()     {}
func (FindPull) command()     {}
func (ReadFeedback) command() {}
