package chat

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// Renderers differ on where code is, as in a table, so text is code only if it is in both grammars.
var grammars = sync.OnceValue(func() []parser.Parser {
	return []parser.Parser{parser.New(), parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewLinkifyParser()))}
})

// active matches, in this order: an address between angle brackets, which is harmless; a tag; an
// image; a heading of the two levels that a transcript keeps for itself; and the line under one.
var active = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)<https?://[\w./:%?=&#~+-]+>|\\*<[A-Za-z/!?]|!\[|^(?:[ \t>]|[-+*][ \t]|\d+[.)][ \t])*##?(?:[ \t]|$)|^[ \t>]*(?:=+|-+)[ \t]*$`)
})

// findActive spares most lines the regular expression, which is slow.
func findActive(source string) (matches [][]int) {
	at := 0
	for line := range strings.Lines(source) {
		rest := strings.TrimLeft(line, containerMarks)
		if strings.IndexAny(rest, "#=\n") == 0 && line != "\n" || rest == "" || strings.Contains(rest, "<") || strings.Contains(rest, "![") {
			for _, match := range active().FindAllStringIndex(line, -1) {
				matches = append(matches, []int{at + match[0], at + match[1]})
			}
		}
		at += len(line)
	}
	return matches
}

// containerMarks are what quotes and lists put in front of a line.
const containerMarks = " \t>-+*.)0123456789"

// maxPasses is how often text is escaped anew because an escape has changed what is code.
const maxPasses = 4

// inert returns Markdown that runs no script, fetches no image, has no heading that could pass
// for a speaker's, and leaves no fence open. Its code stays as it is. What cannot be made so is fenced whole.
func inert(source string) string {
	escaped := source
	for range maxPasses {
		matches := findActive(escaped)
		if matches == nil && !slices.ContainsFunc([]string{"```", "~~~", "](", "]:"}, func(mark string) bool { return strings.Contains(escaped, mark) }) {
			return escaped
		}
		if tooIntricate(escaped) {
			break
		}
		// Headings are the same in both grammars, and to change one changes nothing else.
		onlyHeadings := !slices.ContainsFunc(matches, func(m []int) bool { return !strings.Contains(escaped[m[0]:m[1]], "#") || escaped[m[0]] == '<' })
		used := grammars()
		if onlyHeadings {
			used = used[:1]
		}
		code, closing, safe := findCode(escaped, used)
		if !safe {
			break
		}
		next := escapeOutside(escaped, matches, code)
		if onlyHeadings || next == escaped {
			return next + closing
		}
		escaped = next
	}
	return Fenced("", source)
}

// tooIntricate reports whether parsing might take long, as it does for deep nesting,
// and by the square of the markup between two blank lines.
func tooIntricate(source string) bool {
	const limit, widestIndent = 50_000_000, 200
	for line := range strings.Lines(source) {
		if indent := strings.TrimSuffix(line, strings.TrimLeft(line, containerMarks)); strings.Count(indent, " ")+4*strings.Count(indent, "\t") > widestIndent {
			return true
		}
	}
	cost := 0
	for paragraph := range strings.SplitSeq(source, "\n\n") {
		marks := 0
		for _, mark := range []string{"[", "<", ">", "*", "_", "`", "- ", "+ ", ". ", ") ", "|", "@"} {
			marks += strings.Count(paragraph, mark)
		}
		cost += marks * marks
	}
	return cost > limit+100*len(source)
}

// findCode tells, for each byte, whether it is code in all the grammars. Closing ends a fence that is
// left open, as in a reply that was cut off. Safe is false for a link that no escape would mend.
func findCode(source string, grammars []parser.Parser) (code func(at int) bool, closing string, safe bool) {
	const next = "\n\nnext"
	bytes := []byte(source + next)
	counts, safe := make([]uint8, len(bytes)), true
	mark := func(start, stop int) {
		for i := start; i < stop; i++ {
			counts[i]++
		}
	}
	for _, grammar := range grammars {
		_ = ast.Walk(grammar.Parse(bytes), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // It returns no error.
			if !entering {
				return ast.WalkContinue, nil
			}
			switch node := node.(type) {
			case *ast.CodeSpan:
				for _, index := range node.Value.Indices() {
					mark(index.Start, index.Stop)
				}
			case *ast.CodeBlock:
				lines := node.Value.Segments()
				for _, line := range lines {
					mark(line.Start, line.Stop)
				}
				if len(lines) > 0 && lines[len(lines)-1].Stop == len(bytes) {
					closing = "\n" + openingFence(source, lines[0])
				}
			case *ast.Link:
				safe = safe && !runsScript(node.Destination.Value(bytes))
			case *ast.LinkReferenceDefinition: // It reaches into the other messages.
				safe = safe && !runsScript(node.Destination.Value(bytes)) && !strings.Contains(node.Label.Str(bytes), "`")
			}
			return ast.WalkContinue, nil
		})
	}
	return func(at int) bool { return int(counts[at]) >= len(grammars) }, closing, safe
}

// openingFence returns the fence on the line above the first of a code block.
func openingFence(source string, first text.Segment) string {
	above := source[:max(strings.LastIndexByte((source + "\n")[:min(first.Start, len(source)+1)], '\n'), 0)]
	line := strings.TrimLeft(above[strings.LastIndexByte(above, '\n')+1:], " ")
	return line[:len(line)-len(strings.TrimLeft(line, line[:min(1, len(line))]))]
}

func runsScript(address string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(strings.Join(strings.Fields(address), "")), ":")
	return found && (strings.HasSuffix(scheme, "script") || scheme == "data")
}

func escapeOutside(source string, matches [][]int, code func(at int) bool) string {
	var out strings.Builder
	done := 0
	for _, match := range matches {
		found := source[match[0]:match[1]]
		sign := match[0] + max(strings.IndexAny(found, "<!#"), 0)
		if sign == match[0] && !strings.ContainsAny(found, "<!#") {
			sign += strings.IndexAny(found, "=-")
		}
		if code(sign) || strings.HasSuffix(found, ">") {
			continue
		}
		from, to, with := sign, sign, `\`
		switch source[sign] {
		case '<':
			from, to, with = sign-(sign-match[0])%2, sign+1, "&lt;" // It also replaces a backslash that escapes the sign.
		case '!':
			from, to = sign+1, sign+1
		case '#':
			with = "##"
		default:
			above := strings.TrimSuffix(source[:match[0]], "\n")
			if strings.Trim(above[strings.LastIndexByte(above, '\n')+1:], " \t>") == "" {
				continue // With no text above it, it is a rule.
			}
		}
		out.WriteString(source[done:from] + with)
		done = to
	}
	return out.String() + source[done:]
}
