package menu

import (
	"path"
	"strings"
	"unicode"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
	"tasuki/internal/tui/dialog"
)

const maxFileMatches = 50

// A fileSearch matches outside Update, one query at a time.
type fileSearch struct {
	files   []string // listed once for each completion
	running bool
	release func() // lets go the keys that wait for it; nil if none do
}

// searchFiles goes again if the query has moved on meanwhile.
func (m *Menu) searchFiles(c *completion) {
	search := c.search
	if search.running {
		return
	}
	search.running = true
	query, files := c.query, search.files
	m.opts.Loop.Async(func() func() {
		if files == nil {
			files = withFolders(m.opts.Files())
		}
		var found []string
		for _, i := range match(query, files, maxFileMatches, func(file string) bool { return spells(query, file) }) {
			found = append(found, files[i])
		}
		return func() {
			search.running, search.files = false, files
			wanted := m.open == c && !c.dismissed
			if wanted {
				c.list.ResetItems(m.fileItems(found))
			}
			if wanted && c.query != query {
				m.searchFiles(c)
			} else if search.release != nil {
				search.release()
				search.release = nil
			}
		}
	})
}

// Behind reports whether the list has yet to catch up with what was typed, and no key waits for that.
func (m *Menu) Behind() bool {
	return m.open != nil && m.open.search != nil && m.open.search.running && m.open.search.release == nil
}

// HoldKeys makes the keys wait until a menu that is Behind has caught up.
func (m *Menu) HoldKeys() { m.open.search.release = m.opts.Loop.HoldKeys() }

// completeFile goes on inside a folder, and otherwise takes the selected path.
func (m *Menu) completeFile(c *completion) {
	selected := c.list.Selected().Key
	if strings.HasSuffix(selected, "/") && selected != c.query && !strings.ContainsFunc(selected, unicode.IsSpace) {
		m.opts.Draft.ReplaceWord(chat.Text("@" + selected))
	} else {
		c.list.Accept()
	}
}

func (m *Menu) fileItems(paths []string) []dialog.Item {
	items := make([]dialog.Item, len(paths))
	for i, path := range paths {
		items[i] = dialog.Item{Key: path, Text: cells.Line(path), Run: func() {
			m.opts.Draft.ReplaceWord(chat.Segment{Kind: chat.SegmentFile, Path: path}, chat.Text(" "))
		}}
	}
	return items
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
