package claude

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/kit/files"
	"tasuki/internal/agents/rules"
	"tasuki/internal/fspath"
)

// maxImports is how many files deep the CLI follows an @import.
const maxImports = 5

// Kit implements agents.KitReader.
func (a agent) Kit(place kit.Place) []kit.Piece {
	spec := a.spec()
	r := files.NewReader(a.Info().Name, place)
	state := r.ClaudeState(filepath.Join(cmp.Or(spec.Getenv("CLAUDE_CONFIG_DIR"), spec.Home()), ".claude.json"))

	user := memory{Reader: r, home: spec.Home()}
	user.read(filepath.Join(rules.ClaudeManaged(), "CLAUDE.md"), 0)
	user.readFolder(a.store())
	readExtensions(r, a.store())
	r.Hooks(a.store("settings.json"))

	r.InProject(func(r files.Reader, dir string) {
		project := memory{Reader: r, home: spec.Home(), confined: dir}
		if state.Project(dir).Get("hasClaudeMdExternalIncludesApproved").Bool() {
			project.confined = ""
		}
		project.readProject(dir, a.alwaysReadsAgentsFile(r))
		for _, folder := range agents.ProjectFolders(dir) {
			readExtensions(r, filepath.Join(folder, ".claude"))
		}
		r.Hooks(filepath.Join(dir, ".claude", "settings.json"))
		r.Hooks(filepath.Join(dir, ".claude", localSettings))
	})
	r.ClaudeServers(state, spec.Getenv)
	return r.Pieces()
}

// readExtensions reads the skills, commands and sub-agents in a .claude folder.
func readExtensions(r files.Reader, folder string) {
	r.Skills(filepath.Join(folder, "skills"), false, nil)
	r.Commands(filepath.Join(folder, "commands"), true)
	r.SubAgents(filepath.Join(folder, "agents"))
}

// alwaysReadsAgentsFile reports whether the user has the CLI read AGENTS.md beside CLAUDE.md, and not only in its place.
func (a agent) alwaysReadsAgentsFile(r files.Reader) bool {
	return strings.Contains(r.Settings.Text(a.store("settings.json")), `"claude-md-and-agents-md"`)
}

// memory reads the CLI's instruction files, with what they import.
type memory struct {
	files.Reader
	home     string
	confined string // Imports have to be in this folder, unless it is "".
}

// readProject goes from the root of the file system down to dir, as the CLI does.
// It reads AGENTS.md only if it finds no CLAUDE.md, or if bothNames is set.
func (m memory) readProject(dir string, bothNames bool) {
	var folders []string
	for ; !slices.Contains(folders, dir); dir = filepath.Dir(dir) { // The root is its own parent.
		folders = slices.Insert(folders, 0, dir)
	}
	found := false
	for _, folder := range folders {
		plain := m.read(filepath.Join(folder, "CLAUDE.md"), 0)
		hidden := m.readFolder(filepath.Join(folder, ".claude"))
		local := m.read(filepath.Join(folder, "CLAUDE.local.md"), 0)
		// The home's .claude folder is the user's own, and no project's.
		found = found || plain || local || hidden && !fspath.SameFolder(folder, m.home)
	}
	if found && !bothNames {
		return
	}
	borrowed := m
	borrowed.Reader = m.Borrowed()
	for _, folder := range folders {
		borrowed.read(filepath.Join(folder, "AGENTS.md"), 0)
		m.read(filepath.Join(folder, ".claude", "AGENTS.md"), 0)
	}
}

// readFolder reads a folder's CLAUDE.md and its rules, and reports whether it has the first.
func (m memory) readFolder(folder string) bool {
	found := m.read(filepath.Join(folder, "CLAUDE.md"), 0)
	for _, path := range files.Find(filepath.Join(folder, "rules"), true) {
		m.read(path, 0)
	}
	return found
}

var (
	code          = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)```.*?```|`[^`\n]*`") })
	codeOrComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?ms)```.*?```|^<!--.*?-->") })
	mention       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)@((?:\\ |[^\s#])+)`) })
)

// read takes a file and those that it imports, each as a piece, and reports whether it is there.
func (m memory) read(path string, depth int) bool {
	p := m.Read(path).Instructions(path)
	if p.Text == "" {
		return files.Exists(path)
	}
	p.Text = withoutComments(p.Text)
	var mentions [][]string
	if strings.Contains(p.Text, "@") {
		mentions = mention().FindAllStringSubmatch(code().ReplaceAllString(p.Text, ""), -1)
	}
	if onlyImports := len(mentions) == len(strings.Fields(p.Text)); !onlyImports {
		isNew := m.Add(p)
		if !isNew {
			return true
		}
	}
	if depth == maxImports {
		return true
	}
	for _, found := range mentions {
		target := fspath.Absolute(filepath.Dir(path), fspath.ExpandHome(m.home, strings.ReplaceAll(found[1], `\ `, " ")))
		if m.mayImport(target) {
			m.read(filepath.Clean(target), depth+1)
		}
	}
	return true
}

func (m memory) mayImport(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	return err == nil && (m.confined == "" || fspath.Within(m.confined, resolved))
}

// withoutComments removes the HTML comments outside code, which the CLI keeps from its model.
func withoutComments(text string) string {
	if !strings.Contains(text, "<!--") {
		return text
	}
	return strings.TrimSpace(codeOrComment().ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, "<!--") {
			return ""
		}
		return match
	}))
}
