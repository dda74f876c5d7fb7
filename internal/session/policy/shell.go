package policy

import (
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// maxLine is the longest shell line, in bytes, that a grant can cover.
const maxLine = 32 << 10

// parse returns the words of each command in a shell line. It returns nothing
// unless those words are all that the line does, in bash and in zsh.
func parse(line string) [][]string {
	// The parser skips a CR or a NUL, and a shell does not.
	control := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if len(line) > maxLine || strings.ContainsFunc(line, control) {
		return nil
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	var commands [][]string
	plain := true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.File, *syntax.BinaryCmd, *syntax.Subshell:
		case *syntax.Stmt:
			plain = plain && node.Cmd != nil && !node.Background
		case *syntax.Redirect:
			plain = plain && harmless(node)
			return false
		case *syntax.CallExpr:
			words := make([]string, len(node.Args))
			for i, arg := range node.Args {
				word, ok := literal(arg)
				words[i], plain = word, plain && ok
			}
			commands = append(commands, words)
			plain = plain && len(node.Assigns) == 0
			return false
		default:
			plain = false
		}
		return plain
	})
	if !plain {
		return nil
	}
	return commands
}

// harmless reports whether a redirect only joins or discards the standard streams.
func harmless(r *syntax.Redirect) bool {
	if r.N != nil && r.N.Value != "1" && r.N.Value != "2" {
		return false
	}
	target, ok := literal(r.Word)
	switch r.Op {
	case syntax.DplOut:
		return ok && (target == "1" || target == "2")
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.RdrIn:
		return ok && target == "/dev/null"
	default:
		return false
	}
}

// literal returns a word without its quotes, unless the shell would expand it.
func literal(word *syntax.Word) (string, bool) {
	var text strings.Builder
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if expands(part.Value, text.Len() == 0) {
				return "", false
			}
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			if part.Dollar {
				return "", false
			}
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			quoted, ok := doubleQuoted(part)
			if !ok {
				return "", false
			}
			text.WriteString(quoted)
		default:
			return "", false
		}
	}
	return text.String(), true
}

// expands reports whether unquoted text holds a pattern, braces, an escape or
// a home folder. At the start of a word, zsh also expands =program.
func expands(text string, first bool) bool {
	return strings.ContainsAny(text, `*?[{\$#`) || strings.Contains(text, "=~") || strings.Contains(text, ":~") ||
		first && strings.IndexAny(text, "~=") == 0
}

// doubleQuoted lets a "$" through only at the end, as in a regular expression:
// shells differ on what else it may begin.
func doubleQuoted(part *syntax.DblQuoted) (string, bool) {
	var raw strings.Builder
	for _, inner := range part.Parts {
		lit, ok := inner.(*syntax.Lit)
		if !ok {
			return "", false
		}
		raw.WriteString(lit.Value)
	}
	text := strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`").Replace(raw.String())
	return text, !part.Dollar && !strings.Contains(strings.TrimSuffix(text, "$"), "$")
}
