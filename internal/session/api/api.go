// Package api is all that passes between a session and its fronts: commands one
// way, and replies and updates the other. They are plain values, so they read the
// same inside a process and across a socket.
package api

import (
	"context"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
)

// A Client is all that a front may use of a session.
type Client interface {
	// Do carries out a command. It is safe from any goroutine. A refusal is an *i18n.Error.
	Do(ctx context.Context, c Command) (Reply, error)
	// Updates gives a snapshot first, and then what changes. What piles up while
	// nobody receives is merged. It is closed when the client is, or the session has gone.
	Updates() <-chan Update
	// Close leaves the session, which goes on if it has work or another client.
	Close() error
}

// A Role is what a client is to its session.
type Role int

// The roles.
const (
	Window Role = iota // a person can see it, and answer
	Script             // it only keeps the session open
)

// A Reply answers a command. Each command says which field it fills.
type Reply struct {
	// Rev is that of the first update that is sure to show what the command did. The reply may overtake it.
	Rev int64 `json:",omitempty"`

	Turn        string          `json:",omitempty"`
	Path        string          `json:",omitempty"`
	Session     string          `json:",omitempty"`
	Handoff     *Handoff        `json:",omitempty"`
	Diff        *Diff           `json:",omitempty"`
	Undo        *UndoPlan       `json:",omitempty"`
	Merge       *MergePlan      `json:",omitempty"`
	Commit      *CommitPlan     `json:",omitempty"`
	Pull        *PullPlan       `json:",omitempty"`
	Text        string          `json:",omitempty"`
	Permissions *Permissions    `json:",omitempty"`
	Servers     []agents.Server `json:",omitempty"`
	Native      *Native         `json:",omitempty"`
	Count       int             `json:",omitempty"`

	// These never leave the window.
	Page    chat.Page `json:"-"`
	Kit     Kit       `json:"-"`
	Files   []string  `json:"-"`
	Branch  string    `json:"-"`
	Skipped int       `json:"-"`
}

// A Handoff is what an agent's next message would carry. Its Text is empty if nothing is owed.
type Handoff struct {
	chat.HandoffSize
	Text string
}

// Permissions are what holds beyond this session.
type Permissions struct {
	Grants     []string    // of the project
	Denials    []chat.Rule // from every CLI's settings; each holds for all agents unless it is OwnOnly
	Unreadable []string    // settings files whose rules are not known
}
