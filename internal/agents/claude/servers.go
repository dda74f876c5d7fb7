package claude

import (
	"cmp"
	"context"
	"slices"
	"time"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/mcp"
	"tasuki/internal/chat"
)

// listInterval is how often the servers are listed while one is starting, since the CLI sends no news of them.
const listInterval = 500 * time.Millisecond

// A server is the definition of an MCP server.
type server struct {
	Type    kit.Transport     `json:"type"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

type serverStatus struct{ Name, Status, Error string }

var serverStates = map[string]agents.ServerState{
	"pending": agents.ServerStarting, "connected": agents.ServerReady, "needs-auth": agents.ServerNeedsLogin, "disabled": agents.ServerOff,
}

// shareServers waits until the kit's servers are up, and returns those that the CLI has not taken.
func (r *run) shareServers(ctx context.Context) (refused []agents.Server) {
	servers := map[string]server{}
	for _, p := range r.opts.SharedServers() {
		s := server{Type: p.Server.Transport, URL: p.Server.URL, Headers: p.Server.Headers}
		if s.Type == kit.Stdio {
			s = server{Type: kit.Stdio, Env: p.Server.Env}
			s.Command, s.Args = p.Server.Launch()
		}
		servers[p.Name] = s
	}
	if len(servers) == 0 {
		return nil
	}
	answer, err := r.call(ctx, control{Subtype: "mcp_set_servers", Servers: servers})
	var result struct{ Errors map[string]string }
	parse(answer, &result)
	for name := range servers {
		if err != nil {
			refused = append(refused, agents.Server{Name: name, State: agents.ServerFailed, Error: err.Error()})
		} else if why := result.Errors[name]; why != "" {
			refused = append(refused, agents.Server{Name: name, State: agents.ServerFailed, Error: why})
		}
	}
	return refused
}

// listServers requests the servers' states, and does so again for as long as one is starting.
func (d *decoder) listServers() {
	if d.listingServers {
		return
	}
	d.listingServers = true
	d.request(control{Subtype: "mcp_status"}, func(answer controlResponse) {
		var list struct{ MCPServers []serverStatus }
		parse(answer.Response, &list)
		var news []agents.Server
		for _, s := range list.MCPServers {
			news = append(news, agents.Server{Name: s.Name, State: cmp.Or(serverStates[s.Status], agents.ServerFailed), Error: s.Error})
		}
		d.listingServers = false
		d.servers.Update(d.Emit, news...)
		if slices.ContainsFunc(news, func(s agents.Server) bool { return s.State == agents.ServerStarting }) {
			d.listingServers = true
			time.AfterFunc(listInterval, func() {
				d.Locked(func() {
					d.listingServers = false
					d.listServers()
				})
			})
		}
	})
}

const requestForm = "elicitation"

func (r cliRequest) form() mcp.Form {
	return mcp.Form{Server: r.Server, Message: r.Message, URL: r.URL, Schema: r.Schema}
}

func (d *decoder) elicited(id string, request cliRequest) {
	d.EnterTurn()
	d.requests[id] = request
	asked := request.form().Request()
	asked.ID, asked.Agent = id, d.name
	d.Emit(agents.Asked{Request: asked})
}

func (d *decoder) filledIn(request cliRequest, answer chat.Answer) mcp.Result {
	result, note := request.form().Result(answer)
	d.Tell(note)
	return result
}
