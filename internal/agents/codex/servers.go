package codex

import (
	"cmp"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/agents/mcp"
	"tasuki/internal/chat"
)

// An mcpServer is a definition, or a switch for one of the user's.
type mcpServer struct {
	Enabled bool              `json:"enabled"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Dir     string            `json:"cwd,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	Inherit []string          `json:"env_vars,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"http_headers,omitempty"`
}

// sharedServers lets each inherit the whole environment, as it does on the CLI that it was written for.
func sharedServers(opts agents.Options, environ []string) map[string]mcpServer {
	var names []string
	for _, entry := range environ {
		if name, _, _ := strings.Cut(entry, "="); name != "" {
			names = append(names, name)
		}
	}
	servers := map[string]mcpServer{}
	for _, p := range opts.SharedServers() {
		s := p.Server
		server := mcpServer{Enabled: true, URL: s.URL, Headers: s.Headers}
		if s.Transport == kit.Stdio {
			server = mcpServer{Enabled: true, Command: s.Command, Args: s.Args, Dir: s.Dir, Env: s.Env, Inherit: names}
		}
		servers[files.SafeName(p.Name)] = server
	}
	return servers
}

var serverStates = map[string]agents.ServerState{"starting": agents.ServerStarting, "ready": agents.ServerReady, "cancelled": agents.ServerOff}

func (c *conversation) serverChanged(m jsonrpc.Message) {
	var event struct{ Name, Status, Error, FailureReason string }
	_ = m.Decode(&event) // The message has been decoded once already.
	server := agents.Server{Name: event.Name, State: cmp.Or(serverStates[event.Status], agents.ServerFailed), Error: event.Error}
	if event.FailureReason == "reauthenticationRequired" {
		server.State = agents.ServerNeedsLogin
	}
	c.servers.Update(c.Emit, server)
}

// askForm puts a server's own question.
func (c *conversation) askForm(m jsonrpc.Message, r serverRequest) {
	form := mcp.Form{Server: r.ServerName, Message: r.Message, URL: r.URL, Schema: r.RequestedSchema}
	asked := form.Request()
	asked.Agent = c.name
	c.ask(asked, string(m.ID), func(answer chat.Answer) error {
		result, note := form.Result(answer)
		c.Tell(note)
		return c.conn.Reply(m.ID, result)
	})
}
