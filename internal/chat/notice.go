package chat

import "time"

// NoticeKind says what a Notice reports.
type NoticeKind string

// Why a start or a turn failed.
const (
	NoticeNotInstalled  NoticeKind = "not_installed" // Detail is the install command
	NoticeLaunchFailed  NoticeKind = "launch_failed"
	NoticeFolderGone    NoticeKind = "folder_gone" // Detail is the folder
	NoticeLoggedOut     NoticeKind = "logged_out"
	NoticeUsageLimit    NoticeKind = "usage_limit" // Resets, where the CLI gives it; Model, if no other is limited
	NoticeServerError   NoticeKind = "server_error"
	NoticeOffline       NoticeKind = "offline"
	NoticeOverflow      NoticeKind = "overflow"
	NoticeCrashed       NoticeKind = "crashed"
	NoticeLineTooLong   NoticeKind = "line_too_long"
	NoticeBlocked       NoticeKind = "blocked"        // a hook refused the prompt, which the model never saw
	NoticeUnknownEffort NoticeKind = "unknown_effort" // Effort is the one that was chosen, and Detail lists the model's
	NoticeTurnFailed    NoticeKind = "turn_failed"    // any other cause
)

// What else a transcript reports.
const (
	NoticeInterrupted  NoticeKind = "interrupted"
	NoticeCompacted    NoticeKind = "compacted"
	NoticePaidUsage    NoticeKind = "paid_usage"   // the plan's quota is used up until Resets, and the agent goes on at a price
	NoticeSessionLost  NoticeKind = "session_lost" // the CLI no longer has its own session
	NoticeSessionGaps  NoticeKind = "session_gaps" // it has its own session, without some of the turns
	NoticeNoRewind     NoticeKind = "no_rewind"    // its own session could not be copied for an undo or a fork
	NoticeRunsLater    NoticeKind = "runs_later"   // Detail lists the guarded files that a command has made
	NoticeNoRoom       NoticeKind = "no_room"      // the message left no room for the handoff
	NoticeFromAgent    NoticeKind = "from_agent"   // Detail is a warning in the CLI's own words
	NoticeForked       NoticeKind = "forked"       // Detail is the id of the first session
	NoticeUndone       NoticeKind = "undone"
	NoticeUndoFinished NoticeKind = "undo_finished" // an undo that a kill cut short has been carried out
	NoticeMoved        NoticeKind = "moved"         // Detail is the session's new folder
	NoticeDamaged      NoticeKind = "damaged"       // Detail is how many lines of the journal were skipped
	NoticeTasksEnded   NoticeKind = "tasks_ended"   // with no window open; Detail names them
	NoticeCommitted    NoticeKind = "committed"     // Detail is the commit's hash and subject
	NoticePushed       NoticeKind = "pushed"        // Detail is the URL of the pull request
	NoticePullOpened   NoticeKind = "pull_opened"   // likewise
	NoticeNoAutoPull   NoticeKind = "no_auto_pr"    // Detail says why
	NoticeSetupFailed  NoticeKind = "setup_failed"
	NoticeMerged       NoticeKind = "merged"   // Detail is the branch merged into
	NoticeConflict     NoticeKind = "conflict" // Detail lists the files
)

// A Notice is a line from tasuki about an agent or the session. It is stored by
// kind and put into words when it is shown. As an error, it is a failed start or turn.
type Notice struct {
	Kind   NoticeKind `json:"kind"`
	Detail string     `json:"detail,omitempty"` // the CLI's own words, unless the kind says otherwise
	Resets time.Time  `json:"resets,omitzero"`

	Model   string `json:"model,omitempty"`   // the name of the one model that a limit is on
	Instead string `json:"instead,omitempty"` // the id of a model of the same agent that could go on
	Effort  string `json:"effort,omitempty"`
	Hunk    bool   `json:"hunk,omitempty"` // an undo has taken back only one hunk of its file
}

// EnglishDetail is the Detail with what the other fields add to it, for an agent or an export.
func (n *Notice) EnglishDetail() string {
	if n.Hunk {
		return n.Detail + " (1 hunk)"
	}
	return n.Detail
}

func (n *Notice) Error() string { return string(n.Kind) + ": " + n.Detail }

// Failure reports whether the notice says why a start or a turn failed.
func (n *Notice) Failure() bool {
	switch n.Kind {
	case NoticeNotInstalled, NoticeLaunchFailed, NoticeFolderGone, NoticeLoggedOut, NoticeUsageLimit, NoticeServerError,
		NoticeOffline, NoticeOverflow, NoticeCrashed, NoticeLineTooLong, NoticeBlocked, NoticeUnknownEffort, NoticeTurnFailed:
		return true
	default:
		return false
	}
}

// Status is the status of a session whose start or turn failed for this reason.
func (n *Notice) Status() Status {
	switch n.Kind {
	case NoticeLoggedOut:
		return StatusLoginNeeded
	case NoticeUsageLimit:
		return StatusRateLimited
	case NoticeCrashed, NoticeInterrupted:
		return StatusInterrupted
	default:
		return StatusFailed
	}
}
