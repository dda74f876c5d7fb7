// Package syntax colours code, for Markdown's code blocks and for diffs.
package syntax

import (
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
	"github.com/dlclark/regexp2/v2"

	"tasuki/internal/tui/theme"
)

const (
	maxColouredLine = 1000      // bytes; a lexer can take quadratic time on minified code
	maxRemembered   = 256 << 10 // bytes of coloured code
)

// The lexers' regular expressions time out by a clock that ticks for as long as code streams. At its own
// period of 100 ms, that is a tenth of a stream's CPU. A longer one lets a runaway match last that much longer.
const timeoutCheckPeriod = 300 * time.Millisecond

// languages finds a lexer by name, alias or file extension. Chroma's own look-up
// takes milliseconds over a name that it does not know.
var languages = sync.OnceValue(func() map[string]chroma.Lexer {
	regexp2.SetTimeoutCheckPeriod(timeoutCheckPeriod)
	byName := map[string]chroma.Lexer{}
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		for _, pattern := range lexer.Config().Filenames {
			if extension, ok := strings.CutPrefix(pattern, "*."); ok && byName[extension] == nil {
				byName[extension] = lexer
			}
		}
	}
	for _, name := range lexers.Names(true) {
		byName[strings.ToLower(name)] = lexers.Get(name)
	}
	return byName
})

type snippet struct {
	lexer chroma.Lexer
	code  string
}

// Lexing is most of the cost of drawing, and a stream or a resize asks for the same code again.
var remembered struct {
	sync.Mutex
	styled map[snippet]string
	bytes  int
}

// LanguageOf returns the language of a file, for Highlight: its extension, or else its name, as for a Makefile.
func LanguageOf(path string) string {
	name := filepath.Base(path)
	return name[strings.LastIndexByte(name, '.')+1:]
}

// Highlight colours clean code, if it knows the language. No style runs on from one line into the next.
func Highlight(language, code string) string {
	if language == "" || code == "" {
		return code
	}
	key := snippet{languages()[strings.ToLower(language)], code}
	if key.lexer == nil {
		return code
	}
	remembered.Lock()
	defer remembered.Unlock()
	styled, ok := remembered.styled[key]
	if !ok {
		if remembered.styled == nil || remembered.bytes > maxRemembered {
			remembered.styled, remembered.bytes = map[snippet]string{}, 0
		}
		key.code = strings.Clone(code)
		styled = key.colour()
		remembered.styled[key] = styled
		remembered.bytes += len(code) + len(styled)
	}
	return styled
}

// colour returns the code as it is if the lexer fails, or would change any of it.
func (s snippet) colour() (styled string) {
	defer func() {
		if recover() != nil { // How a lexer reports that a match timed out.
			styled = s.code
		}
	}()
	for line := range strings.Lines(s.code) {
		if len(line) > maxColouredLine {
			return s.code
		}
	}
	tokens, err := s.lexer.Tokenise(nil, s.code+"\n")
	if err != nil {
		return s.code
	}
	var out strings.Builder
	rest := s.code
	for token := range tokens {
		text := token.Value[:min(len(token.Value), len(rest))]
		if !strings.HasPrefix(rest, text) {
			return s.code
		}
		rest = rest[len(text):]
		for line := range strings.Lines(text) {
			words := strings.TrimSuffix(line, "\n")
			out.WriteString(styleOf(token.Type).Paint(words) + line[len(words):])
		}
	}
	return out.String() + rest
}

func styleOf(token chroma.TokenType) theme.Style {
	switch {
	case token == chroma.GenericInserted:
		return theme.Good
	case token == chroma.GenericDeleted:
		return theme.Bad
	case token == chroma.KeywordType, token == chroma.NameClass, token == chroma.NameAttribute, token.InSubCategory(chroma.NameBuiltin):
		return theme.Code
	case token.InCategory(chroma.Keyword), token == chroma.OperatorWord, token.InSubCategory(chroma.CommentPreproc):
		return theme.Keyword
	case token.InCategory(chroma.Comment), token == chroma.GenericSubheading, token == chroma.GenericPrompt:
		return theme.Dim
	case token.InSubCategory(chroma.LiteralString):
		return theme.String
	case token.InSubCategory(chroma.LiteralNumber), token == chroma.NameConstant:
		return theme.Number
	case token.InSubCategory(chroma.NameFunction), token == chroma.NameTag, token == chroma.NameDecorator:
		return theme.Function
	default:
		return ""
	}
}
