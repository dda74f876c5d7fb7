package session

import (
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session/policy"
	"tasuki/internal/store"
)

// An Update is all that has changed since a front last asked.
type Update struct {
	Snapshot

	// Page, when set, is the end of the stored history. It replaces the front's
	// transcript, and Records follow it.
	Page    *store.Page
	Records []chat.Record
	// Draft goes in front of what the composer holds: a stored draft, or a
	// message that has come back to be edited.
	Draft []chat.Segment
	// Alerts are shown once and never saved.
	Alerts []error
}

// A Snapshot is a session at one moment. Nothing in it changes afterwards.
type Snapshot struct {
	State   chat.State
	Status  chat.Status
	Access  Access
	Trouble error // why the history is Unreadable or, while Writing, not saved
	Trust   Trust

	Queue    []Queued
	Requests []Request
	Offer    *Offer
	Retrying *agents.Retrying
	Asking   []string // the agents whose second opinion is awaited

	Grants   policy.Grants // for this session only
	Tasks    []agents.Task
	Models   []agents.Model
	Commands []agents.Command

	// Busy is false once nothing more will happen without the user.
	Busy bool
	// Failure is why the last start or turn did not complete.
	Failure *chat.Notice
}

// Access says what this window can do with the journal.
type Access int

// The kinds of access.
const (
	Opening    Access = iota
	Writing           // it holds the session
	Unreadable        // the journal cannot be read just now, and is being retried
	Following         // another window holds the session
	ReadOnly          // a later release wrote the journal
)

// Trust is the user's answer about a folder.
type Trust int

// The answers.
const (
	Unanswered Trust = iota
	Trusted
	Untrusted
)

// A Queued message waits for the turn to end or, if Held, for the user.
type Queued struct {
	chat.Message
	Held bool
}

// A Request waits for the user. Offer is what a lasting allow would grant.
type Request struct {
	chat.Request
	Offer  policy.Grants
	Number int // counts up through the session, whereas a CLI's ids start again with each run

	judged policy.Case
}

// An Offer is the way on from a usage limit.
type Offer struct {
	Next    string    // the next ready agent, if there is one
	Resets  time.Time // when to try the same agent again
	Waiting bool      // the user has chosen to wait until then
}

// merge adds a later update to one that the front has not taken yet.
func (u *Update) merge(later Update) {
	if later.Page != nil {
		u.Page, u.Records = later.Page, nil
	}
	u.Snapshot = later.Snapshot
	u.Records = append(u.Records, later.Records...)
	u.Draft = slices.Concat(later.Draft, u.Draft)
	u.Alerts = append(u.Alerts, later.Alerts...)
}
