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

// A fileSearch matches outside Update, one query at a time. It starts on the
// files that git tracks, since it takes far longer to find the others.
type fileSearch struct {
	files      []string
	listedAll  bool // The files include those that git does not track.
	running    bool
	shownQuery string // The query whose matches are in the menu.
	release    func() // It lets go of the keys that wait for the search, and is nil if none do.
}

// listFiles reads the files and searches them. After the tracked ones, it goes on to read them all.
func (m *Menu) listFiles(c *completion, trackedOnly bool) {
	m.opts.Loop.Async(func() func() {
		files := withFolders(m.opts.Files(trackedOnly))
		return func() {
			c.search.files, c.search.listedAll = files, !trackedOnly
			if trackedOnly && m.open == c {
				m.listFiles(c, false)
			}
			m.searchFiles(c)
		}
	})
}

// searchFiles fills the menu with the matches. It searches again if the query or the files have changed meanwhile.
func (m *Menu) searchFiles(c *completion) {
	search := c.search
	if search.running {
		return
	}
	search.running = true
	query, files, listedAll := c.query, search.files, search.listedAll
	m.opts.Loop.Async(func() func() {
		var found []string
		for _, i := range match(query, files, maxFileMatches, func(file string) bool { return spells(query, file) }) {
			found = append(found, files[i])
		}
		return func() {
			search.running = false
			wanted := m.open == c && !c.dismissed
			if wanted {
				m.showFiles(c, query, found)
			}
			outdated := c.query != query || len(search.files) != len(files) || search.listedAll != listedAll
			switch {
			case wanted && outdated:
				m.searchFiles(c)
			case wanted && !listedAll: // Keys that were pressed before any match showed go on waiting for all the files.
			case search.release != nil:
				search.release()
				search.release = nil
			}
		}
	})
}

// showFiles keeps the row that the user has moved to, if only the list has grown.
func (m *Menu) showFiles(c *completion, query string, found []string) {
	moved := len(c.list.Items) > 0 && c.list.Selected().Key != c.list.Items[0].Key
	if moved && query == c.search.shownQuery {
		c.list.SetItems(m.fileItems(found))
	} else {
		c.list.ResetItems(m.fileItems(found))
	}
	c.search.shownQuery = query
}

// Behind reports whether the list has yet to catch up with what was typed, and no key waits for that.
func (m *Menu) Behind() bool {
	if m.open == nil || m.open.search == nil || m.open.dismissed {
		return false
	}
	search := m.open.search
	mayYetMatch := !search.listedAll && m.Dialog() == nil
	return search.release == nil && (search.running || mayYetMatch)
}

// HoldKeys makes the keys wait until a menu that is Behind has caught up.
func (m *Menu) HoldKeys() { m.open.search.release = m.opts.Loop.HoldKeys() }

// completeFile goes on inside a folder, and otherwise takes the selected path.
func (m *Menu) completeFile(c *completion) {
	selected := c.list.Selected().Key
	isFolder := strings.HasSuffix(selected, "/")
	canBeTyped := !strings.ContainsFunc(selected, unicode.IsSpace) // A space would end the word that is being completed.
	if isFolder && canBeTyped && selected != c.query {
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
	seen := map[string]bool{"": true}
	for _, file := range files {
		dir, _ := path.Split(file)
		for !seen[dir] {
			seen[dir] = true
			files = append(files, dir)
			dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
		}
	}
	return files
}
