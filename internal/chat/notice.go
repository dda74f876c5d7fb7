package chat

import "time"

// NoticeKind says what a Notice reports.
type NoticeKind string

// Why a start or a turn failed.
const (
	NoticeNotInstalled NoticeKind = "not_installed" // Detail is the install command
	NoticeLaunchFailed NoticeKind = "launch_failed"
	NoticeLoggedOut    NoticeKind = "logged_out"
	NoticeUsageLimit   NoticeKind = "usage_limit" // Resets, where the CLI gives it
	NoticeServerError  NoticeKind = "server_error"
	NoticeOffline      NoticeKind = "offline"
	NoticeOverflow     NoticeKind = "overflow"
	NoticeCrashed      NoticeKind = "crashed"
	NoticeLineTooLong  NoticeKind = "line_too_long"
	NoticeBlocked      NoticeKind = "blocked"     // a hook refused the prompt, which the model never saw
	NoticeTurnFailed   NoticeKind = "turn_failed" // any other cause
)

// What else a transcript reports.
const (
	NoticeInterrupted NoticeKind = "interrupted"
	NoticeCompacted   NoticeKind = "compacted"
	NoticeSessionLost NoticeKind = "session_lost" // the CLI no longer has its own session
	NoticeNoRoom      NoticeKind = "no_room"      // the message left no room for the handoff
	NoticeFromAgent   NoticeKind = "from_agent"   // Detail is a warning in the CLI's own words
	NoticeForked      NoticeKind = "forked"       // Detail is the id of the first session
	NoticeUndone      NoticeKind = "undone"
	NoticeMerged      NoticeKind = "merged"   // Detail is the branch merged into
	NoticeConflict    NoticeKind = "conflict" // Detail lists the files
)

// A Notice is a line from tasuki about an agent or the session. It is stored by
// kind and put into words when it is shown. As an error, it is a failed start or turn.
type Notice struct {
	Kind   NoticeKind `json:"kind"`
	Detail string     `json:"detail,omitempty"` // the CLI's own words, unless the kind says otherwise
	Resets time.Time  `json:"resets,omitzero"`
}

func (n *Notice) Error() string { return string(n.Kind) + ": " + n.Detail }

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
