package screens

import (
	"slices"
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/keymap"
	"tasuki/internal/tui/theme"
)

const helpColumn = 26

func showHelp(c *Chat) error {
	body := dialog.NewLines(func(width int) []string { return helpRows(c.Keys, width) })
	c.Dialogs.Open(&dialog.Dialog{Title: i18n.HelpTitle.String(), Tall: true, Body: body})
	return nil
}

func helpRows(keys *keymap.Map, width int) []string {
	rows := []string{theme.Bold.Paint(i18n.HelpCommands.String())}
	for _, command := range Commands() {
		rows = append(rows, helpEntry(command.Usage(), command.Help, width)...)
	}
	rows = append(rows, helpEntry("!COMMAND", i18n.HelpShell, width)...)
	rows = append(rows, helpEntry("@FILE", i18n.HelpFile, width)...)
	return append(append(rows, ""), keyRows(keys, width, nil)...)
}

// ShowKeys is /help without the commands.
func ShowKeys(c *Chat) { showKeys(c) }

func showKeys(c *Chat, only ...keymap.Scope) {
	body := dialog.NewLines(func(width int) []string { return keyRows(c.Keys, width, only) })
	c.Dialogs.Open(&dialog.Dialog{
		Title: i18n.KeysTitle.String(), Tall: true, Body: body,
		Actions: []dialog.Action{{Name: keymap.ReviewKeys, Run: func() { c.Dialogs.Close(c.Dialogs.Top()) }}},
	})
}

// keyRows lists the keys of some scopes or, with none, of all.
func keyRows(keys *keymap.Map, width int, only []keymap.Scope) (rows []string) {
	for scope, title := range keymap.ScopeTitles {
		if only != nil && !slices.Contains(only, keymap.Scope(scope)) {
			continue
		}
		rows = append(rows, "", theme.Bold.Paint(title.String()))
		for _, b := range keys.In(keymap.Scope(scope)) {
			rows = append(rows, helpEntry(cells.Line(strings.Join(b.Keys(), ", ")), b.Description, width)...)
		}
	}
	return rows[1:] // The first heading needs no blank row above it.
}

// helpEntry puts the description beside the name or, where either lacks room, below it.
func helpEntry(name string, description i18n.Text, width int) (rows []string) {
	name = theme.Focus.Paint(name)
	narrow, indent := width < 2*helpColumn, helpColumn
	if narrow {
		indent = 2
	}
	lead := name // It stands before the description's first row.
	if narrow || cells.Width(name) >= helpColumn {
		rows, lead = cells.Wrap(name, width), ""
	}
	for _, row := range cells.Wrap(description.String(), max(width-indent, 1)) {
		rows = append(rows, cells.Pad(lead, indent)+row)
		lead = ""
	}
	return rows
}
