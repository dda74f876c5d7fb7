package screens

import (
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/menu"
)

// agentCommands are the rows of the table that choose an agent and set it up.
func agentCommands() []Command {
	return []Command{
		{"agent", "[NAME]", "", i18n.CommandAgent, withText(switchAgent)},
		{"ask", "AGENT|all [QUESTION]", "", i18n.CommandAsk, ask},
		{"handoff", "[NAME]", "", i18n.CommandHandoff, withText(showHandoff)},
		{"model", "[MODEL [EFFORT]]", "", i18n.CommandModel, withText(chooseModel)},
		{"mode", "[ask|edits|plan|full]", "", i18n.CommandMode, withText(chooseMode)},
		{"permissions", "", "", i18n.CommandPermissions, alone(showPermissions)},
		{"login", "[NAME]", "", i18n.CommandLogin, withText(login)},
	}
}

// ownName is what the menu calls one of the CLI's own commands.
func ownName(c *Chat, command agents.Command) string { return c.state().Agent + ":" + command.Name }

// lookUpOwn returns what runs a command that is not tasuki's, or nil if there is none of that name.
func lookUpOwn(c *Chat, name string, _, arguments []chat.Segment) (run func() error) {
	for _, command := range c.Session.Snapshot().Commands {
		if name == cells.Fold(ownName(c, command)) {
			return func() error {
				c.Session.Do(api.RunCommand{Line: strings.TrimSpace("/" + command.Name + " " + chat.Flatten(arguments))})
				return nil
			}
		}
	}
	return nil
}

// ownMenuRows lists those commands. Only a running CLI tells its own, so a query that begins to spell the agent's name starts it.
func ownMenuRows(c *Chat, query string) (rows []menu.Command) {
	own, agent := c.Session.Snapshot().Commands, c.state().Agent
	for _, command := range own {
		rows = append(rows, menu.Command{Name: cells.Line(ownName(c, command)), Help: cells.Line(command.Description)})
	}
	if len(own) == 0 && strings.HasPrefix(agent, query) {
		rows = append(rows, menu.Command{Name: cells.Line(agent) + ":", Help: i18n.CommandOwn.F(c.agentTitle()), Prefix: true})
	}
	if strings.HasPrefix(agent+":", query) && len(query) > 2 {
		c.Session.Do(api.Warm{})
	}
	return rows
}
