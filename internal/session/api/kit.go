package api

import (
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/chat"
)

// Commands on the user's kit, the session's other folders and the vendor's own client.
type (
	// ListKit replies with the Kit. A window carries it out itself.
	ListKit struct{}
	// FindCommands brings the snapshot's UserCommands up to date. A window carries it out itself.
	FindCommands struct{}
	// ShareKit answers whether instructions, skills and commands go to every agent, for all sessions.
	ShareKit struct{ Shared bool }
	// ShareServer does so for the MCP server with that kit.Piece.Key.
	ShareServer struct {
		Key    string
		Shared bool
	}
	// ProbeServers starts an agent beside the one in use, and replies with how its Servers came up.
	ProbeServers struct{ Agent string }
	// AddFolder gives every agent another folder to work in, by its real path.
	AddFolder struct{ Path string }
	// RemoveFolder takes one away again.
	RemoveFolder struct{ Path string }
	// SendHandoff has the agent take one turn to read its handoff, if it is owed one.
	SendHandoff struct{}
	// BeginNative ends the CLI, and replies with the Native client to run. No turn starts before EndNative, or until this client goes.
	BeginNative struct{}
	// EndNative brings in the turns that were taken there, and replies with their Count.
	// It names the Native client's session, in case the host that began the visit has gone.
	EndNative struct{ Agent, ID, Dir string }
)

func (ListKit) command()      {}
func (FindCommands) command() {}
func (ShareKit) command()     {}
func (ShareServer) command()  {}
func (ProbeServers) command() {}
func (AddFolder) command()    {}
func (RemoveFolder) command() {}
func (SendHandoff) command()  {}
func (BeginNative) command()  {}
func (EndNative) command()    {}

// MaxFolders is how many other folders a session takes.
const MaxFolders = 32

// A Kit is the set-up of all the agents in one place, with the user's answers about it.
type Kit struct {
	kit.Kit
	Sharing   kit.Sharing
	Answered  bool // Sharing.Files is the user's answer
	BySetting bool // and that is in config.toml
}

// Of sorts the pieces by what they are to one agent.
func (k Kit) Of(agent string) AgentKit {
	given, left := k.For(agent, k.Sharing)
	of := AgentKit{Loaded: k.Loaded(agent), Given: given, Left: left}
	if !k.Answered {
		of.NeedConsent = k.NeedConsent(agent)
	}
	return of
}

// An AgentKit is what one agent has of a Kit.
type AgentKit struct {
	Loaded      []kit.Piece // by its CLI
	Given       []kit.Piece // by tasuki
	Left        []kit.Piece
	NeedConsent []kit.Piece // those of Left that the user has yet to be asked about
}

// Has returns the pieces that the agent has, in either way.
func (k AgentKit) Has() []kit.Piece { return slices.Concat(k.Given, k.Loaded) }

// Reach says how an agent has a piece, or one like it.
type Reach int

// The answers.
const (
	Left Reach = iota
	Given
	Loaded
)

// A KitRow is a piece, with its Reach for each of some agents.
type KitRow struct {
	kit.Piece
	Reach []Reach
}

// Table lists each piece once, by kind.
func (k Kit) Table(agents []string) (rows []KitRow) {
	var listed []kit.Piece
	for _, kind := range chat.KitKinds {
		for _, p := range kit.OfKind(k.Pieces, kind) {
			if !p.Borrowed && !p.Among(listed) {
				listed, rows = append(listed, p), append(rows, KitRow{Piece: p})
			}
		}
	}
	for _, agent := range agents {
		of := k.Of(agent)
		for i, row := range rows {
			reach := Left
			if row.Among(of.Loaded) {
				reach = Loaded
			} else if row.Among(of.Given) {
				reach = Given
			}
			rows[i].Reach = append(rows[i].Reach, reach)
		}
	}
	return rows
}

// UserCommands are the commands and skills of the user's that can be run as /name. Only a Window knows them.
type UserCommands struct {
	Agent  string // that they were read for
	Usable []kit.Piece
	Left   []kit.Piece // another agent's, which the user has chosen not to share
}

// Commands returns the agent's, with those that the user has yet to be asked about.
func (k Kit) Commands(agent string) *UserCommands {
	of := k.Of(agent)
	usable := slices.DeleteFunc(slices.Concat(of.Has(), of.NeedConsent), func(p kit.Piece) bool { return !p.Runs() })
	return &UserCommands{agent, usable, slices.DeleteFunc(of.Left, func(p kit.Piece) bool { return !p.Runs() })}
}

// A Native client is a command for the user's terminal. Its environment is that of the window, changed by Set and Unset.
type Native struct {
	Agent, ID string // of the session that it opens
	Path, Dir string
	Args      []string
	Set       []string // NAME=value
	Unset     []string
}

// NewNative describes a client by how it differs from this process's environment, since a window has a terminal of its own.
func NewNative(agent string, client agents.Client, environment []string) *Native {
	native := &Native{Agent: agent, ID: client.NativeID, Path: client.Path, Dir: client.Dir, Args: client.Args}
	kept := map[string]bool{}
	for _, entry := range client.Env {
		name, _, _ := strings.Cut(entry, "=")
		if kept[name] || !slices.Contains(environment, entry) {
			native.Set = append(native.Set, entry)
		}
		kept[name] = true
	}
	for _, entry := range environment {
		if name, _, _ := strings.Cut(entry, "="); !kept[name] {
			native.Unset = append(native.Unset, name)
		}
	}
	return native
}

// Environ returns the client's environment in a window that has the given one.
func (n Native) Environ(environment []string) []string {
	return append(slices.DeleteFunc(slices.Clone(environment), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(n.Unset, name)
	}), n.Set...)
}
