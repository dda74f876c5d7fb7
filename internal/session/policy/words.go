package policy

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tasuki/internal/chat"
)

// A word is an argument without its quotes. A part that only running it would tell is "$".
type word struct {
	text    string
	pattern string // It is set if the shell would match the word against files.
}

// wordReader builds a word, and tells its line of any part that is not plain.
type wordReader struct {
	*line
	dirs          []string
	text, pattern strings.Builder
	isPattern     bool
	hasBrace      bool
}

func (l *line) word(w *syntax.Word, dirs []string) word {
	r := wordReader{line: l, dirs: dirs}
	for i, part := range w.Parts {
		if lit, unquoted := part.(*syntax.Lit); unquoted {
			r.unquoted(lit.Value, i == 0, len(w.Parts) == 1)
		} else {
			r.part(part, false)
		}
	}
	made := word{text: r.text.String()}
	if r.hasBrace && (strings.Contains(made.text, ",") || strings.Contains(made.text, "..")) {
		l.plain = false
		r.isPattern = true
	}
	if r.isPattern {
		made.pattern = r.pattern.String()
	}
	return made
}

func (r *wordReader) literal(text string) {
	r.text.WriteString(text)
	r.pattern.WriteString(chat.LiteralPattern(text))
}

// unquoted takes a part outside quotes, which may be the word's first part or the whole of it.
func (r *wordReader) unquoted(text string, first, whole bool) {
	// Bash expands "~" after "=" and ":", and zsh expands "=program" and gives "#" a meaning.
	namesProgram := first && len(text) > 1 && text[0] == '='
	if namesProgram || strings.Contains(text, "=~") || strings.Contains(text, ":~") {
		r.plain = false
	}
	if first && strings.HasPrefix(text, "~") {
		user, _, slash := strings.Cut(text, "/")
		r.plain = r.plain && user == "~" && (slash || whole) && r.home != ""
		r.literal(r.home)
		text = text[len(user):]
	}
	escaped := false
	for _, char := range text {
		switch {
		case escaped:
			escaped = false
			r.literal(string(char))
		case char == '\\':
			escaped = true
		case strings.ContainsRune("*?[{", char):
			isTestCommand := whole && text == "["
			if char == '{' {
				r.hasBrace = true
			} else if !isTestCommand {
				r.isPattern = true
			}
			r.text.WriteRune(char)
			r.pattern.WriteRune(char)
		default:
			r.plain = r.plain && char != '$' && char != '#'
			r.literal(string(char))
		}
	}
	r.plain = r.plain && !escaped
}

func (r *wordReader) part(part syntax.WordPart, quoted bool) {
	switch part := part.(type) {
	case *syntax.SglQuoted:
		r.plain = r.plain && !part.Dollar
		r.literal(part.Value)
	case *syntax.DblQuoted:
		r.doubleQuoted(part)
	case *syntax.ParamExp:
		r.plain = false
		known := map[string]string{"HOME": r.home, "PWD": r.dirs[0], "XDG_CONFIG_HOME": r.home + "/.config", "XDG_DATA_HOME": r.home + "/.local/share"}
		if part.Param != nil && known[part.Param.Value] != "" {
			r.literal(known[part.Param.Value])
		} else {
			r.unknown(part)
		}
	case *syntax.CmdSubst:
		if text, isText := quotedText(part); isText && quoted {
			r.literal(text)
		} else {
			r.unknown(part)
		}
	default:
		r.unknown(part)
	}
}

func (r *wordReader) unknown(part syntax.WordPart) {
	r.plain = false
	r.descend(part, r.dirs)
	r.literal("$")
}

// escapeHider leaves only the dollar signs that a shell would expand.
var escapeHider = strings.NewReplacer(`\\`, "_", `\$`, "_")

var doubleQuoteUnescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`")

// doubleQuoted lets a bare "$" through only at the end, as in a regular expression:
// shells differ on what else it may begin.
func (r *wordReader) doubleQuoted(quoted *syntax.DblQuoted) {
	r.plain = r.plain && !quoted.Dollar
	for i, part := range quoted.Parts {
		lit, isText := part.(*syntax.Lit)
		if !isText {
			r.part(part, true)
			continue
		}
		bare := escapeHider.Replace(lit.Value)
		if i == len(quoted.Parts)-1 {
			bare = strings.TrimSuffix(bare, "$")
		}
		r.plain = r.plain && !strings.Contains(bare, "$")
		r.literal(doubleQuoteUnescaper.Replace(lit.Value))
	}
}

// hereDocument returns the text of a here-document whose delimiter is quoted, so that nothing in it is expanded.
func hereDocument(r *syntax.Redirect) (body string, quoted bool) {
	delimiter := quotedDelimiter(r.Word)
	if r.Hdoc != nil {
		body = r.Hdoc.Lit()
	}
	// Within a substitution, bash ends the text at a line that only begins with the delimiter.
	lines := strings.Split(body, "\n")
	return body, delimiter != "" && !slices.ContainsFunc(lines, func(l string) bool { return strings.HasPrefix(strings.TrimLeft(l, "\t"), delimiter) })
}

func quotedDelimiter(w *syntax.Word) (delimiter string) {
	if len(w.Parts) != 1 {
		return ""
	}
	switch part := w.Parts[0].(type) {
	case *syntax.SglQuoted:
		if !part.Dollar {
			delimiter = part.Value
		}
	case *syntax.DblQuoted:
		if !part.Dollar {
			delimiter = (&syntax.Word{Parts: part.Parts}).Lit()
		}
	}
	if needsQuotes(delimiter) {
		return ""
	}
	return delimiter
}

// quotedText returns the text of $(cat <<'EOF' … EOF), which is how models write a message of several lines.
func quotedText(subst *syntax.CmdSubst) (string, bool) {
	if len(subst.Stmts) != 1 || len(subst.Last) > 0 || subst.Backquotes || subst.TempFile || subst.ReplyVar {
		return "", false
	}
	stmt := subst.Stmts[0]
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	isBareCat := isCall && len(call.Assigns) == 0 && len(call.Args) == 1 && call.Args[0].Lit() == "cat"
	hasOnlyHereDocument := len(stmt.Redirs) == 1 && stmt.Redirs[0].Op == syntax.Hdoc && stmt.Redirs[0].N == nil
	if !isBareCat || !hasOnlyHereDocument || stmt.Background || len(stmt.Comments) > 0 {
		return "", false
	}
	body, quoted := hereDocument(stmt.Redirs[0])
	return strings.TrimRight(body, "\n"), quoted && !closesEarly(body)
}

// closesEarly reports whether the bash of macOS, which looks for the end of a
// substitution without knowing of here-documents, would find it in the text.
func closesEarly(body string) bool {
	var quote rune
	depth, escaped, previous := 0, false, '\n'
	for _, char := range body {
		switch {
		case escaped:
			escaped = false
		case char == '\\' && quote != '\'':
			escaped = true
		case quote != 0:
			if char == quote {
				quote = 0
			}
		case strings.ContainsRune("'\"`", char):
			quote = char
		case char == '#' && strings.ContainsRune(" \t\n", previous):
			quote = '\n' // A comment goes on to the end of its line.
		case char == '(':
			depth++
		case char == ')':
			depth--
		}
		if depth < 0 {
			return true
		}
		previous = char
	}
	return false
}
