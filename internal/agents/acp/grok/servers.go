package grok

import (
	"cmp"
	"encoding/json"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/agents/acp"
	"tasuki/internal/agents/jsonrpc"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/agents/mcp"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
)

// servers is what is known of a run's MCP servers.
type servers struct {
	list    agents.ServerList
	shared  []kit.Piece
	errors  map[string]string // Only a server's own notification has its error.
	settled bool              // Grok has tried each server once.
}

var serverStates = map[string]agents.ServerState{
	"ready": agents.ServerReady, "initializing": agents.ServerStarting, "unavailable": agents.ServerFailed, "setuprequired": agents.ServerNeedsLogin,
}

func (r *run) serverChanged(m jsonrpc.Message) {
	var status struct{ SessionID, Name, Status, Detail string }
	err := m.Decode(&status)
	if err != nil || cmp.Or(status.SessionID, r.ID) != r.ID {
		return
	}
	r.servers.settled = r.servers.settled || m.Method == methodServersReady
	r.servers.errors[status.Name] = status.Detail
	r.listServers()
}

func (r *run) listServers() {
	settled := r.servers.settled
	_ = r.Conn.Go(methodListServers, sessionParams{SessionID: r.ID}, func(answer json.RawMessage, err error) { // Only a dead connection refuses it.
		if err == nil {
			r.servers.list.Update(r.Emit, r.servers.read(answer, settled)...)
		}
	})
}

// read decodes Grok's list of servers. One with no state, or a shared one that is
// missing, is still starting until Grok has tried them all, and has failed after that.
func (s *servers) read(answer json.RawMessage, settled bool) (all []agents.Server) {
	var list struct {
		Result struct {
			Servers []struct {
				Name    string
				Session struct {
					Enabled, AuthRequired bool
					Status                string
				}
			}
		}
	}
	_ = jsonrpc.Decode(answer, &list) // A bad answer lists no servers.
	unknown := agents.ServerStarting
	if settled {
		unknown = agents.ServerFailed
	}
	for _, listed := range list.Result.Servers {
		server := agents.Server{Name: listed.Name, State: cmp.Or(serverStates[listed.Session.Status], unknown)}
		switch {
		case !listed.Session.Enabled:
			server.State = agents.ServerOff
		case listed.Session.AuthRequired:
			server.State = agents.ServerNeedsLogin
		}
		all = append(all, server)
	}
	for _, p := range s.shared {
		if name := files.SafeName(p.Name); !slices.ContainsFunc(all, func(s agents.Server) bool { return s.Name == name }) {
			all = append(all, agents.Server{Name: name, State: unknown})
		}
	}
	for i, server := range all {
		if server.State == agents.ServerFailed {
			all[i].Error = cmp.Or(s.errors[server.Name], i18n.MCPNotLaunched.String())
		}
	}
	return all
}

type formOutcome struct {
	Outcome mcp.Action                 `json:"outcome"`
	Content map[string]json.RawMessage `json:"content,omitzero"`
}

// form puts an MCP server's own question to the user.
func (r *run) form(m jsonrpc.Message) {
	var params struct {
		ServerName, Message, URL string
		RequestedSchema          json.RawMessage
	}
	_ = m.Decode(&params) // An empty question is still the user's to answer.
	form := mcp.Form{Server: params.ServerName, Message: params.Message, URL: params.URL, Schema: params.RequestedSchema}
	r.Ask(m, acp.Pending{Request: form.Request(), Cancelled: formOutcome{Outcome: mcp.Cancel}, Result: func(answer chat.Answer) any {
		result, note := form.Result(answer)
		if note != "" {
			r.Note(chat.Notice{Kind: chat.NoticeFromAgent, Detail: note})
		}
		return formOutcome{result.Action, result.Content}
	}})
}
