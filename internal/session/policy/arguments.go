package policy

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"tasuki/internal/chat"
)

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
			if at := strings.LastIndexAny(w.text, ":@"); at >= 0 { // A path may follow, as in HEAD:.env or curl's @file.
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
		takesMessage := func(w word) bool { return listed("commit tag stash merge", w.text) }
		return listed("--message --grep", flag) || listed("-m -am", flag) && slices.ContainsFunc(c.words, takesMessage)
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
	if !listed("grep egrep fgrep rg", c.program()) || hasFlag(texts[1:], "ef", "regexp file files") {
		return 0
	}
	at := slices.IndexFunc(texts[1:], func(text string) bool { return !isFlag(text) }) + 1
	if at == 0 || c.words[at].pattern != "" {
		return 0
	}
	before := texts[at-1]
	afterLongFlag := strings.HasPrefix(before, "--") && !strings.Contains(before, "=")
	afterGlobFlag := strings.HasSuffix(before, "g")
	if at > 1 && (afterLongFlag || afterGlobFlag) {
		return 0 // The word may be that flag's value.
	}
	return at
}

// readsTrees reports whether a command reads all the files below a folder, hidden ones too.
func (c command) readsTrees() bool {
	switch args := c.texts()[1:]; c.program() {
	case "grep", "egrep", "fgrep", "diff":
		return hasFlag(args, "rR", "recursive dereference-recursive directories")
	case "rg":
		return hasFlag(args, "u.g", "hidden unrestricted glob")
	default:
		return listed("tar zip rsync scp", c.program())
	}
}

// written returns the files that a command is told to change, if its program is a common one such as cp or rm.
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
		listed("sed gsed perl", name) && hasFlag(c.texts()[1:], "i", "in-place"):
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
