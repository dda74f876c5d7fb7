package tui

import (
	"path"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/i18n"
	"tasuki/internal/session/api"
	"tasuki/internal/tui/dialog"
	"tasuki/internal/tui/theme"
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
	release   func() // lets go the keys that wait for the search
}

// mention returns what follows an @ that starts the word before the cursor.
func (c *chatView) mention() (path string, found bool) {
	return strings.CutPrefix(strings.Replace(c.draft.Word(), "＠", "@", 1), "@")
}

func (c *chatView) refreshMenu() {
	segments := c.draft.Segments()
	name, _, isCommand := splitCommand(segments)
	isCommand = isCommand && len(segments) == 1 && !strings.ContainsFunc(segments[0].Text, unicode.IsSpace)
	path, isFile := c.mention()
	if !isCommand && !isFile {
		c.menu = nil
		return
	}
	if c.menu == nil || c.menu.forFiles != isFile {
		c.menu = c.newMenu(isFile)
	}
	c.menu.query = path
	switch m := c.menu; {
	case m.dismissed:
	case isFile:
		c.searchFiles(m)
	default:
		m.Items = nil
		m.SetItems(c.commandItems(name))
		if strings.HasPrefix(c.State.Agent+":", name) && len(name) > 2 {
			c.do(api.Warm{}) // only a running CLI tells its commands
		}
	}
}

func (c *chatView) newMenu(forFiles bool) *menu {
	m := &menu{Dialog: &dialog.Dialog{}, forFiles: forFiles}
	m.OnClose = func() { m.dismissed, m.Items = true, nil }
	complete := func() { c.draft.Set([]chat.Segment{chat.Text("/" + m.Selected().Key + " ")}) }
	if forFiles {
		complete = func() {
			if folder := m.Selected().Key; strings.HasSuffix(folder, "/") && folder != m.query && !strings.ContainsFunc(folder, unicode.IsSpace) {
				c.draft.ReplaceWord(chat.Text("@" + folder)) // to go on inside it
			} else {
				m.Accept()
			}
		}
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
	// Among so few, any abbreviation will do if it starts as the name does.
	fits := func(name string) bool { return name[0] == query[0] || spells(query, name) }
	var items []dialog.Item
	for _, i := range match(query, names, len(names), fits) {
		item := dialog.Item{Key: names[i], Text: cells.Pad("/"+names[i], max(nameColumn, cells.Width(names[i])+1)) + " " + theme.Dim.Paint(helps[i])}
		item.Run = func() {
			c.draft.Set([]chat.Segment{chat.Text("/" + names[i])})
			if strings.Contains(names[i], query) { // a guess is shown before it runs
				c.submit(c.send)
			}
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

// searchFiles matches off the drawing path, one search at a time, and goes again if the query has moved on.
func (c *chatView) searchFiles(m *menu) {
	if m.searching {
		return
	}
	m.searching = true
	query, files := m.query, m.files
	c.async(func() func() {
		if files == nil {
			reply, _ := c.sender.client.Do(c.ctx, api.ListFiles{}) // with no list, @ is plain text
			files = withFolders(reply.Files)
		}
		var found []string
		for _, i := range match(query, files, maxFileMatches, func(file string) bool { return spells(query, file) }) {
			found = append(found, files[i])
		}
		return func() {
			m.searching, m.files, m.Items = false, files, nil
			if !m.dismissed {
				m.SetItems(c.fileItems(found))
			}
			if m.query != query && c.menu == m && !m.dismissed {
				c.searchFiles(m)
			} else if m.release != nil {
				m.release()
				m.release = nil
			}
		}
	})
}

// awaitFiles holds a key that would choose from a list that is behind what was typed.
func (c *chatView) awaitFiles(msg tea.Msg) bool {
	key, isKey := msg.(tea.KeyPressMsg)
	if m := c.menu; m == nil || !m.searching || m.release != nil || !isKey || !slices.ContainsFunc(c.bindings, func(b binding) bool {
		return (b.action == keyAccept || b.action == keyComplete) && slices.Contains(b.keys, key.String())
	}) {
		return false
	}
	c.menu.release = c.holdKeys()
	return true
}

// withFolders adds the folders that the files are in, each with a slash at its end.
func withFolders(files []string) []string {
	seen := map[string]bool{".": true}
	for _, file := range files {
		for dir := path.Dir(file); !seen[dir]; dir = path.Dir(dir) {
			seen[dir], files = true, append(files, dir+"/")
		}
	}
	return files
}

func (c *chatView) fileItems(paths []string) []dialog.Item {
	items := make([]dialog.Item, len(paths))
	for i, path := range paths {
		items[i] = dialog.Item{Key: path, Text: cells.Line(path), Run: func() {
			c.draft.ReplaceWord(chat.Segment{Kind: chat.SegmentFile, Path: path}, chat.Text(" "))
		}}
	}
	return items
}
