package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"tasuki/internal/cells"
	"tasuki/internal/chat"
)

const (
	maxPiece = 4096
	maxDepth = 12 // quotes and lists nested deeper are drawn at this depth

	// filler stands for text in an earlier piece. Clean takes it out again.
	filler = "\x01"

	// The start of a line, if this long, shows what kind of line it is.
	tellingStart = 64
)

// A piece is a stretch of a text. One that starts inside a list, a quote, a
// table or a code block carries what it needs of the earlier pieces.
type piece struct {
	start   int
	prelude string   // Markdown that opens those blocks again
	numbers []number // of the open item of each list, outermost first
	columns []int    // the widths of an open table so far
}

func (p piece) midLine() bool { return strings.HasSuffix(p.prelude, filler) }

// split returns the pieces that are certain to follow p, whose text starts rest.
// It cuts at each blank line between top-level blocks, and failing that by size.
func (p piece) split(rest string) (next []piece) {
	raw := rest[:min(len(rest), maxPiece)]
	clean := cells.Clean(raw)
	if strings.Contains(clean, "\n\n") {
		t := p.blocks(clean[:lineStart(clean, len(clean))])
		for n := range t.root.Children() {
			if at, ok := blankAbove(t.source, t.line(n), ""); ok && at > t.prelude && n.PreviousSibling() != nil {
				next = append(next, piece{start: p.start + sameLine(raw, clean, at-t.prelude)})
			}
		}
	}
	if len(next) > 0 || len(rest) <= maxPiece {
		return next
	}
	if last := lineStart(raw, len(raw)); last < maxPiece/2 && strings.TrimSpace(raw[:last]) == "" {
		cut := last + cells.Seam(raw[last:])
		t := p.parse(cells.Clean(raw[:cut]))
		return []piece{p.resume(p.start+cut, t, len(t.source), true)}
	}
	line, end := lineToCutAt(clean)
	cut := line
	if at, ok := blankAbove(clean, line, " \t>"); ok && at > 0 {
		cut = at
	}
	t := p.parse(clean[:end])
	return []piece{p.resume(p.start+sameLine(raw, clean, cut), t, t.prelude+line, false)}
}

// sameLine finds in raw the line that starts at the given place in Clean(raw).
func sameLine(raw, clean string, line int) int {
	if raw == clean {
		return line
	}
	at := 0
	for range strings.Count(clean[:line], "\n") {
		at += strings.IndexByte(raw[at:], '\n') + 1
	}
	return at
}

// lineToCutAt picks a late line of text, never the first, to start a piece. It
// prefers a flush line after a blank one: in code, that is seldom inside a
// comment or a string, which the highlighter could not follow across the cut.
func lineToCutAt(text string) (start, end int) {
	last := lineStart(text, len(text))
	for at := last; at > len(text)/2; {
		at = strings.LastIndex(text[:at], "\n\n")
		if at > len(text)/2 && at+2 < last && text[at+2] > ' ' {
			return at + 2, at + 2 + strings.IndexByte(text[at+2:], '\n')
		}
	}
	end = len(text)
	if end-last < tellingStart {
		end = last
	}
	end = len(strings.TrimRight(text[:end], " \t\n>"))
	start = lineStart(text, end)
	if start == 0 {
		return last, len(text)
	}
	return start, end
}

// resume returns the piece that begins at start. The tree t is of p, up to and
// including the new piece's first line, which is at line in its source.
func (p piece) resume(start int, t tree, line int, midLine bool) piece {
	next := piece{start: start}
	r := renderer{tree: t, piece: p}
	indent, goOn := "", filler // What goes in front of each line, and of the rest of a line.
	depth := 0
	for n := t.root.LastChild(); n != nil && t.line(n) < line && depth < maxDepth; {
		child := n.LastChild()
		switch n := n.(type) {
		case *ast.List:
			var last number
			for _, number := range r.numbered(n) {
				last = number
			}
			next.numbers = append(next.numbers, last)
		case *ast.ListItem:
			// An empty heading holds the item open, and lets any block follow.
			next.prelude += indent + itemOpener(n) + "#\n"
			indent += strings.Repeat(" ", n.Offset())
			depth++
		case *ast.Blockquote:
			indent += "> "
			next.prelude += indent + "#\n"
			depth++
		case *ast.CodeBlock:
			inset := "    "
			if n.CodeBlockKind != ast.CodeBlockKindIndented {
				opener, _, _ := strings.Cut(t.source[t.line(n):], "\n")
				fence := strings.IndexAny(opener, "`~")
				inset = strings.Repeat(" ", min(max(fence-len(indent), 0), 3))
				next.prelude += indent + inset + chat.Head(opener[fence:], tellingStart) + "\n"
			}
			goOn = inset + filler
		case *gfm.Table:
			next.prelude += t.tableOpener(n, indent)
			_, next.columns = r.measure(n)
			child = nil
		default:
			child = nil
			if !midLine {
				next.prelude += indent + filler + "\n"
			}
		}
		n = child
	}
	if midLine {
		next.prelude += indent + goOn
	}
	return next
}

// itemOpener is a marker that gives a list item the same indent as n.
func itemOpener(n *ast.ListItem) string {
	list := n.Parent().(*ast.List)
	marker := string(list.Marker)
	if list.IsOrdered() {
		marker = strings.Repeat("0", min(max(n.Offset()-2, 1), 9)) + marker
	}
	spaces := max(n.Offset()-len(marker), 1)
	return strings.Repeat(" ", max(spaces-4, 0)) + marker + strings.Repeat(" ", min(spaces, 4))
}

func (t tree) tableOpener(table *gfm.Table, indent string) string {
	header, rule := indent+"|", indent+"|"
	for cell := range tableRows(table)[0].Children() {
		for _, segment := range cell.(*gfm.TableCell).Source() {
			header += t.source[segment.Start:segment.Stop]
		}
		header += " |"
		switch cell.(*gfm.TableCell).Alignment {
		case gfm.AlignRight:
			rule += "-:|"
		case gfm.AlignCenter:
			rule += ":-:|"
		default:
			rule += "-|"
		}
	}
	return header + "\n" + rule + "\n"
}
