package screens

import (
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/format"
	"tasuki/internal/tui/menu"
)

// agentCommands are the rows of the table that choose an agent and set it up.
func agentCommands() []Command {
	return []Command{
		{"agent", "[NAME]", "", i18n.CommandAgent, withText(switchAgent)},
		{"ask", "AGENT|all [QUESTION]", "", i18n.CommandAsk, ask},
		{"handoff", "[NAME]", "", i18n.CommandHandoff, withText(showHandoff)},
		{"model", "[MODEL [EFFORT]]", "", i18n.CommandModel, withText(chooseModel)},
		{"effort", "[LEVEL]", "", i18n.CommandEffort, withText(setEffort)},
		{"mode", "[ask|edits|plan|full]", "", i18n.CommandMode, withText(chooseMode)},
		{"plan", "[MESSAGE]", "", i18n.CommandPlan, plan},
		{"permissions", "", "", i18n.CommandPermissions, alone(showPermissions)},
		{"login", "[NAME]", "", i18n.CommandLogin, withText(login)},
		{"status", "", "", i18n.CommandStatus, alone(showStatus)},
		{"mcp", "", "", i18n.CommandServers, alone(listServers)},
		{"add-dir", "[FOLDER]", "", i18n.CommandAddDir, withText(addFolder)},
		{"native", "", "", i18n.CommandNative, alone(openNative)},
	}
}

// ownName is what the menu calls one of the CLI's own commands. A plugin's or a server's has a prefix already.
func ownName(c *Chat, command agents.Command) string {
	if strings.Contains(command.Name, ":") {
		return command.Name
	}
	return c.state().Agent + ":" + command.Name
}

// userCommands returns those of the agent in use, or none if they have not been read.
func userCommands(c *Chat) api.UserCommands {
	s := c.Session.Snapshot()
	if s.UserCommands == nil || s.UserCommands.Agent != s.State.Agent {
		return api.UserCommands{}
	}
	return *s.UserCommands
}

// lookUpOwn returns what runs a command that is not tasuki's, or nil if there is none of that name.
// The session expands one of the user's, so that is sent as a message.
func lookUpOwn(c *Chat, name string, _, arguments []chat.Segment) (run func() error) {
	send := func(name string) func() error {
		line := []chat.Segment{chat.Text("/" + name)}
		if !chat.Blank(arguments) {
			line = append([]chat.Segment{chat.Text("/" + name + " ")}, arguments...)
		}
		return func() error { return c.Input.Send(line) }
	}
	named := func(p kit.Piece) bool { return name == cells.Fold(p.Name) || name == cells.Fold(p.Agent+":"+p.Name) }
	user := userCommands(c)
	if at := slices.IndexFunc(user.Usable, named); at >= 0 {
		return send(user.Usable[at].Name)
	}
	for _, command := range c.Session.Snapshot().Commands {
		switch {
		case name == cells.Fold(command.Name) && strings.Contains(name, ":"):
			return send(command.Name)
		case name == cells.Fold(command.Name), name == cells.Fold(c.state().Agent+":"+command.Name):
			return func() error {
				c.Session.Do(api.RunCommand{Line: strings.TrimSpace("/" + command.Name + " " + chat.Flatten(arguments))})
				return nil
			}
		}
	}
	if at := slices.IndexFunc(user.Left, named); at >= 0 {
		return func() error { return i18n.ShareNeeded.Err(name, format.Agent(user.Left[at].Agent)) }
	}
	return nil
}

// ownMenuRows lists those commands. Only a running CLI tells its own, so a query that begins to spell the agent's name starts it.
func ownMenuRows(c *Chat, query string) (rows []menu.Command) {
	own, agent, user := c.Session.Snapshot().Commands, c.state().Agent, userCommands(c)
	if user.Agent == "" || query == "" {
		c.Session.Query(api.FindCommands{}, nil)
	}
	for _, p := range user.Usable {
		name := p.Name
		if isOurs(name) {
			name = p.Agent + ":" + name
		}
		rows = append(rows, menu.Command{Name: cells.Line(name), Help: cells.Line(strings.TrimSpace(p.Hint + " " + p.Description))})
	}
	for _, command := range own {
		if _, listed := kit.Find(user.Usable, command.Name); !listed {
			rows = append(rows, menu.Command{Name: cells.Line(ownName(c, command)), Help: cells.Line(command.Description)})
		}
	}
	if len(own) == 0 && strings.HasPrefix(agent, query) {
		rows = append(rows, menu.Command{Name: cells.Line(agent) + ":", Help: i18n.CommandOwn.F(c.agentTitle()), Prefix: true})
	}
	if strings.HasPrefix(agent+":", query) && len(query) > 2 {
		c.Session.Do(api.Warm{})
	}
	return rows
}

// isOurs reports whether one of tasuki's commands has the name. The user's then needs its agent's name in front.
func isOurs(name string) bool {
	return slices.ContainsFunc(Commands(), func(command Command) bool { return command.Name == cells.Fold(name) })
}
