package kit

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Preamble is what a model is told in front of the instructions that it is given.
const Preamble = "The user keeps the instructions below for their coding agents. Follow them as you would your own instruction files."

// Section is one piece of instructions, under a heading that names its file.
func (p Piece) Section() string {
	heading := "## From " + p.Path
	if len(p.Scope) > 0 {
		heading += ", only for files that match " + strings.Join(p.Scope, ", ")
	}
	return heading + "\n\n" + p.Text
}

// Instructions is the text of all the instructions among the pieces, or "".
func Instructions(pieces []Piece) string {
	sections := []string{Preamble}
	for _, p := range OfKind(pieces, KindInstructions) {
		sections = append(sections, p.Section())
	}
	if len(sections) == 1 {
		return ""
	}
	return strings.Join(sections, "\n\n")
}

var (
	shellSpan   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)(^|\\s)!(`[^`\n]+`)") })
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\?\$(?:ARGUMENTS\[(\d+)\]|(\d+)\b|([A-Za-z_]\w*))`) })
)

// Body is a skill's or a command's text for a CLI other than its own. A shell line that its own would
// have run is left to the model, so that it passes the gate. So is the reading of an @file.
func (p Piece) Body() string {
	body := shellSpan().ReplaceAllString(p.Text, "$1(run $2 first, and take its output as standing here)")
	body = strings.ReplaceAll(body, "```!\n", "Run this first, and take its output as standing here:\n```\n")
	if p.Kind == KindSkill {
		return "This skill's files are in " + filepath.Dir(p.Path) + ", and its relative paths begin there.\n\n" + body
	}
	return body
}

// Expand returns the message that "/Name arguments" stands for, to be sent as an agents.PromptMessage.
//
// $ARGUMENTS is all of the arguments, and $ARGUMENTS[0] the first. So is $1, unless the text
// counts from $0. $name is one that the front matter names, or that is given as name=value.
// Quotes keep words together. If the text has no place for the arguments, they follow it.
func (p Piece) Expand(arguments string) string {
	arguments = strings.TrimSpace(arguments)
	body, words := p.Body(), Words(arguments)
	named := map[string]string{"ARGUMENTS": arguments}
	words = slices.DeleteFunc(words, func(word string) bool {
		name, value, assigns := strings.Cut(word, "=")
		assigns = assigns && name != "" && strings.Contains(body, "$"+name)
		if assigns {
			named[name] = value
		}
		return assigns
	})
	for i, name := range p.Arguments {
		if _, given := named[name]; !given {
			named[name] = strings.Join(words[min(i, len(words)):min(i+1, len(words))], "")
		}
	}
	first := 1
	if len(p.Arguments) > 0 || strings.Contains(body, "$0") || strings.Contains(body, "$ARGUMENTS[") {
		first = 0
	}
	used := false
	body = placeholder().ReplaceAllStringFunc(body, func(match string) string {
		parts := placeholder().FindStringSubmatch(match)
		value, found := named[parts[3]]
		if index, err := strconv.Atoi(parts[1] + parts[2]); err == nil {
			index -= min(len(parts[2]), first)
			found = index >= 0 && index < len(words)
			if found {
				value = words[index]
			}
		}
		switch {
		case match[0] == '\\' && (found || parts[3] == ""):
			return match[1:]
		case !found:
			return match
		}
		used = true
		return value
	})
	if !used && arguments != "" {
		body += "\n\nARGUMENTS: " + arguments
	}
	return body
}

// Words splits a command's arguments at spaces, but not within quotes. A quote that is not closed is text.
func Words(arguments string) (words []string) {
	for rest := strings.TrimSpace(arguments); rest != ""; rest = strings.TrimSpace(rest) {
		var word strings.Builder
		for begins := true; rest != ""; {
			char, size := utf8.DecodeRuneInString(rest)
			if unicode.IsSpace(char) {
				break
			}
			if quoted, after, closed := strings.Cut(rest[size:], rest[:size]); begins && closed && (char == '"' || char == '\'') {
				word.WriteString(quoted)
				rest = after
			} else {
				word.WriteString(rest[:size])
				rest = rest[size:]
			}
			begins = char == '='
		}
		words = append(words, word.String())
	}
	return words
}
