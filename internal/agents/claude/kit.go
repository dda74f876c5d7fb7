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
	readRunnable(r, a.store())
	r.Hooks(a.store("settings.json"))

	r.InProject(func(r files.Reader, dir string) {
		project := memory{Reader: r, home: spec.Home(), confined: dir}
		if state.Project(dir).Get("hasClaudeMdExternalIncludesApproved").Bool() {
			project.confined = ""
		}
		project.readProject(dir, a.alwaysReadsAgentsFile(r))
		for _, folder := range agents.ProjectFolders(dir) {
			readRunnable(r, filepath.Join(folder, ".claude"))
		}
		r.Hooks(filepath.Join(dir, ".claude", "settings.json"))
		r.Hooks(filepath.Join(dir, ".claude", localSettings))
	})
	r.ClaudeServers(state, spec.Getenv)
	return r.Pieces()
}

func readRunnable(r files.Reader, folder string) {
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
	confined string // the folder that imports have to be in; "" for any
}

// readProject goes from the root of the file system down to dir, as the CLI does.
func (m memory) readProject(dir string, bothNames bool) {
	var folders []string
	for ; !slices.Contains(folders, dir); dir = filepath.Dir(dir) {
		folders = slices.Insert(folders, 0, dir)
	}
	found := false
	for _, folder := range folders {
		found = m.read(filepath.Join(folder, "CLAUDE.md"), 0) || found
		found = m.readFolder(filepath.Join(folder, ".claude")) && !fspath.SameFolder(folder, m.home) || found
		found = m.read(filepath.Join(folder, "CLAUDE.local.md"), 0) || found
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

// readFolder reports whether the folder has a CLAUDE.md.
func (m memory) readFolder(folder string) bool {
	found := m.read(filepath.Join(folder, "CLAUDE.md"), 0)
	for _, path := range files.Find(filepath.Join(folder, "rules"), true) {
		m.read(path, 0)
	}
	return found
}

var (
	code    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)```.*?```|`[^`\n]*`") })
	comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?ms)```.*?```|^<!--.*?-->") })
	mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)@((?:\\ |[^\s#])+)`) })
)

// read takes a file and those that it imports, each as a piece, and reports whether it is there.
func (m memory) read(path string, depth int) bool {
	p := m.Read(path).Instructions(path)
	if p.Text == "" {
		return files.Exists(path)
	}
	if strings.Contains(p.Text, "<!--") { // the CLI keeps a comment from its model, unless it is in code
		p.Text = strings.TrimSpace(comment().ReplaceAllStringFunc(p.Text, func(match string) string {
			return map[byte]string{'`': match}[match[0]]
		}))
	}
	var mentions [][]string
	if strings.Contains(p.Text, "@") {
		mentions = mention().FindAllStringSubmatch(code().ReplaceAllString(p.Text, ""), -1)
	}
	onlyImports := len(mentions) == len(strings.Fields(p.Text))
	if !onlyImports && !m.Add(p) || depth == maxImports {
		return true
	}
	for _, found := range mentions {
		target := fspath.Absolute(filepath.Dir(path), fspath.ExpandHome(m.home, strings.ReplaceAll(found[1], `\ `, " ")))
		if resolved, err := filepath.EvalSymlinks(target); err == nil && (m.confined == "" || fspath.Within(m.confined, resolved)) {
			m.read(filepath.Clean(target), depth+1)
		}
	}
	return true
}

// takeKit adds what the run is given to its launch.
func (a agent) takeKit(l *launch, opts agents.Options) (err error) {
	l.instructions, l.appended = kit.Instructions(opts.Kit), a.argument("--append-system-prompt")
	if path := a.argument("--append-system-prompt-file"); path != "" {
		l.appended, _ = agents.ReadText(fspath.Absolute(opts.Dir, path), 1<<20) // the CLI reports one that it cannot read
	}
	l.plugin, err = files.WriteSkills(a.Info().Name, opts)
	return err
}

// greeting turns off the snapshot, with which a session would keep the system prompt that it began with.
func (l launch) greeting() control {
	hello := control{Subtype: "initialize", Hooks: hooks(), Snapshot: new(false)}
	if l.instructions != "" { // they would replace the profile's own
		hello.Append, hello.AppendBelow = strings.TrimSpace(l.appended+"\n\n"+l.instructions), l.instructions
	}
	return hello
}
