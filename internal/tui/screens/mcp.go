package screens

import (
	"cmp"
	"slices"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

// A serverList is the dialog of /mcp. The agent in use tells how its servers are, and each other is started to find out.
type serverList struct {
	chat   *Chat
	dialog *dialog.Dialog
	kit    api.Kit
	probes map[string]*serverProbe // The key is an agent's name.
	pieces map[string]kit.Piece    // The key is an item's.
}

// A serverProbe is what an agent has reported of its servers.
type serverProbe struct {
	done    bool // No more is to come, so a server that is missing is not just starting.
	servers []agents.Server
	err     error
}

func listServers(c *Chat) error {
	d := &dialog.Dialog{Title: i18n.ServersTitle.String(), Empty: i18n.ServersNone.String(), Note: i18n.ServersNote.String()}
	l := &serverList{chat: c, dialog: d}
	d.OnUpdate = l.fill
	d.Actions = []dialog.Action{{Name: keymap.Accept}, {Name: keymap.Toggle, Hint: i18n.HintShare, Run: l.toggle}}
	c.Session.Do(api.Warm{})
	l.read(func() { c.Dialogs.Open(d) })
	return nil
}

// read finds the servers, and starts the other agents that have any.
func (l *serverList) read(then func()) {
	c := l.chat
	c.Session.Query(api.ListKit{}, func(reply api.Reply) {
		l.kit, l.probes = reply.Kit, map[string]*serverProbe{}
		for _, agent := range c.Manager.AgentNames() {
			if agent == c.state().Agent || len(l.defined(agent)) == 0 {
				continue
			}
			probe := &serverProbe{}
			l.probes[agent] = probe
			c.Session.Request(api.ProbeServers{Agent: agent}, func(reply api.Reply, err error) {
				*probe = serverProbe{done: true, servers: reply.Servers, err: err}
				l.fill()
			})
		}
		then()
	})
}

// defined returns the servers that an agent gets from the user's kit.
func (l *serverList) defined(agent string) []kit.Piece {
	return kit.OfKind(l.kit.Of(agent).Has(), kit.KindServer)
}

func (l *serverList) toggle() {
	item := l.dialog.Selected()
	piece, defined := l.pieces[item.Key]
	switch {
	case item.Key == "":
	case !defined || piece.Borrowed:
		l.chat.Flash.Warn(i18n.ServerCannot.F(cells.Line(piece.Name)))
	default:
		share := api.ShareServer{Key: piece.Key(), Shared: !slices.Contains(l.kit.Sharing.Servers, piece.Key())}
		l.chat.Session.Query(share, func(api.Reply) { l.read(l.fill) })
	}
}

func (l *serverList) fill() {
	var items []dialog.Item
	l.pieces = map[string]kit.Piece{}
	for _, agent := range l.chat.Manager.AgentNames() {
		pieces, probe := l.defined(agent), l.probeOf(agent)
		for _, server := range probe.servers { // The server of a plugin or of an account is in no settings file.
			if !slices.ContainsFunc(pieces, func(p kit.Piece) bool { return p.Name == server.Name }) {
				pieces = append(pieces, kit.Piece{Name: server.Name, Agent: agent, Borrowed: true})
			}
		}
		slices.SortStableFunc(pieces, func(a, b kit.Piece) int { return cmp.Compare(a.Name, b.Name) })
		for _, piece := range pieces {
			item := l.item(agent, piece, probe)
			l.pieces[item.Key] = piece
			items = append(items, item)
		}
	}
	l.dialog.SetItems(items)
}

func (l *serverList) probeOf(agent string) serverProbe {
	if probe := l.probes[agent]; probe != nil {
		return *probe
	}
	if s := l.chat.Session.Snapshot(); agent == s.State.Agent {
		return serverProbe{done: s.Failure != nil, servers: s.Servers}
	}
	return serverProbe{done: true}
}

var serverStates = map[agents.ServerState]struct {
	text  i18n.Text
	style theme.Style
}{
	agents.ServerStarting:   {i18n.ServerStarting, theme.Dim},
	agents.ServerReady:      {i18n.ServerReady, theme.Good},
	agents.ServerFailed:     {i18n.ServerFailed, theme.Bad},
	agents.ServerNeedsLogin: {i18n.ServerNeedsLogin, theme.Warning},
	agents.ServerOff:        {i18n.ServerOff, theme.Dim},
}

func (l *serverList) item(agent string, piece kit.Piece, probe serverProbe) dialog.Item {
	c := l.chat
	item, state := dialog.Item{Key: agent + "\n" + piece.Name}, theme.Dim.Paint(i18n.ServerStarting.String())
	at := slices.IndexFunc(probe.servers, func(s agents.Server) bool { return s.Name == piece.Name })
	switch {
	case at >= 0:
		look := serverStates[probe.servers[at].State]
		state, item.Detail = look.style.Paint(look.text.String()), theme.Dim.Paint(cells.Line(probe.servers[at].Error))
	case probe.err != nil:
		state, item.Detail = theme.Dim.Paint(i18n.ServerUnknown.String()), theme.Dim.Paint(cells.Line(probe.err.Error()))
	case probe.done:
		state = theme.Dim.Paint(i18n.ServerUnknown.String())
	}
	if piece.Agent != agent {
		item.RightText = i18n.ServerFrom.F(format.Agent(piece.Agent))
	} else if slices.Contains(l.kit.Sharing.Servers, piece.Key()) {
		item.RightText = i18n.ServerShared.String()
	}
	owner, name := cells.Pad(c.inColour(agent), format.AgentColumn(c.Accents)), cells.Line(piece.Name)
	item.Text = owner + "  " + cells.Pad(name, max(cells.Width(name), 14)) + "  " + state + " "
	return item
}
