package policy

import (
	"regexp"
	"strings"
	"sync"
)

// These give the program that does to files what a cmdlet or its alias does. Only the readers can be granted or pass unasked.
var (
	readingCmdlets = map[string]string{
		"get-content": "cat", "gc": "cat", "type": "cat", "get-childitem": "ls", "gci": "ls", "dir": "ls",
		"get-location": "pwd", "set-location": "cd", "sl": "cd", "chdir": "cd",
	}
	writingCmdlets = map[string]string{
		"remove-item": "rm", "ri": "rm", "del": "rm", "erase": "rm", "rd": "rm", "new-item": "touch", "ni": "touch", "md": "mkdir",
		"set-content": "tee", "sc": "tee", "add-content": "tee", "ac": "tee", "out-file": "tee", "clear-content": "tee", "tee-object": "tee",
		"copy-item": "cp", "copy": "cp", "cpi": "cp", "move-item": "mv", "move": "mv", "mi": "mv", "rename-item": "mv", "ren": "mv",
	}
)

func lazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	powerShellToken = lazyRegexp(`&&|\|\||2>&1|\d?>>?|[;|\n]|(?:'[^']*'|"[^"]*"|[^\s;|&>(){},'"])+|\S`)
	homeVariable    = lazyRegexp(`(?i)^(\$home|\$env:(userprofile|home)|~)(/|$)`)
	notWildcards    = lazyRegexp(`[^*?\[\]]+`)

	// specialSyntax finds what makes a word more than text. A drive of more than one
	// letter, such as Env:, holds no files. Curly quotes and dashes count as straight ones.
	specialSyntax = lazyRegexp("[$`@#<%'\"\u2013-\u2015\u2018-\u201e]|^-[\\w-]*:|^[A-Za-z]{2,}:($|[^/]|/[^/])|^[A-Za-z]:($|[^/])")
)

// fromPowerShell rewrites a line of PowerShell's as one that names the same programs and files to a POSIX
// shell, where a backslash would be an escape. It is exact only for plain words, joined by ; | && or ||.
func fromPowerShell(text, home string) (posix string, exact bool) {
	var out []string
	exact, first := true, true
	for _, token := range powerShellToken().FindAllString(text, -1) {
		switch {
		case listed("&& || ; |", token), token == "\n":
			out, first = append(out, token), true
		case token == "2>&1", strings.HasSuffix(token, ">"):
			out = append(out, token)
		case listed(`( ) { } & ' "`, token):
			out = append(out, "\n")
			exact, first = false, true
		case token == ",":
			exact = false
		default:
			word, isExact := fromPowerShellWord(token, home, first)
			out = append(out, quotedButForPatterns(word))
			exact, first = exact && isExact, false
		}
	}
	return strings.Join(out, " "), exact
}

// fromPowerShellWord rewrites one word. The first of a command names its program.
func fromPowerShellWord(token, home string, first bool) (word string, exact bool) {
	word, exact = strings.ReplaceAll(token, `\`, "/"), true
	last := len(word) - 1
	if isQuoted := last > 0 && strings.IndexAny(word, `'"`) == 0 && word[last] == word[0]; isQuoted {
		word = word[1:last]
		exact = !first // At the start of a command, a quoted word is only a string.
	}
	if prefix := homeVariable().FindString(word); prefix != "" && home != "" {
		word = strings.ReplaceAll(home, `\`, "/") + "/" + word[len(prefix):]
	}
	exact = exact && !specialSyntax().MatchString(word)
	if program, reads := readingCmdlets[strings.ToLower(word)]; first && reads {
		return program, exact
	}
	if program, writes := writingCmdlets[strings.ToLower(word)]; first && writes {
		return program, false
	}
	return word, exact
}

// quotedButForPatterns leaves the wildcards bare, since a cmdlet expands them even between quotes.
func quotedButForPatterns(word string) string {
	if word == "" {
		return "''"
	}
	return notWildcards().ReplaceAllStringFunc(word, func(part string) string {
		return "'" + strings.ReplaceAll(part, "'", "") + "'"
	})
}

// parsePowerShell is parse for a line of PowerShell's.
func parsePowerShell(text, dir, home string) *line {
	if len(text) > maxParsed {
		return parse(strings.ReplaceAll(text, `\`, "/"), dir, home)
	}
	posix, exact := fromPowerShell(strings.ReplaceAll(text, "\r\n", "\n"), home)
	l := parse(posix, dir, home)
	l.plain = l.plain && exact && !strings.Contains(strings.ReplaceAll(text, "\r\n", ""), "\r")
	return l
}
