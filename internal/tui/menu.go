package tui

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sahilm/fuzzy"

	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/tui/cells"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
	"tasuki/internal/workspace"
)

const (
	maxFileMatches = 50
	nameColumn     = 14
)

// A menu completes what is being typed: a /command or an @file.
type menu struct {
	*dialog.Dialog
	forFiles  bool
	dismissed bool
	files     []string
	query     string
	searching bool
}

func (c *chatView) refreshMenu() {
	segments := c.draft.Segments()
	name, _, isCommand := splitCommand(segments)
	isCommand = isCommand && len(segments) == 1 && !strings.ContainsFunc(segments[0].Text, unicode.IsSpace)
	path, isFile := strings.CutPrefix(strings.Replace(c.draft.Word(), "＠", "@", 1), "@")
	if !isCommand && !isFile {
		c.menu = nil
		return
	}
	if c.menu == nil || c.menu.forFiles != isFile {
		c.menu = c.newMenu(isFile)
	}
	switch m := c.menu; {
	case m.dismissed:
	case isFile:
		m.query = path
		c.searchFiles(m)
	default:
		m.Items = nil
		m.SetItems(c.commandItems(name))
		if strings.HasPrefix(c.State.Agent+":", name) && len(name) > 2 {
			c.session.Warm() // only a running CLI tells its commands
		}
	}
}

func (c *chatView) newMenu(forFiles bool) *menu {
	m := &menu{Dialog: &dialog.Dialog{}, forFiles: forFiles}
	m.OnClose = func() { m.dismissed, m.Items = true, nil }
	complete := func() { c.draft.Set([]chat.Segment{chat.Text("/" + m.Selected().Key + " ")}) }
	if forFiles {
		complete = m.Accept
	}
	m.Actions = []dialog.Action{{Name: keyComplete, Hint: i18n.HintComplete, Run: complete}}
	return m
}

func (c *chatView) commandItems(query string) []dialog.Item {
	var names, helps []string
	for _, command := range commands() {
		name := command.name
		if query != "" && strings.HasPrefix(command.alias, query) && !strings.HasPrefix(name, query) {
			name = command.alias
		}
		names, helps = append(names, name), append(helps, command.help.String())
	}
	for _, command := range c.Commands {
		names, helps = append(names, cells.Line(c.ownName(command))), append(helps, cells.Line(command.Description))
	}
	matches := match(query, names)
	if query == "" {
		matches = matches[:0]
		for i := range names {
			matches = append(matches, i)
		}
	}
	var items []dialog.Item
	for _, i := range matches {
		item := dialog.Item{Key: names[i], Text: cells.Pad("/"+names[i], max(nameColumn, cells.Width(names[i])+1)) + " " + theme.Dim.Paint(helps[i])}
		item.Run = func() {
			c.draft.Set([]chat.Segment{chat.Text("/" + names[i])})
			c.submit(c.session.Send)
		}
		items = append(items, item)
	}
	if len(c.Commands) == 0 && strings.HasPrefix(c.State.Agent, query) {
		prefix := c.State.Agent + ":"
		items = append(items, dialog.Item{
			Key: prefix, Text: cells.Pad("/"+prefix, nameColumn) + " " + theme.Dim.Paint(i18n.CommandOwn.F(c.agentTitle())),
			Run: func() { c.draft.Set([]chat.Segment{chat.Text("/" + prefix)}) },
		})
	}
	return items
}

// match returns the indexes of the names that fit the query: an exact one first, then the best.
func match(query string, names []string) []int {
	var indexes []int
	if exact := slices.Index(names, query); exact >= 0 {
		indexes = append(indexes, exact)
	}
	for _, m := range fuzzy.Find(query, names) {
		if m.Str != query {
			indexes = append(indexes, m.Index)
		}
	}
	return indexes
}

// searchFiles matches off the drawing path, one search at a time, and goes again if the query has moved on.
func (c *chatView) searchFiles(m *menu) {
	if m.searching {
		return
	}
	m.searching = true
	query, files, dir := m.query, m.files, c.State.Dir
	c.async(func() func() {
		if files == nil {
			files, _ = workspace.Files(c.ctx, dir) // with no list, @ is plain text
		}
		found := files[:min(len(files), maxFileMatches)]
		if query != "" {
			found = nil
			for _, i := range match(query, files) {
				if found = append(found, files[i]); len(found) == maxFileMatches {
					break
				}
			}
		}
		return func() {
			m.searching, m.files, m.Items = false, files, nil
			if m.dismissed {
				return
			}
			m.SetItems(c.fileItems(found))
			if m.query != query && c.menu == m {
				c.searchFiles(m)
			}
		}
	})
}

func (c *chatView) fileItems(paths []string) []dialog.Item {
	items := make([]dialog.Item, len(paths))
	for i, path := range paths {
		items[i] = dialog.Item{Text: cells.Line(path), Run: func() {
			c.draft.ReplaceWord(chat.Segment{Kind: chat.SegmentFile, Path: path}, chat.Text(" "))
		}}
	}
	return items
}
