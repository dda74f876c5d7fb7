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
		{"agent", "[NAME]", i18n.CommandAgent, withText(switchAgent)},
		{"ask", "AGENT|all [QUESTION]", i18n.CommandAsk, ask},
		{"handoff", "[NAME]", i18n.CommandHandoff, withText(showHandoff)},
		{"model", "[MODEL [EFFORT]]", i18n.CommandModel, withText(chooseModel)},
		{"effort", "[LEVEL]", i18n.CommandEffort, withText(setEffort)},
		{"mode", "[ask|edits|plan|full]", i18n.CommandMode, withText(chooseMode)},
		{"plan", "[MESSAGE]", i18n.CommandPlan, plan},
		{"permissions", "", i18n.CommandPermissions, alone(showPermissions)},
		{"login", "[NAME]", i18n.CommandLogin, withText(login)},
		{"status", "", i18n.CommandStatus, alone(showStatus)},
		{"mcp", "", i18n.CommandServers, alone(listServers)},
		{"add-dir", "[FOLDER]", i18n.CommandAddDir, withText(addFolder)},
		{"native", "", i18n.CommandNative, alone(openNative)},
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

// sendCommand returns what sends a command as a message, for the session to expand.
func sendCommand(c *Chat, name string, arguments []chat.Segment) func() error {
	line := []chat.Segment{chat.Text("/" + name)}
	if !chat.Blank(arguments) {
		line = append([]chat.Segment{chat.Text("/" + name + " ")}, arguments...)
	}
	return func() error { return c.Input.SendWithChips(line) }
}

// indexOfPiece finds a piece by its name, with or without its agent's in front.
func indexOfPiece(pieces []kit.Piece, name string) int {
	return slices.IndexFunc(pieces, func(p kit.Piece) bool { return name == cells.Fold(p.Name) || name == cells.Fold(p.Agent+":"+p.Name) })
}

// lookUpUsers returns what runs a command or a skill of the user's, or nil if there is none of that name.
func lookUpUsers(c *Chat, name string, arguments []chat.Segment) (run func() error) {
	usable := userCommands(c).Usable
	if at := indexOfPiece(usable, name); at >= 0 {
		return sendCommand(c, usable[at].Name, arguments)
	}
	return nil
}

// lookUpOwn does so for one of the CLI's own. It refuses one of the user's that the agent has not been given.
func lookUpOwn(c *Chat, name string, arguments []chat.Segment) (run func() error) {
	for _, command := range c.Session.Snapshot().Commands {
		switch {
		case name == cells.Fold(command.Name) && strings.Contains(name, ":"):
			return sendCommand(c, command.Name, arguments)
		case name == cells.Fold(command.Name), name == cells.Fold(c.state().Agent+":"+command.Name):
			return func() error {
				c.Session.Do(api.RunCommand{Line: strings.TrimSpace("/" + command.Name + " " + chat.Flatten(arguments))})
				return nil
			}
		}
	}
	left := userCommands(c).Left
	if at := indexOfPiece(left, name); at >= 0 {
		return func() error { return i18n.ShareNeeded.Err(name, format.Agent(left[at].Agent)) }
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
		if isReserved(cells.Fold(name)) {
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

// isReserved reports whether a name always means tasuki's command. The user's then needs its agent's name in front.
func isReserved(name string) bool {
	return !slices.Contains(yielding, name) && slices.ContainsFunc(Commands(), func(command Command) bool { return command.Name == name })
}
