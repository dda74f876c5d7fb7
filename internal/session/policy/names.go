package policy

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"tasuki/internal/chat"
)

// A Name is a path that a call names, for the caller to look up.
type Name struct {
	Path      string // absolute, and not cleaned
	IsPattern bool   // it is in the syntax of path.Match, with braces as a shell has them
}

// A File is what a Name leads to.
type File struct {
	Path, Real    string // cleaned, and without symbolic links
	Exists, IsDir bool
	Nowhere       bool // not even its first folder exists, so it may be no path at all
}

// A use is a name, with what the call does with it.
type use struct {
	Name
	word      string
	written   bool
	recursive bool // all that is below it is read
	listed    bool // only its name is read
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
	add(word{text: "."}, use{listed: true})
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
	how := use{recursive: c.readsTrees(), listed: listed("ls find fd tree du stat test [", c.program()) && c.readsOnly()}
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

// pathWords returns the arguments that may be paths, and the parts of them that may.
func (c command) pathWords(feedsXargs bool) (paths []word) {
	name := c.program()
	if (name == "echo" || name == "printf") && !feedsXargs {
		return nil
	}
	searchedFor := c.searchPattern()
	for i := 1; i < len(c.words); i++ {
		w := c.words[i]
		flag, value, hasValue := strings.Cut(w.text, "=")
		switch {
		case i == searchedFor, hostOf(w.text) != "":
		case c.takesText(flag):
			if !hasValue && i+1 < len(c.words) && c.words[i+1].pattern == "" {
				i++
			}
		case hasValue:
			_, pattern, _ := strings.Cut(w.pattern, "=")
			paths = append(paths, w, word{strings.TrimPrefix(value, "@"), pattern})
		case isFlag(w.text):
			if at := strings.IndexAny(w.text, "/~."); at > 0 {
				paths = append(paths, word{text: w.text[at:]})
			}
		case strings.HasPrefix(w.text, "file://"):
			paths = append(paths, word{text: w.text[len("file://"):]})
		default:
			paths = append(paths, w)
			if at := strings.LastIndexAny(w.text, ":@"); at >= 0 { // such as HEAD:.env, or curl's @file
				paths = append(paths, word{text: w.text[at+1:]})
			}
		}
	}
	return paths
}

// takesText reports whether a flag's value is a message, or a pattern that reads no file.
func (c command) takesText(flag string) bool {
	switch c.program() {
	case "git":
		return listed("--message --grep", flag) || listed("-m -am", flag) && slices.ContainsFunc(c.words, func(w word) bool {
			return listed("commit tag stash merge", w.text)
		})
	case "gh", "glab":
		return listed("-t -b --title --body --description --notes", flag)
	case "find":
		return listed("-name -iname -path", flag) && c.readsOnly()
	default:
		return listed("--exclude --exclude-dir", flag)
	}
}

// searchPattern returns the index of the word that grep searches for, or 0 if that is not sure.
func (c command) searchPattern() int {
	texts := c.texts()
	if !listed("grep egrep fgrep rg", c.program()) || findFlag(texts[1:], "ef", "regexp file files") != "" {
		return 0
	}
	at := slices.IndexFunc(texts[1:], func(text string) bool { return !isFlag(text) }) + 1
	if at == 0 || c.words[at].pattern != "" {
		return 0
	}
	if before := texts[at-1]; at > 1 && (strings.HasPrefix(before, "--") && !strings.Contains(before, "=") || strings.HasSuffix(before, "g")) {
		return 0 // it may be the value of that flag
	}
	return at
}

// readsTrees reports whether a command reads all the files below a folder, hidden ones too.
func (c command) readsTrees() bool {
	switch args := c.texts()[1:]; c.program() {
	case "grep", "egrep", "fgrep", "diff":
		return findFlag(args, "rR", "recursive dereference-recursive directories") != ""
	case "rg":
		return findFlag(args, "u.g", "hidden unrestricted glob") != ""
	default:
		return listed("tar zip rsync scp", c.program())
	}
}

// written returns the files that one of the common programs for that is told to change.
func (c command) written() (files []word) {
	name := c.program()
	for _, w := range c.words[1:] {
		if name == "dd" {
			w = word{text: strings.TrimPrefix(w.text, "of=")}
		}
		if !isFlag(w.text) {
			files = append(files, w)
		}
	}
	switch {
	case listed("cp ln install mv rsync", name) && len(files) > 1:
		sources, target := files[:len(files)-1], files[len(files)-1]
		made := []word{target}
		for _, source := range sources {
			made = append(made, word{text: target.text + "/" + filepath.Base(source.text)})
		}
		if name == "mv" {
			return append(made, sources...)
		}
		return made
	case listed("touch mkdir rm rmdir unlink shred tee truncate chmod chown dd", name),
		listed("sed gsed perl", name) && findFlag(c.texts()[1:], "i", "in-place") != "":
		return files
	default:
		return nil
	}
}

// stringsIn returns each single word that stands between quotes in a program's code.
func stringsIn(code string) (found []string) {
	pieces := strings.Split(strings.NewReplacer("'", `"`, "`", `"`).Replace(code), `"`)
	for _, piece := range pieces[min(1, len(pieces)-1) : len(pieces)-1] {
		if !strings.ContainsFunc(piece, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("(),", r) }) {
			found = append(found, piece)
		}
	}
	return found
}

// hostOf returns the host in a URL or in user@host:path, or "".
func hostOf(text string) string {
	if flag, value, hasValue := strings.Cut(text, "="); hasValue && !strings.Contains(flag, "://") {
		text = value
	}
	scheme, rest, isURL := strings.Cut(text, "://")
	if isURL && (scheme == "file" || needsQuotes(scheme) || strings.Contains(scheme, "/")) {
		return ""
	}
	if !isURL {
		user, place, _ := strings.Cut(text, "@")
		host, _, hasPath := strings.Cut(place, ":")
		if !hasPath || needsQuotes(user+host) || user == "" || strings.Contains(user, "/") || !strings.Contains(host, ".") {
			return ""
		}
		return strings.ToLower(host)
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	host, port, hasPort := strings.Cut(rest, ":")
	if needsQuotes(host) || strings.Contains(host, "@") || hasPort && !isNumber(port) {
		return chat.UnknownHost
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}
