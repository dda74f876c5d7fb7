package agents

import (
	"cmp"
	"slices"

	"tasuki/internal/agents/kit"
)

// Servers is the whole list of a run's MCP servers, by name. It comes whenever one changes, and never from an agent that does not report them.
type Servers struct{ All []Server }

func (Servers) event() {}

// A Server is one entry of Servers.
type Server struct {
	Name  string
	State ServerState
	// Error is in the CLI's words, which may quote the definition. It is for the screen, and not for a journal or a log.
	Error string
}

// ServerState is how far an MCP server has come.
type ServerState string

// The states of a server.
const (
	ServerStarting   ServerState = "starting"
	ServerReady      ServerState = "ready"
	ServerFailed     ServerState = "failed"
	ServerNeedsLogin ServerState = "needs_login"
	ServerOff        ServerState = "off"
)

// A ServerList follows a run's servers for an adapter, under its lock.
type ServerList struct{ all []Server }

// Update takes the news of some servers, and emits Servers if that changes anything.
func (l *ServerList) Update(emit func(Event), news ...Server) {
	all := slices.Clone(l.all)
	for _, server := range news {
		at, known := slices.BinarySearchFunc(all, server.Name, func(s Server, name string) int { return cmp.Compare(s.Name, name) })
		if !known {
			all = slices.Insert(all, at, server)
		} else if server.State == all[at].State {
			server.Error = cmp.Or(all[at].Error, server.Error) // A retry says less than the first failure.
		}
		all[at] = server
	}
	if slices.Equal(all, l.all) {
		return
	}
	l.all = all
	emit(Servers{All: all})
}

// SharedServers returns the servers that a run is given.
func (o Options) SharedServers() []kit.Piece {
	if o.ReadOnly {
		return nil
	}
	return kit.OfKind(o.Kit, kit.KindServer)
}
