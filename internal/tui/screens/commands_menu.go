package screens

import (
	"slices"
	"strings"

	"tasuki/internal/agents/kit"
	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/menu"
)

// MenuCommands lists the commands for the / menu: tasuki's, the user's and the CLI's. It also has the session look for the last two.
func MenuCommands(c *Chat, query string) []menu.Command {
	discoverCommands(c, query)
	rows := slices.Concat(ourMenuRows(c, query), userMenuRows(c), cliMenuRows(c, query))
	// A word from the CLIs' own menus shows only once it is whole, so that Enter does not run some other command that it resembles.
	switch meant, isPhrase := phrases[query]; {
	case slices.ContainsFunc(rows, func(row menu.Command) bool { return row.Name == query }):
	case isPhrase:
		rows = append(rows, menu.Command{Name: query, Help: meant})
	case onlyNative(query):
		rows = append(rows, menu.Command{Name: query, Help: i18n.CommandInNative.String()})
	}
	return rows
}

// discoverCommands has the user's commands read when the menu opens. Only a running
// CLI tells its own, so a query that begins to spell the agent's name starts it.
func discoverCommands(c *Chat, query string) {
	if userCommands(c).Agent == "" || query == "" {
		c.Session.Query(api.FindCommands{}, nil)
	}
	if len(query) > 2 && strings.HasPrefix(c.state().Agent+":", query) {
		c.Session.Do(api.Warm{})
	}
}

func ourMenuRows(c *Chat, query string) (rows []menu.Command) {
	for _, command := range Commands() {
		row := menu.Command{Name: command.Name, Help: command.Help.String()}
		if _, overridden := userCommandNamed(c, command.Name); overridden {
			row.Name = ourPrefix + row.Name
		}
		for _, alias := range command.Aliases() {
			if alias == query || row.Alias == "" && strings.HasPrefix(alias, query) {
				row.Alias = alias
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func userMenuRows(c *Chat) (rows []menu.Command) {
	for _, piece := range userCommands(c).Usable {
		name := piece.Name
		if isReserved(cells.Fold(name)) {
			name = piece.Agent + ":" + name
		}
		rows = append(rows, menu.Command{Name: cells.Line(name), Help: cells.Line(piece.Hint + " " + piece.Description)})
	}
	return rows
}

// cliMenuRows lists the CLI's own commands. Until it has told them, one row with their prefix stands for them all.
func cliMenuRows(c *Chat, query string) (rows []menu.Command) {
	commands, agent := c.Session.Snapshot().Commands, c.state().Agent
	if len(commands) == 0 && strings.HasPrefix(agent, query) {
		return []menu.Command{{Name: cells.Line(agent) + ":", Help: i18n.CommandOwn.F(c.agentTitle()), Prefix: true}}
	}
	usable := userCommands(c).Usable
	for _, command := range commands {
		if _, listed := kit.Find(usable, command.Name); listed {
			continue
		}
		name := command.Name
		if !strings.Contains(name, ":") { // A plugin's or a server's command has a prefix already.
			name = agent + ":" + name
		}
		rows = append(rows, menu.Command{Name: cells.Line(name), Help: cells.Line(command.Description)})
	}
	return rows
}
