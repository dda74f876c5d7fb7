package tui

import (
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
)

const helpColumn = 26

func (c command) usage() string {
	usage := strings.TrimSpace("/" + c.name + " " + c.arguments)
	if c.alias != "" {
		usage += ", /" + c.alias
	}
	return usage
}

func (c *chatView) showHelp() {
	c.open(&dialog.Dialog{Title: i18n.HelpTitle.String(), Tall: true, Body: func(width int) []string {
		rows := []string{theme.Bold.Paint(i18n.HelpCommands.String())}
		add := func(what string, help i18n.Text) {
			indent := helpColumn
			if width < 2*helpColumn || cells.Width(what) >= helpColumn {
				rows, what = append(rows, cells.Wrap(theme.Focus.Paint(what), width)...), ""
			}
			if width < 2*helpColumn {
				indent = 2
			}
			for _, row := range cells.Wrap(help.String(), max(width-indent, 1)) {
				rows, what = append(rows, cells.Pad(theme.Focus.Paint(what), indent)+row), ""
			}
		}
		for _, command := range commands() {
			add(command.usage(), command.help)
		}
		add("!COMMAND", i18n.HelpShell)
		add("@FILE", i18n.HelpFile)
		for scope, heading := range scopeTitles {
			rows = append(rows, "", theme.Bold.Paint(heading.String()))
			for _, b := range c.bindings {
				if int(b.scope) == scope {
					add(cells.Line(strings.Join(b.keys, ", ")), b.help)
				}
			}
		}
		return rows
	}})
}
