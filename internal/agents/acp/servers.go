package acp

import (
	"maps"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

type localServer struct {
	Name    string   `json:"name"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Env     []pair   `json:"env"`
}

type remoteServer struct {
	Type    kit.Transport `json:"type"`
	Name    string        `json:"name"`
	URL     string        `json:"url"`
	Headers []pair        `json:"headers"`
}

type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func pairs(values map[string]string) []pair {
	list := []pair{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		list = append(list, pair{name, values[name]})
	}
	return list
}

// sharedServers returns the definitions that the agent can take, and names the others to the user.
func (s *Session) sharedServers(opts agents.Options) []any {
	servers := []any{}
	for _, p := range opts.SharedServers() {
		switch name, server := files.SafeName(p.Name), p.Server; {
		case server.Transport == kit.Stdio:
			command, args := server.Launch()
			servers = append(servers, localServer{name, command, args, pairs(server.Env)})
		case s.peer.Can.MCP[server.Transport]:
			servers = append(servers, remoteServer{server.Transport, name, server.URL, pairs(server.Headers)})
		default:
			s.Locked(func() {
				s.Note(chat.Notice{Kind: chat.NoticeFromAgent, Detail: i18n.MCPNoTransport.F(p.Name, server.Transport)})
			})
		}
	}
	return servers
}
