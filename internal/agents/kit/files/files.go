// Package files reads the pieces of a kit from the kinds of file that the CLIs
// have in common, and writes the skills that a run is given.
package files

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tasuki/internal/agents"
	"tasuki/internal/agents/kit"
	"tasuki/internal/agents/rules"
	"tasuki/internal/fspath"
)

// A file of over maxFile bytes is no piece, and a folder is searched maxDepth levels down.
const (
	maxFile  = 1 << 20
	maxDepth = 5
)

// A Reader gathers one agent's pieces. Each copy adds to the same list, and can mark its pieces differently.
type Reader struct {
	*gathered
	Settings *rules.Reader // It reads the files that hold JSON or TOML.

	marks kit.Piece // Each piece gets its Agent, Project, Borrowed and Unloaded from here.
	// inWorktree is set while the main checkout is read. It returns the place of one of its files in the worktree.
	inWorktree func(path string) string
}

type gathered struct {
	place  kit.Place
	pieces []kit.Piece
	seen   map[pieceKey]bool
}

// A pieceKey tells a piece that has been read before.
type pieceKey struct {
	kind       kit.Kind
	file, name string
}

// NewReader returns a reader of the user's own pieces.
func NewReader(agent string, place kit.Place) Reader {
	return Reader{gathered: &gathered{place: place, seen: map[pieceKey]bool{}}, Settings: &rules.Reader{}, marks: kit.Piece{Agent: agent}}
}

// Pieces returns what has been read.
func (r Reader) Pieces() []kit.Piece { return r.pieces }

// Borrowed returns a reader of another vendor's places.
func (r Reader) Borrowed() Reader {
	r.marks.Borrowed = true
	return r
}

// LoadedIf returns a reader of what the CLI loads only under a condition.
func (r Reader) LoadedIf(loaded bool) Reader {
	r.marks.Unloaded = r.marks.Unloaded || !loaded
	return r
}

// InProject calls read for the place's folder, if that is trusted. For a worktree it
// calls it again for the project, which has the files that git ignores.
func (r Reader) InProject(read func(r Reader, dir string)) {
	if !r.place.Trusted {
		return
	}
	dir, project := fspath.Canonical(r.place.Dir), fspath.Canonical(cmp.Or(r.place.Project, r.place.Dir))
	r.marks.Project = project
	read(r, dir)
	if project != dir {
		from, to := agents.RepositoryRoot(project), agents.RepositoryRoot(dir)
		r.inWorktree = func(path string) string { return strings.Replace(path, from, to, 1) }
		read(r.LoadedIf(false), project)
	}
}

// TrustedFolders returns those of a project's folders whose servers the user's trust covers.
func (r Reader) TrustedFolders(dir string) []string {
	folders := agents.ProjectFolders(dir)
	if r.place.RootTrusted {
		return folders
	}
	return folders[:1]
}

// Add takes a piece, and reports whether it is new. Of a file that the worktree has too, only that one counts.
func (r Reader) Add(p kit.Piece) bool {
	p.Real, _ = filepath.EvalSymlinks(p.Path) // The file has just been read, so it exists.
	key := pieceKey{kind: p.Kind, file: p.Real}
	if p.Text == "" { // One file can have many servers or hooks.
		key.name = p.Name
	}
	if r.seen[key] {
		return false
	}
	if r.inWorktree != nil {
		if other := r.inWorktree(p.Path); other != p.Path && Exists(other) {
			return false
		}
	}
	p.Agent, p.Project, p.Borrowed = r.marks.Agent, r.marks.Project, r.marks.Borrowed
	p.Unloaded = p.Unloaded || r.marks.Unloaded
	r.seen[key] = true
	r.pieces = append(r.pieces, p)
	return true
}

// Exists reports whether a path leads anywhere.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Read returns a Markdown file, which is empty if it cannot be read or the user's rules deny it.
func (r Reader) Read(path string) Document {
	text, ok := agents.ReadText(path, maxFile)
	if !ok || r.place.Denied != nil && r.place.Denied(path) {
		return Document{}
	}
	return parse(text)
}

