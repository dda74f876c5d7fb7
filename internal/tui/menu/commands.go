package menu

import (
	"strings"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
)

const nameColumn = 14

// A Command is a row of the / menu. Its text is clean.
type Command struct {
	Name, Alias, Help string
	Prefix            bool // It only begins other commands, so it comes last and is never run.
}

func (m *Menu) setCommand(name string) { m.opts.Draft.Set([]chat.Segment{chat.Text("/" + name)}) }

func (m *Menu) commandItems(query string) (items []dialog.Item) {
	var names, helps []string
	var prefixes []dialog.Item
	for _, command := range m.opts.Commands(query) {
		name := command.Name
		if query != "" && strings.HasPrefix(command.Alias, query) && !strings.HasPrefix(name, query) {
			name = command.Alias
		}
		if command.Prefix {
			prefixes = append(prefixes, m.commandItem(name, command.Help, false))
		} else {
			names, helps = append(names, name), append(helps, command.Help)
		}
	}
	// There are so few commands that any abbreviation will do if it starts as the name does.
	fits := func(name string) bool { return strings.HasPrefix(name, query[:1]) || spells(query, name) }
	for _, i := range match(query, names, len(names), fits) {
		guessed := !strings.Contains(names[i], query) // A guess only goes into the draft, so that the user sees it before it runs.
		items = append(items, m.commandItem(names[i], helps[i], !guessed))
	}
	return append(items, prefixes...)
}

func (m *Menu) commandItem(name, help string, runs bool) dialog.Item {
	text := cells.Pad("/"+name, max(nameColumn, cells.Width(name)+1)) + " " + theme.Dim.Paint(help)
	return dialog.Item{Key: name, Text: text, Run: func() {
		m.setCommand(name)
		if runs {
			m.opts.Submit()
		}
	}}
}
