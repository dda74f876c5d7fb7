package markdown

import (
	"iter"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// A number is that of a list's item.
type number struct{ written, shown int }

// numbered yields a list's items with their numbers. Each shows as it was written,
// except that one which repeats the number before it counts on, as in 1, 1, 1.
func (r *renderer) numbered(list *ast.List) iter.Seq2[ast.Node, number] {
	return func(yield func(ast.Node, number) bool) {
		last, goesOn := r.carriedNumber(list)
		for item := range list.Children() {
			written := 0
			if list.IsOrdered() {
				written = r.writtenNumber(item)
			}
			switch {
			case item.PreviousSibling() == nil && goesOn: // The piece before has numbered it.
			case item.PreviousSibling() != nil && written == last.written:
				last.shown++
			default:
				last = number{written, written}
			}
			if !yield(item, last) {
				return
			}
		}
	}
}

func (r *renderer) writtenNumber(item ast.Node) int {
	marker := strings.TrimLeft(r.source[min(max(item.Pos(), 0), len(r.source)):], " \t")
	written, _ := strconv.Atoi(marker[:len(marker)-len(strings.TrimLeft(marker, "0123456789"))]) // The parser has checked it.
	return written
}

// carriedNumber returns the number of a list's first item, if the list goes on from an earlier piece.
func (r *renderer) carriedNumber(list *ast.List) (number, bool) {
	outer := 0
	for n := ast.Node(list); n != r.root; n = n.Parent() {
		if above := n.PreviousSibling(); above != nil && (above.Kind() != ast.KindHeading || !r.resumed(above)) {
			return number{}, false
		}
		if n.Kind() == ast.KindListItem {
			outer++
		}
	}
	if outer < len(r.piece.numbers) {
		return r.piece.numbers[outer], true
	}
	return number{}, false
}