// Instructions takes a file of instructions, and reports whether it has any.
func (r Reader) Instructions(path string) bool {
	p := r.Read(path).Instructions(path)
	if p.Text != "" {
		r.Add(p)
	}
	return p.Text != ""
}

// Find returns the Markdown files in a folder and, if deep, below it. It follows links, and skips hidden names.
func Find(dir string, deep bool) (paths []string) {
	depth := 1
	if deep {
		depth = maxDepth
	}
	walk(dir, depth, func(path string) bool {
		isMarkdown := strings.EqualFold(filepath.Ext(path), ".md")
		if isMarkdown {
			paths = append(paths, path)
		}
		return !isMarkdown
	})
	return paths
}

func walk(dir string, depth int, visit func(path string) (enter bool)) {
	if info, err := os.Stat(dir); depth == 0 || err != nil || !info.IsDir() { // Opening a pipe would block.
		return
	}
	entries, _ := os.ReadDir(dir) // A folder that cannot be read has no pieces.
	for _, entry := range entries {
		if entry.Name()[0] == '.' || entry.Name() == "node_modules" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		enter := visit(path)
		if enter {
			walk(path, depth-1, visit)
		}
	}
}

// Skills takes each folder in dir, and if deep below it, that has a SKILL.md. Adjust, which may be nil,
// says whether to take one, and can change it.
func (r Reader) Skills(dir string, deep bool, adjust func(*kit.Piece, Document) bool) {
	walk(dir, maxDepth, func(folder string) bool {
		path := filepath.Join(folder, "SKILL.md")
		doc := r.Read(path)
		if doc.Body == "" {
			return deep
		}
		p := doc.runnable(kit.KindSkill, cmp.Or(doc.text("name"), filepath.Base(folder)), path)
		if adjust == nil || adjust(&p, doc) {
			r.Add(p)
		}
		return false
	})
}

// Commands takes each Markdown file in dir and, if deep, below it, where its folders and a colon come before its name.
func (r Reader) Commands(dir string, deep bool) {
	for _, path := range Find(dir, deep) {
		name := filepath.ToSlash(path[len(dir)+1 : len(path)-len(".md")])
		if doc := r.Read(path); doc.Body != "" {
			r.Add(doc.runnable(kit.KindCommand, strings.ReplaceAll(name, "/", ":"), path))
		}
	}
}

// SubAgents names each definition in a folder.
func (r Reader) SubAgents(dir string) {
	walk(dir, 1, func(path string) bool {
		if extension := filepath.Ext(path); extension == ".md" || extension == ".toml" {
			r.Add(kit.Piece{Kind: kit.KindSubAgent, Name: strings.TrimSuffix(filepath.Base(path), extension), Path: path})
		}
		return false
	})
}

// Hooks names the hooks in a JSON file, and the plugins that it turns on.
func (r Reader) Hooks(path string) {
	var file struct {
		Hooks          map[string][]struct{}
		EnabledPlugins map[string]bool
	}
	r.Settings.JSON(path, &file)
	for _, event := range slices.Sorted(maps.Keys(file.Hooks)) {
		if len(file.Hooks[event]) > 0 {
			r.Add(kit.Piece{Kind: kit.KindHook, Name: event, Path: path})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(file.EnabledPlugins)) {
		if file.EnabledPlugins[name] {
			r.Add(kit.Piece{Kind: kit.KindPlugin, Name: name, Path: path})
		}
	}
}

// HooksInTOML names the hooks in a TOML file.
func (r Reader) HooksInTOML(path string) {
	var file struct{ Hooks map[string]any } // Beside the events' lists, it has tables of another shape.
	r.Settings.TOML(path, &file)
	for _, event := range slices.Sorted(maps.Keys(file.Hooks)) {
		if groups, _ := file.Hooks[event].([]any); len(groups) > 0 {
			r.Add(kit.Piece{Kind: kit.KindHook, Name: event, Path: path})
		}
	}
}
