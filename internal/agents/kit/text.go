package kit

import (
	"path/filepath"
	"regexp"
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
	body := p.Body()
	values := p.bind(body, arguments)
	used := false
	body = placeholder().ReplaceAllStringFunc(body, func(match string) string {
		ref := parseReference(match)
		value, found := values.lookUp(ref)
		switch {
		case ref.escaped && (found || ref.name == ""):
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

// A reference is one placeholder in a command's text. One of index, number and name is set.
type reference struct {
	index   string // The digits of $ARGUMENTS[0].
	number  string // The digits of $1.
	name    string // The word of $name.
	escaped bool   // A backslash comes before it.
}

func parseReference(match string) reference {
	parts := placeholder().FindStringSubmatch(match)
	return reference{index: parts[1], number: parts[2], name: parts[3], escaped: match[0] == '\\'}
}

// bindings are what the placeholders of one command stand for.
type bindings struct {
	named       map[string]string
	words       []string // The arguments that are not given as name=value.
	firstNumber int      // It is 0 if $0 is the first word, and otherwise 1.
}

func (p Piece) bind(body, arguments string) bindings {
	names := map[string]bool{}
	for _, match := range placeholder().FindAllString(body, -1) {
		names[parseReference(match).name] = true
	}
	b := bindings{named: map[string]string{}, firstNumber: 1}
	for _, word := range Words(arguments) {
		if name, value, assigns := strings.Cut(word, "="); assigns && name != "" && names[name] {
			b.named[name] = value
		} else {
			b.words = append(b.words, word)
		}
	}
	b.named["ARGUMENTS"] = arguments
	for i, name := range p.Arguments {
		if _, given := b.named[name]; !given {
			b.named[name], _ = b.word(i) // A missing argument is empty.
		}
	}
	if len(p.Arguments) > 0 || strings.Contains(body, "$0") || strings.Contains(body, "$ARGUMENTS[") {
		b.firstNumber = 0
	}
	return b
}

func (b bindings) lookUp(ref reference) (value string, found bool) {
	if index, err := strconv.Atoi(ref.index); err == nil {
		return b.word(index)
	}
	if number, err := strconv.Atoi(ref.number); err == nil {
		return b.word(number - b.firstNumber)
	}
	value, found = b.named[ref.name]
	return value, found
}

func (b bindings) word(index int) (word string, found bool) {
	if index < 0 || index >= len(b.words) {
		return "", false
	}
	return b.words[index], true
}

// Words splits a command's arguments at spaces, but not within quotes. A quote that is not closed is text.
func Words(arguments string) (words []string) {
	for rest := strings.TrimSpace(arguments); rest != ""; rest = strings.TrimSpace(rest) {
		var word string
		word, rest = cutWord(rest)
		words = append(words, word)
	}
	return words
}

// cutWord takes the first word off a text. A quote opens only at the word's start or after "=", so that "don't" is one word.
func cutWord(text string) (word, rest string) {
	var made strings.Builder
	mayQuote := true
	for text != "" {
		char, size := utf8.DecodeRuneInString(text)
		if unicode.IsSpace(char) {
			break
		}
		piece, after := text[:size], text[size:]
		if mayQuote && (char == '"' || char == '\'') && strings.Contains(after, piece) {
			piece, after, _ = strings.Cut(after, piece)
		}
		made.WriteString(piece)
		text, mayQuote = after, char == '='
	}
	return made.String(), text
}
