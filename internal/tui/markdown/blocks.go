package markdown

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"tasuki/internal/cells"
	"tasuki/internal/tui/syntax"
	"tasuki/internal/tui/theme"
)

// Nesting stops indenting where it would leave text fewer cells than this.
const minTextWidth = 10

// A renderer draws one piece.
type renderer struct {
	tree
	piece piece
	last  bool // the piece may still grow
	at    int  // how much text has been laid out

	recolour func() // see Doc
}

// children draws the blocks in parent, with a blank row where the source has one.
func (r *renderer) children(parent ast.Node, width, depth int) (rows []cells.Row) {
	for n := range parent.Children() {
		rows = append(append(rows, r.space(n)...), r.block(n, width, depth)...)
	}
	return rows
}

func (r *renderer) space(n ast.Node) []cells.Row {
	follows := n.PreviousSibling() != nil || n.Parent() == r.root && r.piece.start > 0
	if _, blank := blankAbove(r.source, r.line(n), " \t>"); blank && follows {
		return r.wrap("", 1)
	}
	return nil
}

func (r *renderer) block(n ast.Node, width, depth int) []cells.Row {
	switch n := n.(type) {
	case *ast.Heading:
		return r.paragraph(n, headingStyle(n.Level), width)
	case *ast.ThematicBreak:
		return cells.Indent(r.wrap("", 1), theme.Dim.Paint(cells.Rule(width)), "")
	case *ast.CodeBlock:
		return r.codeBlock(n, width)
	case *ast.Blockquote:
		bar := theme.Dim.Paint("┃ ")
		return r.nested(n, bar, bar, width, depth)
	case *ast.List:
		return r.list(n, width, depth)
	case *gfm.Table:
		return r.table(n, width)
	default:
		return r.paragraph(n, textStyle(n), width)
	}
}

func headingStyle(level int) theme.Style {
	switch level {
	case 1:
		return theme.Heading.And(theme.Bold).And(theme.Underline)
	case 2:
		return theme.Heading.And(theme.Bold)
	default:
		return theme.Heading
	}
}

// textStyle sets the text of a quote off from code, which has a bar beside it too.
func textStyle(n ast.Node) theme.Style {
	for ; n != nil; n = n.Parent() {
		if n.Kind() == ast.KindBlockquote {
			return theme.Italic
		}
	}
	return ""
}

func (r *renderer) paragraph(n ast.Node, style theme.Style, width int) []cells.Row {
	text := r.inline(n, style)
	if r.resumed(n) {
		text = strings.TrimPrefix(text, "\n")
		if text == "" {
			return nil
		}
	}
	return r.wrap(text, width)
}

func (r *renderer) wrap(styled string, width int) []cells.Row {
	rows := cells.Rows(styled, width)
	for i := range rows {
		rows[i].At += r.at
	}
	r.at += len(styled) + 1
	return rows
}

func (r *renderer) nested(n ast.Node, first, rest string, width, depth int) []cells.Row {
	inner := width - cells.Width(rest)
	if depth >= maxDepth || depth > 0 && inner < minTextWidth {
		return r.children(n, width, depth)
	}
	rows := r.children(n, inner, depth+1)
	if len(rows) == 0 && !r.resumed(n) {
		rows = r.wrap("", 1)
	}
	return cells.Indent(rows, first, rest)
}

func (r *renderer) list(list *ast.List, width, depth int) (rows []cells.Row) {
	for item, number := range r.numbered(list) {
		shown, copied := "• ", "- "
		switch {
		case list.IsOrdered():
			copied = strconv.Itoa(number.shown) + string(list.Marker) + " "
			shown = copied
		case list.Marker == '+': // It may as well be a sum or a diff.
			shown, copied = "+ ", "+ "
		}
		if status, ok := extension.TaskStatusOf(item); ok {
			box := "[ ] "
			if status == extension.TaskStatusCompleted {
				box = "[x] "
			}
			shown, copied = shown+box, copied+box
		}
		hang := strings.Repeat(" ", cells.Width(shown))
		if r.resumed(item) {
			shown, copied = hang, ""
		}
		rows = append(rows, r.space(item)...)
		body := r.nested(item, shown, hang, width, depth)
		if len(body) > 0 { // A copy keeps the marker, and the indent of an inner list's.
			for i := range body[1:] {
				if gap := &body[i+1].Gap; len(*gap) > 1 && (*gap)[0] == '\n' {
					*gap = "\n" + hang + (*gap)[1:]
				}
			}
			body[0].Gap = "\n" + copied + body[0].Gap[1:]
		}
		rows = append(rows, body...)
	}
	return rows
}

func (r *renderer) codeBlock(n *ast.CodeBlock, width int) []cells.Row {
	code := r.code(n)
	if code == "" {
		return nil
	}
	code = strings.TrimSuffix(code, "\n")
	language, _ := n.Language(r.bytes)
	switch {
	case r.recolour != nil && !syntax.Loaded(language, r.recolour):
	case r.last && r.endsIn(n):
		// While a block streams each line is coloured once, by itself.
		lines := strings.Split(code, "\n")
		for i, line := range lines {
			lines[i] = syntax.Highlight(language, line)
		}
		code = strings.Join(lines, "\n")
	default:
		code = syntax.Highlight(language, code)
	}
	gutter := theme.Dim.Paint("│ ")
	return cells.Indent(r.wrap(code, width-cells.Width(gutter)), gutter, gutter)
}
