// Package screens has the slash commands and their dialogs, one file for each
// feature. A screen sees its chat only as a Chat, and knows nothing of focus,
// layout or drawing. A new one is a file here and a row in Commands.
package screens

import (
	"context"

	"tasuki/internal/agents"
	"tasuki/internal/chat"
	"tasuki/internal/session"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/loop"
	"tasuki/internal/tui/theme"
)

// A Chat is what a screen may use of the chat that it belongs to.
type Chat struct {
	Shared
	Session    Session
	Dialogs    *dialog.Stack
	Flash      Flash
	Transcript Transcript
	Draft      Draft
	Input      Input

	// These are what screens remember of a chat from one use to the next.
	passedOpinion int64            // The block of the last second opinion that was passed on.
	commitMessage string           // What was written for a commit that has not been made.
	pullText      string           // What was written for a pull request that has not been opened.
	takenFeedback chat.PullRequest // The pull request as it was when its feedback went into the draft.
	leaving       leaving
}

// Shared is the same for every chat.
type Shared struct {
	Window  Window
	Manager *session.Manager
	Loop    *loop.Loop
	Keys    *keymap.Map
	Accents theme.Accents
}

// A Session takes a chat's commands; see package client.
type Session interface {
	Snapshot() *api.Snapshot
	Do(api.Command)
	SetMode(chat.Mode)
	Request(api.Command, func(api.Reply, error))
	Query(api.Command, func(api.Reply))
	Await(work func(context.Context) (then func(), err error))
}

// A Flash is the line that shows until the next key.
type Flash interface {
	Say(text string)
	Warn(text string)
	Fail(err error)
	Clear()
}

// A Transcript is the conversation in view; see package scrollback.
type Transcript interface {
	Blocks() []*chat.Block
	Search(query string, backward bool, then func(found bool))
	Focused() *chat.Block
	Blur()
	Bottom()
}

// A Draft is the message being written; see package draft.
type Draft interface {
	Segments() []chat.Segment
	Empty() bool
	Replace([]chat.Segment)
	Clear()
	NewPaste(text string) chat.Segment
	MakePaste(text string) chat.Segment
	ReplaceChip(chat.Segment)
}

// Input does what the user could do from the keyboard.
type Input interface {
	// Perform carries out one of the chat's actions.
	Perform(keymap.Action)
	// Send sends a message in place of the draft, or says why it cannot be sent.
	Send([]chat.Segment) error
	// SendWithChips adds the chips that were waiting in the draft when the command was typed.
	SendWithChips([]chat.Segment) error
}

// A Window is the program that holds the chats.
type Window interface {
	Chats() []*Chat
	// Live returns the sessions that any process holds, by their ids.
	Live() map[string]chat.Live
	// Show turns to a session, and opens it if need be.
	Show(session.Launch) *Chat
	// Remove takes a chat off the screen. The function that it returns leaves the session, and blocks.
	Remove(*Chat) (leave func() error)
	// Signal sends the terminal a sequence that draws nothing.
	Signal(sequence string)
	// WithTerminal lends the terminal to work, such as an editor, and then calls then.
	WithTerminal(work func() error, then func(error))
	// ToggleVim turns vim keys on or off in every chat, and reports which.
	ToggleVim() (on bool)
	Quit()
}

// Agent describes the agent in use. If the settings no longer have it, it has no capabilities.
func (c *Chat) Agent() agents.Info {
	info, _ := c.Manager.Agent(c.state().Agent)
	return info
}

// Blank reports whether nothing has been done in the chat, so that closing it would lose nothing.
func (c *Chat) Blank() bool {
	s := c.Session.Snapshot()
	return s.Access == api.Writing && s.Empty() && c.Draft.Empty()
}

func (c *Chat) state() *chat.State { return &c.Session.Snapshot().State }

// agentState is what the session knows of the agent in use.
func (c *Chat) agentState() chat.AgentState { return c.state().Agents[c.state().Agent] }

// remember keeps text among the earlier input, where Up finds it.
func (c *Chat) remember(segments []chat.Segment) {
	c.Manager.Remember(c.Session.Snapshot().ID, segments)
}

func (c *Chat) agentTitle() string { return format.Agent(c.state().Agent) }

// inColour is an agent's name in its colour.
func (c *Chat) inColour(agent string) string { return c.Accents.Of(agent).Paint(format.Agent(agent)) }

// fetch runs work while the keys wait, and passes its result to then, or shows its error.
func fetch[T any](c *Chat, work func(context.Context) (T, error), then func(T)) {
	c.Session.Await(func(ctx context.Context) (func(), error) {
		result, err := work(ctx)
		return func() { then(result) }, err
	})
}
