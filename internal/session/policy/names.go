package policy

import (
	"path/filepath"
	"strings"

	"tasuki/internal/chat"
)

// A Name is a path that a call names, for the caller to look up.
type Name struct {
	Path      string // It is absolute, and not cleaned.
	IsPattern bool   // Path is in the syntax of path.Match, with braces as a shell has them.
}

// A File is what a Name leads to.
type File struct {
	Path, Real    string // Both are cleaned, and Real has no symbolic links.
	Exists, IsDir bool
	Nowhere       bool // Not even its first folder exists, so it may be no path at all.
}

// A use is a name, with what the call does with it.
type use struct {
	Name
	word      string // The argument that it comes from.
	written   bool
	recursive bool // All that is below it is read.
	nameOnly  bool // Only its name is read.
	isProgram bool
}

// Names returns what has to be looked up for Case.Found, and whether the call might change a file.
// It needs the Request, Dir and Home.
func Names(c Case) (names []Name, changes bool) {
	j := newJudge(c)
	for _, u := range j.uses {
		names = append(names, u.Name)
	}
	return distinct(names), c.Request.Kind == chat.RequestEdit || j.line != nil && !j.line.readsOnly()
}

func (j *judge) findUses() (uses []use) {
	r := j.Request
	for _, change := range r.Changes {
		uses = append(uses, use{Name: Name{Path: change.Path}, written: true})
	}
	for _, path := range r.Paths {
		u := use{Name: Name{Path: path}, written: r.ToolKind == chat.ToolEdit, recursive: r.ToolKind == chat.ToolSearch}
		uses = append(uses, u)
		if r.ToolKind == chat.ToolSearch && strings.ContainsAny(filepath.Base(path), "*?[{") {
			uses = append(uses, use{Name: Name{chat.PathPattern(filepath.Dir(path), filepath.Base(path)), true}})
		}
	}
	if j.line != nil {
		for _, c := range j.line.commands {
			uses = append(uses, j.usesOf(c)...)
		}
	}
	return uses
}

// usesOf takes any word for a path unless it is known to be text. One that is
// not a path leads to a file in the folder that does not exist, which is harmless.
func (j *judge) usesOf(c command) (uses []use) {
	add := func(w word, u use) {
		if w.text == "" || len(w.text) > maxPath || listed("/dev/null /dev/stdin /dev/stdout /dev/stderr", w.text) {
			return
		}
		if w.text == "~" || strings.HasPrefix(w.text, "~/") {
			w = word{text: j.Home + w.text[1:]}
		}
		for _, dir := range c.dirs {
			u.word, u.Name = w.text, Name{Path: join(dir, w.text)}
			if w.pattern != "" {
				u.Name = Name{join(chat.LiteralPattern(dir), w.pattern), true}
			}
			uses = append(uses, u)
		}
	}
	add(word{text: "."}, use{nameOnly: true}) // This is the folder that it runs in.
	for _, w := range c.reads {
		add(w, use{})
	}
	for _, w := range c.writes {
		add(w, use{written: true})
	}
	if len(c.words) == 0 {
		return uses
	}
	if strings.Contains(c.words[0].text, "/") {
		add(c.words[0], use{isProgram: true})
	}
	how := use{recursive: c.readsTrees(), nameOnly: listed("ls find fd tree du stat test [", c.program()) && c.readsOnly()}
	for _, w := range c.pathWords(j.hasXargs) {
		add(w, how)
	}
	for _, inner := range c.unwrapped() {
		for _, w := range inner.written() {
			add(w, use{written: true})
		}
		if name := inner.program(); listed(interpreters, name) && !strings.HasSuffix(name, "sed") {
			for _, text := range stringsIn(strings.Join(inner.texts()[1:], " ") + " " + c.input) {
				add(word{text: text}, use{})
			}
		}
	}
	return uses
}

// maxPath is longer than any path that a system would open.
const maxPath = 4096
