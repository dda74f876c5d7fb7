package policy

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// These programs only read, whatever their arguments.
const readers = `ls cat head tail wc pwd echo true false cd which basename dirname realpath readlink stat du df nl cut tr
	tac rev comm cmp diff paste column fold od hexdump strings md5sum sha1sum sha256sum sha512sum shasum cksum seq sleep
	uname whoami id uptime nproc grep egrep fgrep`

// These of git's subcommands only read, unless a flag of gitRunsOrWrites says otherwise.
const (
	gitReaders = `status log diff show blame shortlog describe grep ls-files ls-tree cat-file rev-parse rev-list
		merge-base name-rev show-ref for-each-ref check-ignore check-attr count-objects diff-tree`
	gitRunsOrWrites = `output open-files-in-pager ext-diff textconv filters show-signature`
)

// ReadsOnly reports whether a shell line is sure to change no file.
func ReadsOnly(command string) bool { return parse(command, "/", "/home").readsOnly() }

func (l *line) readsOnly() bool {
	return l.plain && !slices.ContainsFunc(l.commands, func(c command) bool { return !c.readsOnly() })
}

func (c command) readsOnly() bool {
	if len(c.writes) > 0 {
		return false
	}
	if len(c.words) == 0 {
		return true
	}
	texts := c.texts()
	name, args := texts[0], texts[1:]
	if listed(readers, name) {
		return true
	}
	// For any other program the flags count, and a pattern could match a file that is named like one.
	if slices.ContainsFunc(c.words, func(w word) bool { return strings.IndexAny(w.pattern, "*?[-") == 0 }) {
		return false
	}
	switch name {
	case "rg":
		return !hasFlag(args, "z", "pre hostname-bin search-zip")
	case "sort":
		return !hasFlag(args, "oT", "output compress-program temporary-directory")
	case "tree":
		return !hasFlag(args, "oR", "")
	case "file":
		return !hasFlag(args, "CzZ", "compile uncompress")
	case "fd":
		return !hasFlag(args, "xXl", "exec exec-batch list-details")
	case "find":
		return !slices.ContainsFunc(args, func(arg string) bool {
			return listed("-delete -exec -execdir -ok -okdir -fls -fprint -fprint0 -fprintf -files0-from", arg)
		})
	case "uniq":
		files, unknown := operands(args, "c d u i count repeated unique ignore-case")
		return unknown == "" && len(files) <= 1 && !c.hasPattern() // A second file would be its output.
	case "date":
		formats, unknown := operands(args, "u R I d= utc iso-8601 date=")
		return unknown == "" && !slices.ContainsFunc(formats, func(format string) bool { return !strings.HasPrefix(format, "+") })
	case "hostname":
		return len(args) == 0
	case "printf": // It can assign a variable with -v, and in zsh with a format for a number.
		return len(args) > 0 && !isFlag(args[0]) && !strings.Contains(strings.NewReplacer("%s", "", "%%", "").Replace(args[0]), "%")
	case "test", "[": // With -v it evaluates a subscript.
		return !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "[") })
	case "command":
		return len(args) == 2 && args[0] == "-v"
	case "jq": // It can read the environment, and files that no argument names.
		return !hasFlag(args, "fL", "from-file") && !slices.ContainsFunc(args, func(arg string) bool {
			return strings.Contains(strings.ToLower(arg), "env") || strings.Contains(arg, "import") || strings.Contains(arg, "include")
		})
	case "sed":
		return sedReadsOnly(c)
	case "git":
		return gitReadsOnly(args)
	default:
		return false
	}
}

// printingScript matches a script of sed that can only print.
var printingScript = sync.OnceValue(func() *regexp.Regexp {
	const (
		text    = `(?:[^/\\\[\n]|\\[^\n]|\[[^/\\\[\]\n]+\])*` // Versions of sed differ on a slash between brackets.
		address = `(?:\d+|\$|/` + text + `/)`
		step    = `\s*(?:` + address + `(?:,\+?` + address + `)?)?\s*(?:[pdq=]|s/` + text + `/` + text + `/[gpI\d]*)\s*`
	)
	return regexp.MustCompile(`^` + step + `(?:;` + step + `)*;?$`)
})

// sedReadsOnly knows the scripts that print lines or replace text in them.
func sedReadsOnly(c command) bool {
	found, unknown := operands(c.texts()[1:], "n E r quiet silent regexp-extended")
	if unknown != "" || len(found) == 0 || slices.ContainsFunc(c.words, func(w word) bool { return w.text == found[0] && w.pattern != "" }) {
		return false
	}
	return printingScript().MatchString(found[0])
}

func gitReadsOnly(args []string) bool {
	for len(args) > 1 && (args[0] == "--no-pager" || args[0] == "-C") {
		if args[0] == "-C" {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return false
	}
	subcommand, args := args[0], args[1:]
	first := ""
	if len(args) > 0 {
		first = args[0]
	}
	harmless := !hasFlag(args, "O", gitRunsOrWrites) && !slices.Contains(args, "--help")
	switch subcommand {
	case "branch", "tag":
		known := "v l list verbose contains= no-contains= merged= no-merged= points-at= sort= format= no-color"
		if subcommand == "branch" {
			known += " a r all remotes show-current"
		}
		names, unknown := operands(args, known)
		return unknown == "" && (len(names) == 0 || first == "--list" || first == "-l")
	case "remote":
		return len(args) == 0 || len(args) == 1 && first == "-v" || first == "get-url"
	case "stash":
		return (first == "list" || first == "show") && harmless
	case "worktree":
		return first == "list"
	case "reflog":
		return (first == "" || first == "show" || isFlag(first)) && harmless
	case "config":
		return len(args) == 2 && first == "--get" && !isFlag(args[1])
	default:
		return listed(gitReaders, subcommand) && harmless
	}
}
