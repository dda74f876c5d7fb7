package policy

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxLine    = 32 << 10  // The bytes of the longest line that a grant can cover.
	maxParsed  = 256 << 10 // A longer line is only split into words.
	maxNesting = 4         // The depth of scripts within scripts.
	maxDirs    = 8         // The number of folders that one command might run in.
)

// A line is what a shell line would do, as far as its text tells.
type line struct {
	commands []command // All its commands, with those inside other commands.
	plain    bool      // The commands are all that it does, in bash and in zsh, and their words are known.

	home    string
	entered []string // The folders that its cd commands lead to.
	depth   int      // The number of scripts that are being read, one within another.
}

// A command is one program with its arguments.
type command struct {
	words         []word
	dirs          []string // Each folder that it might run in, since a cd before it may have failed.
	reads, writes []word   // The files of its redirects.
	input         string   // The text of its here-document.
}

func (c command) program() string {
	if len(c.words) == 0 {
		return ""
	}
	return programName(c.words[0].text)
}

func (c command) texts() []string {
	texts := make([]string, len(c.words))
	for i, w := range c.words {
		texts[i] = w.text
	}
	return texts
}

func (c command) hasPattern() bool {
	return slices.ContainsFunc(c.words, func(w word) bool { return w.pattern != "" })
}

// parse reads a shell line that is to run in dir.
func parse(text, dir, home string) *line {
	// The parser skips a CR or a NUL, and a shell does not.
	control := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	l := &line{home: home, plain: len(text) <= maxLine && !strings.ContainsFunc(text, control)}
	l.script(text, []string{dir})
	l.plain = l.plain && len(l.commands) > 0
	return l
}

func (l *line) script(text string, dirs []string) {
	if len(text) <= maxParsed && l.depth < maxNesting {
		file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
		if err == nil {
			l.depth++
			l.plain = l.plain && len(file.Last) == 0
			l.list(file.Stmts, dirs)
			l.depth--
			return
		}
	}
	// What does not parse may still run, as in another shell, so its words still count against it.
	l.plain = false
	for _, part := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(";&|()`\n", r) }) {
		c := command{dirs: dirs}
		for _, field := range strings.FieldsFunc(part, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"'<>`, r) }) {
			c.words = append(c.words, word{text: field})
		}
		l.commands = append(l.commands, c)
	}
}

// list follows statements that run whatever becomes of those before them.
func (l *line) list(stmts []*syntax.Stmt, dirs []string) []string {
	for _, stmt := range stmts {
		before := len(l.entered)
		l.stmt(stmt, dirs)
		dirs = l.limited(slices.Concat(dirs, l.entered[before:]))
	}
	return dirs
}

// limited returns the distinct folders, up to maxDirs. A line that has more is not plain.
func (l *line) limited(dirs []string) []string {
	dirs = slices.Compact(slices.Sorted(slices.Values(dirs)))
	l.plain = l.plain && len(dirs) <= maxDirs
	return dirs[:min(len(dirs), maxDirs)]
}

// stmt returns the folders that the shell might be in if the statement succeeds.
func (l *line) stmt(s *syntax.Stmt, dirs []string) []string {
	l.plain = l.plain && s.Cmd != nil && !s.Background && !s.Negated && len(s.Comments) == 0
	c := command{dirs: dirs}
	for _, redirect := range s.Redirs {
		l.redirect(&c, redirect)
	}
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		return l.call(c, cmd)
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt {
			dirs = l.stmt(cmd.Y, l.stmt(cmd.X, dirs))
		} else {
			dirs = l.list([]*syntax.Stmt{cmd.X, cmd.Y}, dirs)
		}
	case *syntax.Subshell:
		l.plain = l.plain && len(cmd.Last) == 0
		l.list(cmd.Stmts, dirs)
	case nil:
	default:
		l.plain = false
		c.reads = append(c.reads, l.descend(cmd, dirs)...)
	}
	if len(c.reads)+len(c.writes) > 0 {
		l.commands = append(l.commands, c)
	}
	return dirs
}

