package markdown

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// A table of more columns stays text: short rows are filled with empty cells,
// so a few kilobytes could make a million.
const maxColumns = 40

// The grammar is GitHub's without HTML blocks and link definitions, which both
// stay visible as text.
var (
	outline       = sync.OnceValue(func() parser.Parser { return blockParser() })
	withTables    = sync.OnceValue(func() parser.Parser { return fullParser(extension.NewTableParser()) })
	withoutTables = sync.OnceValue(func() parser.Parser { return fullParser() })
)

func fullParser(more ...parser.Extension) parser.Parser {
	return blockParser(
		parser.WithInlineParsers(inOrder(
			parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewRawHTMLParser(),
			parser.NewEmphasisParser(parser.WithParseDelimiterFunc(parseEmphasis)),
		)...),
		parser.WithExtensions(extension.NewLinkifyParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser()),
		parser.WithExtensions(more...),
	)
}

func blockParser(more ...parser.Option) parser.Parser {
	return parser.New(append(more, parser.WithDefaultParsers(false), parser.WithBlockParsers(inOrder(
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(),
		parser.NewListItemParser(), parser.NewCodeBlockParser(), parser.NewATXHeadingParser(),
		parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(), parser.NewParagraphParser(),
	)...))...)
}

func inOrder[T any](parsers ...T) (ranked []util.PrioritizedValue[T]) {
	for i, p := range parsers {
		ranked = append(ranked, util.Prioritized(p, 100*(i+1)))
	}
	return ranked
}

// A tree is a parsed piece, behind the prelude that reopens its blocks.
type tree struct {
	root    ast.Node
	source  string
	bytes   []byte // the source as the parser sees it, after mask
	prelude int
}

func (p piece) parse(text string) tree {
	for line := range strings.Lines(text) {
		if strings.Count(line, "|") > maxColumns+1 && strings.Trim(line, "|-:> \t\n") == "" {
			return p.parseWith(withoutTables(), text)
		}
	}
	return p.parseWith(withTables(), text)
}

// blocks is parse without tables and inline markup, which is quicker.
func (p piece) blocks(text string) tree { return p.parseWith(outline(), text) }

func (p piece) parseWith(grammar parser.Parser, text string) tree {
	t := tree{source: p.prelude + text, prelude: len(p.prelude)}
	t.bytes = mask(t.source)
	t.root = grammar.Parse(t.bytes)
	return t
}

// resumed reports whether a block began in an earlier piece.
func (t tree) resumed(n ast.Node) bool { return t.line(n) < t.prelude }

// line returns where the first line of a block starts.
func (t tree) line(n ast.Node) int {
	at := n.Pos()
	if p, ok := n.(*ast.Paragraph); ok && len(p.Source()) > 0 {
		at = p.Source()[0].Start // goldmark gives a paragraph of one line no Pos.
	}
	return lineStart(t.source, min(max(at, 0), len(t.source)))
}

// endsIn reports whether the piece ends inside a code block.
func (t tree) endsIn(code *ast.CodeBlock) bool {
	lines := code.Value.Segments()
	return len(lines) > 0 && lines[len(lines)-1].Stop >= len(t.source)
}

func (t tree) code(code *ast.CodeBlock) string {
	source := code.Value.Str([]byte(t.source))
	if t.resumed(code) {
		return strings.TrimPrefix(source, filler)
	}
	return source
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// blankAbove returns the start of the line above the one that starts at line,
// if it holds nothing but the given characters.
func blankAbove(text string, line int, blanks string) (start int, ok bool) {
	if line == 0 {
		return 0, false
	}
	start = lineStart(text, line-1)
	return start, strings.Trim(text[start:line-1], blanks) == ""
}
