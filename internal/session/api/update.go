package api

import (
	"time"
	"unicode/utf8"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// An Update is all that has changed since a front last received one.
type Update struct {
	Snapshot
	// Rev counts a client's updates.
	Rev int64
	// Page, when set, is the end of the history. It replaces the front's transcript, and Records follow it.
	Page    *chat.Page
	Records []chat.Record
	// Drafts go in front of what the composer holds: stored ones, and messages that have come back.
	Drafts []Draft
	// DraftLeft tells a window that there is one for it to claim. A front never sees it set.
	DraftLeft bool
	// Alerts are shown once and never saved.
	Alerts []*i18n.Error
}

// A Draft is something written and not sent.
type Draft struct {
	Segments []chat.Segment
	Edited   *string // what an outside editor made of them, if one was open when its window went
}

// Merge adds a later update to one that has not been received yet.
func (u *Update) Merge(later Update) {
	if later.Page != nil {
		u.Page, u.Records = later.Page, nil
	}
	u.Snapshot, u.Rev = later.Snapshot, later.Rev
	u.Records = append(u.Records, later.Records...)
	u.Drafts = append(u.Drafts, later.Drafts...)
	u.DraftLeft = u.DraftLeft || later.DraftLeft
	u.Alerts = append(u.Alerts, later.Alerts...)
}

// A Snapshot is a session at one moment. Nothing in it changes afterwards.
type Snapshot struct {
	State chat.State
	Queue []Queued
	Offered
	Activity
	UserCommands *UserCommands `json:"-"` // nil until FindCommands
}

// Offered is what the CLI in use has listed.
type Offered struct {
	Models   []agents.Model
	Commands []agents.Command
	Servers  []agents.Server
}

// Activity is the part of a Snapshot that is not in the journal.
type Activity struct {
	ID     string
	Status chat.Status
	Access Access
	Trust  Trust
	Hold   Hold
	Work   Work

	Requests []Request
	Offer    *Offer
	ToShare  []chat.KitItem // what the agent would be given, if the user answered yes to sharing the kit
	Retrying *agents.Retrying
	Advisers []string // the agents whose second opinion is awaited
	Grants   []string // for this session only
	Tasks    []agents.Task
	Detached []Process
	Windows  int
	// TrustedBy names the agents that trust the folder by their own settings, and so run its hooks whatever Trust says.
	TrustedBy []string

	Failure *chat.Notice // why the last start or turn did not complete
	Trouble *i18n.Error  // why the history is not to be had or, while Writing, not saved
	Unsaved Unsaved
}

// Empty reports whether closing the session would leave nothing of it, but for a draft.
func (s Snapshot) Empty() bool {
	return s.State.Empty() && len(s.Queue) == 0 && s.Work == NoWork && s.State.Branch == ""
}

// Access says what a client can do with the session.
type Access int

// The kinds of access.
const (
	Opening    Access = iota
	Writing           // all that there is to do
	Unreadable        // the journal cannot be read just now, and is being retried
	Watching          // a script, or another version of tasuki, holds the session; Trouble says which
	ReadOnly          // a later release wrote the journal
	Closed            // the session has ended, and says no more
)

// Trust is the user's answer about a folder.
type Trust int

// The answers.
const (
	Unanswered Trust = iota
	Trusted
	Untrusted
)

// TrustOf is the Trust of an answer.
func TrustOf(trusted bool) Trust {
	if trusted {
		return Trusted
	}
	return Untrusted
}

// A Hold says why nothing is being sent.
type Hold int

// The holds.
const (
	NothingToSend   Hold = iota
	TurnRunning          // or about to be: the CLI is starting
	HeldByUser           // after Esc, an undo or a reopen, until Enter
	AfterFailure         // until Enter, a message or a switch
	FindingAgent         // to carry on after a usage limit
	ChoosingAgent        // the Offer waits for an answer
	WaitingForLimit      // until the Offer's time
	FilesInUse           // by an undo, a merge, a move or the vendor's own client
	FolderGone           // until the session is moved
	TrustUnanswered
	SharingUnanswered // see Activity.ToShare
	NotOpen           // the Access is not Writing
)

// Work says whether a session has anything left to do.
type Work int

// The answers.
const (
	NoWork         Work = iota // nothing more will happen without the user
	BackgroundWork             // only its background tasks go on
	Working                    // a turn, its request, a wait for a limit or a second opinion is under way
)

// A Queued message waits for the turn to end or, if Held, for the user.
type Queued struct {
	chat.Message
	Held bool
}

// A Request waits for the user.
type Request struct {
	chat.Request
	Key   string   // no other request has it, whereas a CLI's ids start again with each run
	Offer []string // what a lasting allow would grant
}

// An Offer is the way on from a usage limit, or from the start of paid usage.
type Offer struct {
	ID     string
	Next   string    // the next ready agent, if there is one
	Resets time.Time // when to try the same agent again

	Model, Instead string // as in chat.Notice, if the limit is on one model
	Paid           bool   // the turn has completed, and the same agent can go on at a price
}

// A Process has left the command that started it, and runs on by itself.
type Process struct {
	PID     int
	Command string
}

// Unsaved counts what is only in memory, while the session cannot be saved.
type Unsaved struct{ Messages, Replies, Calls, Queued int }

// Fits refuses a message that the agent would not take.
func Fits(info agents.Info, segments []chat.Segment) error {
	chars := 0
	for _, s := range segments {
		if s.Kind == chat.SegmentImage && !info.Can.Images {
			return i18n.SessionNoImages.Err(chat.AgentTitle(info.Name))
		}
		if info.MaxChars > 0 {
			chars += utf8.RuneCountInString(s.Text) + utf8.RuneCountInString(s.Path)
		}
	}
	if chars > info.MaxChars {
		return i18n.SessionTooLarge.Err(chars, chat.AgentTitle(info.Name), info.MaxChars)
	}
	return nil
}