// descend follows the statements inside any other construct, and returns its words, such as those of a loop.
func (l *line) descend(node syntax.Node, dirs []string) (words []word) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			dirs = l.list([]*syntax.Stmt{node}, dirs)
			return false
		case *syntax.Word:
			words = append(words, l.word(node, dirs))
			return false
		default:
			return true
		}
	})
	return words
}

// call adds a simple command, and returns the folders that the shell might be in if it succeeds.
func (l *line) call(c command, call *syntax.CallExpr) []string {
	for _, assign := range call.Assigns {
		l.plain = false
		c.reads = append(c.reads, l.descend(assign, c.dirs)...)
	}
	for _, arg := range call.Args {
		c.words = append(c.words, l.word(arg, c.dirs))
	}
	l.commands = append(l.commands, c)
	for _, inner := range c.unwrapped() {
		if script := inner.script(); script != "" {
			l.plain = false
			l.script(script, c.dirs)
		}
	}
	if name := c.program(); name != "cd" && name != "pushd" {
		return c.dirs
	}
	return l.changeDir(c)
}

// changeDir follows a cd or a pushd, and returns the folders that it might lead to.
func (l *line) changeDir(c command) []string {
	target := l.home
	if len(c.words) > 1 {
		target = c.words[len(c.words)-1].text
	}
	l.plain = l.plain && len(c.words) == 2 && c.words[1].pattern == "" && strings.IndexAny(target, "-+") != 0
	var entered []string
	for _, dir := range c.dirs {
		entered = append(entered, filepath.Clean(join(dir, target)))
	}
	l.entered = append(l.entered, entered...)
	return l.limited(entered)
}

func (l *line) redirect(c *command, r *syntax.Redirect) {
	l.plain = l.plain && (r.N == nil || r.N.Value == "1" || r.N.Value == "2")
	if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
		body, quoted := hereDocument(r)
		c.input = body
		if !quoted && r.Hdoc != nil {
			l.plain = false
			c.input = l.word(r.Hdoc, c.dirs).text
		}
		return
	}
	target := l.word(r.Word, c.dirs)
	switch {
	case r.Op == syntax.DplOut && (target.text == "1" || target.text == "2"), target.text == "/dev/null":
	case r.Op == syntax.WordHdoc:
		c.input = target.text
	case r.Op == syntax.RdrIn:
		c.reads = append(c.reads, target)
	default:
		c.writes = append(c.writes, target)
	}
}

// join joins as a shell does, with a slash on any system and no cleaning, since path may be a pattern or have ".." after a link.
func join(dir, path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, "/") {
		return path
	}
	return strings.TrimSuffix(dir, "/") + "/" + path
}

// maxWrapped is how far into a wrapper's words the wrapped command is looked for.
const maxWrapped = 32

// unwrapped returns the command and, if its program runs another, each command that that might be.
func (c command) unwrapped() []command {
	all, name := []command{c}, c.program()
	if !listed(wrappers, name) && !listed("command builtin exec noglob nocorrect busybox", name) && !listed(families, name) {
		return all
	}
	for i := 1; i < min(len(c.words), maxWrapped); i++ {
		switch before := c.words[i-1].text; {
		case (name == "find" || name == "fd") && !listed("-exec -execdir -ok -okdir -x -X --exec --exec-batch", before):
		case listed(families, name) && (i > 2 || !listed("run exec x dlx", before)):
		default:
			inner := c
			inner.words = c.words[i:]
			all = append(all, inner)
		}
	}
	return all
}

// script returns the shell code that a command is given to run, or "".
func (c command) script() string {
	name, texts := c.program(), c.texts()
	if name == "eval" {
		return strings.Join(texts[1:], " ")
	}
	if !listed(shells, name) {
		return ""
	}
	for i, text := range texts[:len(texts)-1] {
		if strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "--") && strings.Contains(text, "c") {
			return texts[i+1]
		}
	}
	return c.input
}
